import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unstable_readConfig } from "wrangler";
import { coreFingerprint, FINGERPRINT_FILE } from "../../js/scripts/core-fingerprint.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { sandboxOf } from "./processes.ts";
import { deployDryRun, startWrangler } from "./wrangler.ts";

test("the committed core was built from the committed sources", () => {
  expect(readFileSync(FINGERPRINT_FILE, "utf8"), "run `npm run build:wasm`").toBe(
    coreFingerprint(),
  );
});

test("a deployed Worker keeps its log, without the URLs of its requests", () => {
  const { observability } = unstable_readConfig({ config: join(ROOT, "wrangler.toml") });
  expect(observability).toMatchObject({ enabled: true, logs: { invocation_logs: false } });
});

test.concurrent("wrangler.toml passes a dry run of the deployment", async (t) => {
  const { code, stdout, stderr } = await deployDryRun(sandboxOf(t), ROOT);
  expect(code, stderr).toBe(0);
  expect(stdout).toContain("SUMBUCKET_ACTORS");
});

test.concurrent("a Worker with no settings refuses calls and names what is missing", async (t) => {
  const { url } = await startWrangler(sandboxOf(t), ROOT, {});
  const body = JSON.stringify({ account: "ann@example.com", title: "Hello" });
  for (const response of [
    await fetch(`${url}/v1/events`, { method: "POST", body }),
    await fetch(`${url}/inbox`),
  ]) {
    expect(response.status).toBe(503);
    const { detail } = await response.json();
    for (const name of ["SECRET", "MAILER"]) expect(detail).toContain(`SUMBUCKET_${name}`);
  }
});
