// `npm run simulate`: many seeds of tests/simulation, or the story of one.
import { run } from "./run.ts";

run("node", ["tests/simulation/main.ts", ...process.argv.slice(2)]);
