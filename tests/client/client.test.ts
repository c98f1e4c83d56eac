// The client, over real connections, against the real service on both runtimes.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createClient, NotStoredError, SumbucketError } from "../../js/apps/client/index.ts";
import { eventually, Sandbox } from "../e2e/processes.ts";
import { RUNTIMES, range, startService } from "../e2e/service.ts";
import { answer, hangUp, loseReply, relay, stall, startProxy } from "./proxy.ts";

// Nothing is sent until it is flushed.
const SUMBUCKET_CONFIG = JSON.stringify({ policy: { minWait: "30m" } });

const numbered = (account, count, from = 0) =>
  range(from, count).map((number) => ({ account, title: String(number) }));
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe.each(RUNTIMES)("against $name", (runtime) => {
  const sandbox = new Sandbox();
  let service = null;
  let direct = null;
  beforeAll(async () => {
    service = await startService(sandbox, runtime, { env: { SUMBUCKET_CONFIG } });
    direct = createClient({ url: `${service.url}/`, token: `${service.token}\n` });
  });
  afterAll(() => sandbox.dispose());

  async function proxied(t, options = {}) {
    const proxy = await startProxy(t, service.url);
    return { proxy, client: createClient({ url: proxy.url, token: service.token, ...options }) };
  }

  async function sendPending(account) {
    await direct.flush(account);
    await eventually(async () => expect((await direct.status(account)).pending).toBe(0));
  }

  /** The numbers of the events in all of the account's emails, in order. */
  async function mailed(account) {
    await sendPending(account);
    const numbers = [];
    for (const { number } of (await direct.emails(account)).emails.reverse()) {
      for (let from = 0; from !== null; ) {
        const page = await direct.events(account, number, { from, limit: 1000 });
        numbers.push(...page.events.map(({ event }) => Number(event.title)));
        from = page.next;
      }
    }
    return numbers;
  }

  test("has a method for every route", async () => {
    const { paths } = await (await fetch(`${service.url}/openapi.json`)).json();
    const names = Object.entries(paths)
      .filter(([path]) => !/^\/v1\/(webhooks|feed)/.test(path))
      .flatMap(([, routes]) => Object.values(routes))
      .map(({ operationId }) => operationId.replace(/^trace.*/, "trace"));
    expect(names).toContain("push");
    expect(Object.keys(direct)).toEqual(expect.arrayContaining(names));
  });

  test("the account methods, with a name that needs escaping", async () => {
    const account = "a/b c?d#e%ü";
    const rules = { hot: { when: { fact: "p/t", op: ">", value: 90 } } };
    await direct.update(account, { email: "ann@example.com", rules });
    await direct.push([
      { account, id: "gone", title: "Gone" },
      { account, type: "reading", fact: { key: "p/t", value: 20 } },
      { account, type: "reading", fact: { key: "..", value: null } },
    ]);
    expect(await direct.cancel(account, { ids: ["gone"] })).toEqual({ cancelled: 1 });
    expect(await direct.fact(account, "..")).toMatchObject({ value: null });
    expect((await direct.facts(account, { key: ["p/t", "none"] })).facts).toHaveLength(1);
    expect(await direct.factsOfAll([account, "none"], { prefix: "p/" })).toMatchObject({
      accounts: { [account]: { facts: [{ value: 20 }] }, none: null },
    });
    expect(await direct.rules(account)).toEqual({ rules: { hot: { ...rules.hot, holds: false } } });
    await sendPending(account);
    for (const trace of [await direct.trace(account), await direct.trace(account, 1)])
      expect((await new Response(trace).text()).match(/^[^,]*,[^,]*,reading,/gm)).toHaveLength(2);
    await expect(direct.resend(account, 1)).rejects.toMatchObject({ code: "conflict" });
    expect(await direct.erase(account)).toBeUndefined();
    await expect(direct.status(account)).rejects.toMatchObject({ code: "not-found" });
  });

  test("the topic methods", async () => {
    const topic = "plant/1";
    await direct.subscribe(topic, [{ account: "x/1" }, { account: "x/2" }]);
    expect(await direct.unsubscribe(topic, "x/2")).toEqual({ subscribers: 1 });
    await direct.publish(topic, { type: "reading", fact: { key: "t", value: 1 } });
    await eventually(async () => expect((await direct.topicStatus(topic)).pending).toBe(0));
    expect((await direct.subscribers(topic)).subscribers).toMatchObject([{ account: "x/1" }]);
    expect((await direct.topicFacts(topic)).facts).toMatchObject([{ key: "t" }]);
    // As a URL, this would be the route that erases the topic.
    await expect(direct.unsubscribe(topic, "..")).rejects.toMatchObject({ field: "account" });
    await direct.eraseTopic(topic);
    await expect(direct.topicStatus(topic)).rejects.toMatchObject({ code: "not-found" });
  });

  test("reads more accounts than one URL can name", async () => {
    const ids = range(0, 100).map((number) => `${number}`.padEnd(250, "x"));
    await direct.push({ account: ids[99], title: "Last" });
    const { accounts } = await direct.statusOfAll(ids);
    expect(Object.keys(accounts)).toEqual(ids);
    expect([accounts[ids[0]], accounts[ids[99]].pending]).toEqual([null, 1]);
  });

  test("bad events get the service's own error, and none of the call is posted", async (t) => {
    const { proxy, client } = await proxied(t);
    const good = { account: "bad", title: "x" };
    const deep = JSON.parse("[".repeat(40) + "]".repeat(40));
    const large = { ...good, body: "é".repeat(33_000) };
    for (const bad of [{ account: "bad" }, { ...good, id: 7 }, { ...good, data: deep }, large, 7]) {
      const reply = await fetch(`${service.url}/v1/events`, {
        method: "POST",
        headers: { authorization: `Bearer ${service.token}` },
        body: JSON.stringify([good, bad]),
      });
      const { code, field, detail: message } = await reply.json();
      const error = await failureOf(client.push([good, bad]));
      expect(error).toBeInstanceOf(SumbucketError);
      expect(error).toMatchObject({ code, field, message });
    }
    const notANumber = { ...good, fact: { key: "t", value: Number.NaN } };
    await expect(client.push([...Array(10_000).fill(good), notANumber])).rejects.toMatchObject({
      field: "[10000].fact.value",
    });
    await expect(client.update("bad", { maxPending: Number.NaN })).rejects.toThrow("finite");
    expect(proxy.requests).toEqual([]);
  });

  test("the service's errors keep their code and field, and are not retried", async (t) => {
    const { proxy, client } = await proxied(t);
    await expect(client.update("u", { policy: { maxWait: "soon" } })).rejects.toMatchObject({
      code: "invalid",
      field: "policy.maxWait",
    });
    const stranger = createClient({ url: proxy.url, token: "wrong" });
    await expect(stranger.push(numbered("u", 25_000))).rejects.toMatchObject({
      name: "SumbucketError",
      code: "unauthorized",
    });
    expect(proxy.requests).toHaveLength(2);
  });

  test("splits by events and by bytes, in order, with one result", async (t) => {
    const { proxy, client } = await proxied(t);
    const account = "split@example.com";
    const events = numbered(account, 10_200);
    for (const event of events.slice(10_000)) event.body = "é".repeat(15_000);
    events[10_199].url = "ftp://example.com";
    expect(await client.push(events)).toEqual({
      accepted: 10_200,
      duplicates: 0,
      unchanged: 0,
      warnings: [expect.stringMatching(/^\[10199\]\.url /)],
    });
    expect(proxy.requests).toHaveLength(3);
    expect(events[0]).not.toHaveProperty("id");
    expect(await mailed(account)).toEqual(range(0, 10_200));
  });

  test("splits by accounts", async (t) => {
    // On a busy machine, local workerd is slow to make 500 objects, and a retry would be counted.
    const { proxy, client } = await proxied(t, { timeoutMs: 240_000 });
    const events = range(0, 501).map((number) => ({ account: `many-${number}`, title: "x" }));
    expect(await client.push(events)).toMatchObject({ accepted: 501 });
    expect(proxy.requests.map((request) => request.events.length).sort()).toEqual([1, 500]);
  });

  test("a reply lost after the commit is delivered once, and later calls wait their turn", async (t) => {
    const { proxy, client } = await proxied(t);
    const account = "lost@example.com";
    proxy.faults.push(hangUp, loseReply);
    const results = await Promise.all([
      client.push(numbered(account, 3)),
      client.enqueue(numbered(account, 1, 3)[0]),
      client.push(numbered(account, 2, 4)),
    ]);
    expect(results).toMatchObject([{ accepted: 0, duplicates: 3 }, undefined, { accepted: 2 }]);
    expect(await mailed(account)).toEqual(range(0, 6));
  });

  test("a published batch whose reply is lost reaches its subscriber once", async (t) => {
    const { proxy, client } = await proxied(t);
    await direct.subscribe("news", { account: "reader@example.com" });
    proxy.faults.push(loseReply);
    expect(await client.publish("news", { title: "0" })).toMatchObject({ duplicates: 1 });
    await eventually(async () => expect((await direct.topicStatus("news")).pending).toBe(0));
    expect(await mailed("reader@example.com")).toEqual([0]);
  });

  test("after Retry-After it sends only what was not stored, and holds up no other account", async (t) => {
    const { proxy, client } = await proxied(t);
    const [full, free] = ["full@example.com", "free@example.com"];
    await direct.update(full, { maxPending: 3 });
    proxy.faults.push(relay("1"));
    const pushed = client.push([...numbered(full, 5), ...numbered(free, 1)]);
    await client.push(numbered(free, 1, 1));
    await eventually(() => expect(proxy.requests.length).toBeGreaterThan(2));
    await sendPending(full);

    expect(await pushed).toEqual({ accepted: 6, duplicates: 0, unchanged: 0 });
    const [first, other, retry] = proxy.requests;
    expect(other.events).toMatchObject(numbered(free, 1, 1));
    expect(retry.events).toEqual(first.events.slice(3, 5));
    expect(retry.atMs - first.atMs).toBeGreaterThanOrEqual(1000);
    expect(await mailed(full)).toEqual(range(0, 5));
  });

  test("out of retries, it names the caller's events that were not stored", async (t) => {
    const { proxy, client } = await proxied(t, { maxRetries: 1 });
    await direct.update("stuck", { maxPending: 2 });
    const events = [...numbered("stuck", 1), ...numbered("other", 1), ...numbered("stuck", 10_001)];
    const error = await failureOf(client.push(events));
    expect(error).toBeInstanceOf(NotStoredError);
    expect(error).toMatchObject({ code: "overloaded", stored: { accepted: 3 } });
    expect(error.notStored).toEqual(range(3, 10_000));
    expect(proxy.requests).toHaveLength(3);
    await expect(client.enqueue(events[0])).rejects.toMatchObject({ notStored: [0] });
  });

  test("retries a time-out and a proxy's 502 and 429, up to its limit", async (t) => {
    const { proxy, client } = await proxied(t, { maxRetries: 2, timeoutMs: 1000 });
    proxy.faults.push(stall, answer(502), answer(429), hangUp, hangUp, hangUp);
    await expect(client.status("u")).rejects.toThrow("answered 429");
    await expect(client.status("u")).rejects.toMatchObject({
      code: "overloaded",
      message: expect.stringContaining(`No reply from ${proxy.url}`),
    });
    expect(proxy.requests).toHaveLength(6);
  });

  test("waits for a test message beyond its time-out, and never repeats one", async (t) => {
    await direct.update("tested", { email: "tested@example.com" });
    const { proxy, client } = await proxied(t, { timeoutMs: 1 });
    expect(await client.testDestination("tested", "email")).toEqual({ sent: true, error: null });
    proxy.faults.push(answer(502));
    await expect(client.testDestination("tested", "email")).rejects.toThrow("answered 502");
    expect(proxy.requests).toHaveLength(2);
  });

  test("gives up at once on a reply that no retry soon would change", async (t) => {
    const { proxy, client } = await proxied(t);
    const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
    proxy.faults.push(answer(200), answer(301, { location: "/moved" }));
    proxy.faults.push(answer(503, { "retry-after": tomorrow }));
    for (const complaint of ["no reply of sumbucket's", "a redirect to /moved", "answered 503"])
      await expect(client.push(numbered("u", 1))).rejects.toThrow(complaint);
    expect(proxy.requests).toHaveLength(3);
  });

  test("enqueue gathers events into one request, and a bad one fails alone", async (t) => {
    const { proxy, client } = await proxied(t);
    const account = "queue@example.com";
    const stored = numbered(account, 200).map((event) => client.enqueue(event));
    await expect(client.enqueue({ account })).rejects.toMatchObject({ field: "title" });
    await Promise.all(stored);
    expect(proxy.requests).toHaveLength(1);
    expect(await mailed(account)).toEqual(range(0, 200));
  });

  test("the queue is bounded, and drain empties it", async (t) => {
    const { client } = await proxied(t, { maxQueued: 2, gatherMs: 3_600_000 });
    const account = "drain@example.com";
    const [one, two, three] = numbered(account, 3);
    client.enqueue(one);
    client.enqueue(two);
    await expect(client.enqueue(three)).rejects.toThrow("limit of 2 events");
    await client.drain();
    client.enqueue(three);
    await client.drain();
    expect(await mailed(account)).toEqual([0, 1, 2]);
  });
});

test.each([
  [{ token: "t" }, "url is required"],
  [{ url: "localhost:8787", token: "t" }, "url must be an http or https address"],
  [{ url: "https://acme.example", token: " " }, "token must not be empty"],
  [{ url: "https://acme.example", token: "t", retries: 1 }, "retries is not a known key"],
])("the options %j are refused by name", (options, complaint) => {
  expect(() => createClient(options)).toThrow(complaint);
});
