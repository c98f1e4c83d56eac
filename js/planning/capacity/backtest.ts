import { SLOT_MS } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import type { Analysis } from "../../core/module.ts";
import type { Load } from "../load/load.ts";
import { checkedOptions, isoSeconds, type Job, jobOf, spanOf, tooLittleHistory } from "./jobs.ts";
import type { PlanOptions } from "./options.ts";
import type { HistorySpan } from "./plan-schema.ts";

export const BACKTEST_METHODS = ["follow", "weekly", "baseline", "peak"] as const;

/** The trend-following mode, the fixed weekly schedule, the baseline, and always at peak. */
export type BacktestMethod = (typeof BACKTEST_METHODS)[number];

export interface BacktestScore {
  serverHours: number;
  /** Over the needed server-hours. */
  ratio: number;
  shortSlots: number;
  /** Of the scored slots. */
  shortShare: number;
  /** In servers. */
  worstShortfall: number;
}

/** The servers of each method. One fell short where it has fewer than `need`. */
export interface BacktestSlot extends Record<BacktestMethod, number> {
  /** Its start, in ISO form. */
  time: string;
  /** Null where the load is unknown; such a slot is not scored. */
  need: number | null;
}

export interface ProcessBacktest {
  process: string;
  history: HistorySpan;
  scoredSlots: number;
  neededHours: number;
  scores: Record<BacktestMethod, BacktestScore>;
  slots: BacktestSlot[];
}

export interface Backtest {
  processes: ProcessBacktest[];
}

export function backtest(core: Analysis, load: Load, given: PlanOptions): Backtest {
  const options = checkedOptions(load, given);
  if (options.planFor) throw invalid("planFor", "cannot be back-tested: that load has no history");
  return { processes: load.series.map((series) => backtestJob(core, jobOf(series, options))) };
}

function backtestJob(core: Analysis, job: Job): ProcessBacktest {
  const result = core.capacityBacktest(job);
  const { coverage, scoredSlots, neededHours, startMs } = result;
  if (scoredSlots === 0) {
    throw tooLittleHistory(
      job.process,
      coverage,
      "a back-test needs 15 days: it scores from day 15 on",
    );
  }
  const scores = byMethod((method): BacktestScore => {
    const { serverHours, shortSlots, worstShortfall } = result[method];
    const [ratio, shortShare] = [serverHours / neededHours, shortSlots / scoredSlots];
    return { serverHours, ratio, shortSlots, shortShare, worstShortfall };
  });
  const slots = result.needs.map((need, index) => ({
    time: isoSeconds(startMs + index * SLOT_MS),
    need: need || null,
    ...byMethod((method) => result[method].servers[index] as number),
  }));
  const history = spanOf(coverage);
  return { process: job.process, history, scoredSlots, neededHours, scores, slots };
}

function byMethod<Value>(pick: (method: BacktestMethod) => Value): Record<BacktestMethod, Value> {
  const entries = BACKTEST_METHODS.map((method) => [method, pick(method)]);
  return Object.fromEntries(entries);
}
