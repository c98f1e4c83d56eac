// Finds the time in a log's line, and supplies the year or the date that it leaves out.
import { DAY_MS } from "../../core/duration.ts";
import { parseDate, type TimeFormat } from "./dates.ts";
import type { Reading } from "./reading.ts";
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

/** Spells the stamps of one log for the time reader. Its lines must come in their order. */
export class LogCalendar {
  readonly #reading: Reading;
  /** Of the line before, counted from the year 0. */
  #months: number | undefined;
  /** A 29 February that its supposed year lacks. It puts off every later date by a day. */
  #leapMonths = Number.POSITIVE_INFINITY;
  #lastMs: number | undefined;
  #isYearFirst: boolean | undefined;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  timeOf({ stamp, after, parts }: Stamped): string {
    const { date, day, year, clock, fraction = "", zone, unknownZone } = parts;
    if (!clock) return stamp;
    if (unknownZone) {
      this.#reading.note(`the zone ${unknownZone} is not known, so its times are taken as UTC`);
    }
    const digits = clock.match(/\d\d?/g)?.map((part) => part.padStart(2, "0"));
    // After a colon it is a count of milliseconds.
    const decimals = fraction.slice(1).padStart(fraction[0] === ":" ? 3 : 0, "0");
    const time = `${digits?.join(":")}${decimals && `.${decimals}`}${zone}`;
    if (date) return `${this.#withCentury(date, after)} ${time}`;
    if (day) return `${year ? `${day} ${year}` : this.#withYear(day)} ${time}`;
    return `${this.#dateAt(time)} ${time}`;
  }

  /** 240301 and 24-03-01 start with the year. So does 24/03/01 in log4j's layout, which is Spark's. */
  #withCentury(date: string, after: string): string {
    const short = /^(20)?(\d\d)([-/]?)(\d\d)\3(\d\d)$/.exec(date);
    if (!short) return date;
    const [, century, year, mark, month, day] = short;
    this.#isYearFirst ??= mark !== "/" || /^ [A-Z]{4,5} \S+: /.test(after);
    if (!century && (this.#reading.options.dateOrder || !this.#isYearFirst)) {
      return `${year}/${month}/${day}`;
    }
    if (!century)
      this.#reading.note("the dates are taken as year first; --date-order says otherwise");
    return `20${year}-${month}-${day}`;
  }

  #withYear(monthAndDay: string): string {
    const inLeapYear = parseDate(`2000 ${monthAndDay.replace(/^(\d\d)(?=\d)/, "$1 ")}`);
    if (typeof inLeapYear !== "number") return monthAndDay;
    const [month, day] = [new Date(inLeapYear).getUTCMonth(), new Date(inLeapYear).getUTCDate()];
    const exists = (year: number) => new Date(Date.UTC(year, month, day)).getUTCMonth() === month;
    if (this.#months === undefined) {
      // The last year in which that day has been. The log's zone may be a day ahead.
      let first = new Date().getUTCFullYear() + 1;
      while (!exists(first) || Date.UTC(first, month, day) > Date.now() + DAY_MS) first--;
      this.#reading.note(`the log has no years, so it is taken to start in ${first}`);
      this.#months = 12 * first + month;
    }
    // A line may be from the month before the last line's. Any other month is a later one.
    this.#months += ((month - (this.#months % 12) + 13) % 12) - 1;
    const year = Math.floor(this.#months / 12);
    if (!exists(year)) this.#leapMonths = this.#months;
    return dateOf(Date.UTC(year, month, day + Number(this.#months > this.#leapMonths)));
  }

  /** A clock that goes back by more than an hour or two has passed midnight. */
  #dateAt(time: string): string {
    this.#reading.note("the log has no dates, so it is taken to start on 1 January 2000");
    const clockMs = Number(parseDate(`1970-01-01 ${time}`) ?? 0);
    const earliestMs = this.#lastMs === undefined ? Date.UTC(2000, 0) : this.#lastMs - DAY_MS / 12;
    const dayMs = Math.ceil((earliestMs - clockMs) / DAY_MS) * DAY_MS;
    this.#lastMs = dayMs + clockMs;
    return dateOf(dayMs);
  }
}

const dateOf = (timeMs: number): string => new Date(timeMs).toISOString().slice(0, 10);
