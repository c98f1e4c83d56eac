// The core knows no time zones: it is given their offsets as data (src/base/zone.h).
import { Temporal } from "temporal-polyfill";
import { DAY_MS } from "./duration.ts";

/** The offset from UTC that holds from `fromMs` until the next entry's. */
export interface ZoneOffset {
  fromMs: number;
  offsetMs: number;
}

export const TIME_ZONE_HINT = "must be a time zone such as Europe/Paris";

/** An IANA name, in any letter case. */
export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
    return /^[a-z]/i.test(name);
  } catch {
    return false;
  }
}

/** Oldest first, and never empty. */
export function zoneOffsets(zone: string, fromMs: number, toMs: number): ZoneOffset[] {
  const offsets: ZoneOffset[] = [];
  let moment: Temporal.ZonedDateTime | null = Temporal.Instant.fromEpochMilliseconds(
    Math.floor(fromMs),
  ).toZonedDateTimeISO(zone);
  do {
    offsets.push({ fromMs: moment.epochMilliseconds, offsetMs: moment.offsetNanoseconds / 1e6 });
    moment = moment.getTimeZoneTransition("next");
  } while (moment && moment.epochMilliseconds <= toMs);
  return offsets;
}

/** A weekly digest looks a week each way. */
const NEARBY_DAYS = 10;
const nearby = new Map<string, { day: number; offsets: ZoneOffset[] }>();

/** For the days around now. Worked out once a day, as an account's every turn may ask. */
export function nearbyOffsets(zone: string): ZoneOffset[] {
  const day = Math.floor(Date.now() / DAY_MS);
  const known = nearby.get(zone.toLowerCase());
  if (known?.day === day) return known.offsets;
  const offsets = zoneOffsets(zone, (day - NEARBY_DAYS) * DAY_MS, (day + NEARBY_DAYS) * DAY_MS);
  nearby.set(zone.toLowerCase(), { day, offsets });
  return offsets;
}
