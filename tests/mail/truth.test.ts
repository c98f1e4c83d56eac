// Recaps as the core makes them, checked against the events that went in.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { renderEmail } from "../../js/channels/email/render.ts";
import { feedContent } from "../../js/channels/feed/feed.ts";
import { previewRecap } from "../../js/channels/preview.ts";
import { shortened } from "../../js/core/text.ts";
import { READERS } from "../channels/readers.ts";
import { LINKS, START_MS } from "./drafts.ts";
import { summed } from "./summed.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const caseOf = (name) =>
  readFileSync(new URL(`cases/${name}.ndjson`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const mail = (events, email = {}) => renderEmail(summed(events, email), LINKS);
const chat = (channel, events) =>
  READERS[channel](previewRecap(channel, summed(events), LINKS.all).payload).text.replaceAll(
    "\u2060",
    "",
  );
const feed = (events) => feedContent(summed(events), { link: LINKS.all, brandName: "" });
const CHATS = ["slack", "discord", "teams", "telegram"];

describe("the odd one out has its own line", () => {
  test.each([
    ["status", "Upstream call returned status 503", "404 (50) and 409 (9)"],
    ["exception", "Job 20 stopped: java.lang.OutOfMemoryError", "Exception, and 58 like it"],
    ["emoji", "❌ nightly-backup-20", "✅ nightly-backup-0, and 58 like it"],
    ["hosts", "vault.example.com is down", "Not followed by “… is up again”, unlike 14 others"],
  ])("by its %s", (name, odd, said) => {
    const events = caseOf(`kinds-${name}`);
    const { subject, text } = mail(events);
    expect(subject).toBe(`${odd}, and ${events.length - 1} more`);
    expect(text).toContain(`- ${odd}\n`);
    for (const message of [text, ...CHATS.map((channel) => chat(channel, events))]) {
      expect(message).toContain(odd);
      expect(message).toContain(said);
    }
  });

  test.each([[{}], [{ level: "critical" }], [{ group: "pay" }]])(
    "with its body and link, given %j",
    ({ group, ...more }) => {
      const events = times(500, () => ({ title: "GET /api/pay returned HTTP 200", group }));
      const url = "https://acme.example/500";
      events[300] = { title: "GET /api/pay returned HTTP 500", body: "boom", url, group, ...more };
      const { text } = mail(events);
      expect(text).toMatch(/HTTP 500\n +boom\n(.*\n){0,2} +https:.*500\n/);
      expect(text).toMatch(/https:.*500\n.*HTTP 200,?\s+499 times\n/s);
    },
  );

  test.each([
    ["Japanese", (n, odd) => ({ title: `ジョブ${n}が終了コード${odd ? 137 : 0}で終了しました` })],
    ["an access log", (n, odd) => ({ title: `GET /orders/${n} ${odd ? 502 : 200} ${n + 9} ms` })],
    [
      "a Python traceback",
      (n, odd) => ({
        title: "Export crashed",
        body: `Traceback:\n${'  File "a.py", line 3\n'.repeat(90)}${odd ? "OSError: disk" : `KeyError: ${n}`}`,
      }),
    ],
    [
      "a Java trace",
      (_, odd) => ({
        title: "Export crashed",
        body: `a.Wrapped: x\n\tat a.B\nCaused by: java.io.${odd ? "EOF" : "IO"}Exception\n\t... 3 more`,
      }),
    ],
  ])("in %s", (_, make) => {
    const { kinds } = summed(times(60, (n) => make(n, n === 31)));
    expect(kinds.map(({ count, oddity }) => [count, oddity !== null])).toEqual([
      [1, true],
      [59, false],
    ]);
    expect(JSON.parse(kinds[0].example.json).body?.slice(-12)).toBe(
      make(31, true).body?.slice(-12),
    );
  });

  test.each([
    ["an id", (n) => `Order ${n === 7 ? 90_817_263_544 : 10_293_847_561} was retried`],
    ["ids that all differ", (n) => `Order ${n} was retried`],
    ["a duration", (n) => `Timed out after ${n === 7 ? 5001 : 5000} ms`],
    ["a long tail", (n) => `Login by user-${n < 12 ? n : 0}`],
  ])("but not %s", (_, title) => {
    expect(summed(times(80, (n) => ({ title: title(n) }))).kinds).toHaveLength(1);
  });

  test.each([[() => ({ group: "db-0" })], [(value) => ({ fact: { key: "db-0", value } })]])(
    "inside a group or a fact (%#)",
    (tie) => {
      const failed = { title: "Disk failed on db-0", level: "critical", body: "Bad sectors" };
      const events = [{ title: "Checked db-0" }, failed, { title: "Checked db-0" }].map(
        (event, index) => ({ ...event, ...tie(index) }),
      );
      const { subject, text } = mail(events);
      expect(subject).toBe("Disk failed on db-0, and 2 more");
      for (const message of [text, chat("slack", events), JSON.stringify(feed(events))])
        expect(message).toMatch(/Disk failed on db-0(?!, and).*Bad sectors/s);
    },
  );
});

test.each([
  ["stays rare", 2, [2, 11_998]],
  ["becomes common", 1500, [12_000]],
])("a value that comes late in a huge recap, and %s, is judged as any other", (_, late, counts) => {
  const events = times(12_000, (n) => ({ title: `Ended with ${n < 12_000 - late ? 200 : 500}` }));
  expect(summed(events).kinds.map(({ count }) => count)).toEqual(counts);
});

describe("a line says what varies", () => {
  const noteOf = (titles) => mail(times(60, (n) => ({ title: titles(n) }))).text;

  test.each([
    [
      (n) => `Request to db-${n % 4 ? 3 : 1} timed out after ${5000 + n} ms`,
      "db-3 (45) and db-1 (15) · 5000 ms to 5059 ms",
    ],
    [(n) => `Paid ${["$90.00", "$12,400.00", "$15.00", "$900"][n % 4]}`, "$15.00 to $12,400.00"],
    [
      (n) => `Bezahlt: ${["90,00", "12.400,00", "7,50", "1 234,56"][n % 4]} €`,
      "7,50 € to 12.400,00 €",
    ],
    [(n) => `Retrying job ${n + 1}`, "60 different, 1 to 60"],
  ])("%#: %s", (titles, note) => {
    expect(noteOf(titles)).toContain(`, and 59 like it\n  ${note}\n`);
  });

  test("and gives no range across units", () => {
    expect(noteOf((n) => `Took ${n + 1} ${n % 2 ? "ms" : "s"}`)).not.toMatch(/s to \d/);
  });

  test("with exact counts for a value that comes after thousands of others", () => {
    const events = times(3000, (n) => ({ title: `No route to host-${n < 1200 ? n : "7x"}` }));
    expect(mail(events).text).toMatch(/host-7x \(1,800\), .* and over [\d,]+ others/);
  });
});

describe("what people did", () => {
  const PEOPLE = ["Priya Nair", "Tom Berg", "Li Wei", "Omar Haddad", "Sara Lind", "Jo", "Ann"];
  const week = (count) =>
    times(count, (n) => {
      const [actor, task] = [PEOPLE[n % 7], `Task ${"ABCD"[n % 4]}`];
      const about = { actor, url: `https://acme.example/${n % 4}` };
      return n % 3
        ? {
            ...about,
            type: "task_comment",
            title: `${actor} commented on "${task}"`,
            body: `Note ${n}.`,
          }
        : { ...about, type: "task.assigned", title: `${actor} assigned you "${task}"` };
    });

  test("is listed under its types while there is room, in plain words", () => {
    const events = week(48);
    const { text, subject } = mail(events, { stream: "likes", reason: "digest" });
    expect(text).toMatch(/^48 notifications\n.*\nTask assigned \(16\)\n.*\nTask comment \(32\)\n/s);
    for (const { title, body = "" } of events)
      expect(text).toMatch(`${title}\n${body && " ".repeat(10)}${body}`);
    expect(subject + text).not.toMatch(/task_comment|task\.assigned|\(likes\)|events/);
    expect(chat("slack", events)).toMatch(/Task comment \(32\)\n.*Note 1\./s);
  });

  test("is then folded by what it was done to, with names and the newest comments", () => {
    const { text } = mail(week(240));
    expect(text).toMatch(
      /Tom Berg commented on "Task D"\n(.*: Note \d+\.\n){4} +Tom Berg: Note 239\.\n +and 39 like it · .* and 5 others\n/,
    );
  });

  test("keeps a lone comment's text inside a storm, in the feed too", () => {
    const likes = times(400, (n) => ({
      type: "like",
      actor: `Fan ${n}`,
      title: `Fan ${n} liked post ${n}`,
    }));
    const comment = { type: "comment", actor: "Bo", title: "Bo commented", body: "Which flour?" };
    const events = likes.toSpliced(390, 0, comment);
    expect(mail(events).text).toContain("Which flour?");
    expect(JSON.stringify(feed(events))).toContain("Which flour?");
  });

  test("an event with only a type is called by it", () => {
    expect(mail([{ type: "password_reset" }]).subject).toBe("Password reset");
  });
});

describe("shortening", () => {
  test.each(CHATS)(
    "%s has room for a whole traceback, and keeps the end of a longer one",
    (channel) => {
      const [event] = caseOf("traceback-body");
      expect(chat(channel, [event])).toMatch(
        /layer_19.*layer_20.*OSError: No space left on device/s,
      );
      const long = chat(channel, [
        { ...event, body: `${"  in a frame\n".repeat(4000)}OSError: full` },
      ]);
      expect(long).toMatch(/in a frame\n…\n.*OSError: full/s);
      expect(long.length).toBeGreaterThan(channel === "teams" ? 1500 : 3500);
    },
  );

  test("keeps both ends, whole characters and the limit", () => {
    expect(shortened("abcdefghijklmnopqrstuvwxyz", 11)).toBe("abcdefg…xyz");
    for (let max = 0; max < 30; max++) {
      const short = shortened("😀a\n".repeat(20), max);
      expect([short.length <= max, short.isWellFormed()]).toEqual([true, true]);
    }
  });
});

describe("New", () => {
  const storm = times(50, (n) => ({ title: `Timed out ${n}`, level: "critical" }));
  const past = storm.map((event, n) => ({ ...event, time: START_MS / 1000 - 500 + 10 * n }));

  test("heads the new kind's title, although another is more severe", () => {
    const draft = summed([...storm, { title: "Cache warmed" }], { reason: "new-kind" }, past);
    expect(renderEmail(draft, LINKS).subject).toBe("New: Cache warmed, and 50 more");
  });

  test("covers no event that came before it", () => {
    const { kinds } = summed([...storm, { ...storm[0], title: "Disk failed" }], {}, past);
    expect(kinds.map(({ count, isNew }) => [count, isNew])).toEqual([
      [1, true],
      [50, false],
    ]);
  });

  test("is not said once the new kind has been cancelled", () => {
    const { subject, text } = mail(storm, { reason: "new-kind" });
    expect(subject + text).not.toMatch(/New|new kind/);
  });
});
