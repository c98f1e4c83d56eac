import { existsSync } from "node:fs";

/** Debian's, unless SUMBUCKET_CHROMIUM names another. */
export const CHROMIUM = process.env.SUMBUCKET_CHROMIUM || "/usr/bin/chromium";

/** SUMBUCKET_REQUIRE_CHROMIUM=1 makes the tests that need it fail instead. */
export const skipsBrowserTests =
  !existsSync(CHROMIUM) && process.env.SUMBUCKET_REQUIRE_CHROMIUM !== "1";

export function sayIfBrowserTestsSkipped(): void {
  if (!skipsBrowserTests) return;
  console.log(
    `Skipped the dashboard's browser tests: there is no ${CHROMIUM}. On Debian, run .ci/install-chromium; elsewhere, set SUMBUCKET_CHROMIUM.`,
  );
}
