// Dates are read by Luxon. `Date.parse` alone takes a missing zone as local time, guesses at
// 01/02/2024, and turns 30 February into March.
import { DateTime } from "luxon";
import { invalid, messageOf } from "../../core/errors.ts";

/** What a date can mean, in epoch milliseconds. The two differ only for the likes of 01/02/2024. */
export type DateReadings = number | { dmy: number | undefined; mdy: number | undefined };

const ENGLISH_UTC = { zone: "utc", locale: "en-US" };
const CLOCK =
  /(?:^|[\s,t:_])(\d\d?):(\d\d)(?::([0-6]\d(?:[.,]\d+)?))?(?: ?([ap])\.?m\b\.?)?(?: ?(z|utc|gmt|[ecmp]dt|[emp]st)\b)?(?: ?([+-])(\d\d?):?(\d\d)?\b)?(?: utc| \(.*\)$|\[.*\]$)?/i;
const FILLER = /\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\b|@|(?<=\d)(?:st|nd|rd|th)\b/gi;
const LONGEST_DATE = 100;
/** Hours behind UTC. CST is left out, since it is China's too. */
const ZONES: Record<string, number> = { edt: 4, est: 5, cdt: 5, mdt: 6, mst: 7, pdt: 7, pst: 8 };
/** Rows share their days, and the library takes longer over one than all else in a row does. */
const knownDays = new Map<string, DateReadings | undefined>();

/** Undefined when `text` is no date, or no real one. A time with no zone is UTC. */
export function parseDate(text: string): DateReadings | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const plain = inOneStyle(text);
  const clock = CLOCK.exec(plain);
  const date = clock ? plain.replace(clock[0], " ") : plain;
  if (knownDays.size > 10_000) knownDays.clear();
  if (!knownDays.has(date)) knownDays.set(date, parseDay(date));
  const day = knownDays.get(date);
  const clockMs = clock ? timeOfDayMs(clock) : 0;
  if (day === undefined || Number.isNaN(clockMs)) return undefined;
  if (typeof day === "number") return day + clockMs;
  return { dmy: day.dmy && day.dmy + clockMs, mdy: day.mdy && day.mdy + clockMs };
}

export const isTimeOfDay = (text: string): boolean => /^\d\d?:\d\d/.test(text);

export const isDateAlone = (text: string): boolean =>
  !inOneStyle(text).includes(":") && parseDate(text) !== undefined;

/** Whether a date that `parseDate` reads gives its offset from UTC. */
export function statesOffset(text: string): boolean {
  return /[z+-]|utc|gmt|[ds]t/i.test(CLOCK.exec(inOneStyle(text))?.[0] ?? "");
}

function inOneStyle(text: string): string {
  if (/^\d{4}-[\d-]{5}[T ][\d:.Z+-]+$/.test(text)) return text;
  return text
    .replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/i, "$1-$2-$3 $4:$5:$6")
    .replace(/\s+/g, " ")
    .replace(/(\/\d{4}):/, "$1 ") // A web server joins the year to the hour,
    .replace(/(:\d\d) (\d{4}) ([+-]\d{4})$/, "$1 $3 $2"); // and git puts it before the zone.
}

function parseDay(date: string): DateReadings | undefined {
  const parts = date.replace(FILLER, " ").match(/[^\s,./-]+/g) ?? [];
  if (parts.length !== 3 || !/\d$/.test(parts[2] ?? "")) return undefined;
  const text = parts.join(" ").replace(/\bsept\b/i, "Sep");
  const as = (...formats: string[]) =>
    formats.map((one) => DateTime.fromFormat(text, one, ENGLISH_UTC)).find((day) => day.isValid);
  if (/^\d{4} /.test(text)) return as("yyyy M d", "yyyy MMM d", "yyyy MMMM d")?.toMillis();
  if (/\D\D/.test(text)) return as("d MMM yy", "d MMMM yy", "MMM d yy", "MMMM d yy")?.toMillis();
  // Nobody puts the month first in 1.2.2024, and 24-01-05 could start with its year too.
  if (/\d\. ?\d+\. ?\d/.test(date)) return as("d M yy")?.toMillis();
  if (parts[2]?.length === 2 && !date.includes("/")) return undefined;
  const [dmy, mdy] = [as("d M yy")?.toMillis(), as("M d yy")?.toMillis()];
  return dmy === mdy ? dmy : { dmy, mdy };
}

/** NaN when no clock shows it. */
function timeOfDayMs(clock: RegExpExecArray): number {
  const [, hours, minutes, seconds = "0", half, zone = "", sign = "-", zoneHours, zoneMinutes] =
    clock;
  if (half && Number(hours) > 12) return Number.NaN;
  const two = (number: unknown) => String(number ?? 0).padStart(2, "0");
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : hours;
  const offset = `${sign}${two(zoneHours ?? ZONES[zone.toLowerCase()])}:${two(zoneMinutes)}`;
  const minuteMs = Date.parse(`1970-01-01T${two(hour)}:${minutes}${offset}`);
  return minuteMs + Math.round(Number(seconds.replace(",", ".")) * 1000);
}

export interface TimeFormat {
  /** Finds such a time within a line. */
  pattern: RegExp;
  /** For a complaint: the format, and what it expects. */
  described: string;
  /** In ISO's order, less the year, date or zone that the format lacks. */
  respell(text: string): string | undefined;
}

/** The user's own format, in Luxon's tokens. */
export function timeFormat(format: string): TimeFormat {
  const has = (token: RegExp) => token.test(format.replace(/'[^']*'/g, ""));
  const date = has(/y/) ? "yyyy-MM-dd " : has(/d/) ? "MM-dd " : "";
  const example = DateTime.utc(2024, 1, 31, 21, 30).toFormat(format, ENGLISH_UTC);
  try {
    const { regex, result } = DateTime.fromFormatExplain(example, format, ENGLISH_UTC);
    if (!regex || !result || !has(/[dHh]/) || has(/[%YD]/))
      throw new Error(`it writes "${example}"`);
    const parser = DateTime.buildFormatParser(format, ENGLISH_UTC);
    return {
      pattern: new RegExp(String.raw`(?<!\d)${regex.source.slice(1, -1)}(?!\d)`, "i"),
      described: `--time-format "${format}", as in "${example}"`,
      respell(text) {
        const time = DateTime.fromFormatParser(text, parser, ENGLISH_UTC);
        if (!time.isValid) return undefined;
        return time.toFormat(`${date}HH:mm:ss.SSS`) + (has(/z/i) ? "Z" : "");
      },
    };
  } catch (error) {
    throw invalid("timeFormat", `must be like "dd.MM.yyyy HH:mm:ss", but ${messageOf(error)}`);
  }
}
