import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";

// Generous, because they only end a hung test: no test asserts on speed through them.
const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "tests/dashboard/build.ts",
    silent: "passed-only",
    projects: [
      {
        test: {
          name: "node",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/worker"],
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
