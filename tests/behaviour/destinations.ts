import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Channels } from "../../js/channels/channels.ts";
import { ANN, DAY, HOUR, likes, MINUTE, SECOND } from "./world.ts";

const SECRET = "T0/B0/s3cretT0ken";
const ROOM = { channel: "slack", url: `https://chat.example.com/services/${SECRET}` };
const APP = {
  channel: "webhook",
  url: "https://app.example.com/hook",
  secret: `whsec_${btoa("a key of thirty-two bytes, or so")}`,
};

/** tests/channels has what passes on the wire. Here the network is left out, so that time can be virtual. */
export function destinationTests(world) {
  let posts = [];
  let answer = (_channel) => ({});
  beforeEach(() => {
    posts = [];
    answer = () => ({ kind: "sent" });
    vi.spyOn(Channels.prototype, "deliver").mockImplementation(async (channel, frozen) => {
      const outcome = await answer(channel);
      posts.push({ channel, ...JSON.parse(frozen), atMs: Date.now(), outcome: outcome.kind });
      return outcome;
    });
  });
  afterEach(() => vi.restoreAllMocks());

  const taken = (channel) =>
    posts.filter((post) => post.channel === channel && post.outcome === "sent");
  const totals = () => taken("webhook").map(({ payload }) => payload.data.total);
  const statusOf = async (name, account = ANN) => (await world.status(account)).destinations[name];
  async function storm(spanMs, first = 0) {
    for (let number = 0; number < spanMs / (10 * SECOND); number++) {
      await world.push(likes(1, {}, first + number));
      await world.advance(10 * SECOND);
    }
  }

  test("a lookup tells of each destination, though they keep the event in different logs", async () => {
    answer = (channel) =>
      channel === "slack" ? { kind: "retry", text: "Down" } : { kind: "sent" };
    await world.update({ email: ANN, urgentPerHour: 1, destinations: { room: ROOM } });
    await world.push(likes(1, { urgent: true }));
    // Only the newcomer has an urgent message left. For email it joins a recap, pages away.
    await world.update({ destinations: { app: APP }, policy: { minWait: "10m" } });
    for (let request = 0; request < 4; request++)
      await world.push(likes(1000, { body: "x".repeat(1000) }, 10 + 1000 * request));
    await world.push(likes(1, { urgent: true }, 1));

    const history = await world.ok("GET", `/v1/accounts/${ANN}/events/like-1`);
    expect(history).toMatchObject({ state: "pending", event: { title: "Like 1" } });
    expect(history.destinations).toMatchObject({
      email: { state: "pending", email: null },
      room: { state: "pending" },
      app: { state: "sent", reason: "urgent", email: { destination: "app" } },
    });
    expect((await world.ok("GET", `/v1/accounts/${ANN}/events/like-0`)).destinations).toEqual({
      email: expect.objectContaining({ state: "sent" }),
      room: expect.objectContaining({ state: "pending", reason: "retrying" }),
    });
  });

  test("each destination has its own bucket, from events that are stored once and then deleted", async () => {
    await world.update({
      email: ANN,
      destinations: { app: { ...APP, policy: { maxWait: "1m" } } },
    });
    await storm(10 * MINUTE);
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1, 59]);
    expect(totals().length).toBeGreaterThanOrEqual(9);
    const { counters, destinations } = await world.status();
    for (const each of [counters, destinations.email.counters, destinations.app.counters])
      expect(each).toMatchObject({ accepted: 60, emailed: 60, pending: 0 });
    const { text } = await world.http("GET", `/v1/accounts/${ANN}/trace`);
    expect(text.trim().split("\n")).toHaveLength(1 + 60);

    const page = await world.http("GET", taken("webhook")[1].payload.data.url);
    expect(page.text).toContain("Like 2");
    expect(page.text).not.toContain("Like 30");
    await world.advance(31 * DAY);
    expect(await world.storedRecords()).toBe(1);
  });

  test("an account needs no email, and a later destination starts with later events", async () => {
    await world.update({ destinations: { room: ROOM } }, "ops");
    expect(await world.push(likes(3, { account: "ops" }))).not.toHaveProperty("warnings");
    await world.update({ destinations: { app: APP } }, "ops");
    await world.push(likes(2, { account: "ops" }, 3));
    await world.advance(HOUR);
    const status = await world.status("ops");
    expect([status.email, Object.keys(status.destinations), status.counters.emailed]).toEqual([
      null,
      ["room", "app"],
      5,
    ]);
    expect([totals(), world.counts()]).toEqual([[2], []]);
  });

  test("a destination takes only its streams, or only urgent events, and has its own quiet hours", async () => {
    const quietHours = { from: "00:00", to: "23:59" };
    await world.update({
      urgentPerHour: 1,
      destinations: {
        room: { ...ROOM, streams: ["alerts"], quietHours },
        app: { ...APP, urgentOnly: true },
      },
    });
    await world.push([
      ...likes(2),
      ...likes(3, { stream: "alerts" }, 2),
      ...likes(1, { urgent: true }, 5),
    ]);
    await world.push([...likes(4, {}, 6), ...likes(1, { urgent: true }, 10)]);
    await world.advance(HOUR);
    expect(totals()).toEqual([1, 1]);
    expect((await world.status()).counters).toMatchObject({ accepted: 11, emailed: 11 });
    expect(await statusOf("room")).toMatchObject({
      pending: 3,
      streams: { alerts: { reason: "quiet-hours" } },
    });
  });

  test("one that fails holds up no other, and its outage ends in two messages", async () => {
    answer = (channel) =>
      channel === "slack" ? { kind: "retry", text: "Slack is down" } : { kind: "sent" };
    await world.update({
      policy: { maxWait: "1m" },
      maxPending: 20,
      overflow: "drop-oldest",
      destinations: { room: ROOM, app: APP },
    });
    await storm(5 * MINUTE);
    await world.advance(MINUTE);
    expect([(await world.status()).pending, (await statusOf("app")).pending]).toEqual([0, 0]);
    expect(await statusOf("room")).toMatchObject({
      state: "failing",
      pending: 30,
      lastError: { message: "Slack is down" },
    });
    answer = () => ({ kind: "sent" });
    await world.advance(HOUR);
    expect(taken("slack")).toHaveLength(2);
    expect(
      new Set(posts.filter(({ channel }) => channel === "slack").map(({ key }) => key)).size,
    ).toBe(2);
    expect((await statusOf("room")).counters).toMatchObject({ emailed: 30, dropped: 9 });
  });

  test("with `reject`, one that is full refuses events, and none is dropped", async () => {
    world.mailbox.respond = () => Promise.reject(new Error("Down"));
    await world.update({ maxPending: 5, destinations: { bell: { channel: "feed" }, app: APP } });
    await world.ok("POST", "/v1/topics/news/subscribers", { account: ANN });
    const statuses = [];
    for (let number = 0; number < 8; number++) {
      statuses.push((await world.http("POST", "/v1/events", likes(1, {}, number))).status);
      await world.advance(HOUR);
    }
    expect(statuses).toEqual([202, 202, 202, 202, 202, 503, 503, 503]);
    await world.ok("POST", "/v1/topics/news/events", { title: "News" });
    world.mailbox.respond = () => {};
    await world.advance(HOUR);
    for (const name of ["email", "bell", "app"])
      expect((await statusOf(name)).counters).toMatchObject({ emailed: 6, dropped: 0 });
  });

  test("a webhook that answers 404 keeps events for `retention`, and can recover", async () => {
    await world.restart({ config: { retention: "1d" } });
    answer = () => ({ kind: "retry", text: "404" });
    await world.update({ destinations: { app: APP } });
    await storm(30 * SECOND);
    await world.advance(23 * HOUR);
    await world.push(likes(1, { stream: "later" }, 3));
    expect((await statusOf("app")).counters).toMatchObject({ pending: 4, expired: 0 });
    await world.advance(2 * HOUR);
    expect((await statusOf("app")).counters).toMatchObject({ pending: 1, expired: 3 });
    answer = () => ({ kind: "sent" });
    await world.advance(HOUR);
    expect(totals()).toEqual([1]);
    await world.advance(4 * DAY);
    expect(await world.storedRecords()).toBe(1);
  });

  test("one that never recovers keeps only its own events stored", async () => {
    await world.restart({ config: { retention: "10m", maxPending: 5, overflow: "drop-oldest" } });
    answer = () => ({ kind: "retry", text: "Down" });
    await world.update({ destinations: { app: APP } });
    for (let round = 0; round < 10; round++) {
      await world.push(likes(5, {}, 5 * round));
      await world.advance(20 * MINUTE);
    }
    const { text } = await world.http("GET", `/v1/accounts/${ANN}/trace`);
    expect(text.trim().split("\n")).toHaveLength(1 + 10);
    answer = () => ({ kind: "sent" });
    await world.advance(HOUR);
    expect(totals()).toEqual([5, 45]);
  });

  test("a pacer that cannot be asked holds up only its own destination", async () => {
    await world.update({ destinations: { app: APP } });
    const { gate } = new Channels({ allowHosts: [] }).read(APP, "");
    const damaged = { head: new Uint8Array(40), deletes: [], puts: [] };
    await world.withStorage(`pacer:to-${gate}`, (storage) => storage.commit(0, damaged, null));
    await world.restart();
    await storm(30 * SECOND);
    await world.advance(5 * MINUTE);
    expect([world.counts(), (await statusOf("app")).pending]).toEqual([[1, 2], 3]);
  });

  test("the old URL's last word does not stop a new one, and a removed email stays removed", async () => {
    answer = async () => {
      answer = () => ({ kind: "sent" });
      const destinations = { room: { url: `${ROOM.url}2` } };
      await world.http("PATCH", `/v1/accounts/${ANN}`, { destinations });
      return { kind: "gone", text: "no_service" };
    };
    await world.update({ email: null, destinations: { room: ROOM } });
    await world.push(likes(1));
    await world.advance(MINUTE);
    expect([(await statusOf("room")).counters.emailed, world.counts()]).toEqual([1, []]);
  });

  test("accounts that share a URL keep to its rate together, and all obey its Retry-After", async () => {
    const accounts = ["a", "b", "c", "d", "e"];
    for (const account of accounts) await world.update({ destinations: { room: ROOM } }, account);
    answer = () =>
      posts.length === 1 ? { kind: "limited", retryAfterMs: 30 * SECOND } : { kind: "sent" };
    await world.push(accounts.map((account) => ({ account, title: "Hello" })));
    await world.advance(2 * MINUTE);
    const gapsMs = posts.slice(1).map(({ atMs }, index) => atMs - posts[index].atMs);
    expect(taken("slack")).toHaveLength(5);
    expect(Math.min(...gapsMs)).toBeGreaterThanOrEqual(SECOND);
    expect(gapsMs[1]).toBeGreaterThanOrEqual(30 * SECOND);
  });

  test("a revoked URL stops its destination until it is set again, and is never shown", async () => {
    answer = () => ({ kind: "gone", text: "no_service" });
    await world.update({ destinations: { room: ROOM } });
    await storm(MINUTE);
    await world.advance(HOUR);
    expect(posts).toHaveLength(1);
    expect(await statusOf("room")).toMatchObject({
      state: "stopped",
      pending: 6,
      streams: { default: { reason: "stopped" } },
    });
    for (const path of [`/v1/accounts/${ANN}`, `/v1/accounts/${ANN}/emails`, "/v1/accounts"])
      expect((await world.http("GET", path)).text).not.toContain("s3cret");
    const failing = async () => (await world.ok("GET", "/v1/accounts?state=failing")).accounts;
    expect(await failing()).toMatchObject([{ account: ANN, stopped: true, error: null }]);

    answer = () => ({ kind: "sent" });
    await world.update({ destinations: { room: { url: `${ROOM.url}2` } } });
    await world.advance(MINUTE);
    expect(await statusOf("room")).toMatchObject({ state: "active", counters: { emailed: 6 } });
    expect(await failing()).toEqual([]);
  });

  test("an unsubscribe stops the email alone, and cancelling spares what has gone", async () => {
    await world.update({
      email: ANN,
      policy: { minWait: "5m" },
      destinations: { app: { ...APP, policy: { minWait: "0s" } } },
    });
    await world.push(likes(3));
    expect(await world.ok("POST", `/v1/accounts/${ANN}/cancel`, { ids: ["like-0"] })).toEqual({
      cancelled: 1,
    });
    await world.advance(HOUR);
    expect([totals(), world.counts()]).toEqual([[3], [2]]);
    expect((await world.http("GET", taken("webhook")[0].payload.data.url)).text).toContain(
      "Like 0",
    );

    await world.http("POST", world.mailbox.sent[0].headers["List-Unsubscribe"].slice(1, -1));
    await world.push(likes(4, {}, 3));
    await world.advance(HOUR);
    expect([totals(), world.counts(), (await world.status()).counters.unsubscribed]).toEqual([
      [3, 4],
      [2],
      4,
    ]);
  });

  test("removing a destination drops what waits for it, ends its links, and leaves nothing behind", async () => {
    await world.update({ destinations: { app: APP } });
    await storm(MINUTE);
    await world.update({ destinations: { app: null, room: ROOM } });
    await world.advance(HOUR);
    expect([totals(), taken("slack"), world.counts()]).toEqual([[1], [], [1, 5]]);
    expect((await world.http("GET", taken("webhook")[0].payload.data.url)).status).toBe(410);
    await world.update({ destinations: { room: null } });
    await world.advance(9 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a test message goes at once, says how it went, and counts nowhere", async () => {
    await world.update({ email: ANN, destinations: { room: ROOM } });
    const tried = (name) => world.http("POST", `/v1/accounts/${ANN}/destinations/${name}/test`);
    expect([(await tried("room")).body.sent, (await tried("email")).body.sent]).toEqual([
      true,
      true,
    ]);
    answer = () => ({ kind: "refused", text: "No" });
    expect([(await tried("room")).body, (await tried("other")).status]).toEqual([
      { sent: false, error: "No" },
      404,
    ]);
    expect([world.counts(), (await statusOf("room")).counters.emails]).toEqual([[1], 0]);
  });

  test.each([
    ["destinations.room.url", { room: { ...ROOM, url: `http://chat.example.com/${SECRET}` } }],
    ["destinations.room.url", { room: { ...ROOM, url: `https://127.0.0.1/${SECRET}` } }],
    ["destinations.room.channel", { room: { streams: ["alerts"] } }],
    ["destinations.room.channel", { room: { channel: "email" } }],
    ["destinations.room.policy.minWait", { room: { ...ROOM, policy: { minWait: "1h" } } }],
    ["destinations", Object.fromEntries(Array.from({ length: 11 }, (_, n) => [`r${n}`, ROOM]))],
  ])("a bad %s is refused, and nothing is stored", async (field, destinations) => {
    const { status, body, text } = await world.http("PATCH", `/v1/accounts/${ANN}`, {
      destinations,
    });
    expect([status, body.field, await world.storedRecords()]).toEqual([400, field, 0]);
    expect(text).not.toContain("s3cret");
  });

  test("the app hears of each delivery, signed and retried, apart from recipients' choices", async () => {
    const heard = [];
    let isListening = false;
    vi.spyOn(globalThis, "fetch").mockImplementation(async (_url, { body, headers }) => {
      if (isListening && headers["webhook-signature"]) heard.push(JSON.parse(body));
      return new Response(null, { status: isListening ? 204 : 503 });
    });
    await world.restart({ config: { deliveryWebhook: { url: APP.url, secret: APP.secret } } });
    answer = (channel) => ({ kind: channel === "slack" ? "gone" : "refused", text: "No" });
    await world.update({ destinations: { room: ROOM, app: APP } });
    await world.push(likes(2));
    await world.http("POST", world.mailbox.sent[0].headers["List-Unsubscribe"].slice(1, -1));
    await world.ok("PUT", `/v1/suppressions/${ANN}`, { reason: "bounce" });
    expect(world.mailbox.changes).toHaveLength(2);
    isListening = true;
    await world.advance(MINUTE);
    expect(heard.map(({ type, data }) => `${type} ${data.destination ?? data.to}`).sort()).toEqual([
      `delivery.bounced ${ANN}`,
      "delivery.failed app",
      "delivery.sent email",
      `delivery.unsubscribed ${ANN}`,
      "destination.stopped room",
    ]);
    expect(heard.find(({ type }) => type === "delivery.sent").data).toMatchObject({
      account: ANN,
      count: 2,
      provider: "function",
    });
  });
}
