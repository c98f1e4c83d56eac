import { defineConfig } from "vitest/config";

const files = process.env.SUMBUCKET_RELEASE_CHECK === "1" ? "*" : "package";

// Apart from `npm test`, since each install downloads packages, and one from git builds too.
export default defineConfig({
  test: {
    include: [`tests/install/${files}.install.ts`],
    testTimeout: 300_000,
    hookTimeout: 900_000,
  },
});
