import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { previewRecap } from "../../js/channels/preview.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { draftOf, excerpt, kindsOf, line, oneEvent, storm } from "../mail/drafts.ts";
import { EVENT_ORIGIN, hostileDraft } from "./hostile.ts";
import { READERS } from "./readers.ts";
import { LINK } from "./sending.ts";

const SEEDS = 160;
const payloadOf = (channel, draft) => previewRecap(channel, draft, LINK).payload;
const numberOf = (digits = "0"): number => Number(digits.replaceAll(",", ""));

function manyKinds(length: number, title = (index) => `Job ${index} failed`) {
  const kinds = kindsOf(
    ...Array.from({ length }, (_, index) => [index + 2, excerpt({ title: title(index) })]),
  );
  const count = kinds.reduce((sum, kind) => sum + kind.count, 9);
  return draftOf({ kinds, email: { count }, spanMs: 50_000 });
}

describe.each(["slack", "discord", "teams", "telegram"])("%s", (channel) => {
  const seen = (draft) => READERS[channel](payloadOf(channel, draft));

  test("a storm shows its kinds in order, each with a link, and a chart", () => {
    const { text, links } = seen(storm());
    expect(text).toContain("4,999 events in 50 seconds");
    expect(text).toMatch(
      /Eli started.*, and 266 like it.*\n• Bo commented, and 611 like it.*\n• New likes/,
    );
    expect(text).toMatch(/▂[▂-█]{23}▂\nPeak: 520 in 2 seconds/);
    expect(links).toEqual([1, 2, 3].map((kind) => `${LINK}?kind=${kind}`).concat(LINK));
  });

  test("a lone event reads as it was written, and links to its own address", () => {
    const title = "disk_free < 5% & *falling* [db]";
    const url = `${EVENT_ORIGIN}/disks/7?a=1&b=2`;
    const { text, links } = seen(oneEvent({ title, body: "Was `9%`\nat noon", url }));
    expect(text).toContain(title);
    expect(text).toContain("Was `9%`\nat noon");
    expect(links).toEqual([url, LINK]);
  });

  test("a few events are all listed, and alerts by their rule", () => {
    const first = ["One", "Two", "Three"].map((title) => excerpt({ title }));
    expect(seen(draftOf({ first })).text).toMatch(/14:02 {2}One\n14:02 {2}Two\n14:02 {2}Three/);
    const alert = { name: "DiskFull", state: "Firing", isFiring: true };
    const groups = [line(30, excerpt({ title: "Firing: DiskFull", alert }), ["db1", "db2"], 30)];
    const { text } = seen(draftOf({ groups, email: { count: 30 } }));
    expect(text.match(/Firing: DiskFull on db1, db2 and 28 others/g)).toHaveLength(1);
    expect(text).toContain("30 alerts");
  });

  test.each([
    ["short", manyKinds(100), 30],
    ["long", manyKinds(100, (index) => `${index} ${"障害".repeat(200)}`), 20],
  ])("the counts add up when there are too many kinds, with %s titles", (_, draft, least) => {
    const { text } = seen(draft);
    const shown = [...text.matchAll(/^• .*and ([\d,]+) like it/gm)].map(
      ([, more]) => numberOf(more) + 1,
    );
    const [, events, kinds] =
      /… and ([\d,]+) events of (\d+) more kinds, and 9 other events\./.exec(text) ?? [];
    expect(shown.length).toBeGreaterThanOrEqual(least);
    expect(shown.length + numberOf(kinds)).toBe(100);
    expect(shown.reduce((a, b) => a + b) + numberOf(events) + 9).toBe(draft.email.count);
  });

  test("hostile and huge drafts fit, mention nobody and make no links of their own", () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const draft = hostileDraft(seed);
      const payload = payloadOf(channel, draft);
      expect(() => READERS[channel](payload), `seed ${seed}`).not.toThrow();
      const { text, links, mentions } = READERS[channel](payload);
      const foreign = links.filter((url) => ![LINK, EVENT_ORIGIN].some((at) => url.startsWith(at)));
      expect({ seed, mentions, foreign }).toEqual({ seed, mentions: [], foreign: [] });
      expect(links, `seed ${seed}`).toContain(LINK);
      if (draft.kinds.length > 0) expect(text, `seed ${seed}`).toMatch(/^• /m);
    }
  });
});

test.each(["slack", "discord", "telegram"])("a host's name can be copied from %s", (channel) => {
  const body = "No route to db-3.acme.net:5432, see https://wiki.acme.net/db_3.";
  const title = "api.acme.net is down";
  const { text } = READERS[channel](payloadOf(channel, oneEvent({ title, body })));
  expect(text).toContain(title);
  expect(text).toContain(body);
});

describe("webhook", () => {
  test("a lone event comes as a recap, with all its fields, even at the largest size", () => {
    const event = { id: "e1", title: "@here <b>", level: "error", data: "x".repeat(65_000) };
    const at = "2026-03-12T13:02:10.000Z";
    expect(payloadOf("webhook", oneEvent(event))).toMatchObject({
      type: "recap",
      timestamp: at,
      data: { total: 1, events: [{ ...event, at }], url: LINK },
    });
  });

  test("an event in two of the draft's lists comes once, and two alike come twice", () => {
    const twin = excerpt({ title: "Twin" });
    const draft = draftOf({ first: [twin, twin], kinds: kindsOf([2, twin]) });
    expect(payloadOf("webhook", draft).data.events).toHaveLength(2);
  });

  test("any draft fits, and its counts add up", () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const draft = hostileDraft(seed);
      const payload = payloadOf("webhook", draft);
      READERS.webhook(payload);
      const { kinds, otherCount, events } = payload.data;
      expect(kinds.reduce((sum, { count }) => sum + count, otherCount)).toBe(draft.email.count);
      expect(kinds.length > 0).toBe(draft.kinds.length > 0);
      expect(events.length).toBeGreaterThan(0);
    }
  });
});

test("previews bundle for a browser, and need none of Node's globals", async () => {
  const { outputFiles } = await build({
    entryPoints: [`${ROOT}/js/channels/preview.ts`],
    ...{ bundle: true, platform: "browser", globalName: "chat", write: false },
  });
  const bundled = runInNewContext(`${outputFiles[0].text}; chat`, { TextEncoder, URL });
  for (const channel of Object.keys(READERS))
    expect(bundled.previewRecap(channel, storm(), LINK).payload).toEqual(
      payloadOf(channel, storm()),
    );
});
