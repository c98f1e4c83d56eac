// What a column of a load file measures, as far as its name and unit tell.
import { Column, isNamedAs } from "../read/columns.ts";
import { textOf } from "../read/rows.ts";
import type { Table } from "../read/table.ts";
import { isQuery, parseUnit, TIME_UNIT_MS, type Unit, unitInName, wordsOf } from "../read/units.ts";

export interface Measure {
  column: Column;
  /** Of its bare numbers too, unless the cells state it. */
  unit: Unit | undefined;
  /** It is from the cells or a unit column. A name may mislead, as "Request(s)" does. */
  isUnitCertain?: boolean;
}

/** Whole names, as `simplify` spells them. Where several fit, the earliest here wins. */
export const NAMES = {
  count: [
    /^(?:count|cnt|countofrecords)$/,
    /^(?:total|num|numberof|n)?(?:requests?|reqs?|hits|jobs|events|arrivals|calls)(?:count|total)?$/,
    /^(?:rp[sm]|qps|tps|rate|throughput|requestrate|reqs?(?:sec|min))$|^(?!.*(?:byte|bit)).*per(?:sec|min|hour)/,
    /^(?:value|n|total|sum|volume|load|y|doccount)$/,
    /^samplecount$/,
  ],
  duration: [
    /^(?:avg|mean|average)?(?:service|duration|latency|elapsed|took|runtime|(?:response|request|processing)(?=time|ms|duration))(?:time|duration)?(?:avg|mean)?(?:in)?(?:[mun]?s|secs?|(?:milli|micro|nano)?seconds|millis)?$/,
    /^(?:ms|millis|seconds|secs|rt)$/,
  ],
  process: /^(?:process|processtype|dyno|dynotype)$/,
  metric: /^(?:series|metric|metricname|name|label|field)$/,
  /** Labels whose values overlap, such as a histogram's cumulative buckets. */
  overlapping: /^(?:le|quantile|percentile|stat|statistic)$/,
};

/** Words within a name, as `wordsOf` spells it. */
export const WORDS = {
  count: /\b(?:count|requests?|reqs?|hits|invocations|calls|jobs|events|messages)\b/,
  tally: /\bcount\b/,
  /** Counts of something other than all requests. */
  subset: /\b(?:unique|distinct|dc|errors?|fail\w*|retry|retries|host|[45]xx)\b/,
  distinct: /\b(?:unique|distinct|dc)\b/,
  duration: /\b(?:duration|latency|elapsed|took|urt|time)\b/,
  /** A length of time that is not a request's. */
  span: /\b(?:interval|span|spandays|period|step|window|timeout|ttl|age|uptime|wait|queue|connect|header)\b/,
  mean: /\b(?:avg|average|mean)\b/,
  /** A ratio of two sums is a mean. */
  total: /^(?!.*\/)(?:sum\b|.*\bsum$)/,
  extreme: /\b(?:max|maximum|min|minimum|median|p\d+|perc\d+)\b|percentile|quantile/,
  percentile: /^p\d\d\b/,
  upstream: /\b(?:upstream|urt|billed|init)\b/,
  /** A number that names a part of the traffic. */
  part: /\b(?:status|code|host|instance|node|server|shard|partition|port|pod)\b/,
  /** What a server uses up. */
  resource: /\b(?:cpu|cpuutilization|memory|bytes)\b/,
  requestLine: /\b(?:request|uri|url|path|method|remote addr|client ?ip|raw|message)\b/,
};

