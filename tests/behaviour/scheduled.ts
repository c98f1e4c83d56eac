import { expect, test } from "vitest";
import { CONFIG, helpersFor, PATH } from "./choosing.ts";
import { ANN, DAY, HOUR, MINUTE, SECOND } from "./world.ts";

export function scheduledTests(world) {
  const { event, sent } = helpersFor(world);
  const inMs = (spanMs) => new Date(Date.now() + spanMs).toISOString();

  test("an event waits for its time, through a restart, and is counted meanwhile", async () => {
    const sendAt = inMs(365 * DAY + 250);
    const receivedAt = inMs(0);
    const far = event("reminder", { id: "far", sendAt });
    await world.push([far, event("soon", { delay: "90m" }), event("late", { sendAt: inMs(-DAY) })]);
    expect(await world.push(far)).toMatchObject({ accepted: 0, duplicates: 1 });
    expect((await world.status()).counters).toMatchObject({
      accepted: 3,
      emailed: 1,
      scheduled: 2,
    });
    await world.advance(90 * MINUTE - 1);
    expect(sent()).toHaveLength(1);
    await world.advance(1);
    expect(sent()).toHaveLength(2);

    await world.restart();
    await world.advance(100 * DAY);
    const listed = [{ receivedAt, sendAt, event: far }];
    expect((await world.ok("GET", `${PATH}/scheduled`)).events).toEqual(listed);
    expect((await world.ok("GET", `${PATH}/export`)).scheduled).toEqual(listed);
    expect(await world.ok("GET", `${PATH}/events/far`)).toMatchObject({
      state: "scheduled",
      nextSendAt: sendAt,
    });
    await world.advance(Date.parse(sendAt) - Date.now());
    expect(world.mailbox.sent[2].sentAtMs).toBe(Date.parse(sendAt));
    await world.advance(20 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test("at its time it meets the choices and the facts of that time", async () => {
    await world.restart({ config: CONFIG });
    const fact = { key: "plan", value: "free" };
    await world.push(["like", "mention"].map((type) => event(type, { id: type, delay: "1h" })));
    await world.push(event("plan", { fact, delay: "1h" }));
    await world.push(event("plan", { fact }));
    await world.update({ deliver: { likes: { email: "now" }, mentions: { email: "off" } } });
    await world.advance(HOUR);
    expect(sent()).toEqual(["first 1", "now 1"]);
    expect((await world.status()).counters).toMatchObject({ accepted: 4, muted: 1, unchanged: 1 });
    expect((await world.ok("GET", `${PATH}/events/mention`)).state).toBe("muted");
  });

  test("thousands are listed in pages, cancelled by id or group, and arrive once", async () => {
    const events = Array.from({ length: 3000 }, (_, index) =>
      event("reminder", { delay: `${1 + (index % 3)}h`, group: `g${index % 10}` }),
    );
    for (let from = 0; from < 3000; from += 1000) await world.push(events.slice(from, from + 1000));
    const selection = { ids: [events[1].id], groups: ["g0"] };
    expect(await world.ok("POST", `${PATH}/cancel`, selection)).toEqual({ cancelled: 301 });
    expect((await world.ok("GET", `${PATH}/events/${events[1].id}`)).state).toBe("cancelled");
    const ids = [];
    for (let from = 0; from !== null; ) {
      const page = await world.ok("GET", `${PATH}/scheduled?from=${from}&limit=700`);
      expect(page.events.length).toBeLessThanOrEqual(700);
      ids.push(...page.events.map(({ event }) => event.id));
      from = page.next;
    }
    expect([ids.length, new Set(ids).size]).toEqual([2699, 2699]);
    await world.advance(4 * HOUR);
    expect(world.counts()).toEqual([900, 899, 900]);
    expect((await world.status()).counters).toMatchObject({
      ...{ accepted: 3000, emailed: 2699, cancelled: 301, scheduled: 0 },
    });
  });

  test("a topic's event waits with each subscriber, and goes with an erasure", async () => {
    await world.ok("POST", "/v1/topics/all/subscribers", [
      { account: ANN },
      { account: "b@b.example" },
    ]);
    await world.ok("POST", "/v1/topics/all/events", { title: "Tomorrow", delay: "1d" });
    await world.advance(SECOND);
    await world.ok("DELETE", PATH);
    await world.advance(DAY);
    expect(world.mailbox.sent.map(({ to }) => to)).toEqual(["b@b.example"]);
  });

  test("they count against maxPending", async () => {
    await world.update({ maxPending: 1 });
    const events = [event("a", { delay: "1h" }), event("b", { delay: "1h" })];
    expect((await world.http("POST", "/v1/events", events)).body.notStored).toEqual([1]);
  });

  test.for([
    [{ delay: "367d" }, "delay"],
    [{ delay: "soon" }, "delay"],
    [{ sendAt: "2999-01-01T00:00:00Z" }, "sendAt"],
    [{ sendAt: "2027-01-01T09:00" }, "sendAt"],
    [{ sendAt: "2020-01-01T00:00:00Z", delay: "1h" }, "delay"],
  ])("%j is refused", async ([fields, field]) => {
    const { body } = await world.http("POST", "/v1/events", event("a", fields));
    expect(body).toMatchObject({ status: 400, field });
  });
}
