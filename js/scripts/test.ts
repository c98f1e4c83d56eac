// `npm test`: the C++ suite, then every JavaScript suite. Arguments go to vitest.
import { sayIfBrowserTestsSkipped } from "./browsers.ts";
import { WRANGLER_OFFLINE_ENV } from "./offline-env.ts";
import { buildPreset, run, runTogether } from "./run.ts";
import { buildWasiIfAvailable } from "./wasi.ts";

buildPreset("native");
buildWasiIfAvailable();
await runTogether([["build/native/core_tests"], ["node", "js/scripts/build-package.js"]]);
run("vitest", ["run", ...process.argv.slice(2)], WRANGLER_OFFLINE_ENV);
sayIfBrowserTestsSkipped();
