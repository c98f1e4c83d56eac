import { expect, test } from "vitest";
import { startMailpit } from "./mailpit.ts";
import { sandboxOf } from "./processes.ts";
import { RUNTIMES, startService } from "./service.ts";

test.for(RUNTIMES)("$name gets its first event to Mailpit within a second", async (runtime, t) => {
  const sandbox = sandboxOf(t);
  const mailpit = await startMailpit(sandbox);
  const service = await startService(sandbox, runtime, { env: { SUMBUCKET_MAILER: mailpit.url } });
  const postedAtMs = Date.now();
  await service.push({ account: "ann@example.com", title: "Bo liked your post" });
  const [email] = await mailpit.received("ann@example.com");
  expect(email.receivedAtMs - postedAtMs).toBeLessThan(1000);
});
