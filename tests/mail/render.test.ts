import PostalMime from "postal-mime";
import { describe, expect, test } from "vitest";
import { mimeMessage } from "../../js/channels/email/mime.ts";
import { renderEmail } from "../../js/channels/email/render.ts";
import { themeOf } from "../../js/channels/email/theme.ts";
import { draftOf, excerpt, LINKS, line, oneEvent, START_MS, storm } from "./drafts.ts";
import { AWKWARD_TITLE, EMAIL, ESCAPED_TITLE } from "./sample.ts";

const HOUR_MS = 3_600_000;
const render = (draft, look = {}) => renderEmail(draft, LINKS, look);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("a recap's text gives its kinds, its types, and some events", () => {
  expect(render(storm(), { brand: { name: "Acme", color: "#3b5bdb" } }).text).toBe(
    `4,999 events in 50 seconds
Thu 12 Mar 2026, 14:02:10 – 14:03:00 CET

See all 4,999 events: ${LINKS.all}

- Eli started following you, and 266 like it
  Follow · 14:02:11 – 14:03:00
  ${LINKS.all}?kind=1
- Bo commented, and 611 like it
  Comment · 14:02:10 – 14:03:00
  ${LINKS.all}?kind=2
- New likes on “Sourdough in a tent”, and 4,119 like it
  14:02:10 – 14:03:00
  ${LINKS.all}?kind=3

Like: 4,120
Comment: 612
Follow: 267

14:03:00  New likes on “Sourdough in a tent”
          and 4,119 more · Bo, Cy and 4,118 others
          https://acme.example/posts/7
14:02:10  Bo commented
          How did you keep the starter warm overnight?
14:02:11  Eli started following you

… and 875 more, then the newest:

14:02:58  Fay commented
          Trying this on Saturday.
          https://acme.example/posts/7
14:02:59  Gus started following you

--${" "}
Acme
You get these notifications at ann@example.com. This is one email instead of 4,999.
Preferences: ${LINKS.preferences}
Unsubscribe: ${LINKS.unsubscribe}
`,
  );
});

