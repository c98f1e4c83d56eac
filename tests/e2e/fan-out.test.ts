import { join } from "node:path";
import { expect, test } from "vitest";
import { createClient } from "../../js/apps/client/index.ts";
import { fanOutThroughCrash } from "./fan-out.ts";
import { eventually, freePort, sandboxOf } from "./processes.ts";
import { NODE, RUNTIMES, range, SHORT_LEASE, startService } from "./service.ts";
import { startWrangler } from "./wrangler.ts";

const STALLING = join(import.meta.dirname, "stalling");
const stallingRuntimes = [
  { name: "the Worker", start: (sandbox, env) => startWrangler(sandbox, STALLING, env) },
  {
    name: "Node",
    start(sandbox, env) {
      const command = ["--import", join(STALLING, "stall.ts"), ...NODE.command];
      return startService(sandbox, { command }, { env });
    },
  },
];

// More than one roster's worth. `npm run bench:storms` does the same with 10,000.
test.concurrent.for(RUNTIMES)(
  "$name, killed in mid fan-out, reaches each subscriber once",
  (runtime, t) => fanOutThroughCrash(sandboxOf(t), runtime, 300, { lease: SHORT_LEASE }),
);

test.concurrent.for(stallingRuntimes)(
  "on $name, a subscriber that does not answer holds up no other",
  async ({ start }, t) => {
    const { url } = await start(sandboxOf(t), {
      SUMBUCKET_TOKEN: "token",
      SUMBUCKET_SECRET: "secret",
      SUMBUCKET_URL: "https://acme.example",
      SUMBUCKET_FROM: "notify@acme.example",
      SUMBUCKET_MAILER: `smtp://127.0.0.1:${await freePort()}`,
      SUMBUCKET_CONFIG: JSON.stringify({ policy: { minWait: "30m" } }),
    });
    const client = createClient({ url, token: "token" });
    await client.update("first", { email: "stalled@example.com" });
    await client.subscribe("news", [
      { account: "first", email: "stalled@example.com" },
      ...range(0, 10).map((number) => ({ account: `u${number}` })),
    ]);
    for (const batches of [1, 2]) {
      await client.publish("news", { title: "News" });
      await eventually(async () =>
        expect((await client.topicStatus("news")).counters.deliveries).toBe(10 * batches),
      );
    }
    // With no error, its first call is still open: the others did not wait for a time-out.
    const [first] = (await client.subscribers("news")).subscribers;
    expect(first).toMatchObject({ account: "first", behind: 2, error: null });

    await client.flush("first");
    await eventually(async () => expect((await client.topicStatus("news")).pending).toBe(0));
    expect((await client.status("first")).counters.accepted).toBe(2);
  },
);
