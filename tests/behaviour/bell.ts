import { expect, test } from "vitest";
import { helpersFor, PATH } from "./choosing.ts";
import { DAY, HOUR, SECOND } from "./world.ts";

export function bellTests(world) {
  const { event, asBrowser, open } = helpersFor(world);
  const start = () =>
    world.restart({
      config: { policy: { minWait: "10m" }, destinations: { bell: { channel: "feed" } } },
    });

  test("an item appears at once, and grows in place while its storm lasts", async () => {
    await start();
    await world.push(event("comment"));
    const [first] = (await asBrowser("GET", "")).items;
    for (let total = 2; total <= 20; total++) {
      await world.push(event("comment"));
      await world.advance(3 * SECOND);
      expect((await asBrowser("GET", "")).items).toMatchObject([{ id: first.id, total }]);
    }
    expect((await open(first.link)).text).toContain("20");
    const { destinations } = await world.status();
    expect(destinations.bell.counters).toMatchObject({ emailed: 20, emails: 1, pending: 0 });
    expect((await world.ok("GET", `${PATH}/emails/${first.id}/events`)).events).toHaveLength(20);

    await asBrowser("POST", "/seen", { ids: [first.id] });
    await world.push(event("comment"));
    await world.advance(3 * SECOND);
    expect((await asBrowser("GET", "")).items).toMatchObject([{ total: 21, seen: false }]);
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1]);
    await world.push(event("comment"));
    expect((await asBrowser("GET", "")).items).toMatchObject([{ total: 1 }, { total: 21 }]);
  });

  test("an event that is the same as the last is not held back", async () => {
    await start();
    for (let items = 1; items <= 3; items++) {
      await world.push(event("comment", { title: "Bo commented" }));
      expect((await asBrowser("GET", "")).unseen).toBe(items);
      await world.advance(HOUR);
    }
  });

  test("an unseen item outlasts its events, for 90 days", async () => {
    await start();
    await world.push(event("comment", { title: "Seen" }));
    await asBrowser("POST", "/seen", { all: true });
    await world.advance(HOUR);
    await world.push(event("comment", { title: "Missed" }));
    await world.advance(89 * DAY);
    expect(await asBrowser("GET", "")).toMatchObject({
      unseen: 1,
      items: [{ title: "Missed", link: "" }],
    });
    expect(await world.ok("GET", `${PATH}/export`)).toMatchObject({
      events: [],
      feed: [{ title: "Missed" }],
    });
    await world.advance(2 * DAY);
    expect((await asBrowser("GET", "")).items).toEqual([]);
    expect(await world.storedRecords()).toBe(1);
  });
}
