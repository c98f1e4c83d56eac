// Supplies the year, or the whole date, that a log's stamps leave out.
import { DAY_MS } from "../../core/duration.ts";
import { parseDate } from "./dates.ts";
import type { Reading } from "./reading.ts";
import type { Stamped } from "./stamps.ts";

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
