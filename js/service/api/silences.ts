// What the silences of sources and of accounts have in common.
import { iso, parseDuration } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import { digestOf } from "../sources/delivery.ts";
import { canonicalJson } from "./event-lines.ts";
import { LONGEST_SPAN_MS, type SourceSilenceInput } from "./schemas/alerts.ts";

interface Terms {
  id: string;
  fromMs: number;
  untilMs: number;
  author: string | null;
  comment: string | null;
}

/** Its id leaves out its end, so that a repeated call replaces the first. */
export function termsOf(
  given: Omit<SourceSilenceInput, "match"> & { match: object },
  nowMs: number,
): Terms {
  const { match, from, until, author = null, comment = null } = given;
  const fromMs = from ? Date.parse(from) : nowMs;
  const untilMs = until ? Date.parse(until) : fromMs + (parseDuration(given.for ?? "") ?? 0);
  const end = until ? "until" : "for";
  if (untilMs <= nowMs) throw invalid(end, "must end the silence in the future");
  if (untilMs <= fromMs) throw invalid(end, "must be after from");
  if (untilMs > nowMs + LONGEST_SPAN_MS) throw invalid(end, "must end the silence within 366 days");
  const id = digestOf(canonicalJson([match, from ?? null, author, comment], "match"));
  return { id, fromMs: Math.max(fromMs, nowMs), untilMs, author, comment };
}

export const listedSilence = <Match>({ fromMs, untilMs, ...terms }: Terms, match: Match) => ({
  id: terms.id,
  match,
  from: iso(fromMs),
  until: iso(untilMs),
  author: terms.author,
  comment: terms.comment,
});
