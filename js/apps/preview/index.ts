import type { Backtest } from "../../planning/capacity/backtest.ts";
import type { Due, DueOptions } from "../../planning/capacity/due.ts";
import type { PlanOptions } from "../../planning/capacity/options.ts";
import type { Plan } from "../../planning/capacity/plan-schema.ts";
import type { Schedule } from "../../planning/capacity/schedule.ts";
import type { Load, LoadOptions } from "../../planning/load/load.ts";
import type { ReadOptions } from "../../planning/read/options.ts";
import type { TraceSource } from "../../planning/read/text.ts";
import type { Trace } from "../../planning/trace/trace.ts";
import { loadPreviewCore } from "./core.ts";

export { SumbucketError } from "../../core/errors.ts";
export type { PolicySettings } from "../../core/policy.ts";
export type {
  BacktestMethod,
  BacktestScore,
  BacktestSlot,
  ProcessBacktest,
} from "../../planning/capacity/backtest.ts";
export type { HotSpot, PlannedSlot, ProcessPlan } from "../../planning/capacity/plan-schema.ts";
export type { LoadSeries } from "../../planning/load/load.ts";
export { compare, replay, replayNews, replaySends, replaySeries, tune } from "./replay.ts";
export type * from "./types.ts";
export type {
  Backtest,
  Due,
  DueOptions,
  Load,
  LoadOptions,
  Plan,
  PlanOptions,
  ReadOptions,
  Schedule,
  Trace,
  TraceSource,
};

/** Reads CSV, TSV, NDJSON, a JSON array or a log, as `sumbucket replay` does. */
export async function readTrace(source: TraceSource, options: ReadOptions = {}): Promise<Trace> {
  // Loaded on demand: Papa Parse needs a bundler in browsers, and the rest of this module does not.
  const reader = await import("../../planning/trace/read.ts");
  return reader.readTrace(source, options);
}

/** Reads counts per interval, single requests or Heroku router logs, as `sumbucket plan` does. */
export async function readLoad(source: TraceSource, options: LoadOptions = {}): Promise<Load> {
  return (await import("../../planning/load/read.ts")).readLoad(source, options);
}

/** The coming week, slot by slot, and the schedule that carries it out. */
export async function plan(load: Load, options: PlanOptions = {}): Promise<Plan> {
  return (await import("../../planning/capacity/plan.ts")).plan(
    await loadPreviewCore(),
    load,
    options,
  );
}

/** How each method would have done from day 15 on, knowing only the past. */
export async function backtest(load: Load, options: PlanOptions = {}): Promise<Backtest> {
  return (await import("../../planning/capacity/backtest.ts")).backtest(
    await loadPreviewCore(),
    load,
    options,
  );
}

/** What a schedule asks for at one time, and which windows cause it. */
export async function scale(schedule: Schedule, options: DueOptions = {}): Promise<Due> {
  return (await import("../../planning/capacity/due.ts")).scale(
    await loadPreviewCore(),
    schedule,
    options,
  );
}
