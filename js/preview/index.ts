import type { ReadOptions } from "../trace/options.ts";
import type { TraceSource } from "../trace/text.ts";
import type { Trace } from "../trace/trace.ts";

export { SumbucketError } from "../core/errors.ts";
export type { PolicySettings } from "../core/policy.ts";
export { compare, replay, replaySends, replaySeries, tune } from "./replay.ts";
export type * from "./types.ts";
export type { ReadOptions, Trace, TraceSource };

/** Reads CSV, TSV, NDJSON or a JSON array, as `sumbucket replay` does. */
export async function readTrace(source: TraceSource, options: ReadOptions = {}): Promise<Trace> {
  // Loaded on demand: Papa Parse needs a bundler in browsers, and the rest of this module does not.
  const reader = await import("../trace/read.ts");
  return reader.readTrace(source, options);
}
