// Finds the time in a log's line.
import type { TimeFormat } from "./dates.ts";
import type { LogLine } from "./rows.ts";

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DATE = String.raw`\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d\d?[ /-]${MONTH}[ /-]\d{2,4}|${MONTH} +\d\d?,? \d{4}|(?:20)?\d{6}`;
const DAY = String.raw`${MONTH} +\d\d?|[01]\d[-./]?[0-3]\d`;
const FRACTION = String.raw`(?:\.\d{1,9}|,\d{3,9}|:\d{1,3})?`;
const ZONE = String.raw`(?: [AP]M)?(?:Z| ?[+-]\d\d:?\d\d|[+-]\d\d| (?:UTC|GMT|[ECMP]DT|[EMP]ST))?`;
const UNKNOWN_ZONE = "[CEW]ES?T|[BCIJKS]ST|MSK|HKT|SGT|BRT|A[CEW][SD]T|NZ[SD]T";
const STAMP = new RegExp(
  String.raw`(?<=^|[\s[("=>|,;]|\b[IWEF](?=\d{4} ))(?:${[
    `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:(?<date>${DATE})(?:,? +(?:@ )?|[T:_-])|(?<day>${DAY}) +)?` +
      // Beside a whole date, a clock may have other marks, or none, or no seconds.
      String.raw`(?<clock>\d\d?:\d\d?:\d\d?|(?<=[-/.]\d+[T -]|\d{6}[T -])\d\d[:.]?\d\d(?:[.]?\d\d|(?<=:\d\d)))` +
      `(?<fraction>${FRACTION})(?<zone>${ZONE})(?: (?<unknownZone>${UNKNOWN_ZONE}))?` +
      String.raw`(?:(?<=[A-Z][a-z]{2} +\d+ [\d:.]+(?: [A-Z]+)?) (?<year>20\d\d|19\d\d))?`,
    String.raw`(?<epoch>1\d{9}(?:\.\d+|(?:\d{3}){0,3}))`,
    String.raw`(?<=^\[ *)(?<uptime>\d+\.\d{6})(?=\])`,
  ].join("|")})(?!\w|[-+.:]\d)`,
);
/** Patterns are tried on a line, so its length bounds their work. */
export const LONGEST_LINE = 8000;

export interface Stamped extends LogLine {
  /** How much of a date it gives. A log keeps to one form. */
  form: "date" | "day" | "clock" | "number";
  parts: Record<string, string | undefined>;
}

/** At the first time in the line. */
export function splitAtStamp(line: string, format?: TimeFormat): Stamped | undefined {
  const match = (format?.pattern ?? STAMP).exec(line.slice(0, LONGEST_LINE));
  const parts = (format ? STAMP.exec(format.respell(match?.[0] ?? "") ?? "") : match)?.groups ?? {};
  if (!match) return undefined;
  const [stamp] = match;
  const form =
    parts.date || parts.year ? "date" : parts.day ? "day" : parts.clock ? "clock" : "number";
  const after = line.slice(match.index + stamp.length);
  return { before: line.slice(0, match.index), stamp, after, form, parts };
}

/** How far from the line's start the stamp is. One in a field or in brackets may be anywhere. */
export function wordsBefore({ before }: LogLine): number {
  return before === "" || /[[=]"?$/.test(before) ? 0 : before.split(/\s+/).length - 1;
}
