import { defineConfig } from "vitest/config";

// Apart from `npm test`, since each install downloads packages, and one from git builds too.
export default defineConfig({
  test: { include: ["tests/install/*.install.ts"], testTimeout: 300_000, hookTimeout: 900_000 },
});
