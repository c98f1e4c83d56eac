// What each released format stored must open, and carry on, on every store.
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Channels } from "../../js/channels/channels.ts";
import format1 from "../samples/format-1.json" with { type: "json" };
import format2 from "../samples/format-2.json" with { type: "json" };
import { alert, alertGroup, withToken } from "../sources/deliveries.ts";
import { ANN, DAY, likes, SETTINGS } from "./world.ts";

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
}
