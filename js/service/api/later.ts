// Times that users give for later: an event's, and the end of a pause.
import { Temporal } from "temporal-polyfill";
import { DAY_MS, DURATION_HINT, parseDuration } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import type { EventContent } from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";

function withinAYear(atMs: number, nowMs: number, field: string): number {
  if (atMs - nowMs > LIMITS.daysAhead * DAY_MS)
    throw invalid(field, "must be at most a year ahead");
  return Math.max(atMs, 0);
}

/** Undefined for an event that does not wait. `path` is its place in the request. */
export function sendTimeMs(
  { sendAt, delay }: EventContent,
  nowMs: number,
  path: string,
): number | undefined {
  if (sendAt == null && delay == null) return undefined;
  const field = `${path && `${path}.`}${delay == null ? "sendAt" : "delay"}`;
  if (sendAt != null && delay != null) throw invalid(field, "must be left out beside sendAt");
  const delayMs = sendAt == null ? parseDuration(delay ?? "") : Date.parse(sendAt) - nowMs;
  if (delayMs === undefined) throw invalid(field, DURATION_HINT);
  return delayMs > 0 ? withinAYear(nowMs + delayMs, nowMs, field) : undefined;
}

/** A bare date stands for the start of that day, in the zone that `zoneOf` gives. */
export async function pauseEndMs(
  until: string | null,
  nowMs: number,
  zoneOf: () => Promise<string>,
): Promise<number> {
  if (until === null) return 0;
  const atMs = until.includes("T")
    ? Date.parse(until)
    : Temporal.PlainDate.from(until).toZonedDateTime(await zoneOf()).epochMilliseconds;
  return withinAYear(atMs, nowMs, "pausedUntil");
}
