import { parse, TYPE } from "@formatjs/icu-messageformat-parser";
import { describe, expect, test } from "vitest";
import { argumentsOf } from "../../js/channels/words/arguments.ts";
import { CATALOGUES } from "../../js/channels/words/catalogues.ts";
import { acceptedLocales } from "../../js/channels/words/locale.ts";
import { localeSchema, messagesSchema, wordsFor } from "../../js/channels/words/words.ts";

const namesIn = (source) => new Set(argumentsOf(source).map(({ name }) => name));
const pluralsIn = (elements) =>
  elements.flatMap((element) => [
    ...(element.type === TYPE.plural ? [element] : []),
    ...Object.values(element.options ?? {}).flatMap(({ value }) => pluralsIn(value)),
  ]);

describe.each(["en", "de", "fr", "es", "pt", "ja", "zh", "zh-Hant", "ar"])(
  "the catalogue %s",
  (language) => {
    const messages = CATALOGUES[language];

    test("has every message, with English's arguments", () => {
      expect(Object.keys(messages)).toEqual(Object.keys(CATALOGUES.en));
      expect(messagesSchema.safeParse({ [language]: messages }).error).toBeUndefined();
      for (const [id, english] of Object.entries(CATALOGUES.en)) {
        const names = namesIn(english);
        // That is the API's own complaint, which is in English.
        if (language !== "en" && id === "unsaved.invalid") names.delete("detail");
        expect(namesIn(messages[id]), id).toEqual(names);
      }
    });

    test("has each of its language's plural forms", () => {
      const forms = new Intl.PluralRules(language).resolvedOptions().pluralCategories.sort();
      for (const [id, source] of Object.entries(messages)) {
        const plurals = pluralsIn(parse(source));
        if (CATALOGUES.en[id].includes(" one {")) expect(plurals, id).not.toEqual([]);
        for (const { options } of plurals) {
          const named = Object.keys(options).filter((form) => !form.startsWith("="));
          // `Intl` inflects a unit itself, and English's bell reads the same for any number.
          const isInflected = source.includes("::unit/") || source === CATALOGUES.en["feed.bell"];
          expect(named.sort(), id).toEqual(isInflected ? ["other"] : forms);
        }
      }
    });
  },
);

test.each([
  ["de", "1.234 Ereignisse", "3 Tagen", "Ann, Bo und Cy"],
  ["en", "1,234 events", "3 days", "Ann, Bo and Cy"],
  ["en-US", "1,234 events", "3 days", "Ann, Bo, and Cy"],
  ["ja", "1,234件のイベント", "3 日", "Ann、Bo、Cy"],
])("%s has its own numbers, spans and lists", (locale, events, span, list) => {
  const words = wordsFor([locale]);
  expect(words.say("count.events", { count: 1234 })).toBe(events);
  expect(words.span(3 * 86_400_000)).toBe(span);
  expect(words.list(["Ann", "Bo", "Cy"])).toBe(list);
});

test("Arabic has a form for each size of number, and Egypt its own digits", () => {
  const said = [1, 2, 3, 11, 100].map((count) =>
    wordsFor(["ar-EG"]).say("count.events", { count }),
  );
  expect(said).toEqual(["حدث واحد", "حدثان", "٣ أحداث", "١١ حدثًا", "١٠٠ حدث"]);
});

test.each([
  [["de-AT", "fr"], "de-AT", "ltr", "Öffnen"],
  [["sv-SE", null, "fr-CA"], "fr-CA", "ltr", "Ouvrir"],
  [["en-GB", "de"], "en-GB", "ltr", "Open"],
  [["he", "not a tag", undefined], "en", "ltr", "Open"],
  [["zh-TW"], "zh-TW", "ltr", "開啟"],
  [["zh_hk"], "zh-HK", "ltr", "開啟"],
  [["zh-MO"], "zh-MO", "ltr", "開啟"],
  [["zh-Hant"], "zh-Hant", "ltr", "開啟"],
  [["zh-Hant-CN"], "zh-Hant-CN", "ltr", "開啟"],
  [["zh-Hans-HK"], "zh-Hans-HK", "ltr", "打开"],
  [["zh-SG"], "zh-SG", "ltr", "打开"],
  [["zh", "zh-TW"], "zh", "ltr", "打开"],
  [["AR_eg"], "ar-EG", "rtl", "فتح"],
])("%j is served as %s", (wanted, locale, direction, open) => {
  const words = wordsFor(wanted);
  expect([words.locale, words.direction, words.say("link.open")]).toEqual([
    locale,
    direction,
    open,
  ]);
});

test("each message falls back by itself, and later overrides win", () => {
  const deployment = { de: { "link.open": "Los", "link.online": "Im Netz" } };
  const tenant = { de: { "link.open": "Auf" }, "de-AT": { "form.save": "Passt" } };
  const { say } = wordsFor(["de-AT"], deployment, tenant);
  const ids = ["form.save", "link.open", "link.online", "page.search"] as const;
  expect(ids.map((id) => say(id))).toEqual(["Passt", "Auf", "Im Netz", "Suchen"]);
});

test("a new language borrows from the next, whose plurals stay right", () => {
  const words = wordsFor(["fa", "de"], { fa: { "link.open": "باز کردن" } });
  expect([words.direction, words.say("link.open")]).toEqual(["rtl", "باز کردن"]);
  // Persian counts 0 as singular.
  expect(words.say("count.events", { count: 0 })).toBe("۰ Ereignisse");
});

test("locales are made canonical", () => {
  expect(["de_at", "ZH-hant-tw"].map((tag) => localeSchema.parse(tag))).toEqual([
    "de-AT",
    "zh-Hant-TW",
  ]);
  for (const tag of ["", "German", "de--AT", '"><b>'])
    expect(localeSchema.safeParse(tag).success).toBe(false);
  const open = { "link.open": "Auf" };
  expect(messagesSchema.parse({ de_at: open })).toEqual({ "de-AT": open });
});

test.each([
  ["link.shut", "Zu", "is not the id of a message"],
  ["constructor", "Zu", "is not the id of a message"],
  ["link.all", "{count, plural, one {x}}", "is not in ICU MessageFormat"],
  ["link.all", "{count, number, ::unit/parsnip}", "is not in ICU MessageFormat"],
  ["link.all", "{count, plural, other {{total}}}", "has no argument total; it has count"],
  ["why.address", "{address, date}", "cannot use address as a date"],
  ["link.open", "Two\nlines", "must be one line"],
  ["link.open", "x".repeat(1001), "must be one line"],
])("a bad message is refused by name (%#)", (id, source, why) => {
  expect(messagesSchema.safeParse({ de: { [id]: source } }).error?.issues).toMatchObject([
    { path: ["de", id], message: expect.stringContaining(why) },
  ]);
});

test("messages of a bad locale, or too many, are refused", () => {
  expect(messagesSchema.safeParse({ "d e": {} }).error?.issues).toMatchObject([{ path: ["d e"] }]);
  const long = Object.fromEntries(Object.keys(CATALOGUES.en).map((id) => [id, "x".repeat(1000)]));
  expect(messagesSchema.safeParse({ de: long }).error?.message).toContain("at most 100000");
});

test("a browser's languages are taken by weight", () => {
  expect(acceptedLocales("fr;q=0.5, de-AT, es;q=0, ja ; q=0.8")).toEqual(["de-AT", "ja", "fr"]);
});
