import { globSync } from "node:fs";
import { expect, vi } from "vitest";
import { createClient } from "../../js/apps/client/index.ts";
import { startMailpit } from "./mailpit.ts";
import { launchService, range, startService, WORKER } from "./service.ts";

const BATCH = range(0, 3).map((number) => ({ title: `News ${number}` }));
const FULL = "a-full-account";

/**
 * Publishes one batch, kills the service a third of the way through the fan-out, and checks that
 * each subscriber is still mailed it once. The first of them is at its bound, and takes nothing.
 */
export async function fanOutThroughCrash(
  sandbox,
  runtime,
  subscriberCount,
  { config = {}, data, lease = {} } = {},
) {
  // The limit only ends a hung run.
  const until = (check, interval) =>
    vi.waitFor(check, { timeout: 300 * subscriberCount, interval });
  const mailpit = await startMailpit(sandbox, { flags: ["--max", "0"] });
  const env = { SUMBUCKET_MAILER: mailpit.url, SUMBUCKET_CONFIG: JSON.stringify(config), ...lease };
  const service = await startService(sandbox, runtime, { env, data });
  const client = createClient({ url: service.url, token: service.token });
  const accounts = range(100_000, subscriberCount).map((number) => `u${number}@example.com`);
  await client.update(FULL, { maxPending: 1 });
  await client.push({ account: FULL, title: "Fills it" });
  await client.subscribe("news", { account: FULL });
  await client.subscribe(
    "news",
    accounts.map((account) => ({ account })),
  );

  const publishedAtMs = Date.now();
  await client.publish("news", BATCH);
  const third = Math.floor(subscriberCount / 3);
  // Local workerd can leave a request waiting until the fan-out is over, so count its objects.
  const objects = () => globSync("**/*.sqlite", { cwd: service.data }).length;
  if (runtime === WORKER) await until(() => expect(objects()).toBeGreaterThan(third), 50);
  else await until(() => client.status(accounts[third]), 5);
  await service.process.killGroup();
  const killedAtMs = Date.now();
  // Not waited for: with thousands of alarms due, the Worker may be slow to say that it is up.
  launchService(sandbox, runtime, { port: service.port, data: service.data, env });

  // Mailpit alone is watched, since a request might wake the topic. A crash can repeat an email.
  const mail = await until(async () => {
    const { total } = await mailpit.get("messages?limit=1");
    expect(total).toBeGreaterThanOrEqual(subscriberCount);
    const { messages } = await mailpit.get(`messages?limit=${total}`);
    expect(new Set(messages.map(({ To }) => To[0].Address)).size).toBe(subscriberCount);
    return messages;
  }, 250);
  const mailedAtMs = Date.now();
  expect(new Set(mail.map(({ MessageID }) => MessageID)).size).toBe(subscriberCount);

  // By then every delivery that the crash left unrecorded has been repeated.
  await until(async () => {
    const { counters, failing } = await client.topicStatus("news");
    expect([counters.deliveries, failing]).toEqual([subscriberCount, 1]);
  }, 250);
  for (let from = 0; from < subscriberCount; from += 500) {
    const settled = await until(async () => {
      const statuses = await client.statusOfAll(accounts.slice(from, from + 500));
      expect(Object.values(statuses.accounts).filter(({ pending }) => pending > 0)).toEqual([]);
      return Object.values(statuses.accounts);
    }, 250);
    for (const { counters } of settled)
      expect(counters).toMatchObject({ accepted: 3, emailed: 3, emails: 1, deliveries: 1 });
  }
  const reachedAtMs = async (account) =>
    Date.parse((await client.emails(account)).emails[0].oldestAt);
  expect(await reachedAtMs(accounts[0])).toBeLessThan(killedAtMs);
  expect(await reachedAtMs(accounts.at(-1))).toBeGreaterThan(killedAtMs);

  return {
    seconds: (mailedAtMs - publishedAtMs) / 1000,
    repeatedEmails: (await mailpit.get("messages?limit=1")).total - subscriberCount,
  };
}
