// The planner's settings, the same for the command, the preview and the service.
import { z } from "zod";
import { parseDuration } from "../../core/duration.ts";
import { isTimeZone, TIME_ZONE_HINT } from "../../core/time-zone.ts";
import { isProcessName, MAX_PROCESSES, PROCESS_HINT } from "../load/load.ts";

/** The core's kMaxServers. */
export const MAX_SERVERS = 1_000_000;
export const METHODS = ["weekly", "baseline"] as const;
export const SIZE_BY = ["busiest", "mean"] as const;

export const processSchema = z.string().refine(isProcessName, PROCESS_HINT);
export const zoneSchema = z.string().refine(isTimeZone, TIME_ZONE_HINT);
const serversSchema = z
  .int("must be a whole number of servers")
  .min(0, "must not be negative")
  .max(MAX_SERVERS, `must be at most ${MAX_SERVERS}`);

/** A setting may name process types that have no load, so it has room to spare. */
const byProcess = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> =>
  z.record(processSchema, value).meta({ maxProperties: 5 * MAX_PROCESSES });

export const floorSchema = byProcess(serversSchema);

/** A service time may be a fraction of a millisecond. */
export const exactMs = (text: string): number | undefined => parseDuration(text, { exact: true });

export function durationBetween(least: string, most: string): z.ZodString {
  const [leastMs = 0, mostMs = 0] = [least, most].map(exactMs);
  const hint = `must be a duration with its unit, from ${least} to ${most}`;
  return z.string(hint).refine((text) => {
    const ms = exactMs(text) ?? -1;
    return ms >= leastMs && ms <= mostMs;
  }, hint);
}

/** One value for all process types, or one for each by name. */
function perProcess<Value extends z.ZodType>(value: Value, hint: string) {
  return z.union([value, byProcess(value)], hint).optional();
}

const between = (least: number, most: number) => {
  const hint = `must be a number from ${least} to ${most}`;
  return z.number(hint).min(least, hint).max(most, hint);
};
const SERVERS_HINT = "must be a whole number of servers";

export const planOptionsSchema = z.strictObject({
  serviceTime: perProcess(
    durationBetween("0.001ms", "1d"),
    "must be a duration such as 250ms",
  ).describe("How long a request holds a thread. By default, what the load says."),
  threads: perProcess(between(0.001, 1e6), "must be a number above 0").describe(
    "The requests that one server works on at once. 1 by default.",
  ),
  wait: perProcess(durationBetween("0s", "1d"), "must be a duration such as 20s").describe(
    "Adds Erlang C headroom, so that waitShare of requests start within this time.",
  ),
  waitShare: perProcess(between(0.01, 0.9999), "must be a share such as 0.8").describe(
    "0.8 by default.",
  ),
  floor: perProcess(serversSchema, SERVERS_HINT).describe("1 by default."),
  ceiling: perProcess(serversSchema, SERVERS_HINT),
  lead: perProcess(durationBetween("0s", "2h"), "must be a duration such as 5m").describe(
    "Servers start this long before they are needed.",
  ),
  risk: perProcess(between(0.001, 0.5), "must be a share such as 0.01").describe(
    "The share of slots that may fall short. 0.01 by default.",
  ),
  sizeBy: z
    .enum(SIZE_BY)
    .optional()
    .describe("A slot's busiest interval, by default, or its mean."),
  method: z.enum(METHODS).optional(),
  timeZone: zoneSchema.optional().describe("Whose clocks the load follows. UTC by default."),
  customers: z.number().positive().optional().describe("The active customers behind the load."),
  planFor: z
    .record(zoneSchema, z.number().min(0))
    .optional()
    .describe("The customers to plan for, by time zone."),
});

export type PlanOptions = z.input<typeof planOptionsSchema>;
