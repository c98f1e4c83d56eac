import { type CorePlan, rowsOf } from "../core/capacity-types.ts";
import { invalid } from "../core/errors.ts";
import type { Core } from "../core/module.ts";
import type { Load } from "../load/load.ts";
import { offsetMs } from "./due.ts";
import { DAY_MS, type HistorySpan, type Job, jobsOf, spanOf, tooLittleHistory } from "./jobs.ts";
import type { PlanOptions } from "./options.ts";
import { clockText, DAY_NAMES, type Schedule, type Window, writeSchedule } from "./schedule.ts";

export const DAY_SLOTS = 48;
const HOT_SPOTS = 5;
/** A hot spot is the highest slot within three hours either way. */
const HOT_SPOT_REACH = 6;

/** One half hour's working: servers = (busy + margin + wait threads) / threads, within bounds. */
export interface PlannedSlot {
  /** `mon` to `sun`. */
  day: string;
  /** Its start, such as `17:00`. */
  time: string;
  /** Arrivals a second. */
  rate: number;
  serviceSeconds: number;
  /** Little's law: rate x service time. */
  busyThreads: number;
  /** For the errors of past forecasts. */
  marginThreads: number;
  /** For the wait target. */
  waitThreads: number;
  /** The servers for the expected load, with no margin. */
  need: number;
  servers: number;
  /** The ceiling held it down. */
  isCapped: boolean;
}

export interface HotSpot extends PlannedSlot {
  /** Its servers less those of an hour before. */
  rise: number;
}

export interface ProcessPlan {
  process: string;
  threads: number;
  history: HistorySpan;
  /** Recent days over the typical week. Both are in the slots already. */
  rateTrend: number;
  serviceTrend: number;
  /** Of the week, lead time included. */
  serverHours: number;
  peakServers: number;
  /** Highest first. */
  hotSpots: HotSpot[];
  /** 336 half hours, from Monday 00:00. */
  slots: PlannedSlot[];
}

export interface Plan {
  method: "weekly" | "baseline";
  /** Whose clocks the slots are on. */
  timeZone: string;
  processes: ProcessPlan[];
  schedule: Schedule;
}

type SlotRow = [number, number, number, number, number, number, number, number];

export function plan(core: Core, load: Load, given: PlanOptions): Plan {
  const { jobs, options } = jobsOf(load, given);
  const parts = jobs.map((job) => {
    const planned = planJob(core, job, options);
    if (planned.coverage.isEnough) return { job, planned };
    const need = "a plan needs 7 days, with data for at least 3.5 of the last 28";
    throw tooLittleHistory(job.process, planned.coverage, need);
  });
  const timeZone = zoneOfPlan(options);
  return {
    method: options.method ?? "weekly",
    timeZone,
    processes: parts.map(({ job, planned }) => describePlan(job, planned)),
    schedule: writeSchedule(parts.flatMap(({ job, planned }) => windowsOf(job, planned, timeZone))),
  };
}

export function planJob(core: Core, job: Job, options: PlanOptions): CorePlan {
  checkMarkets(options);
  const { customers = 1, planFor = { [zoneOfPlan(options)]: customers } } = options;
  const midWeekMs = job.endMs + 3.5 * DAY_MS;
  const ownOffsetMs = offsetMs(zoneOfPlan(options), midWeekMs);
  const markets = Object.entries(planFor).flatMap(([zone, count]) => [
    count / customers,
    offsetMs(zone, midWeekMs) - ownOffsetMs,
  ]);
  return core.capacityPlan({ ...job, markets, isBaseline: options.method === "baseline" });
}

export function checkMarkets({ customers, planFor, method }: PlanOptions): void {
  if (!planFor) return;
  if (Object.keys(planFor).length === 0) throw invalid("planFor", "must name a time zone");
  if (!customers) throw invalid("customers", "is required, to scale the load for other customers");
  if (method === "baseline") throw invalid("planFor", "is not part of the baseline method");
}

/** Zones' loads add up, but their windows do not: so several are planned on the first's clocks. */
export function zoneOfPlan({ method, planFor = {}, timeZone = "UTC" }: PlanOptions): string {
  return method === "baseline" ? "UTC" : (Object.keys(planFor)[0] ?? timeZone);
}

export function windowsOf({ process }: Job, planned: CorePlan, timeZone: string): Window[] {
  return rowsOf<[number, number, number, number]>(planned.windows, 4).map(
    ([days, startMinute, endMinute, servers]) => ({
      timeZone,
      days,
      startMinute,
      endMinute,
      servers: { [process]: servers },
    }),
  );
}

export function describePlan({ process, threads }: Job, planned: CorePlan): ProcessPlan {
  const slots = rowsOf<SlotRow>(planned.slots, 8).map((row, index): PlannedSlot => {
    const [rate, serviceSeconds, busyThreads, marginThreads, waitThreads, need, servers, capped] =
      row;
    const day = DAY_NAMES[Math.floor(index / DAY_SLOTS)]?.slice(0, 3) ?? "";
    const time = clockText((index % DAY_SLOTS) * 30);
    const working = { rate, serviceSeconds, busyThreads, marginThreads, waitThreads };
    return { day, time, ...working, need, servers, isCapped: capped === 1 };
  });
  const { rateTrend, serviceTrend, serverHours } = planned;
  return {
    process,
    threads,
    history: spanOf(planned.coverage),
    rateTrend,
    serviceTrend,
    serverHours,
    peakServers: Math.max(...slots.map(({ servers }) => servers)),
    hotSpots: hotSpotsOf(slots),
    slots,
  };
}

function hotSpotsOf(slots: PlannedSlot[]): HotSpot[] {
  const at = (index: number) => slots.at(index % slots.length) as PlannedSlot;
  const isPeak = (index: number) => {
    const load = at(index).busyThreads;
    for (let apart = 1; apart <= HOT_SPOT_REACH; apart++) {
      if (at(index - apart).busyThreads >= load || at(index + apart).busyThreads > load)
        return false;
    }
    return true;
  };
  const peaks = [...slots.keys()].filter(isPeak);
  // A flat week still shows its working once.
  return (peaks.length > 0 ? peaks : [0])
    .sort((a, b) => at(b).busyThreads - at(a).busyThreads)
    .slice(0, HOT_SPOTS)
    .map((index) => ({ ...at(index), rise: at(index).servers - at(index - 2).servers }));
}
