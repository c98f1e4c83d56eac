import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { ANN, HOUR, likes, MINUTE, SECOND, SETTINGS } from "./world.ts";

export function controlTests(world) {
  const cancel = (selection) => world.ok("POST", `/v1/accounts/${ANN}/cancel`, selection);
  const reasons = () => world.mailbox.sent.map((email) => email.reason);

  test("cancelling the first keeps the rest, and cancelling all sends nothing", async () => {
    await world.update({ policy: { minWait: "1m" } });
    await world.push([...likes(3), ...likes(2, { group: "post\t7" }, 3)]);
    expect(await cancel({ ids: ["like-0"], groups: ["post\t7"] })).toEqual({ cancelled: 3 });
    await world.advance(HOUR);
    const [{ text, link }] = world.mailbox.sent;
    expect(text.match(/Like \d/g)).toEqual(["Like 1", "Like 2"]);
    expect((await world.http("GET", link)).text.split("All events")[1].match(/Like \d/g)).toEqual([
      "Like 1",
      "Like 2",
    ]);

    await world.push(likes(1, {}, 9));
    await cancel({ ids: ["like-9"] });
    await world.advance(HOUR);
    expect(world.counts()).toEqual([2]);
    expect((await world.status()).counters).toMatchObject({
      accepted: 6,
      emailed: 2,
      cancelled: 4,
      pending: 0,
    });
  });

  test("at the bound, reject answers 503 and loses nothing that it acknowledged", async () => {
    await world.restart({ config: { maxPending: 5, policy: { minWait: "1m" } } });
    const { status, headers, body } = await world.http("POST", "/v1/events", likes(7));
    expect([status, headers.get("retry-after"), body.accepted, body.notStored]).toEqual([
      503,
      "30",
      5,
      [5, 6],
    ]);
    await world.advance(HOUR);
    expect(await world.push(likes(7))).toMatchObject({ accepted: 2, duplicates: 5 });
    await world.advance(HOUR);
    expect(world.counts()).toEqual([5, 2]);
  });

  test("at the bound, drop-oldest keeps the total exact and says what went", async () => {
    await world.update({ maxPending: 100, overflow: "drop-oldest", policy: { minWait: "1m" } });
    for (let request = 0; request < 5; request++) await world.push(likes(300, {}, request * 300));
    await world.advance(HOUR);
    const [{ subject, text, link }] = world.mailbox.sent;
    expect(subject).toBe("Like 1400, and 1,499 more");
    expect(text).toContain("The details of the oldest 1,400 events were dropped");
    const listed = (await world.http("GET", link)).text.split("All events")[1].match(/Like \d+/g);
    expect([listed.length, listed[0]]).toEqual([100, "Like 1400"]);
  });

  test("uploads count for the bytes that have arrived, whatever they declare", async () => {
    const uploads = [];
    const upload = (firstBytes) => {
      const body = new ReadableStream({
        start(controller) {
          controller.enqueue(new Uint8Array(firstBytes).fill(32));
          uploads.push(controller);
        },
      });
      const headers = { authorization: `Bearer ${SETTINGS.token}`, "content-length": "5000000" };
      const init = { method: "POST", headers, body, duplex: "half" };
      return world.fetch(new Request(`${SETTINGS.url}/v1/events`, init));
    };
    const large = likes(3, { body: "x".repeat(50_000) });
    const stalled = Array.from({ length: 12 }, () => upload(1));
    expect(await world.push(large)).toMatchObject({ accepted: 3 });

    const heavy = Array.from({ length: 8 }, () => upload(4_900_000));
    const refused = await Promise.race(heavy);
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
    expect((await upload(4_900_000)).status).toBe(503);
    expect(await world.push(likes(1, {}, 3))).toMatchObject({ accepted: 1 });

    for (const controller of uploads) controller.close();
    await Promise.all([...stalled, ...heavy]);
    expect(await world.push(large)).toMatchObject({ duplicates: 3 });
  });

  test("a gzip body is taken, up to the same limit once inflated", async () => {
    const post = (bytes) => world.http("POST", "/v1/events", bytes, { "content-encoding": "gzip" });
    const gzip = gzipSync(JSON.stringify(likes(2)));
    expect((await post(gzip)).body).toMatchObject({ accepted: 2 });
    expect((await post(gzipSync(" ".repeat(6_000_000)))).status).toBe(413);
    expect((await post(gzip.subarray(0, 30))).body.detail).toMatch(/damaged gzip/);
  });

  test("the reply warns of an event's email that is not the account's", async () => {
    expect((await world.push(likes(1, { email: "Ann@Example.com" }))).warnings).toBeUndefined();
    expect((await world.push(likes(1, { email: "bo@example.com" }, 1))).warnings).toEqual([
      expect.stringMatching(/^email was ignored for "ann@example.com"/),
    ]);
  });

  test("each stream has its own policy, and the settings read back as they were set", async () => {
    await world.restart({ config: { streams: { slow: { policy: { minWait: "10m" } } } } });
    const settings = {
      headsUp: false,
      overflow: "reject",
      streams: { slower: { policy: { minWait: "20m" }, urgentPerHour: 1 } },
    };
    expect((await world.update(settings)).settings).toEqual(settings);
    const startMs = Date.now();
    await world.push(
      ["slower", "slow", "quick"].map((stream) => ({ account: ANN, stream, type: "x" })),
    );
    expect((await world.status()).streams).toMatchObject({
      quick: { policy: { minWait: "0s" } },
      slow: { policy: { minWait: "10m" } },
      slower: { policy: { minWait: "20m" } },
    });
    await world.advance(HOUR);
    expect(
      world.mailbox.sent.map(({ stream, sentAtMs }) => [stream, (sentAtMs - startMs) / MINUTE]),
    ).toEqual([
      ["quick", 0],
      ["slow", 10],
      ["slower", 20],
    ]);
    expect(
      (await world.update({ headsUp: null, overflow: null, streams: { slower: null } })).settings,
    ).toEqual({});
  });

  test("an urgent event goes at once and is not listed again; past the cap it leads the recap", async () => {
    await world.update({ urgentPerHour: 1 });
    await world.push(likes(1));
    await world.push([...likes(10, {}, 1), { account: ANN, title: "Card declined", urgent: true }]);
    const { warnings } = await world.push({ account: ANN, title: "Card expired", urgent: true });
    expect(warnings).toEqual([expect.stringMatching(/^urgentPerHour is spent for "ann@/)]);
    await world.push(likes(40, {}, 20));
    expect(world.mailbox.sent.map((email) => email.subject)).toEqual(["Like 0", "Card declined"]);
    await world.advance(HOUR);
    expect(world.mailbox.sent[2].text).not.toContain("Card declined");
    expect(world.mailbox.sent[2].subject).toMatch(/^Card expired, and \d+ more$/);
    expect(world.mailbox.sent[2].text.match(/Card \w+|Like \d+/)[0]).toBe("Card expired");
  });

  test("a budget holds mail, and the status names it", async () => {
    await world.update({ policy: { emailsPerHour: 1 } });
    await world.push(likes(1));
    await world.advance(20 * MINUTE);
    await world.push(likes(1, {}, 1));
    expect((await world.status()).streams.default).toMatchObject({
      reason: "budget",
      nextSendAt: new Date(Date.now() + 40 * MINUTE).toISOString(),
    });
    await world.advance(40 * MINUTE);
    expect(reasons()).toEqual(["first", "budget"]);
  });

  test("a heads-up comes at the start of a storm, and with a new type", async () => {
    await world.update({ headsUp: true });
    for (const events of [likes(1), likes(50, {}, 1), likes(5, { type: "report" }, 100)]) {
      await world.push(events);
      await world.advance(SECOND);
    }
    await world.advance(HOUR);
    expect(reasons()).toEqual(["first", "storm-start", "new-type"]);
    expect(world.mailbox.sent[2].subject).toBe("Heads-up: Like 100, and 53 more");
    expect(world.counts()).toEqual([1, 1, 54]);
  });
}