test("a recap opens with a preheader, and loads nothing", () => {
  const { html } = render(storm());
  expect(html).toMatch(
    /<body[^>]*><div style="display:none[^>]*>4,999 events in 50 seconds · Bo commented, and 611 like it · /,
  );
  expect(html).not.toMatch(/<img|<svg|<link|url\(|src=/);
});

test("the footer offers only the links that there are", () => {
  const { html } = render(storm());
  for (const url of Object.values(LINKS)) expect(html).toContain(`href="${url}"`);
  const bare = renderEmail(storm(), { all: LINKS.all });
  expect(bare.html + bare.text).not.toMatch(/unsubscribe|preferences/i);
});

test("a row names an actor or a type only where that is news, and repeats fold", () => {
  const events = [
    ...times(4, () => ({ type: "alert", title: "Disk full" })),
    { type: "push", actor: "Al", title: "Alpha was updated" },
    { type: "alert", actor: "Bo", title: "Bo silenced it" },
  ].map((event) => excerpt(event));
  const types = [
    { type: "alert", count: 5 },
    { type: "push", count: 1 },
  ];
  const { text } = render(
    draftOf({ first: events.slice(0, 2), newest: events.slice(2), email: { types } }),
  );
  expect(text).toContain(
    "14:02  Disk full\n       4 times\n14:02  Alpha was updated\n       Al · Push\n14:02  Bo silenced it\n\n--",
  );
});

describe("the chart", () => {
  const heightsOf = (counts) => {
    const count = counts.reduce((a, b) => a + b);
    const activity = { fromMs: START_MS, binMs: 60_000, counts };
    const { html } = render(draftOf({ activity, email: { count } }));
    const columns = html.matchAll(/<td style="padding:0 1px">(?:.*?line-height:(\d+)px)?/g);
    return { heights: Array.from(columns, ([, px = 0]) => Number(px)), html };
  };

  test("is to scale, and tells one event from none", () => {
    const { heights, html } = heightsOf([0, 1000, 500, 0, 1, 0]);
    expect(heights).toEqual([56, 28, 0, 2]);
    expect(html).toContain("Peak: 1,000 in 60 seconds");
  });

  test("joins bins that are too many for a phone", () => {
    const { heights, html } = heightsOf(times(60, () => 5));
    expect(heights).toHaveLength(30);
    expect(html).toContain("Peak: 10 in 2 minutes");
  });

  test.each([[[500]], [[1, 1, 1]]])("is left out of %j, where it would show nothing", (counts) => {
    expect(heightsOf(counts).heights).toEqual([]);
  });
});

test.each([
  ["Asia/Kolkata", "2026-03-12T13:02Z", 1, "Thu 12 Mar 2026, 18:32 – 19:32 GMT+5:30", "19:32"],
  [
    "UTC",
    "2026-03-12T23:00Z",
    3,
    "Thu 12 Mar 2026, 23:00 – Fri 13 Mar, 02:00 UTC",
    "Fri 13 Mar, 02:00",
  ],
  ["Europe/Paris", "2026-10-25T00:30Z", 1, "Sun 25 Oct 2026, 02:30 CEST – 02:30 CET", "02:30 CET"],
])("times are those of %s", (timeZone, start, hours, period, rowTime) => {
  const oldestAtMs = Date.parse(start);
  const newestAtMs = oldestAtMs + hours * HOUR_MS;
  const first = [
    excerpt({ title: "A" }, oldestAtMs - START_MS),
    excerpt({ title: "B" }, newestAtMs - START_MS),
  ];
  const { text, html } = render(draftOf({ timeZone, first, email: { oldestAtMs, newestAtMs } }));
  expect(text).toContain(`\n${period}\n`);
  expect(text).toContain(`\n${rowTime}  B\n`);
  expect(html).toContain(period);
});

test("a title with &, quotes and tags is literal in subject and text, and escaped once in HTML", () => {
  const event = { title: AWKWARD_TITLE };
  const one = render(oneEvent(event));
  expect(one.subject).toBe(AWKWARD_TITLE);
  const grouped = draftOf({ groups: [line(2, excerpt(event))], email: { count: 2 } });
  const branded = render(storm(), { brand: { name: AWKWARD_TITLE, color: "#000000" } });
  for (const { text, html } of [one, render(grouped), branded]) {
    expect(text).toContain(AWKWARD_TITLE);
    expect(html).toContain(ESCAPED_TITLE);
    expect(html.replaceAll(ESCAPED_TITLE, "")).not.toContain("Jerry");
  }
});

test.each([
  ["#ffd400", "#000000"],
  ["#ffffff", "#000000"],
  ["#000000", "#ffffff"],
])("a brand colour of %s stays readable", (color, onBrand) => {
  const theme = themeOf({ name: "", color });
  const brightest = (hex) => Math.max(...Buffer.from(hex.slice(1), "hex"));
  expect(theme.onBrand).toBe(onBrand);
  expect(brightest(theme.accent)).toBeLessThan(0x99);
  expect(brightest(theme.darkAccent)).toBeGreaterThan(0x77);
});

test.each(['"', "=", "語", "😀", "é=abc", " \n", "a", "\ta", "א\na\n"])(
  "events full of %j make a message of under 80 KB, with the longest links",
  async (filler) => {
    const long = (length) => filler.repeat(length).slice(0, length);
    const url = `https://acme.example/?${"&=".repeat(900)}`;
    const event = (index, bodyLength = 1000) => ({
      ...{ title: index + long(600), body: `.${long(bodyLength)}.`, actor: long(200), url },
      ...{ type: long(128), fact: { key: long(256), value: long(500) } },
    });
    const token = `https://acme.example/${"x".repeat(1500)}`;
    const links = { all: token, unsubscribe: token, preferences: token };
    const lines = (count) =>
      times(count, (index) =>
        line(
          9,
          excerpt(event(index)),
          times(3, () => long(200)),
        ),
      );
    const recap = draftOf({
      ...{ facts: lines(200), groups: lines(100), spanMs: 100 * HOUR_MS },
      first: times(5, (index) => excerpt(event(index))),
      newest: times(15, (index) => excerpt(event(index))),
      activity: { fromMs: START_MS, binMs: 1000, counts: times(32, () => 1e6) },
      email: { count: 1e9, dropped: 1, types: times(100, () => ({ type: long(128), count: 1e7 })) },
    });
    for (const draft of [recap, oneEvent(event(0, 30_000))]) {
      const content = renderEmail(draft, links, { brand: { name: long(80), color: "#3b5bdb" } });
      const headers = { "List-Unsubscribe": `<${token}>` };
      const { raw } = mimeMessage({ ...EMAIL, ...content, headers });
      expect(raw.length).toBeLessThan(80_000);
      expect((await PostalMime.parse(raw)).html).toContain(">Unsubscribe</a>");
    }
  },
);
