// Units, wherever a table states them: after a number, in a column's name, or in a cell of their own.
import { DAY_MS, MINUTE_MS, parseDuration } from "../../core/duration.ts";
import { parseNumber } from "./numbers.ts";
import type { TimeUnit } from "./options.ts";

/** A number times `factor` is a count, a count per `perMs`, or milliseconds. */
export type Unit =
  | { kind: "count" | "duration" | "other"; factor: number }
  | { kind: "rate"; factor: number; perMs: number };

export interface Amount {
  /** As text, it may read two ways. */
  number: string | number;
  unit: Unit | undefined;
}

export const TIME_UNIT_MS: Record<TimeUnit, number> = { s: 1000, ms: 1, us: 1e-3, ns: 1e-6 };

const SPANS: [RegExp, number][] = [
  [/^(?:ns|nanos|nanoseconds?)$/i, TIME_UNIT_MS.ns],
  [/^(?:[uµμ]s|micros|microseconds?)$/i, TIME_UNIT_MS.us],
  [/^(?:ms|msecs?|millis|milliseconds?)$/i, TIME_UNIT_MS.ms],
  [/^(?:s|secs?|seconds?)$/i, TIME_UNIT_MS.s],
  [/^(?:m|mins?|minutes?)$/i, MINUTE_MS],
  [/^(?:h|hrs?|hours?)$/i, 60 * MINUTE_MS],
  [/^(?:d|days?)$/i, DAY_MS],
];
/** A small m is left out: it is a million to Kibana, and a thousandth or a minute to Grafana. */
const SCALES: [RegExp, number][] = [
  [/^(?:[kK]|[tT]housands?)(?: |$|(?=req|ops|\/))/, 1e3],
  [/^(?:M|Mil|[mM]illions?)(?: |$|(?=req|ops|\/))/, 1e6],
  [/^(?:G|Bil|[bB]illions?)(?: |$|(?=req|ops|\/))/, 1e9],
];
const NOT_COUNTED = /^(?:%|percent|(?:[kmgt]i?|kilo|mega|giga|tera)?(?:b|bps|bytes?|bits?))$/i;
const SHORT_RATE = /^(?:req|io|[ceomqrtw])p([sm])$/i;
const PER_SPAN = /(?:\bper |\/ ?)(\d+)? ?([a-z]+)\b/i;
const WITH_UNIT = /^([-+−]?[\d.,'’_\s]*\d(?:e[+-]?\d+)?)\s?([^\d\s]\D*)$/i;
/** As SQL prints the difference of two times. */
const CLOCK = /^(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;
/** nginx lists the seconds of each upstream server that it tried. */
const ATTEMPTS = /^(?:\d+\.\d{3}|-)(?:(?:, | : )(?:\d+\.\d{3}|-))+$/;
/** A range in PromQL, which Grafana may leave as a variable. */
const QUERY_RANGE = /\[((?:\d+[smhd])+|\$[\w{}]*)\]/;
const LONGEST_AMOUNT = 50;

/** Fields whose unit is fixed by nginx, CloudWatch or Elastic, and so is not in their name. */
const FIXED_UNITS: [RegExp, number][] = [
  [/^(?:rt|urt|upstream_response_time)$|TargetResponseTime/, TIME_UNIT_MS.s],
  [/@(?:duration|billedDuration)\b/, TIME_UNIT_MS.ms],
  [/\bevent\.duration\b/, TIME_UNIT_MS.ns],
];

/** Reads `1,204`, `22.5 K`, `11.1 req/s`, `400 ms` or `1m30s`. Undefined for other text. */
export function parseAmount(text: string): Amount | undefined {
  if (parseNumber(text) !== undefined) return { number: text, unit: undefined };
  if (ATTEMPTS.test(text)) {
    const seconds = text.split(/[,:]/).reduce((sum, part) => sum + (Number(part) || 0), 0);
    return { number: seconds, unit: duration(TIME_UNIT_MS.s) };
  }
  if (text.length > LONGEST_AMOUNT) return undefined;
  const [, number = "", suffix = ""] = WITH_UNIT.exec(text) ?? [];
  const unit = parseNumber(number) === undefined ? undefined : parseUnit(suffix);
  if (unit) return { number, unit };
  const durationMs = parseDuration(text.replace(CLOCK, "$1h$2m$3s"), { exact: true });
  return durationMs === undefined ? undefined : { number: durationMs, unit: duration(1) };
}

/** Reads `K`, `K req/s`, `Count/Second`, `rpm`, `Milliseconds` or `%`. */
export function parseUnit(text: string): Unit | undefined {
  const [scale, factor = 1] = SCALES.find(([pattern]) => pattern.test(text)) ?? [];
  const rest = scale ? text.replace(scale, "") : text;
  if (NOT_COUNTED.test(rest.split(/\/| per /)[0] as string)) return { kind: "other", factor };
  const spanMs = spanMsOf(rest);
  if (spanMs) return duration(factor * spanMs);
  const perMs = spanMsOf(SHORT_RATE.exec(rest)?.[1] ?? "") ?? perMsIn(rest);
  if (perMs) return { kind: "rate", factor, perMs };
  const isCounted =
    rest === "" ? !!scale : /^(?:req|requests?|count|hits|events|calls|jobs)$/i.test(rest);
  return isCounted ? { kind: "count", factor } : undefined;
}

/** The unit in a name such as `took_ms`, `Requests (K)`, `req/min` or `sum(rate(hits[5m]))`. */
export function unitInName(name: string): Unit | undefined {
  const bracketed = /\s[([]([^()[\]]+)[)\]]$/.exec(name)?.[1];
  const stated = bracketed === undefined ? undefined : parseUnit(bracketed);
  if (stated) return stated;
  if (isQuery(name)) return unitOfQuery(name);

  const words = wordsOf(name);
  const short = /\b[rqt]p([sm])\b|\breq(?:uest)?s? (sec|min)$/.exec(words);
  const perMs = perMsIn(words) ?? spanMsOf(short?.[1] ?? short?.[2] ?? "");
  if (perMs) return { kind: "rate", factor: 1, perMs };
  const spelled = /(?:milli|micro|nano)?seconds|millis|micros|nanos/.exec(words)?.[0];
  const last = /(?:^|[^a-z])([mnuµ]?s|m?secs?)\W*$/.exec(words)?.[1];
  const spanMs =
    spanMsOf(spelled ?? last ?? "") ?? FIXED_UNITS.find(([pattern]) => pattern.test(name))?.[1];
  return spanMs ? duration(spanMs) : undefined;
}

/** Of a series that is named as in `hits{code="200"}`. */
export function labelsIn(name: string): Map<string, string> {
  const pairs = (/\{(.*)\}/.exec(name)?.[1] ?? "").matchAll(/(\w+)=(?!~)(?:"([^"]*)"|([^\s,]*))/g);
  return new Map(Array.from(pairs, ([, label = "", quoted, bare = ""]) => [label, quoted ?? bare]));
}

export function isQuery(name: string): boolean {
  return QUERY_RANGE.test(name);
}

/** `requestTime` and `request_time{host="a"}` are both "request time". */
export function wordsOf(name: string): string {
  return name
    .replace(new RegExp(QUERY_RANGE, "g"), "")
    .replace(/\{[^{}]*\}/g, "")
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")
    .toLowerCase();
}

/** Grafana names a column after its PromQL query. Arithmetic in it leaves the unit unknown. */
function unitOfQuery(query: string): Unit | undefined {
  const bare = query.replace(/\{[^{}]*\}/g, "");
  if (/_bytes/.test(bare)) return { kind: "other", factor: 1 };
  if (bare.includes("*")) return undefined;
  if (/\/|quantile|_seconds_sum/.test(bare)) {
    return /_seconds_(?:sum|bucket)/.test(bare) ? duration(TIME_UNIT_MS.s) : undefined;
  }
  if (/\bi?rate\(/.test(bare)) return { kind: "rate", factor: 1, perMs: TIME_UNIT_MS.s };
  const perMs = parseDuration(QUERY_RANGE.exec(bare)?.[1] ?? "");
  const isTotal = /\b(?:increase|count_over_time)\(/.test(bare);
  return perMs && isTotal ? { kind: "rate", factor: 1, perMs } : undefined;
}

function perMsIn(text: string): number | undefined {
  const [, times = "1", span = ""] = PER_SPAN.exec(text) ?? [];
  return Number(times) * (spanMsOf(span) ?? 0) || undefined;
}

function spanMsOf(word: string): number | undefined {
  return SPANS.find(([pattern]) => pattern.test(word))?.[1];
}

function duration(factor: number): Unit {
  return { kind: "duration", factor };
}
