import { invalid, SumbucketError } from "../../core/errors.ts";
import { quote, quoteList } from "../../planning/read/reading.ts";
import { SECONDS_LIMIT } from "../../planning/read/times.ts";
import { MAX_TITLES_MB } from "../../planning/trace/titles.ts";
import {
  DEFAULT_ACCOUNT,
  onlyAccount,
  type Trace,
  TraceBuilder,
} from "../../planning/trace/trace.ts";
import type { TraceEvent, Traffic } from "./types.ts";

/** A trace that is safe to hand to the core, which checks nothing. */
export function traceOf(traffic: Traffic, account: string | undefined): Trace {
  if (typeof traffic !== "object" || traffic === null) throw notTraffic();
  const trace = Symbol.iterator in traffic ? traceOfEvents(traffic) : checked(traffic);
  if (account === undefined) return trace;
  const own = onlyAccount(trace, account);
  if (own) return own;
  const message = `the trace has no account ${quote(account)}; it has ${quoteList(trace.accounts)}`;
  throw new SumbucketError("not-found", message, { field: "account" });
}

function traceOfEvents(events: Iterable<TraceEvent>): Trace {
  const builder = new TraceBuilder();
  for (const event of events) {
    const time = event?.time;
    const timeMs = typeof time === "number" ? Math.round(time * 1000) : time?.getTime?.();
    if (!isTime(timeMs)) {
      throw invalid(`[${builder.size}].time`, "must be a Date or a number of seconds");
    }
    const text = (name: Exclude<keyof TraceEvent, "time">, otherwise = "") => {
      const value = event[name] ?? otherwise;
      if (typeof value !== "string") throw invalid(`[${builder.size}].${name}`, "must be text");
      return value;
    };
    const account = text("account", DEFAULT_ACCOUNT);
    builder.add(timeMs, account, text("type"), {
      title: text("title"),
      level: text("level"),
      actor: text("actor"),
      group: text("group"),
    });
  }
  // A list has no reader's notes in which to hear of the loss.
  return withAllTitles(builder.build());
}

export function withAllTitles(trace: Trace): Trace {
  if (!trace.lostTitles) return trace;
  const message = `kinds are found from titles, and a trace holds at most ${MAX_TITLES_MB} MB of them; split it`;
  throw new SumbucketError("too-large", message);
}

function checked(trace: Trace): Trace {
  const { timesMs, accountIndexes, typeIndexes, accounts, types } = trace;
  const isWellFormed =
    timesMs instanceof Float64Array &&
    indexesFit(accountIndexes, accounts, timesMs.length) &&
    indexesFit(typeIndexes, types, timesMs.length) &&
    titlesFit(trace) &&
    timesMs.every(isTime);
  if (!isWellFormed) throw notTraffic();
  return trace;
}

function indexesFit(indexes: Uint32Array, names: readonly string[], length: number): boolean {
  return (
    indexes instanceof Uint32Array &&
    indexes.length === length &&
    Array.isArray(names) &&
    names.every((name) => typeof name === "string") &&
    indexes.every((index) => index < names.length)
  );
}

function titlesFit({ titleBytes, titleEnds, timesMs }: Trace): boolean {
  if (titleBytes === undefined && titleEnds === undefined) return true;
  return (
    titleBytes instanceof Uint8Array &&
    titleEnds instanceof Uint32Array &&
    titleEnds.length === timesMs.length &&
    titleEnds.every((end, event) => end >= (titleEnds[event - 1] ?? 0) && end <= titleBytes.length)
  );
}

function isTime(timeMs: number): boolean {
  return Math.abs(timeMs) < SECONDS_LIMIT * 1000;
}

function notTraffic(): SumbucketError {
  return invalid("traffic", "must be a list of events, or what readTrace returned");
}
