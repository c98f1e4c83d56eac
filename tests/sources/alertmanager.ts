import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually, freePort } from "../e2e/processes.ts";

/** Debian's name for it. */
const PROGRAM = "prometheus-alertmanager";

export function skipWithoutAlertmanager(t) {
  const isMissing = spawnSync(PROGRAM, ["--version"]).error !== undefined;
  if (!isMissing) return;
  const note = `${PROGRAM} is not installed: run .ci/install-server ${PROGRAM}`;
  if (process.env.SUMBUCKET_REQUIRE_ALERTMANAGER === "1") throw new Error(note);
  // Not console, which is silent unless a test fails.
  process.stderr.write(`Skipped "${t.task.name}". ${note}\n`);
  t.skip(note);
}

/** A real one, on loopback and with clustering off. Paths in `yaml` start from `folder`. */
export async function startAlertmanager(sandbox, yaml, folder = sandbox.folder()) {
  const address = `127.0.0.1:${await freePort()}`;
  const configFile = join(folder, "alertmanager.yml");
  writeFileSync(configFile, yaml);
  const launched = sandbox.launch(PROGRAM, [
    `--config.file=${configFile}`,
    `--storage.path=${sandbox.folder()}`,
    `--web.listen-address=${address}`,
    "--cluster.listen-address=",
  ]);
  const url = `http://${address}`;
  await eventually(async () => {
    const response = await fetch(`${url}/-/ready`).catch(() => undefined);
    expect(response?.ok, launched.stderr).toBe(true);
  });
  return {
    url,
    /** As Prometheus does. */
    async post(...alerts) {
      const response = await fetch(`${url}/api/v2/alerts`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(alerts),
      });
      expect(response.status, await response.text()).toBe(200);
    },
  };
}
