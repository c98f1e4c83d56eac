import type * as core from "../../core/generated/messages.ts";
import type { PolicySettings } from "../../core/policy.ts";
import type { Trace } from "../../planning/trace/trace.ts";

export interface TraceEvent {
  /** A date, or seconds on any clock. */
  time: Date | number;
  /** Default `default`. */
  account?: string | undefined;
  type?: string | undefined;
  /** Its first 1,000 bytes tell its kind. */
  title?: string | undefined;
  /** Such as `warning` or `error`. */
  level?: string | undefined;
  actor?: string | undefined;
  group?: string | undefined;
}

/** What `readTrace` returned, or events in any order. */
export type Traffic = Trace | Iterable<TraceEvent>;

export interface ReplayOptions {
  /** Laid over the default policy. */
  policy?: PolicySettings | undefined;
  /** Leaves out every other account. */
  account?: string | undefined;
}

export interface TuneOptions extends ReplayOptions {
  /** Told the share of the work that is done, up to 1. */
  onProgress?: ((share: number) => void) | undefined;
}

/** What one batching rule did to a trace. docs/replay.md explains each figure. */
export type Score = Omit<NamedScore, "name" | "settings">;
export type NamedScore = core.Score;
export type Comparison = core.Comparison;
export type TunedPart = core.TunedPart;

export interface Summary extends Score, Omit<core.Summary, "score" | "reasons"> {
  /** By why the emails went when they did, such as `first` or `max-wait`. */
  reasons: Record<string, Omit<core.ReasonTotal, "reason">>;
  /** Every setting that was in force. */
  policy: PolicySettings;
}

export interface Tuning extends Omit<core.Tuning, "policy"> {
  /** Every setting, as the service takes them. They are the starting ones unless `improved`. */
  policy: PolicySettings;
}

/** One email. `time` is in seconds on the trace's clock. */
export interface Send {
  time: number;
  account: string;
  count: number;
  reason: string;
}

/** A kind's departure from what is normal. `time` is when it was noticed. */
export interface NewsRow {
  time: number;
  account: string;
  /** A higher level than before is `new`. */
  news: "new" | "surge" | "back";
  title: string;
}

/** One clock minute of one account, by its start. */
export interface SeriesRow {
  time: number;
  account: string;
  count: number;
  speed: number;
  acceleration: number;
  /** As the minute ends: the events in the open bucket, and how many it is expected to hold. */
  pending: number;
  bucketSize: number;
}
