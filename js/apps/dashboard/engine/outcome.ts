import { pickEvents, type Trace } from "../../../planning/trace/trace.ts";
import { replayNews, replaySends, rivalSends } from "../../preview/replay.ts";
import { traceOf } from "../../preview/traffic.ts";
import type { NewsRow, ReplayOptions } from "../../preview/types.ts";
import type { Traffic } from "./traffic.ts";

/** One email of a replay. Times are seconds on the trace's clock. */
export interface Mark {
  /** From 1. */
  number: number;
  time: number;
  count: number;
  reason: string;
  /** It holds `count` events from this index on. */
  firstEvent: number;
  oldestTime: number;
}

/** What a policy did to one account's traffic. */
export interface Outcome extends Traffic {
  /** In time order. */
  trace: Trace;
  policy: ReplayOptions["policy"];
  marks: Mark[];
  news: NewsRow[];
  rivals: { name: string; times: Float64Array }[];
}

export async function outcomeOf(
  traffic: Traffic,
  { account, policy }: ReplayOptions,
): Promise<Outcome> {
  const trace = inTimeOrder(traceOf(traffic.trace, account));
  const marks: Mark[] = [];
  let firstEvent = 0;
  for (const { time, count, reason } of await replaySends(trace, { policy })) {
    const oldestTime = (trace.timesMs[firstEvent] as number) / 1000;
    marks.push({ number: marks.length + 1, time, count, reason, firstEvent, oldestTime });
    firstEvent += count;
  }
  const rivals = await rivalSends(trace, { policy });
  const news = trace.lostTitles ? [] : await replayNews(trace, { policy });
  return { trace, isGenerated: traffic.isGenerated, policy, marks, news, rivals };
}

/** Of one account. */
function inTimeOrder(trace: Trace): Trace {
  const timeOf = (event: number) => trace.timesMs[event] as number;
  if (trace.timesMs.every((timeMs, event) => event === 0 || timeOf(event - 1) <= timeMs))
    return trace;
  const order = Uint32Array.from(trace.timesMs.keys()).sort((a, b) => timeOf(a) - timeOf(b));
  return pickEvents(trace, order);
}
