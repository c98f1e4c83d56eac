import { expect, test } from "vitest";
import { ANN, DAY, likes, SETTINGS } from "./world.ts";

export function linkTests(world) {
  const open = (url) => world.http("GET", url, undefined, { authorization: "" });
  const linkOf = async (events) => {
    await world.push(events);
    return world.mailbox.sent.at(-1).link;
  };

  async function titlesBehind(link) {
    const titles = [];
    for (let query = ""; query !== undefined; ) {
      const { text } = await open(link + query);
      titles.push(
        ...(text
          .split("All events")
          .at(-1)
          .match(/Like \d+/g) ?? []),
      );
      query = /rel="next" href="([^"]+)"/.exec(text)?.[1];
    }
    return titles;
  }

  test.each([
    ["small", 1001, ""],
    ["large", 75, "x".repeat(60_000)],
  ])("a link's pages list every one of many %s events once, in order", async (_, count, body) => {
    const events = likes(count, { body });
    const link = await linkOf(events);
    expect(link.startsWith(`${SETTINGS.url}/`)).toBe(true);
    expect(await titlesBehind(link)).toEqual(events.map((event) => event.title));
  });

  test("a changed link opens nothing", async () => {
    const link = await linkOf(likes(2));
    const other = await linkOf(likes(2, { account: "bo@example.com" }));
    const signature = link.slice(link.lastIndexOf("."));
    const forged = other.slice(0, other.lastIndexOf(".")) + signature;
    for (const url of [forged, link.slice(0, -1), `${link}x`, `${link}?from=-1`]) {
      expect((await open(url)).status, url).toBe(404);
    }
  });

  test("a link works while its key is listed", async () => {
    const link = await linkOf(likes(2));
    await world.restart({ secret: "newest-key,new-key" });
    expect((await open(link)).status).toBe(200);
    await world.restart({ secret: "newest-key" });
    expect((await open(link)).status).toBe(404);
  });

  test.each([
    ["retention ends", () => world.advance(7 * DAY)],
    ["the address changes", () => world.update({ email: "bo@example.com" })],
    [
      "a namesake replaces the account",
      () => world.ok("DELETE", `/v1/accounts/${ANN}`).then(() => world.push(likes(2))),
    ],
  ])("a link expires when %s", async (_, happen) => {
    const link = await linkOf(likes(2));
    await happen();
    expect((await open(link)).status).toBe(410);
  });

  test("text from events stays text, in the email and on its page", async () => {
    const markup = '<script>alert(1)</script>"><img src=x>';
    const hostile = {
      title: `${markup}\r\nBcc: x@example.com`,
      body: markup,
      actor: markup,
      type: markup,
      url: "javascript:alert(1)",
    };
    await world.push(likes(1, hostile));
    await world.push(likes(2, { ...hostile, stream: "<img src=x>" }, 1));
    expect(world.counts()).toEqual([1, 2]);
    for (const email of world.mailbox.sent) {
      expect(email.subject).not.toMatch(/[\r\n]/);
      for (const html of [email.html, (await open(email.link)).text]) {
        expect(html).toContain("&lt;script&gt;");
        expect(html).not.toMatch(/<script|<img|javascript:/);
      }
    }
  });

  test("an email stays small, and keeps its totals, whatever its events hold", async () => {
    const quotes = '"'.repeat(5000);
    const events = Array.from({ length: 120 }, (_, index) => ({
      account: ANN,
      type: `${index}`.padEnd(128, '"'),
      title: quotes,
      body: quotes,
      actor: quotes,
      url: `https://acme.example/?${"&".repeat(1900)}`,
    }));
    await world.push(events);
    await world.push({ ...events[0], body: "&".repeat(40_000), stream: "single" });
    expect(world.counts()).toEqual([120, 1]);
    for (const { html, text } of world.mailbox.sent) {
      expect(new TextEncoder().encode(html + text).length).toBeLessThan(55_000);
    }
    expect(world.mailbox.sent[0].text).toMatch(/Other: 20/);
  });
}
