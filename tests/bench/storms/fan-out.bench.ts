import { test } from "vitest";
import { fanOutThroughCrash } from "../../e2e/fan-out.ts";
import { sandboxOf } from "../../e2e/processes.ts";
import { RUNTIMES } from "../../e2e/service.ts";

test.for(RUNTIMES)("10,000 subscribers through kill -9, on $name", async (runtime, t) => {
  const { seconds, repeatedEmails } = await fanOutThroughCrash(sandboxOf(t), runtime, 10_000);
  console.log(
    `${runtime.name}: all mailed in ${seconds.toFixed(0)} s; the crash repeated ${repeatedEmails} emails`,
  );
});
