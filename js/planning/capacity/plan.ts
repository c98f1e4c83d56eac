import { DAY_MS, DAY_SLOTS, WEEKDAYS } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import type { PlanReport } from "../../core/generated/messages.ts";
import type { Analysis } from "../../core/module.ts";
import type { Load, LoadSeries } from "../load/load.ts";
import { offsetMs } from "./due.ts";
import { checkedOptions, type Job, jobOf, spanOf, tooLittleHistory } from "./jobs.ts";
import type { PlanOptions } from "./options.ts";
import type { HotSpot, Plan, PlannedSlot, ProcessPlan } from "./plan-schema.ts";
import { clockText, type Window, writeSchedule } from "./schedule.ts";

const HOT_SPOTS = 5;
/** A hot spot is the highest slot within three hours either way. */
const HOT_SPOT_REACH = 6;

export function plan(core: Analysis, load: Load, given: PlanOptions): Plan {
  const options = checkedOptions(load, given);
  checkMarkets(options);
  return planSeries(core, load.series, options);
}

/** `options` must have been checked. */
export function planSeries(
  core: Analysis,
  series: readonly LoadSeries[],
  options: PlanOptions,
): Plan {
  const parts = series.map((one) => {
    const job = jobOf(one, options);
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

export function planJob(core: Analysis, job: Job, options: PlanOptions): PlanReport {
  const { customers = 1, planFor = { [zoneOfPlan(options)]: customers } } = options;
  const midWeekMs = job.endMs + 3.5 * DAY_MS;
  const ownOffsetMs = offsetMs(zoneOfPlan(options), midWeekMs);
  const markets = Object.entries(planFor).map(([zone, count]) => ({
    share: count / customers,
    aheadMs: offsetMs(zone, midWeekMs) - ownOffsetMs,
  }));
  return core.capacityPlan(job, { markets, isBaseline: options.method === "baseline" });
}

export function checkMarkets({ customers, planFor, method }: PlanOptions, prefix = ""): void {
  if (!planFor) return;
  if (Object.keys(planFor).length === 0) throw invalid(`${prefix}planFor`, "must name a time zone");
  if (!customers)
    throw invalid(`${prefix}customers`, "is required, to scale the load for other customers");
  if (method === "baseline")
    throw invalid(`${prefix}planFor`, "is not part of the baseline method");
}

/** Zones' loads add up, but their windows do not: so several are planned on the first's clocks. */
function zoneOfPlan({ method, planFor = {}, timeZone = "UTC" }: PlanOptions): string {
  return method === "baseline" ? "UTC" : (Object.keys(planFor)[0] ?? timeZone);
}

function windowsOf({ process }: Job, planned: PlanReport, timeZone: string): Window[] {
  return planned.windows.map(({ servers, ...span }) => ({
    timeZone,
    ...span,
    servers: { [process]: servers },
  }));
}

export function describePlan({ process, settings }: Job, planned: PlanReport): ProcessPlan {
  const slots = planned.slots.map((working, index): PlannedSlot => {
    const day = WEEKDAYS[Math.floor(index / DAY_SLOTS)]?.slice(0, 3) ?? "";
    const time = clockText((index % DAY_SLOTS) * 30);
    return { day, time, ...working };
  });
  const { rateTrend, serviceTrend, serverHours } = planned;
  return {
    process,
    threads: settings.threads,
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
