import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

// Inherited by the many commands and servers that the tests start.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, "build/compile-cache");

const common = {
  // Generous, because they only end a hung test: no test asserts on speed through them.
  testTimeout: 300_000,
  hookTimeout: 120_000,
  provide: { isReleaseCheck: process.env.SUMBUCKET_RELEASE_CHECK === "1" },
};
// Loading the service takes longer than most files' tests, so files share what is loaded.
const sharing = { ...common, isolate: false, setupFiles: "tests/restore.ts" };
const onNode = { ...sharing, experimental: { viteModuleRunner: false, nodeLoader: false } };

// A file that replaces a module needs Vite's loader, and modules of its own.
const MOCKING = globSync("tests/**/*.test.ts", { cwd: import.meta.dirname }).filter((file) =>
  readFileSync(join(import.meta.dirname, file), "utf8").includes("vi.mock("),
);

// It checks that an email arrives within a second, so it has the machine to itself.
const PROMPT = "tests/e2e/prompt.test.ts";

export default defineConfig({
  test: {
    globalSetup: "tests/dashboard/build.ts",
    silent: "passed-only",
    // Many tests mostly wait, for a lease to end or a process to start.
    maxWorkers: Math.max(availableParallelism() - 1, 3),
    projects: [
      { test: { name: "alone", include: [PROMPT], sequence: { groupOrder: 1 }, ...onNode } },
      {
        test: {
          name: "node",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/worker", PROMPT, ...MOCKING],
          ...onNode,
        },
      },
      { test: { name: "mocking", include: MOCKING, ...common } },
      {
        plugins: [
          cloudflareTest({
            main: "./tests/worker/worker.ts",
            wrangler: { configPath: "./wrangler.toml" },
            remoteBindings: false,
          }),
        ],
        test: { name: "workerd", include: ["tests/worker/*.test.ts"], ...sharing },
      },
    ],
  },
});
