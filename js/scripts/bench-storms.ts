// `npm run bench:storms`. An argument picks one: sensors, fan-out or million.
import { WRANGLER_OFFLINE_ENV } from "./offline-env.ts";
import { run } from "./run.ts";

const config = ["--config", "tests/bench/storms/vitest.config.ts"];
run("vitest", ["run", ...config, ...process.argv.slice(2)], WRANGLER_OFFLINE_ENV);
