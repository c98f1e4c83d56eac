// `npm run test:install`: installs the package as its users do. It needs the npm registry.
import { WRANGLER_OFFLINE_ENV } from "./offline-env.ts";
import { run } from "./run.ts";

const config = ["--config", "tests/install/vitest.config.ts"];
run("vitest", ["run", ...config, ...process.argv.slice(2)], WRANGLER_OFFLINE_ENV);
