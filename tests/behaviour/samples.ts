// What each released format stored must open, and carry on, on every store.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Channels } from "../../js/channels/channels.ts";
import format1 from "../samples/format-1.json" with { type: "json" };
import format2 from "../samples/format-2.json" with { type: "json" };
import midSend from "../samples/format-2-mid-send.json" with { type: "json" };
import { alert, alertGroup, withToken } from "../sources/deliveries.ts";
import { ANN, DAY, likes, MINUTE, SECOND, SETTINGS } from "./world.ts";

const SAMPLES = [format1, format2];

const bytesOf = (base64) => new Uint8Array(Buffer.from(base64, "base64"));

export async function restore(world, sample) {
  await world.advance(sample.takenAtMs - Date.now());
  for (const { key, head, records, wakeAtMs } of sample.actors) {
    const puts = Object.entries(records).map(([number, bytes]) => ({
      key: Number(number),
      bytes: bytesOf(bytes),
    }));
    await world.withStorage(key, (storage) =>
      storage.commit(0, { head: bytesOf(head), deletes: [], puts }, wakeAtMs),
    );
  }
  await world.restart({ config: sample.config });
}

export function sampleTests(world) {
  test("today's format has a sample", async () => {
    await world.push(likes(1));
    const { head } = await world.withStorage(`account:${ANN}`, (storage) => storage.load());
    expect(SAMPLES.map(({ format }) => format)).toContain(head[0]);
  });

  describe.for(SAMPLES)("format $format", (sample) => {
    const countsTo = (account) =>
      world.mailbox.sent.filter((email) => email.account === account).map(({ count }) => count);

    let post = null;
    beforeEach(() => {
      // A sample's destinations name hosts that must not be called.
      post = vi.spyOn(Channels.prototype, "deliver").mockResolvedValue({ kind: "sent" });
      return restore(world, sample);
    });
    afterEach(() => vi.restoreAllMocks());

    test("reads as it did when it was written", async () => {
      for (const [path, answer] of Object.entries(sample.answers))
        expect((await world.http("GET", path)).body, path).toMatchObject(answer);
      expect((await world.http("GET", sample.link)).text).toContain("Like 2");
    });

    test("sends what was frozen, pending and queued, and remembers what it had seen", async () => {
      const pressure = (value) => ({
        account: ANN,
        type: "reading",
        stream: "sensors",
        fact: { key: "pump/pressure", value },
      });
      expect(await world.push([...likes(9), pressure(4), pressure(6)])).toMatchObject({
        duplicates: 9,
        unchanged: 1,
      });
      const { body, headers } = withToken(alertGroup(alert("db-1")));
      const url = `${SETTINGS.url}/v1/webhooks/alerts`;
      expect((await world.http("POST", url, body, headers)).body.duplicates).toBe(1);
      await world.push({ account: "di", title: "Again" });
      await world.update({ email: "cy@example.com" }, "cy");
      await world.advance(DAY);

      expect(world.mailbox.attempts).toEqual(expect.arrayContaining(sample.frozen));
      expect(countsTo(ANN).sort()).toEqual([1, 2, 4]);
      expect([countsTo("bo"), countsTo("cy"), countsTo("di")]).toEqual([[5], [1, 1], []]);
      const channels = new Set(post.mock.calls.map(([channel]) => channel));
      expect([...channels]).toEqual(sample.format === 1 ? [] : ["slack"]);
      expect(world.mailbox.changes.map(({ type }) => type).sort()).toEqual([
        "recipient.suppressed",
        "recipient.unsubscribed",
      ]);
    });
  });

  describe("format 2, stopped in mid-send", () => {
    const sentTo = (account) => world.mailbox.sent.filter((email) => email.account === account);
    const countsTo = (account) => sentTo(account).map(({ count }) => count);

    let post = null;
    let notify = null;
    beforeEach(() => {
      post = vi.spyOn(Channels.prototype, "deliver").mockResolvedValue({ kind: "sent" });
      notify = vi.spyOn(globalThis, "fetch").mockImplementation(async () => new Response(null));
      return restore(world, midSend);
    });
    afterEach(() => vi.restoreAllMocks());

    test("reads as it did when it was written", async () => {
      for (const [path, answer] of Object.entries(midSend.answers))
        expect((await world.http("GET", path)).body, path).toMatchObject(answer);
    });

    test("sends once what was leased, asked for, queued or held, and waits out each lease", async () => {
      await world.advance(10 * SECOND);
      expect([countsTo("leased"), countsTo("asking"), post.mock.calls]).toEqual([[], [], []]);

      await world.advance(DAY);
      expect(sentTo("leased")[0]).toMatchObject(midSend.frozen[0]);
      expect(["leased", "asking", "held"].map(countsTo)).toEqual([[2, 3], [1], [1]]);
      expect([2, 3, 4, 5].flatMap((place) => countsTo(`queued-${place}`))).toEqual([1, 1, 1, 1]);
      expect(post.mock.calls.map(([channel]) => channel)).toEqual(["slack"]);
      expect(world.mailbox.attempts).toHaveLength(10);
    });

    test("keeps seen marks, the feed, alerts' states and notices for the app", async () => {
      const account = "seen";
      await world.push([
        ...likes(1, { account }, 9),
        ...likes(1, { account, group: "post/7" }, 10),
        ...likes(1, { account, type: "follow" }, 11),
        ...likes(1, { account }, 12),
      ]);
      const { body, headers } = withToken(alertGroup(alert("db-1", { status: "resolved" })));
      await world.http("POST", `${SETTINGS.url}/v1/webhooks/alerts`, body, headers);
      await world.advance(30 * MINUTE);

      expect((await world.status(account)).counters).toMatchObject({ seen: 4, emailed: 3 });
      expect((await world.status("alerts")).counters).toMatchObject({ cancelled: 1, emailed: 2 });
      const { token } = await world.ok("POST", `/v1/accounts/${account}/feed-token`);
      const feed = await world.http("GET", "/v1/feed", undefined, {
        authorization: `Bearer ${token}`,
      });
      expect([feed.body.items.length, feed.body.unseen]).toEqual([2, 2]);
      const notices = notify.mock.calls.map(([, { body }]) => JSON.parse(body).data);
      expect(notices).toContainEqual(expect.objectContaining({ account, number: 1 }));
    });
  });
}
