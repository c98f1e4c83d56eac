// What a line says of its events beside one title: how many there are, and how they differ.

import type { RankedKind, Variation } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { isolated, isolatedIn } from "./direction.ts";
import { dotted } from "./listing.ts";

const VALUE_CHARACTERS = 80;

/** "12 times" only if every title is the same. Else "and 11 like it", or with no pattern "and 11 more". */
export function tallyOf(
  { count, isUniform }: { count: number; isUniform: boolean },
  pattern: string | undefined,
  words: Words,
): string {
  if (count === 1) return "";
  if (isUniform) return words.say("count.repeats", { count });
  return words.say(pattern ? "kinds.alike" : "alert.more", { count: count - 1 });
}

/** The title and its tally as one phrase, in which either may be markup. */
export function withTally<Piece>(
  text: string,
  title: string | Piece,
  tally: string | Piece,
  words: Words,
): (string | Piece)[] {
  if (!tally) return [title];
  return /[.,:;!?。]$/.test(text)
    ? [title, " ", tally]
    : words.pieces("kinds.summary", { title, tally });
}

export const summaryOf = (title: string, tally: string, words: Words): string =>
  withTally<never>(title, isolatedIn(words.direction, title), tally, words).join("");

export const shownValue = (value: string): string => isolated(oneLine(value, VALUE_CHARACTERS));

/** Such as "db-3 (4,102), db-1 (110) and 5 others", or "5000 ms to 9214 ms". */
function variationText(variation: Variation, words: Words): string {
  const { sort, top, distinct, hasMore, min, max, isActor } = variation;
  const range =
    min !== null && max !== null
      ? words.say("values.range", { min: shownValue(min), max: shownValue(max) })
      : "";
  if (sort === "quantity") return range;
  const others = distinct - top.length;
  if (top.length === 0 || (sort === "identifier" && others > 0 && range)) {
    const counted = words.say(hasMore ? "values.overDistinct" : "values.distinct", {
      count: distinct,
    });
    return range ? words.say("kinds.summary", { title: counted, tally: range }) : counted;
  }
  const named = top.map(({ value, count }) =>
    count > 1 || sort === "state"
      ? `${shownValue(value)} (${words.number(count)})`
      : shownValue(value),
  );
  const rest = isActor
    ? words.say(hasMore ? "actors.over" : "actors.others", { count: others })
    : words.say(hasMore ? "values.over" : "values.others", { count: others });
  return words.list(others > 0 ? [...named, rest] : named);
}

export const variationsText = (variations: Variation[], words: Words): string =>
  dotted(...variations.map((variation) => variationText(variation, words)));

/** Such as "503, unlike 59 others". */
export function oddityText({ oddity }: RankedKind, words: Words): string {
  if (!oddity) return "";
  const { value, lacks, usual: count } = oddity;
  if (lacks !== null)
    return words.say("odd.unfollowed", { pattern: shownValue(lacks.replaceAll("*", "…")), count });
  if (value === null) return "";
  return count > 1
    ? words.say("odd.value", { value: shownValue(value), count })
    : shownValue(value);
}
