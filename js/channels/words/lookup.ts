// Finds each message in the first language that has it.
import { shortened } from "../../core/text.ts";
import { type Direction, isolatedIn } from "../email/direction.ts";
import { CATALOGUES, type MessageId, type Messages } from "./catalogues.ts";
import { listFormat, messageFormat, numberFormat } from "./formats.ts";
import { localeOf } from "./locale.ts";

/** A user's message may repeat an argument, and an email must still fit. */
const SAID_CHARACTERS = 1000;

const SYNTAX = /[{']/;

type Wanted = (string | null | undefined)[];

export interface Words {
  /** The first wanted locale whose language is served, with its region. */
  locale: string;
  direction: Direction;
  /** Plain text, never markup. */
  say(id: MessageId, values?: Record<string, string | number>): string;
  /** The same in pieces, where a value is an object such as markup. */
  pieces<Piece>(id: MessageId, values: Record<string, string | Piece>): (string | Piece)[];
  /** Of a user's texts by language tag, the one that suits best. */
  choose(texts: Record<string, string>): string | undefined;
  number(count: number): string;
  /** "Ann, Bo and Cy". */
  list(items: string[]): string;
  /** In one unit, such as "50 seconds". */
  span(spanMs: number): string;
  /** These words, with other locales tried first and further overrides on top. */
  preferring(locales: Wanted, ...overrides: Messages[]): Words;
}

/** `locales` are tried in order, and then English. Later `overrides` win. */
export function wordsFor(locales: Wanted, ...overrides: Messages[]): Words {
  const layers = [CATALOGUES, ...overrides].reverse();
  const cataloguesOf = (language: string) =>
    layers.flatMap((layer) => {
      const messages = layer[language];
      return messages ? { language, messages, isOwn: layer !== CATALOGUES } : [];
    });
  const wanted = [...locales, "en"].flatMap((written) => (written && localeOf(written)) || []);
  const catalogues = [...new Set(wanted.flatMap(({ lineage }) => lineage))].flatMap(cataloguesOf);
  const served = wanted.find(({ lineage }) => lineage.includes(catalogues[0]?.language ?? ""));
  const { tag: locale = "en", direction = "ltr" } = served ?? {};

  function pieces<Piece>(id: MessageId, values: Record<string, string | number | Piece> = {}) {
    for (const { language, messages, isOwn } of catalogues) {
      const source = messages[id];
      if (source === undefined) continue;
      // Most messages have no syntax at all.
      if (!SYNTAX.test(source)) return [source];
      const parts = messageFormat(source, language, locale).formatToParts<Piece>(values);
      return parts.map(({ value }) =>
        isOwn && typeof value === "string" ? shortened(value, SAID_CHARACTERS) : value,
      );
    }
    throw new Error(`There is no message ${id}`);
  }

  // In a right-to-left sentence, a Latin title would lose its punctuation to its neighbours.
  const apart = <Value>(value: Value): Value | string =>
    direction === "rtl" && typeof value === "string" ? isolatedIn(direction, value) : value;

  function say(id: MessageId, values: Record<string, string | number> = {}): string {
    if (direction === "ltr") return pieces<never>(id, values).join("");
    const entries = Object.entries(values).map(([name, value]) => [name, apart(value)]);
    return pieces<never>(id, Object.fromEntries(entries)).join("");
  }

  return {
    ...{ locale, direction, say, pieces },
    choose: (texts) =>
      wanted
        .flatMap(({ tag, lineage }) => [tag, ...lineage])
        .flatMap((tag) => texts[tag] ?? [])[0] ?? Object.values(texts)[0],
    number: (count) => numberFormat(locale).format(count),
    list: (items) => listFormat(locale).format(items.map(apart)),
    span(spanMs) {
      const seconds = Math.round(spanMs / 1000);
      if (seconds < 1) return say("span.instant");
      if (seconds < 120) return say("span.seconds", { count: seconds });
      if (seconds < 7200) return say("span.minutes", { count: Math.round(seconds / 60) });
      if (seconds < 172_800) return say("span.hours", { count: Math.round(seconds / 3600) });
      return say("span.days", { count: Math.round(seconds / 86_400) });
    },
    preferring: (first, ...more) => wordsFor([...first, ...locales], ...overrides, ...more),
  };
}

let english: Words | undefined;

/** Made on first use, which keeps `Intl` out of a Worker's start-up. */
export function inEnglish(): Words {
  english ??= wordsFor([]);
  return english;
}
