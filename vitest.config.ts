import { availableParallelism } from "node:os";
import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

// Generous, because they only end a hung test: no test asserts on speed through them.
const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

// It checks that an email arrives within a second, so it has the machine to itself.
const PROMPT = "tests/e2e/delivery.test.ts";

export default defineConfig({
  test: {
    globalSetup: "tests/dashboard/build.ts",
    silent: "passed-only",
    // Many tests mostly wait, for a lease to end or a process to start.
    maxWorkers: Math.max(availableParallelism() - 1, 3),
    projects: [
      { test: { name: "alone", include: [PROMPT], sequence: { groupOrder: 1 }, ...timeouts } },
      {
        test: {
          name: "node",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/worker", PROMPT],
          ...timeouts,
        },
      },
      {
        plugins: [
          cloudflareTest({
            main: "./tests/worker/worker.ts",
            wrangler: { configPath: "./wrangler.toml" },
            remoteBindings: false,
          }),
        ],
        test: { name: "workerd", include: ["tests/worker/*.test.ts"], ...timeouts },
      },
    ],
  },
});
