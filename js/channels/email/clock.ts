// Times as a recipient reads them.
import { boundedCache } from "../words/cache.ts";
import { dateFormat } from "../words/formats.ts";
import type { Words } from "../words/lookup.ts";

/** Events that are closer together than this are told apart by their seconds. */
const SECONDS_MATTER_MS = 600_000;

export interface Clock {
  /** Such as "Fri 2 Jan 2026, 14:05 CET", or "Fri 2 Jan 2026, 14:05 – 14:20 CET". */
  period: string;
  /** A moment of the period, with no more than it takes: "14:05", or "Sat 3 Jan, 02:00". */
  time(atMs: number): string;
  /** Any moment, such as "Sat 3 Jan, 02:00 CET". */
  moment(atMs: number): string;
}

/** `day` has no year. */
type Reading = Record<"day" | "date" | "minute" | "second" | "zone", string>;
type Reader = (atMs: number) => Reading;

const DAY = { weekday: "short", day: "numeric", month: "short" } as const;

/** Making one takes longer than the rest of an email. There are some 600 zones. */
const readers = boundedCache<Reader>(1000);

/** English of no region: the day first and 24 hours, which nobody misreads. */
function plainReader(timeZone: string): Reader {
  const format = new Intl.DateTimeFormat("en-GB", {
    ...{ ...DAY, year: "numeric" },
    ...{ hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
    timeZone,
    timeZoneName: "short",
  });
  return (atMs) => {
    const parts = format.formatToParts(atMs).map(({ type, value }) => [type, value] as const);
    const {
      weekday,
      day,
      month,
      year,
      hour,
      minute,
      second,
      timeZoneName = "",
    } = Object.fromEntries(parts);
    return {
      day: `${weekday} ${day} ${month}`,
      date: `${weekday} ${day} ${month} ${year}`,
      minute: `${hour}:${minute}`,
      second: `${hour}:${minute}:${second}`,
      zone: timeZoneName,
    };
  };
}

function localReader(timeZone: string, locale: string): Reader {
  const format = (options: Intl.DateTimeFormatOptions) =>
    dateFormat(locale, { ...options, timeZone });
  return (atMs) => {
    const parts = format({ timeZoneName: "short" }).formatToParts(atMs);
    return {
      day: format(DAY).format(atMs),
      date: format({ ...DAY, year: "numeric" }).format(atMs),
      minute: format({ timeStyle: "short" }).format(atMs),
      second: format({ timeStyle: "medium" }).format(atMs),
      zone: parts.find(({ type }) => type === "timeZoneName")?.value ?? "",
    };
  };
}

function readerFor(timeZone: string, locale: string): Reader {
  const read = locale === "en" ? plainReader(timeZone) : localReader(timeZone, locale);
  // Formatting is slow, and one second is mostly asked for many times in a row.
  let last: { second: number; reading: Reading } | undefined;
  return (atMs) => {
    const second = Math.floor(atMs / 1000);
    if (last?.second !== second) last = { second, reading: read(atMs) };
    return last.reading;
  };
}

export function clockFor(words: Words, timeZone: string, fromMs: number, toMs = fromMs): Clock {
  const { locale } = words;
  const read = readers(`${locale} ${timeZone.toLowerCase()}`, () => readerFor(timeZone, locale));
  const unit = toMs > fromMs && toMs - fromMs < SECONDS_MATTER_MS ? "second" : "minute";
  const on = (day: string, time: string): string => words.say("clock.moment", { day, time });

  const [from, to] = [read(fromMs), read(toMs)];
  const isOneDay = from.date === to.date;
  // When the clocks change, one time of day can come twice.
  const isOneZone = from.zone === to.zone;
  const timeOf = (at: Reading): string => (isOneDay ? at[unit] : on(at.day, at[unit]));
  const start = `${on(from.date, from[unit])}${isOneZone ? "" : ` ${from.zone}`}`;
  const end = timeOf(to);
  return {
    period: `${start}${isOneZone && end === from[unit] ? "" : ` – ${end}`} ${to.zone}`,
    time(atMs) {
      const at = read(atMs);
      return `${timeOf(at)}${isOneZone ? "" : ` ${at.zone}`}`;
    },
    moment(atMs) {
      const { day, minute, zone } = read(atMs);
      return `${on(day, minute)} ${zone}`;
    },
  };
}
