import { expect, test } from "vitest";
import { ANN, DAY, HOUR, MINUTE, SECOND } from "./world.ts";

const DISK = { account: ANN, title: "Disk failed on db-3" };
let serial = 0;
const timeouts = (count, fields = {}) =>
  Array.from({ length: count }, () => ({
    account: ANN,
    title: `Connection to 10.0.${++serial % 7}.${serial % 251} timed out after ${serial % 40} s`,
    ...fields,
  }));
/** Letters only, and no two alike. */
const word = (n) => [...String(n * 7919 + 1000)].map((digit) => "kmprstvaeo"[digit]).join("");

export function kindTests(world) {
  const last = () => world.mailbox.sent.at(-1);
  const open = (url) => world.http("GET", url, undefined, { authorization: "" });
  const click = (url, action) =>
    world.http("POST", url, new URLSearchParams(action).toString(), { authorization: "" });
  const listing = (query = "") =>
    world.ok("GET", `/v1/accounts/${ANN}/emails/${last().number}/events${query}`);
  const linkOf = (title) =>
    last()
      .text.slice(last().text.lastIndexOf(`- ${title}`))
      .match(/https\S+kind=\d+/)[0];
  const early = () => world.mailbox.sent.filter(({ reason }) => reason === "new-kind");

  async function storm(spanMs, events = () => timeouts(5)) {
    for (let doneMs = 0; doneMs < spanMs; doneMs += 10 * SECOND) {
      await world.push(events());
      await world.advance(10 * SECOND);
    }
  }

  test("the one failure among thousands leads the subject, and has a link of its own", async () => {
    await world.push([...timeouts(2700), DISK, ...timeouts(2298)]);
    expect(last().subject).toBe("Disk failed on db-3, and 4,998 more");
    expect(last().text).toMatch(
      /^- Disk failed on db-3\n.*\n.*kind=\d+\n- Connection to .*, and 4,997 like it$/m,
    );
    const page = (await open(linkOf("Disk"))).text;
    expect(page).toContain("Disk failed on db-3");
    expect(page).not.toContain("timed out");
  });

  test("severity comes first, the largest kind always has a line, and the counts add up", async () => {
    const oneOffs = Array.from({ length: 300 }, (_, n) => ({
      account: ANN,
      type: `t${n}`,
      title: `Started ${word(n)}`,
    }));
    await world.push([
      ...oneOffs,
      ...timeouts(900, { type: "net" }),
      ...timeouts(40, { type: "db", level: "FATAL" }),
    ]);
    const { kinds, email } = await listing();
    expect(kinds[0]).toMatchObject({ type: "db", level: "critical", count: 40 });
    expect(email.types.slice(0, 2)).toEqual([
      { type: "net", count: 900 },
      { type: "db", count: 40 },
    ]);
    const { text, html } = last();
    const shown = Array.from(
      text.matchAll(/^- .*?(?:and (\d+) like it)?$/gm),
      ([, more = 0]) => Number(more) + 1,
    );
    const [, events, leftOut] = /and (\d+) events of (\d+) more kinds/.exec(text).map(Number);
    expect(shown).toContain(900);
    expect([shown.reduce((a, b) => a + b) + events, shown.length + leftOut]).toEqual([1240, 302]);
    expect(Buffer.byteLength(text + html)).toBeLessThan(60_000);
  });

  test("an unknown level is taken, with a warning", async () => {
    expect(await world.push({ ...DISK, level: 50 })).toMatchObject({
      accepted: 1,
      warnings: [expect.stringContaining("level is not")],
    });
  });

  test("a comment and a like in one group are two rows", async () => {
    const post = { account: ANN, group: "post-7" };
    await world.push([
      { ...post, type: "comment", actor: "Bo", title: "Bo commented" },
      { ...post, type: "like", actor: "Cy", title: "Cy liked it" },
    ]);
    expect(last().text).toMatch(/ {2}Bo commented\n.* {2}Cy liked it\n/s);
  });

  test("the API and the page filter by kind and by text, across the whole recap", async () => {
    const needle = { account: ANN, title: "Backup finished", body: "Größe: ÜBER 2 TB" };
    await world.update({ policy: { minWait: "1m" } });
    for (const events of [[needle], timeouts(9000), timeouts(9000), [needle, DISK]])
      await world.push(events);
    await world.advance(HOUR);
    const { kinds } = await listing("?limit=1");
    expect(kinds.map(({ count }) => count)).toEqual([1, 2, 18_000]);
    for (const query of [`?kind=${kinds[1].number}`, "?search=%C3%BCber%202"]) {
      const { events, next } = await listing(query);
      expect([events.map(({ index }) => index), next]).toEqual([[0, 18_001], null]);
    }
    expect((await listing(`?kind=${kinds[0].number}&search=backup`)).events).toEqual([]);
    const page = (await open(`${last().link}?search=%22%3E%3Cb%3E`)).text;
    expect(page).toContain("No events match");
    expect(page).not.toContain('"><b>"');
  });

  test("a recipient mutes a kind from its page, pending events included, and unmutes it", async () => {
    await world.push([...timeouts(30), DISK]);
    const [link, preferences] = [linkOf("Connection"), /Preferences: (\S+)/.exec(last().text)[1]];
    await world.push(timeouts(4));
    expect((await click(link, { action: "mute-kind" })).status).toBe(303);
    expect((await open(link)).text).toContain("Unmute this kind");
    await world.push([...timeouts(3), DISK]);
    expect((await world.status()).counters).toMatchObject({ muted: 7, pending: 1 });

    const [muted] = (await world.status()).preferences.mutedKinds;
    expect((await open(preferences)).text).toContain(muted.pattern);
    await click(preferences, { action: "unmute-kind", kind: JSON.stringify(["", muted.pattern]) });
    expect((await world.status()).preferences.mutedKinds).toEqual([]);
  });

  test("a mute lets through another state, a higher level and what is urgent", async () => {
    const reply = (status, more = {}) => ({
      account: ANN,
      title: `GET /pay returned ${status}`,
      ...more,
    });
    await world.push(Array.from({ length: 30 }, () => reply(200, { level: "warning" })));
    const link = linkOf("GET");
    expect((await open(link)).text).toMatch(
      /with \/pay, 200<br><small>.* above Warning, still come/,
    );
    await click(link, { action: "mute-kind" });
    const passing = [reply(500), reply(200, { level: "error" }), reply(200, { urgent: true })];
    await world.push([reply(200), reply(200, { level: "warn" }), ...passing]);
    expect((await world.status()).counters.muted).toBe(2);

    await world.update({ mutedKinds: [{ pattern: "Host * is *" }] });
    const host = (level) => ({ account: ANN, title: "Host db-3 is down", level });
    await world.push([host("error"), host("critical")]);
    expect((await world.status()).counters.muted).toBe(3);
  });

  test("the page shows levels, and filters by level and by value", async () => {
    const lag = (host, level) => ({ account: ANN, title: `Replica ${host} is behind`, level });
    await world.push([
      ...Array.from({ length: 30 }, (_, n) => lag(n % 3 ? "db-1" : "db-2", "warn")),
      lag("db-9", "FATAL"),
    ]);
    const follow = async (from, label) => {
      const [, href] = new RegExp(`href="([^"]*)">${label}`).exec((await open(from)).text);
      return (await open(last().link + href.replaceAll("&amp;", "&"))).text;
    };
    const critical = await follow(last().link, "Critical \\(1\\)");
    expect(critical).toMatch(/<span>1 event<.*Replica db-9 is behind.*>Critical</s);
    expect(critical).not.toContain("db-1");
    expect(await follow(linkOf("Replica db-2"), "db-2 \\(10\\)")).toContain("<span>10 events<");
    expect((await listing("?level=warning&value=db-1")).events).toHaveLength(20);
  });

  test("a shared address can mute nothing", async () => {
    await world.update({ allowUnsubscribe: false });
    await world.push(timeouts(30));
    expect((await open(linkOf("Connection"))).text).not.toContain("Mute this");
    expect((await click(linkOf("Connection"), { action: "mute-kind" })).status).toBe(403);
  });

  test("a new kind goes within a minute, once, and nothing of it is kept past 30 days", async () => {
    await storm(4 * MINUTE);
    await world.push(DISK);
    await storm(MINUTE);
    expect(early().map(({ subject }) => subject)).toEqual([
      expect.stringMatching(/^New: Disk failed on db-3, and \d+ more$/),
    ]);
    await world.push({ ...DISK, title: "Disk failed on db-4" });
    await storm(2 * MINUTE);
    expect(early()).toHaveLength(1);
    await world.advance(31 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test.each([
    ["it is switched off", { policy: { newKindsPerHour: 0 } }],
    ["minWait is longer", { policy: { minWait: "3m" } }],
    ["the recipient has a digest", { digest: { at: "23:59" } }],
  ])("a new kind waits when %s", async (_, settings) => {
    await world.update(settings);
    await storm(4 * MINUTE);
    const before = world.mailbox.sent.length;
    await world.push(DISK);
    await storm(90 * SECOND);
    expect(world.mailbox.sent).toHaveLength(before);
  });

  test("a digest, and mail held for quiet hours, say so", async () => {
    const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString().slice(11, 16);
    await world.update({ quietHours: { from: inHours(-1), to: inHours(1) } });
    await world.push([DISK, ...timeouts(2)]);
    await world.advance(2 * HOUR);
    expect(last().subject).toBe("After quiet hours: Disk failed on db-3, and 2 more");
    await world.update({ quietHours: null, digest: { at: inHours(1) } });
    await world.push(DISK);
    await world.advance(2 * HOUR);
    expect(last().subject).toBe("Daily digest: Disk failed on db-3");
  });
}
