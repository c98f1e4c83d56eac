import { test } from "vitest";
import { fanOutThroughCrash } from "../../e2e/fan-out.ts";
import { sandboxOf } from "../../e2e/processes.ts";
import { RUNTIMES, WORKER } from "../../e2e/service.ts";

test.for(RUNTIMES)("10,000 subscribers through kill -9, on $name", async (runtime, t) => {
  // Unpaced, each object opens its own SMTP connection at once, and locally all share one thread.
  const config = runtime === WORKER ? { sendsPerSecond: 50 } : {};
  const { seconds, repeatedEmails } = await fanOutThroughCrash(
    sandboxOf(t),
    runtime,
    10_000,
    config,
  );
  console.log(
    `${runtime.name}: all mailed in ${seconds.toFixed(0)} s; the crash repeated ${repeatedEmails} emails`,
  );
});
