import { defineConfig } from "vitest/config";

// Under vitest for the tests' virtual clock and their checks; one file at a time, for the timing.
export default defineConfig({
  test: {
    include: ["tests/bench/storms/*.bench.ts"],
    fileParallelism: false,
    disableConsoleIntercept: true,
    testTimeout: 3_600_000,
  },
});
