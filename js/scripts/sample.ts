// `npm run sample`: the stored-state sample of today's format, from today's module.
import { run } from "./run.ts";

run("node", ["tests/samples/write.ts"]);
