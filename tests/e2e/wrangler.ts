import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../js/scripts/run.ts";
import { freePort } from "./processes.ts";

const WRANGLER = join(ROOT, "node_modules/wrangler/bin/wrangler.js");

export function deployDryRun(sandbox, cwd) {
  const args = ["deploy", "--dry-run", "--outdir", sandbox.folder()];
  return sandbox.run(process.execPath, [WRANGLER, ...args], { cwd });
}

/** A Worker as it is deployed, outside local mode, with `variables` instead of any .dev.vars. */
export async function startWrangler(
  sandbox,
  cwd,
  variables,
  { program = WRANGLER, entry = "", env = {} } = {},
) {
  const [port, inspectorPort] = [await freePort(), await freePort()];
  const envFile = join(sandbox.folder(), "variables");
  const lines = Object.entries(variables).map(([name, value]) => `${name}='${value}'\n`);
  writeFileSync(envFile, lines.join(""));
  const args = [
    ...["dev", "--local", "--ip", "127.0.0.1", "--port", `${port}`],
    ...["--inspector-ip", "127.0.0.1", "--inspector-port", `${inspectorPort}`],
    ...["--env-file", envFile, "--persist-to", sandbox.folder()],
    ...(entry ? [entry] : []),
  ];
  const launched = sandbox.launch(process.execPath, [program, ...args], {
    cwd,
    env: { ...env, NO_COLOR: "1", FORCE_COLOR: "0" },
  });
  await launched.printed(/Ready on/);
  return { url: `http://127.0.0.1:${port}`, process: launched };
}
