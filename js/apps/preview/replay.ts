import type { Analysis } from "../../core/module.ts";
import { formatPolicy, type PolicyValues, parsePolicy, policySettings } from "../../core/policy.ts";
import type { Trace } from "../../planning/trace/trace.ts";
import { loadPreviewCore } from "./core.ts";
import { newsIn } from "./news.ts";
import { traceOf, withAllTitles } from "./traffic.ts";
import type {
  Comparison,
  NewsRow,
  ReplayOptions,
  Send,
  SeriesRow,
  Summary,
  Traffic,
  TuneOptions,
  Tuning,
} from "./types.ts";

/** Runs traffic through the service's own core on a virtual clock, until all is sent. */
export async function replay(traffic: Traffic, options: ReplayOptions = {}): Promise<Summary> {
  const { core, trace, policy } = await prepare(traffic, options);
  const { score, reasons, breaches, ...totals } = core.summarizeTrace(trace, policy);
  const { name: _name, settings: _settings, ...figures } = score;
  const byReason: Summary["reasons"] = {};
  for (const { reason, emails, events } of reasons) byReason[reason] = { emails, events };
  return { ...totals, ...figures, reasons: byReason, breaches, policy: formatPolicy(core, policy) };
}

/** Every email, by time and then account. Each loop over the result replays afresh. */
export async function replaySends(
  traffic: Traffic,
  options: ReplayOptions = {},
): Promise<Iterable<Send>> {
  const { core, trace, policy } = await prepare(traffic, options);
  const reasons: string[] = [];
  return rows(
    () => new core.SendRows(trace, policy),
    (nextCell) => {
      const time = nextCell();
      const account = trace.accounts[nextCell()] as string;
      const count = nextCell();
      const reasonNumber = nextCell();
      reasons[reasonNumber] ??= core.reasonName(reasonNumber);
      return { time, account, count, reason: reasons[reasonNumber] };
    },
  );
}

/** What was new, surged or came back, by time and then account. */
export async function replayNews(
  traffic: Traffic,
  options: ReplayOptions = {},
): Promise<NewsRow[]> {
  const { core, trace, policy } = await prepare(traffic, options);
  return newsIn(core, withAllTitles(trace), policy);
}

/** Every minute of every live rate series, by time and then account, made as they are read. */
export async function replaySeries(
  traffic: Traffic,
  options: ReplayOptions = {},
): Promise<Iterable<SeriesRow>> {
  const { core, trace, policy } = await prepare(traffic, options);
  return rows(
    () => new core.SeriesRows(trace, policy),
    (nextCell) => ({
      time: nextCell(),
      account: trace.accounts[nextCell()] as string,
      count: nextCell(),
      speed: nextCell(),
      acceleration: nextCell(),
      pending: nextCell(),
      bucketSize: nextCell(),
    }),
  );
}

/** Sets the policy beside models of other batchers, and the optimum. */
export async function compare(traffic: Traffic, options: ReplayOptions = {}): Promise<Comparison> {
  const { core, trace, policy } = await prepare(traffic, options);
  return core.compareTrace(trace, policy);
}

/** When each peer of `compare`, and then the optimum, would have sent, in seconds. */
export async function rivalSends(
  traffic: Traffic,
  options: ReplayOptions = {},
): Promise<{ name: string; times: Float64Array }[]> {
  const { core, trace, policy } = await prepare(traffic, options);
  return core.rivalSends(trace, policy);
}

/** Fits the policy to the earlier part of the traffic, and checks the gain on the later part. */
export async function tune(traffic: Traffic, options: TuneOptions = {}): Promise<Tuning> {
  const { core, trace, policy } = await prepare(traffic, options);
  // An exception that unwound through the core would leak all it holds, so it waits.
  let failure: { error: unknown } | undefined;
  const tuning = core.tuneTrace(trace, policy, (share) => {
    try {
      if (!failure) options.onProgress?.(share);
    } catch (error) {
      failure = { error };
    }
  });
  if (failure) throw failure.error;
  return { ...tuning, policy: formatPolicy(core, tuning.policy) };
}

async function prepare(
  traffic: Traffic,
  options: ReplayOptions,
): Promise<{ core: Analysis; trace: Trace; policy: PolicyValues }> {
  const core = await loadPreviewCore();
  const policy = parsePolicy(core, options.policy ?? {}, "policy.");
  for (const setting of policySettings(core)) policy[setting.name] ??= setting.default;
  return { core, trace: traceOf(traffic, options.account), policy };
}

/** Owns the core's handle for the length of one loop, however that loop ends. */
function rows<Row>(
  open: () => { nextPage(): Float64Array; delete(): void },
  readRow: (nextCell: () => number) => Row,
): Iterable<Row> {
  return {
    *[Symbol.iterator]() {
      const source = open();
      try {
        let page: Float64Array;
        let cell = 0;
        const nextCell = () => page[cell++] as number;
        for (page = source.nextPage(); page.length > 0; page = source.nextPage()) {
          for (cell = 0; cell < page.length; ) yield readRow(nextCell);
        }
      } finally {
        source.delete();
      }
    },
  };
}
