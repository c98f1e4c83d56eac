import { z } from "zod";
import type { Analysis } from "../../core/module.ts";
import { validate } from "../../core/schemas/validate.ts";
import { zoneOffsets } from "../../core/time-zone.ts";
import { isoSeconds } from "./jobs.ts";
import { floorSchema } from "./options.ts";
import { parseSchedule, processesOf, type Schedule, type Window, writeSpan } from "./schedule.ts";

const dueOptionsSchema = z.strictObject({
  at: z.date("must be a valid Date").optional(),
  floor: floorSchema.optional(),
});

export const dueSchema = z
  .object({
    at: z.string(),
    target: z.record(z.string(), z.int()).describe("Servers by process type."),
    causes: z
      .array(
        z.object({
          process: z.string(),
          servers: z.int(),
          source: z.enum(["window", "floor", "trend"]),
          timeZone: z.string().optional(),
          duration: z.string().optional(),
          days: z.string().optional(),
          decides: z.boolean().describe("Nothing asks for more."),
        }),
      )
      .describe("All that is in force."),
    unclaimed: z.array(z.string()).describe("Process types with no window in force and no floor."),
  })
  .meta({ id: "ScalingTarget" });

export type DueOptions = z.input<typeof dueOptionsSchema>;
export type Due = z.output<typeof dueSchema>;

/** All that can ask for servers. */
export interface Claims {
  windows: Window[];
  floor: Record<string, number>;
  /** What the trend-following mode has decided. */
  trend?: Record<string, number>;
}

export function scale(core: Analysis, schedule: Schedule, options: DueOptions): Due {
  const { at = new Date(), floor = {} } = validate(dueOptionsSchema, options);
  return dueAt(core, { windows: parseSchedule(schedule), floor }, at.getTime());
}

export function dueAt(core: Analysis, { windows, floor, trend = {} }: Claims, atMs: number): Due {
  const zones = new Set(windows.map(({ timeZone }) => timeZone));
  const offsets = new Map([...zones].map((zone) => [zone, offsetMs(zone, atMs)]));
  const due: Due = { at: isoSeconds(atMs), target: {}, causes: [], unclaimed: [] };
  const named = new Set([...processesOf(windows), ...Object.keys({ ...floor, ...trend })]);
  for (const process of [...named].sort()) {
    const own = windows.filter(({ servers }) => process in servers);
    const counts = Object.entries({ trend, floor }).flatMap(([source, all]) =>
      process in all
        ? [{ source: source as "trend" | "floor", servers: all[process] as number }]
        : [],
    );
    const answer = core.capacityDue({
      atMs,
      counts: counts.map(({ servers }) => servers),
      windows: own.map(({ servers, timeZone, ...span }) => ({
        ...span,
        servers: servers[process] as number,
        offsetMs: offsets.get(timeZone) as number,
      })),
    });
    if (answer.servers === null) due.unclaimed.push(process);
    else due.target[process] = answer.servers;
    const inForce = answer.inForce.map((index) => {
      const window = own[index] as Window;
      const servers = window.servers[process] as number;
      return {
        source: "window" as const,
        servers,
        timeZone: window.timeZone,
        ...writeSpan(window),
      };
    });
    for (const cause of [...inForce, ...counts].sort((a, b) => b.servers - a.servers)) {
      due.causes.push({ process, ...cause, decides: cause.servers === answer.servers });
    }
  }
  return due;
}

/** A count for every process type. Stopping the last server takes a 0 in so many words. */
export function countsOf({ target, unclaimed }: Due): Record<string, number> {
  return { ...Object.fromEntries(unclaimed.map((process) => [process, 1])), ...target };
}

export function offsetMs(zone: string, atMs: number): number {
  return zoneOffsets(zone, atMs, atMs)[0]?.offsetMs ?? 0;
}

export function causeText({ source, timeZone, days, duration }: Due["causes"][number]): string {
  if (source === "window") return [timeZone, days, duration].filter(Boolean).join(" ");
  return source === "floor" ? "the floor" : "the trend";
}