const STATISTIC = /(?:^|\.)(?:value|sum|average|minimum|maximum|p[\d.]+)$/i;
const REQUEST_LINE = /(?:^|")(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) (?:\/|http)/;
const NGINX_FIELD = /^(?:remoteaddr|timelocal|timeiso8601|bodybytessent|requesturi|upstream.*)$/;

export function measuresOf(table: Table): Measure[] {
  // CloudWatch gives the unit of its statistics in a field of its own.
  const stated =
    table.columns.find(({ simpleName }) => /^units?$/.test(simpleName)) ??
    table.columns.find(
      ({ name, values }) =>
        name === "" && /^[A-Z]/.test(values[0] ?? "") && parseUnit(values[0] ?? ""),
    );
  const usual = stated?.values.toSorted()[stated.values.length >> 1] ?? "";
  const statedUnit = stated?.holds((value) => value === usual) ? parseUnit(usual) : undefined;
  const isNginx = table.columns.some(({ simpleName }) => NGINX_FIELD.test(simpleName));
  return table.otherColumns.map((column) => {
    const { cellUnit } = withoutOtherMetrics(column, table);
    const isStatistic = column.name === "" || STATISTIC.test(column.name);
    const certain = cellUnit ?? (isStatistic && column.holdsAmounts ? statedUnit : undefined);
    if (certain) return { column, unit: certain, isUnitCertain: true };
    // Of a share or a size it counts the readings, where of a latency it counts the requests.
    if (column.simpleName === "samplecount" && statedUnit?.kind === "other") {
      return { column, unit: statedUnit, isUnitCertain: true };
    }
    const unit = unitInName(column.name);
    // nginx writes it in seconds, to three places.
    const isNginxTime =
      /(?:^|[ .(])request_time\b/.test(column.name) &&
      (isNginx || column.holds((value) => /^\d+\.\d{3}$/.test(value)));
    if (!unit && isNginxTime) return { column, unit: { kind: "duration", factor: TIME_UNIT_MS.s } };
    // "Value (ms)" is no count, though "Requests (US)" is.
    const cannotMislead = /^(?:value|sum|total|y)$/.test(column.simpleName) || isQuery(column.name);
    return { column, unit, isUnitCertain: unit !== undefined && cannotMislead };
  });
}

/** In a file with a row for each metric, the column that says what each row's "Value" is. */
export function metricColumnFor(column: Column, table: Table): Column | undefined {
  if (column.simpleName !== "value") return undefined;
  return table.otherColumns.find(({ simpleName }) => NAMES.metric.test(simpleName));
}

function withoutOtherMetrics(column: Column, table: Table): Column {
  const metric = metricColumnFor(column, table);
  if (!metric) return column;
  const rows = table.firstRows.filter((cells) => !isOtherMetric(textOf(cells[metric.index])));
  return new Column(column.index, column.name, rows);
}

export function isKind({ unit }: Measure, ...kinds: Unit["kind"][]): boolean {
  return unit !== undefined && kinds.includes(unit.kind);
}

/** Those that fit the first pattern which any fits. Of different names, only the first. */
export function bestNamed(measures: Measure[], patterns: RegExp[]): Measure[] {
  const [first] = patterns.flatMap((pattern) =>
    measures.filter(({ column }) => pattern.test(column.simpleName)),
  );
  return measures.filter(({ column }) => column.simpleName === first?.column.simpleName);
}

/** A column whose numbers say something of one request, and count none. */
export function describesRequest({ name, words }: Column): boolean {
  return (
    /status|code|bytes|size|(?:^|[^a-z]|request|trace)id$|\b(?:length|port|pid|version|score)$/.test(
      words,
    ) || isNamedAs("account", name)
  );
}

/** Whether the column shows that each row is a line of a request log. */
export function holdsRequests(column: Column): boolean {
  if (column.holdsAmounts) return false;
  return WORDS.requestLine.test(column.words) || column.holds((value) => REQUEST_LINE.test(value));
}

/** Whether a row's metric, such as `latency_ms`, is something other than a count of requests. */
export function isOtherMetric(name: string): boolean {
  const words = wordsOf(name);
  // A host or a path may have any word in it.
  if (WORDS.tally.test(words) || /^\/|[a-z]-[a-z\d]/.test(words)) return false;
  return [WORDS.duration, WORDS.resource, WORDS.percentile].some((pattern) => pattern.test(words));
}

/**
 * Whether the columns are one measure, split by host, status or the like. Their names then differ
 * only in labels, in numbering, in the part before Kibana's "›", or in that after Splunk's ": ".
 */
export function areOneMeasure(measures: Measure[]): boolean {
  return shareOneStem(measures.map(({ column }) => column.name));
}

export function shareOneStem(names: string[]): boolean {
  const stems = names
    // Splunk adds these two to a split.
    .filter((name) => !/^(?:OTHER|NULL)$/.test(name))
    .map((name) =>
      WORDS.extreme.test(wordsOf(name))
        ? name
        : name.replace(
            /\{[^{}]*\}|^.*›|: .*|(?<![a-z\d])[a-z]*\d[a-z\d]*|(?<=[a-z]{2}[-_])[a-z]\b/gi,
            (part) => (/^[a-z]{2,}\d+$/i.test(part) ? part.replace(/\d+/, "*") : "*"),
          ),
    );
  // Columns that are known by their place alone have nothing in common.
  return names.length > 1 && new Set(stems).size === 1 && !/^(?:|field \*)$/.test(stems[0] ?? "");
}
