import { describe, expect, test } from "vitest";
import { lookOf, lookSchema, overlaid } from "../../js/channels/email/look-settings.ts";
import { renderEmail } from "../../js/channels/email/render.ts";
import { previewRecap } from "../../js/channels/preview.ts";
import { wordsFor } from "../../js/channels/words/words.ts";
import { draftOf, excerpt, kindsOf, LINKS, line, oneEvent, storm } from "../mail/drafts.ts";
import { latinIn, PSEUDO, readableIn } from "./pseudo.ts";

const lookFrom = (own) => lookOf(lookSchema.parse(own), "Acme <notify@acme.example>");

const EVENT = { title: "Сбой", type: "тип", actor: "Аня", body: "Текст", url: LINKS.all };
const alert = (state, name) =>
  excerpt({
    title: `${state}: ${name}`,
    alert: { name, state, isFiring: state !== "Resolved", runbook: LINKS.all },
  });
const REASONS =
  "storm-start new-type new-kind quiet-hours max-wait busy-hour budget urgent resend digest";
const recap = (email, kinds = 3) =>
  draftOf({
    spanMs: 200_000_000,
    email: { count: 5000, types: [{ type: "тип", count: 9 }], otherCount: 3, ...email },
    activity: storm().activity,
    kinds: kindsOf(
      ...Array.from({ length: kinds }, (_, index) => [
        2,
        excerpt(EVENT),
        { isNew: true, level: ["warning", "error", "critical"][index % 3] },
      ]),
    ),
    groups: [
      line(9, excerpt(EVENT), ["Аня", "Боря", "Вера"], 8),
      { ...line(9, excerpt(EVENT), ["Аня", "Боря", "Вера"], 8), hasMoreActors: true },
    ],
    facts: [1, 2].map((count) => line(count, excerpt({ fact: { key: "цена", value: 1 } }))),
    first: [excerpt({}), excerpt({})],
    newest: [excerpt(EVENT)],
  });
const DRAFTS = [
  oneEvent(EVENT),
  oneEvent({ title: "This is a test." }, { email: { number: 0 } }),
  ...REASONS.split(" ").map((reason) => recap({ reason })),
  recap({ dropped: 5 }, 70),
  recap({}, 0),
  draftOf({
    email: { count: 9 },
    groups: [
      ...["А", "Б", "В", "Г"].map((name) => line(1, alert("Firing", name))),
      { ...line(5, alert("Resolved", "Д"), ["один", "два"]), alerts: [alert("Resolved", "Д")] },
    ],
  }),
].map((draft) => ({ ...draft, recipient: { ...draft.recipient, timeZone: "UTC" } }));

describe("in a pseudo-language, no English is left", () => {
  const words = wordsFor([PSEUDO.locale], PSEUDO.messages);

  test("in an email", () => {
    for (const draft of DRAFTS) {
      const { subject, text, html } = renderEmail(draft, LINKS, { words });
      expect(latinIn(`${subject} ${text} ${readableIn(html)}`)).toEqual([]);
    }
  });

  test.each(["slack", "discord", "teams", "telegram"])("in %s", (channel) => {
    for (const draft of DRAFTS) {
      const shown = [];
      JSON.stringify(previewRecap(channel, draft, LINKS.all, { words }), (key, value) => {
        if (/^(text|title|description)$/.test(key) && typeof value === "string") shown.push(value);
        return value;
      });
      expect(shown.join()).toContain("ж");
      expect(latinIn(readableIn(shown.join(" ")))).toEqual([]);
    }
  });
});

test("a recap in Austria has its words, numbers and dates", () => {
  const { subject, text, html } = renderEmail(storm(), LINKS, lookFrom({ locale: "de_at" }));
  expect(subject).toBe("Eli started following you und 4 998 weitere");
  expect(text).toContain("Ereignisse in 50 Sekunden\nDo., 12. März 2026, 14:02:10 – 14:03:00 MEZ");
  expect(html).toContain('<html lang="de-AT" dir="ltr">');
});

test("Arabic is mirrored, and sets Latin text apart", () => {
  const { html, subject } = renderEmail(storm(), LINKS, lookFrom({ locale: "ar" }));
  expect(html).toContain('<html lang="ar" dir="rtl">');
  expect(html).toContain("direction:rtl;text-align:right");
  expect(html).not.toContain("padding-left");
  expect(html).toContain('<span dir="ltr">Bo commented</span>');
  expect(subject).not.toMatch(/[\u2066-\u2069]/);
});

test.for([
  ["content", "ar", 'dir="rtl" style="direction:rtl;text-align:right"'],
  ["chart", "ar", 'dir="rtl" style="direction:rtl;text-align:right"'],
  ["content", "de", 'dir="ltr" style="direction:ltr;text-align:left"'],
])("a template's %s carries its own direction in %s", ([name, locale, attributes]) => {
  const look = lookFrom({ locale, templates: { html: `<body>{{ ${name} }}</body>` } });
  const { html } = renderEmail(storm(), LINKS, look);
  expect(html).toMatch(new RegExp(`^<body><div lang="${locale}" ${attributes}>[^]+</div></body>$`));
});

test("messages and their values stay text", () => {
  const look = lookFrom({ messages: { en: { "link.all": "<b>All</b> & more" } } });
  const draft = { ...storm(), kinds: kindsOf([9, excerpt({ title: "{count} '{' #" })]) };
  const { html, subject } = renderEmail(draft, LINKS, look);
  expect(html).toContain("&lt;b&gt;All&lt;/b&gt; &amp; more");
  expect(subject).toBe("{count} '{' #, and 4,998 more");
});

test("a look is laid over another, part by part", () => {
  const base = lookFrom({
    ...{ brand: { color: "#0b7285" }, templates: { subject: "A", text: "B" } },
    ...{ locale: "fr", messages: { fr: { "link.open": "Voir", "form.save": "OK" } } },
  });
  const own = { brand: { name: "Zed" }, templates: { text: "C" }, locale: "sv" };
  const { brand, templates, words } = overlaid(base, {
    ...own,
    messages: { fr: { "form.save": "Oui" } },
  });
  expect(brand).toEqual({ name: "Zed", color: "#0b7285" });
  expect(templates).toEqual({ subject: "A", text: "C" });
  expect([words.locale, words.say("link.open"), words.say("form.save")]).toEqual([
    "fr",
    "Voir",
    "Oui",
  ]);
});

test("templates see the account, the tenant and the locale", () => {
  const subject =
    "{{ account.id }}/{{ account.data.plan }}/{{ tenant.id }}/{{ locale }}/{{ event.at | date: '%B' }}";
  const subjectFor = (more) =>
    renderEmail(oneEvent(EVENT), LINKS, { ...lookFrom({ templates: { subject } }), ...more })
      .subject;
  expect(subjectFor({})).toBe("///en/March");
  const account = { id: "ann", data: { plan: "pro" } };
  expect(subjectFor({ account, tenant: { id: "zed" }, words: wordsFor(["de"]) })).toBe(
    "ann/pro/zed/de/März",
  );
});

test.each([
  "{{ titel }}",
  "{{ tenant.name }}",
  "{{ count | shout }}",
  "{% if count %}",
  "{{ count",
])("a template with %s is refused with its line", (fault) => {
  const { error } = lookSchema.safeParse({ templates: { html: `<p>\n{{ count }}\n${fault}` } });
  expect(error?.issues[0].message).toMatch(/line:3, col:\d+$/);
});
