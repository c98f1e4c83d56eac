// Vitest's global set-up: the service imports the built page, and the browser tests open it.
import { run } from "../../js/scripts/run.ts";

export default () => run(process.execPath, ["js/scripts/build-dashboard.js"]);
