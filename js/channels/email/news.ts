// How a recap's lines depart from what their stream remembers, in words.
import type { Draft, Novelty, RankedKind, SurgeRate } from "../../core/generated/messages.ts";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";

export type News = NonNullable<Novelty["news"]>;

/** With more routine lines than the first, only the second are shown. */
const MANY_ROUTINE = 8;
const SHOWN_ROUTINE = 5;

export const newsOf = ({ isNew, novelty }: RankedKind): News | null =>
  isNew ? "new" : novelty.news;

/** What people do is neither news nor routine to them. */
export const hasChanged = (kind: RankedKind): boolean => !kind.isPersonal && newsOf(kind) !== null;

/** Memory keeps no values, so an odd one may never have come before. */
export const isRoutine = ({ novelty, oddity, isPersonal }: RankedKind): boolean =>
  novelty.isRoutine && !oddity && !isPersonal;

export const isFailure = ({ level }: RankedKind): boolean =>
  level === "error" || level === "critical";

/** Whether every one of its events is on a line that passes. */
export function isAll({ email, kinds }: Draft, passes: (kind: RankedKind) => boolean): boolean {
  return kinds.filter(passes).reduce((sum, { count }) => sum + count, 0) === email.count;
}

/** The routine lines that a message only counts. Failures stay first, and then the largest. */
export function foldedRoutine(kinds: RankedKind[]): RankedKind[] {
  const routine = kinds.filter(isRoutine);
  if (routine.length <= MANY_ROUTINE) return [];
  return routine
    .sort((a, b) => Number(isFailure(b)) - Number(isFailure(a)) || b.count - a.count)
    .slice(SHOWN_ROUTINE);
}

/** In the shortest unit of which it has about one or more. */
export function usualRate(perHour: number): { unit: MessageId; count: number } {
  const rates = [
    { unit: "rate.minute", count: perHour / 60 },
    { unit: "rate.hour", count: perHour },
    { unit: "rate.day", count: perHour * 24 },
  ] as const;
  const { unit, count } = rates.find(({ count }) => count >= 0.9) ?? {
    unit: "rate.rare",
    count: 0,
  };
  return { unit, count: Math.round(count) };
}

/** Such as "200 a minute, usually 2", or "40 a minute, usually 3 a day". */
function surgeText({ count, isHourly, usualPerHour }: SurgeRate, words: Words): string {
  const unit = isHourly ? "rate.hour" : "rate.minute";
  const usual = usualRate(usualPerHour);
  const inUnit = isHourly ? usualPerHour : usualPerHour / 60;
  return words.say("rate.usually", {
    rate: words.say(unit, { count }),
    usual:
      inUnit >= 0.9
        ? words.number(Math.round(inUnit))
        : words.say(usual.unit, { count: usual.count }),
  });
}

/** For a line's byline. Nothing if it is neither news nor routine. */
export function newsText(kind: RankedKind, words: Words): string {
  const { rate, absenceMs } = kind.novelty;
  if (rate) return surgeText(rate, words);
  if (!hasChanged(kind)) return isRoutine(kind) ? words.say("kinds.routine") : "";
  if (newsOf(kind) === "back") return words.say("kinds.back", { span: words.span(absenceMs) });
  return words.say(newsOf(kind) === "worse" ? "kinds.worse" : "kinds.new");
}
