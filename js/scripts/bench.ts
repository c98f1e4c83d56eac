// `npm run bench`: see docs/performance.md.
import { run } from "./run.ts";

run("node", ["tests/bench/targets/main.ts", ...process.argv.slice(2)]);
