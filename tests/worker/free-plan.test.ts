// Large jobs, within an isolate's memory and the limits that free-plan.ts sets on every test here.
import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { oncePerEnv } from "../../js/apps/worker/per-env.ts";
import { ANN, likes, SECOND, useWorld } from "../behaviour/world.ts";
import { createSenders } from "../sources/reports.ts";
import { breaches, invoke, spend } from "./free-plan.ts";
import { startWorkerRuntime } from "./virtual-runtime.ts";

const world = useWorld(startWorkerRuntime);
const times = (length, make) => Array.from({ length }, (_, number) => make(number));

/** Stands in for the accounts' objects, of which a thousand take long to make. */
function answerForAccounts(receive) {
  const { getByName } = world.actors;
  world.actors.getByName = (name) =>
    name.startsWith("account:") ? { receive: (...call) => receive(...call) } : getByName(name);
}

test("the tests refuse an invocation's 1,001st call", () => {
  invoke("A test", { depth: 0 }, () => {
    times(1000, () => spend("calls"));
    expect(() => spend("calls")).toThrow("limit on calls");
  });
  breaches.clear();
});

test("a topic of 20,000 subscribers is deleted by one request", async () => {
  for (const half of ["a", "b"]) {
    const subscribers = times(10_000, (number) => ({ account: `${half}${number}` }));
    await world.ok("POST", "/v1/topics/news/subscribers", subscribers);
  }
  await world.ok("DELETE", "/v1/topics/news");
  expect(await world.storedRecords()).toBe(0);
});

test("a batch of 1,200 bounces is taken whole", async () => {
  const from = createSenders();
  await world.restart({
    config: { sources: { mail: { kind: "sendgrid", secret: from.sendGridKey } } },
  });
  const addressOf = (number) => `u${Math.floor(number / 400)}@example.com`;
  const reports = times(1200, (number) => ({ event: "bounce", email: addressOf(number) }));
  const { body, headers } = from.sendGrid(reports);
  const response = await world.http("POST", "/v1/webhooks/mail", body, headers);
  expect(response.body).toMatchObject({ accepted: 1200, refused: 0 });
  for (const number of [0, 1199]) await world.ok("GET", `/v1/suppressions/${addressOf(number)}`);
});

test("a person's many topics are listed and left at the price of a few calls", async () => {
  for (const topic of times(30, String))
    await world.http("POST", `/v1/topics/${topic}/subscribers`, { account: ANN });
  const calls = vi.spyOn(world.actors, "getByName");
  const listed = async () => (await world.http("GET", `/v1/accounts/${ANN}/topics`)).body.topics;
  expect(await listed()).toHaveLength(30);
  expect(calls.mock.calls.filter(([name]) => name.startsWith("relay:"))).toHaveLength(1);
  await world.ok("DELETE", `/v1/accounts/${ANN}`);
  expect(await listed()).toEqual([]);
});

test("a release wakes each of a shard's 1,200 held accounts once", async () => {
  await world.ok("PUT", "/v1/hold");
  const shard = world.actors.getByName("index:0");
  const accounts = times(1200, (number) => `u${number}`);
  const counts = { accepted: 1, pending: 1, failed: 0, emails: 0 };
  const summary = { ...counts, isHeld: true, isUnreachable: false, hasOthers: false };
  const report = { summary, sinceLast: { events: 1, emails: 0, sendingMs: 0 } };
  await Promise.all(
    accounts.map((account) => shard.receive("report", JSON.stringify({ account, report }))),
  );
  const woken = [];
  answerForAccounts(async (operation, _payload, key) => {
    woken.push(`${operation} ${key}`);
    return '{"value":null}';
  });
  await world.ok("DELETE", "/v1/hold");
  await world.advance(3 * SECOND);
  expect(woken.sort()).toEqual(accounts.map((account) => `resume account:${account}`).sort());
});

test("a second body of 5 MB is turned away until the first is stored, and a small one is not", async () => {
  const large = likes(80, { body: "x".repeat(60_000) });
  const [arrived, stored] = times(2, () => Promise.withResolvers());
  answerForAccounts(async (...call) => {
    arrived.resolve();
    if (call[2] === `account:${ANN}`) await stored.promise;
    return '{"value":{"accepted":1,"duplicates":0,"unchanged":0,"reaches":true,"limit":null}}';
  });
  const statusOf = async (events) => (await world.http("POST", "/v1/events", events)).status;
  const first = statusOf(large);
  await arrived.promise;
  expect([await statusOf(large), await statusOf(likes(1, { account: "bo" }))]).toEqual([503, 202]);
  stored.resolve();
  expect([await first, await statusOf(large)]).toEqual([202, 202]);
});

test("what was made from the variables at start-up serves the requests", () => {
  const read = oncePerEnv(() => ({}));
  const atStart = read({ ...env });
  expect(read(env)).toBe(atStart);
  expect(read({ ...env, SUMBUCKET_TOKEN: "another" })).not.toBe(atStart);
});
