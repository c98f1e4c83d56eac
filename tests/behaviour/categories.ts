import { expect, test } from "vitest";
import { CONFIG, helpersFor, PATH, WITH_BELL } from "./choosing.ts";
import { ANN, DAY, HOUR, MINUTE, SECOND } from "./world.ts";

export function categoryTests(world) {
  const { event, toMonday, open, submit, asBrowser, sent, link } = helpersFor(world);
  async function start(config = CONFIG) {
    await world.restart({ config });
    await toMonday();
  }

  test("mentions go at once, likes weekly, and a type in no category is batched", async () => {
    await start();
    await world.update({ policy: { minWait: "10m" }, email: ANN });
    await world.push([event("like"), event("mention"), event("invoice")]);
    await world.advance(SECOND);
    await world.push(event("mention"));
    expect(sent()).toEqual(["now 1", "now 1"]);
    await world.advance(9 * HOUR - 2 * SECOND);
    expect(sent().slice(2)).toEqual(["min-wait 1"]);
    await world.advance(SECOND);
    expect(sent().slice(3)).toEqual(["digest 1"]);
    expect(world.mailbox.sent[3].subject).toMatch(/^Weekly digest: A like/);
  });

  test("a storm of what goes at once is batched after 30 messages in the hour", async () => {
    await start();
    for (let second = 0; second < 60; second++) {
      await world.push(event("mention"));
      await world.advance(SECOND);
    }
    await world.advance(30 * MINUTE);
    // The first that is batched goes at once too, as any first event does.
    expect(world.counts()).toEqual([...Array(31).fill(1), 29]);
  });

  test("one digest holds every stream and category, at the person's time and in their words", async () => {
    await start();
    await world.update({
      ...{ email: ANN, locale: "de", timeZone: "Asia/Tokyo" },
      digestTime: { on: "friday", at: "18:00" },
      deliver: { comments: { email: "weekly" } },
    });
    await world.push([
      ...Array.from({ length: 300 }, () => event("like", { stream: "social" })),
      event("follow", { stream: "people", title: "Cy follows you" }),
      event("comment.created", { title: "Bo wrote" }),
      event("comment.edited", { title: "Bo changed a comment" }),
    ]);
    await world.advance(4 * DAY + 9 * HOUR - 1);
    expect(sent()).toEqual([]);
    await world.advance(1);
    expect(sent()).toEqual(["digest 303"]);
    expect(world.mailbox.sent[0].text).toMatch(
      /Kommentare \(2\)\n.*Bo .*Gefällt mir \(300\)\n.*A like.*Follows \(1\)\n.*Cy follows you/s,
    );
  });

  test("an account's digest takes all its streams in one message, with those pending", async () => {
    await start({});
    await world.update({ policy: { minWait: "10m" }, email: ANN });
    await world.push([event("a", { stream: "one" }), event("b", { stream: "two" })]);
    await world.update({ digest: { at: "08:00" } });
    await world.push(event("c", { stream: "three" }));
    await world.advance(DAY);
    expect(sent()).toEqual(["digest 3"]);
  });

  test("a change of mind moves or withdraws what is pending, and keeps its times", async () => {
    await start();
    await world.advance(10 * HOUR);
    const postedAt = new Date().toISOString();
    await world.push([event("like", { stream: "social" }), event("follow"), event("like")]);
    await world.advance(HOUR);
    await world.update({ deliver: { likes: { email: "daily" } } });
    await world.update({ deliver: { follows: { email: "off" } } });
    expect((await world.ok("GET", `${PATH}/pending`)).events).toMatchObject([
      { receivedAt: postedAt },
      { receivedAt: postedAt },
    ]);
    await world.advance(DAY);
    expect(sent()).toEqual(["digest 2"]);
    expect(world.mailbox.sent[0].subject).toMatch(/^Daily digest/);

    await world.push(event("like", { stream: "social" }));
    const status = await world.update({ deliver: { likes: { email: "now" }, follows: null } });
    expect(world.mailbox.sent[1]).toMatchObject({ stream: "social", reason: "now" });
    expect(status.preferences.deliver).toEqual({ likes: { email: "now" } });
    expect(status.deliver.follows).toEqual({ email: "weekly" });
    expect((await world.status()).counters).toMatchObject({ accepted: 4, emailed: 3, muted: 1 });
  });

  test("a tenant's categories outrank the deployment's, and its destinations follow it", async () => {
    await start();
    const categories = { likes: { types: ["like", "heart"], deliver: { email: "off" } } };
    const hook = { channel: "webhook", url: "https://hooks.example/secret-path", urgentOnly: true };
    const tenant = { categories, destinations: { bell: { channel: "feed" } } };
    await world.ok("PUT", "/v1/tenants/acme", tenant);
    await world.update({ tenant: "acme", email: ANN });
    await world.push([event("heart"), event("mention")]);
    expect(sent()).toEqual(["now 1"]);
    expect((await asBrowser("GET", "")).items).toMatchObject([{ total: 2 }]);

    await world.ok("PUT", "/v1/tenants/acme", {
      destinations: { room: { ...hook, channel: "slack" } },
    });
    expect((await world.http("GET", "/v1/tenants/acme")).text).not.toContain("secret-path");
    await world.push(event("like"));
    // The bell that was withdrawn takes nothing new, and keeps what it has.
    expect((await asBrowser("GET", "")).items).toMatchObject([{ total: 2 }]);
    await world.advance(100 * DAY);
    expect(Object.keys((await world.status()).destinations)).toEqual(["email", "room"]);
  });

  test("a new user has a bell with no PATCH, until they remove it", async () => {
    await start(WITH_BELL);
    expect((await asBrowser("GET", "")).items).toEqual([]);
    await world.push(event("like"));
    expect((await asBrowser("GET", "")).unseen).toBe(1);
    await world.update({ destinations: { bell: null } });
    await world.restart({
      config: { destinations: { bell: { channel: "feed", urgentOnly: true } } },
    });
    await world.push(event("like"));
    expect(Object.keys((await world.status()).destinations)).toEqual(["email"]);
  });

  test("what was seen behind the bell is left out of the digest", async () => {
    await start(WITH_BELL);
    await world.push([event("like"), event("follow")]);
    await world.update({ deliver: { likes: { email: "daily" } } });
    await asBrowser("POST", "/seen", { all: true });
    await world.push(event("like"));
    await world.advance(8 * DAY);
    expect(sent()).toEqual(["digest 1"]);
    expect((await world.status()).counters).toMatchObject({ seen: 2, emailed: 1 });
  });

  test("a browser reads and writes the grid with the feed's token, and nothing else", async () => {
    await start(WITH_BELL);
    await world.update({ locale: "de-AT", email: ANN });
    const grid = await asBrowser("PATCH", "/preferences", { deliver: { likes: { bell: "off" } } });
    expect(grid.categories.map(({ label }) => label)).toEqual([
      ...["Mentions", "Kommentare", "Gefällt mir", "Follows"],
    ]);
    expect(grid.deliver.likes).toEqual({ email: "weekly", bell: "off" });
    expect(await asBrowser("GET", "/preferences")).toEqual(grid);
    expect(world.mailbox.changes).toMatchObject([{ type: "recipient.preferences" }]);
    expect(await asBrowser("PATCH", "/preferences", { email: "bo@example.com" })).toMatchObject({
      status: 400,
    });
    expect((await world.http("GET", "/v1/feed/preferences")).status).toBe(401);
  });

  test("the page shows the grid, and saves only the cells that were changed", async () => {
    await start(WITH_BELL);
    await world.push(event("mention"));
    const { text } = await open(link("p"));
    expect(text).toContain('<option value="likes email weekly" selected>Weekly</option>');
    expect(text).not.toMatch(/<script|security/i);
    const shown = [...text.matchAll(/name="shown\.(\w+)" value="(.*?)"/g)].map((m) => m.slice(1));
    const edits = { "likes email weekly": "likes email off", "09:00": "07:30" };
    await world.update({ deliver: { follows: { bell: "off" } } });
    const { status } = await submit(link("p"), [
      ["action", "save"],
      ...shown.map(([name, value]) => [`shown.${name}`, value]),
      ...shown.map(([name, value]) => [name, edits[value] ?? value]),
    ]);
    expect(status).toBe(303);
    expect((await world.status()).preferences).toMatchObject({
      deliver: { follows: { bell: "off" }, likes: { email: "off" } },
      digest: null,
      digestTime: { at: "07:30", on: "monday" },
    });
  });

  test("the unsubscribe page offers the email's category first, and one click stops all", async () => {
    await start();
    await world.push(event("mention"));
    const url = link("u");
    expect((await open(url)).text).toMatch(/Stop emails about “Mentions”.*Or stop all of them/s);
    expect((await submit(url, { category: "likes", mode: "off" })).status).toBe(400);
    const { headers } = await submit(url, { category: "mentions", mode: "off" });
    expect((await open(url + headers.get("location"))).text).toContain(
      'value="now">Send them again',
    );
    await world.push([event("mention"), event("invoice")]);
    await submit(url, "List-Unsubscribe=One-Click");
    await world.push([event("invoice"), event("like")]);
    await world.advance(8 * DAY);
    expect((await world.status()).counters).toMatchObject({
      emailed: 2,
      muted: 1,
      unsubscribed: 2,
    });
  });

  test("a pause holds all that is optional, but for the bell, until its day begins", async () => {
    await start(WITH_BELL);
    const pausedUntil = new Date(Date.now() + 20 * DAY).toISOString().slice(0, 10);
    await world.update({ pausedUntil, timeZone: "Asia/Tokyo", email: ANN });
    await world.push([
      ...[event("mention"), event("outage", { urgent: true })],
      ...[event("like"), event("password_reset")],
    ]);
    expect((await asBrowser("GET", "")).unseen).toBeGreaterThan(0);
    expect((await world.status()).streams.default.reason).toBe("paused");
    await world.advance(20 * DAY - 9 * HOUR - 1);
    expect(sent()).toEqual(["transactional 1"]);
    await world.advance(1);
    expect(sent().slice(1)).toEqual(["paused 1", "paused 1"]);
    expect((await world.status()).preferences.pausedUntil).toBeNull();
    await world.advance(2 * DAY);
    expect(sent().slice(3)).toEqual(["digest 1"]);
  });

  test.for([
    [{ deliver: { liks: { email: "off" } } }, "deliver.liks"],
    [{ deliver: { security: { email: "off" } } }, "deliver.security"],
    [{ deliver: { likes: { pager: "off" } } }, "deliver.likes.pager"],
    [{ deliver: { likes: { email: "never" } } }, "deliver.likes.email"],
    [{ pausedUntil: "2999-01-01" }, "pausedUntil"],
  ])("%j is refused", async ([settings, field]) => {
    await world.restart({ config: CONFIG });
    expect((await world.http("PATCH", PATH, settings)).body).toMatchObject({ status: 400, field });
  });
}
