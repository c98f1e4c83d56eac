import { expect, test } from "vitest";
import { ANN, DAY, HOUR, MINUTE } from "./world.ts";

const TOPIC = "/v1/topics/plant%2F1";
const reading = (key, value) => ({ type: "reading", fact: { key, value } });

export function topicTests(world) {
  const subscribe = (subscriptions) => world.ok("POST", `${TOPIC}/subscribers`, subscriptions);
  const publish = (events) => world.ok("POST", `${TOPIC}/events`, events);
  const received = () => world.mailbox.sent.map(({ to, count }) => `${to} ${count}`).sort();

  test("a batch is one delivery to each subscriber, of only what it watches", async () => {
    expect((await publish(reading("pump/a", 1))).warnings[0]).toMatch(/no subscribers/);
    const subscriptions = [
      { account: ANN },
      { account: "u2", email: "bo@example.com", keys: ["pump/*"] },
      { account: "cy@example.com", types: ["note"] },
      { account: "di@example.com", keys: ["pump/a"] },
    ];
    expect(await subscribe(subscriptions)).toEqual({ subscribers: 4 });
    const batch = [
      reading("pump/a", 1),
      reading("pump/b", 2),
      reading("fan", 3),
      { id: "n", type: "note" },
    ];
    expect(await publish(batch)).toEqual({ accepted: 4, duplicates: 0, unchanged: 1 });
    expect(await publish(batch)).toEqual({ accepted: 3, duplicates: 1, unchanged: 3 });
    await world.advance(HOUR);

    expect(received()).toEqual([`${ANN} 3`, "bo@example.com 1", "cy@example.com 1"]);
    expect((await world.status()).counters.deliveries).toBe(1);
    expect((await world.http("GET", "/v1/accounts/di@example.com")).status).toBe(404);
    expect(await world.ok("GET", TOPIC)).toMatchObject({
      topic: "plant/1",
      pending: 0,
      counters: { deliveries: 3 },
    });
    expect((await world.ok("GET", `${TOPIC}/facts`)).facts).toHaveLength(3);
  });

  test("a batch that was acknowledged is fanned out after a restart", async () => {
    await subscribe({ account: ANN });
    expect((await world.http("POST", `${TOPIC}/events`, { title: "News" })).status).toBe(202);
    await world.restart();
    await world.advance(MINUTE);
    expect(received()).toEqual([`${ANN} 1`]);
  });

  test("a subscriber that pushes back holds up no other, and misses nothing", async () => {
    await world.update({ maxPending: 1, policy: { minWait: "10m" } });
    await subscribe([{ account: ANN }, { account: "bo@example.com" }]);
    for (const title of ["One", "Two", "Three"]) await publish({ title });
    expect((await world.status("bo@example.com")).counters.accepted).toBe(3);
    expect((await world.ok("GET", `${TOPIC}/subscribers?state=failing`)).subscribers).toMatchObject(
      [{ account: ANN, behind: 2, error: expect.stringContaining("limit") }],
    );
    await world.advance(HOUR);
    expect((await world.status()).counters).toMatchObject({
      accepted: 3,
      emailed: 3,
      deliveries: 2,
    });
  });

  test("a topic's events feed the subscriber's rules", async () => {
    await world.update({
      muted: true,
      streams: { rules: { muted: false } },
      rules: { hot: { when: { fact: "t", op: ">=", value: 90 } } },
    });
    await subscribe({ account: ANN });
    await publish([reading("t", 20), reading("t", 95)]);
    expect(world.mailbox.sent).toMatchObject([{ subject: "Hot" }]);
  });

  test("after unsubscribing nothing arrives, and in time nothing is stored", async () => {
    await subscribe({ account: ANN });
    await publish(reading("t", 1));
    expect(await world.ok("DELETE", `${TOPIC}/subscribers/${ANN}`)).toEqual({ subscribers: 0 });
    await publish(reading("t", 2));
    await world.advance(7 * DAY);
    expect(world.counts()).toEqual([1]);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a topic that is erased and made again starts afresh", async () => {
    for (let time = 0; time < 2; time++) {
      await subscribe({ account: ANN });
      await publish({ id: "same", title: "News" });
      await world.ok("DELETE", TOPIC);
    }
    expect((await world.status()).counters.accepted).toBe(2);
    expect((await world.http("GET", TOPIC)).status).toBe(404);
  });

  test.each([
    ["events", { title: "x", email: ANN }, "email"],
    ["events", [{ title: "x", account: "u1" }], "[0].account"],
    ["subscribers", [{ account: "u1" }, { account: "u2", keys: [] }], "[1].keys"],
    ["subscribers", { account: "u1", type: "note" }, "type"],
  ])("bad input to %s, %j, is refused by name", async (route, body, field) => {
    const response = await world.http("POST", `${TOPIC}/${route}`, body);
    expect([response.status, response.body.field]).toEqual([400, field]);
    expect(await world.storedRecords()).toBe(0);
  });
}
