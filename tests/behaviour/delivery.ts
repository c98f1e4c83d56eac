import { expect, test } from "vitest";
import { PermanentSendError } from "../../js/channels/email/email.ts";
import { ANN, DAY, HOUR, likes, MINUTE, SECOND } from "./world.ts";

export function deliveryTests(world) {
  test("one event goes at once, as a notification", async () => {
    const event = {
      account: "u42",
      email: ANN,
      title: "Bo liked your post",
      url: "https://acme.example/p/7",
    };
    expect(await world.push(event)).toEqual({ accepted: 1, duplicates: 0, unchanged: 0 });
    expect(world.mailbox.sent).toMatchObject([
      { to: ANN, subject: event.title, count: 1, reason: "first" },
    ]);
    expect(world.mailbox.sent[0].html).toContain(`href="${event.url}"`);
  });

  test("5,000 events in 50 seconds are a notification and one recap, by 170 s", async () => {
    const startMs = Date.now();
    await world.push(likes(1));
    await world.push(likes(49, { type: "follow" }, 1));
    for (let second = 1; second <= 50; second++) {
      await world.advance(SECOND);
      await world.push(likes(99, {}, second * 100));
    }
    const { streams, pending, nextSendAt } = await world.status();
    expect(pending).toBe(4999);
    expect(streams.default.bucketSize).toBeGreaterThan(pending);
    await world.advance(HOUR);

    expect(world.counts()).toEqual([1, 4999]);
    const recap = world.mailbox.sent[1];
    expect(recap.sentAtMs).toBe(Date.parse(nextSendAt));
    expect(recap.sentAtMs - startMs).toBeLessThanOrEqual(170 * SECOND);
    expect(recap.subject).toBe("Like 1, and 4,998 more");
    expect(recap.text).toMatch(/Like: 4,950\nFollow: 49/);
    expect(recap.text).toMatch(/Like 1\n[\s\S]*4,979 more[\s\S]*Like 5098\n/);
  });

  test("pending events and seen ids survive a restart", async () => {
    await world.push(likes(1));
    await world.push(likes(10, {}, 1));
    await world.restart();
    expect(await world.push(likes(12))).toMatchObject({ accepted: 1, duplicates: 11 });
    await world.restart();
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1, 11]);
  });

  test("streams neither mix nor delay each other", async () => {
    await world.push(likes(1));
    await world.push([
      ...likes(50, {}, 1),
      { account: ANN, stream: "billing", title: "Card declined" },
    ]);
    expect(world.mailbox.sent.map((email) => email.subject)).toEqual(["Like 0", "Card declined"]);
    expect((await world.status()).streams).toMatchObject({
      default: { pending: 50 },
      billing: { pending: 0 },
    });
  });

  test("an outage ends in two emails, and every retry is the same email", async () => {
    world.mailbox.respond = () => Promise.reject(new Error("Connection refused"));
    for (let number = 0; number < 6; number++) {
      await world.push(likes(1, {}, number));
      await world.advance(20 * MINUTE);
    }
    await world.restart();
    expect(await world.status()).toMatchObject({
      pending: 6,
      streams: { default: { reason: "retrying", error: "Connection refused" } },
    });
    const failedAttempts = world.mailbox.attempts.map((email) => JSON.stringify(email));
    world.mailbox.respond = () => {};
    await world.advance(5 * MINUTE);

    expect(world.counts()).toEqual([1, 5]);
    expect(failedAttempts.length).toBeGreaterThan(20);
    expect(new Set(failedAttempts).size).toBe(1);
  });

  test("refused mail is listed, and resent under a new key", async () => {
    world.mailbox.respond = ({ to }) => {
      if (to === "typo@example.com") throw new PermanentSendError("550 No such user");
    };
    await world.push(likes(3, { account: "u42", email: "typo@example.com" }));
    await world.advance(DAY);
    expect(await world.status("u42")).toMatchObject({
      counters: { accepted: 3, failed: 3, pending: 0 },
      lastError: { message: "550 No such user" },
    });
    const { emails } = await world.ok("GET", "/v1/accounts/u42/emails?state=failed");
    expect(emails).toMatchObject([{ number: 1, count: 3, error: "550 No such user" }]);

    await world.update({ email: ANN }, "u42");
    await world.ok("POST", "/v1/accounts/u42/emails/1/resend");
    expect(world.mailbox.sent).toMatchObject([{ to: ANN, count: 3, reason: "resend" }]);
    expect(new Set(world.mailbox.attempts.map((email) => email.key)).size).toBe(2);
    expect((await world.http("POST", "/v1/accounts/u42/emails/1/resend")).status).toBe(409);
  });

  test("flush sends what is pending now", async () => {
    await world.push(likes(1));
    await world.push(likes(20, {}, 1));
    expect(await world.flush()).toEqual({ flushed: 20 });
    expect(world.mailbox.sent[1]).toMatchObject({ count: 20, reason: "flush" });
  });

  test("requests at the same moment lose nothing and count each id once", async () => {
    const replies = await Promise.all(
      Array.from({ length: 30 }, (_, index) =>
        world.http("POST", "/v1/events", likes(10, {}, index * 5)),
      ),
    );
    await world.advance(HOUR);
    const sum = (numbers) => numbers.reduce((total, number) => total + number);
    expect(sum(replies.map(({ body }) => body.accepted))).toBe(155);
    expect(sum(world.counts())).toBe(155);
  });
}
