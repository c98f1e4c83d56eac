import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { instantiateCore } from "../../js/core/module.ts";
import { GENERATED_DIR } from "../../js/scripts/core-fingerprint.ts";
import { ROOT } from "../../js/scripts/run.ts";

const bytesOf = (name: string) => readFileSync(join(ROOT, GENERATED_DIR, name));
const generated = (name: string) => bytesOf(name).toString();

// The type checker skips declaration files, and takes a name that is missing there for `any`.
test("every export of the modules has a type", () => {
  const declarations = generated("core.d.mts") + generated("analysis.d.mts");
  const used = Array.from(declarations.matchAll(/messages\.js"\)\.(\w+)/g), ([, name]) => name);
  const known = Array.from(generated("messages.ts").matchAll(/interface (\w+)/g), ([, n]) => n);

  expect(declarations).not.toMatch(/\bany\b/);
  expect(used).toContain("Summary");
  expect(used.filter((name) => !known.includes(name))).toEqual([]);
});

// Its target is lower: docs/performance.md.
test("the engine's module stays under 320 KB gzipped", () => {
  expect(gzipSync(bytesOf("core.wasm")).length).toBeLessThan(320_000);
});

test("the planner is not in the engine's module, and is loaded once, on first use", async () => {
  const compile = vi.fn((name = "analysis.wasm") => new WebAssembly.Module(bytesOf(name)));
  const core = await instantiateCore(compile("core.wasm"), compile);
  expect(core).not.toHaveProperty("capacityPlan");
  expect(compile).toHaveBeenCalledTimes(1);

  const [first, second] = await Promise.all([core.analysis(), core.analysis()]);
  expect(first).toHaveProperty("capacityPlan");
  expect(second).toBe(first);
  expect(compile).toHaveBeenCalledTimes(2);
});
