// Needs about 2 GB of memory and 18,000 open files.
import { test } from "vitest";
import { fanOutThroughCrash } from "../../e2e/fan-out.ts";
import { sandboxOf } from "../../e2e/processes.ts";
import { RUNTIMES, WORKER } from "../../e2e/service.ts";

/**
 * Local workerd runs all objects on one thread. That thread would wait for the disk to sync each
 * one's new database, and unpaced, each would open its own SMTP connection at once.
 */
const oneThread = (sandbox) => ({
  data: sandbox.folder("/dev/shm"),
  config: { sendsPerSecond: 50 },
});

test.for(RUNTIMES)("10,000 subscribers through kill -9, on $name", async (runtime, t) => {
  const sandbox = sandboxOf(t);
  const options = runtime === WORKER ? oneThread(sandbox) : {};
  const { seconds, repeatedEmails } = await fanOutThroughCrash(sandbox, runtime, 10_000, options);
  console.log(
    `${runtime.name}: all mailed in ${seconds.toFixed(0)} s; the crash repeated ${repeatedEmails} emails`,
  );
});
