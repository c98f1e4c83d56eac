import { afterEach, expect, test, vi } from "vitest";
import { Channels } from "../../js/channels/channels.ts";
import { ANN, DAY, HOUR, likes, MINUTE, SECOND } from "./world.ts";

export function holdTests(world) {
  afterEach(() => vi.restoreAllMocks());
  async function hold() {
    await world.ok("PUT", "/v1/hold");
    await world.advance(2 * SECOND);
  }
  async function release() {
    await world.ok("DELETE", "/v1/hold");
    await world.advance(3 * SECOND);
  }

  test.for([0, 10])(
    "nothing goes while events are taken in, at %i sends a second",
    async (sendsPerSecond) => {
      const post = vi.spyOn(Channels.prototype, "deliver").mockResolvedValue({ kind: "sent" });
      const settings = { config: { sendsPerSecond } };
      await world.restart(settings);
      const room = { channel: "slack", url: "https://chat.example.com/services/T0/B0/x" };
      await world.update({ destinations: { room, bell: { channel: "feed" } } }, "team");
      await hold();
      await world.push([
        ...likes(1),
        { account: "bo@example.com", title: "Disk failed", urgent: true },
        { account: "team", title: "Deployed" },
      ]);
      await world.push(likes(30, {}, 1));
      await world.flush();
      await world.restart(settings);
      await world.advance(2 * HOUR);

      expect([world.mailbox.attempts, post.mock.calls]).toEqual([[], []]);
      expect((await world.status()).streams.default).toMatchObject({
        pending: 31,
        reason: "hold",
        nextSendAt: null,
      });
      expect((await world.status("team")).destinations.bell.pending).toBe(1);
      expect((await world.ok("GET", "/v1/mailer")).heldSince).not.toBeNull();
      expect((await world.http("GET", "/metrics")).text).toMatch(/^sumbucket_hold_seconds 720\d/m);
      const { failures } = await world.ok("GET", "/v1/failures?cause=hold");
      expect(new Set(failures.map(({ account }) => account))).toEqual(
        new Set([ANN, "bo@example.com", "team"]),
      );

      await release();
      // A bucket that needs a permit stays open until it has one.
      expect(world.counts().sort()).toEqual(sendsPerSecond > 0 ? [1, 31] : [1, 1, 30]);
      expect(post).toHaveBeenCalledTimes(1);
      expect((await world.status("team")).destinations.bell.pending).toBe(0);
      expect((await world.ok("GET", "/v1/failures")).failures).toEqual([]);
    },
  );

  test.for([0, 10])(
    "a first event can be cancelled while it is held, at %i sends a second",
    async (sendsPerSecond) => {
      await world.restart({ config: { sendsPerSecond } });
      await hold();
      const cancel = (account, ids) => world.ok("POST", `/v1/accounts/${account}/cancel`, { ids });
      await world.push([...likes(2), ...likes(1, { account: "bo@example.com" })]);
      await world.push(likes(2, {}, 2));
      expect(await cancel(ANN, ["like-0", "like-3"])).toEqual({ cancelled: 2 });
      expect(await cancel("bo@example.com", ["like-0"])).toEqual({ cancelled: 1 });

      await release();
      await world.advance(HOUR);
      const mail = world.mailbox.sent.map(({ text }) => text).join();
      expect(new Set(mail.match(/Like \d/g))).toEqual(new Set(["Like 1", "Like 2"]));
      expect((await world.status()).counters).toMatchObject({ cancelled: 2, emailed: 2 });
      expect((await world.status("bo@example.com")).counters.cancelled).toBe(1);
    },
  );

  test("an unsubscribe during the hold withdraws what waits, and nothing of the hold stays", async () => {
    await hold();
    await world.push(likes(3));
    await world.ok("PUT", `/v1/accounts/${ANN}/opt-out`);
    await release();
    await world.advance(HOUR);
    expect((await world.status()).counters).toMatchObject({ unsubscribed: 3, emailed: 0 });
    await world.ok("DELETE", `/v1/accounts/${ANN}/opt-out`);
    await world.advance(9 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a read-only deployment refuses changes as worth a retry, and can be read and held", async () => {
    await world.push(likes(1));
    await world.restart({ config: { readOnly: true } });
    for (const [method, path, body] of [
      ["POST", "/v1/events", likes(1, {}, 1)],
      ["POST", "/v1/topics/news/events", { title: "News" }],
      ["PATCH", `/v1/accounts/${ANN}`, { locale: "de" }],
      ["PUT", "/v1/suppressions/bo@example.com"],
      ["DELETE", `/v1/accounts/${ANN}`],
    ]) {
      const { status, text } = await world.http(method, path, body);
      expect([status, text.includes("read-only")], path).toEqual([503, true]);
    }
    const link = world.mailbox.sent[0].headers["List-Unsubscribe"].slice(1, -1);
    expect((await world.http("POST", link, "List-Unsubscribe=One-Click")).status).toBe(503);
    await hold();
    await world.advance(MINUTE);
    expect((await world.status()).counters.accepted).toBe(1);
  });
}
