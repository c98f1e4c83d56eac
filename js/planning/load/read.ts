// Collects a table's rows as a load: counts per interval, or single requests.
import { DURATION_HINT, parseDuration } from "../../core/duration.ts";
import { invalid, SumbucketError } from "../../core/errors.ts";
import { isTimeZone, TIME_ZONE_HINT } from "../../core/time-zone.ts";
import { statesOffset } from "../read/dates.ts";
import { ZoneClock } from "../read/local-times.ts";
import type { NumberColumn } from "../read/number-column.ts";
import { parseNumber } from "../read/numbers.ts";
import { quote, quoteList, Reading } from "../read/reading.ts";
import { type Cell, textOf } from "../read/rows.ts";
import { type Collector, readTable, type Table } from "../read/table.ts";
import type { TraceSource } from "../read/text.ts";
import { RELATIVE_CLOCK_LIMIT_MS } from "../read/times.ts";
import { MAX_EVENTS } from "../trace/trace.ts";
import { CountColumns, durationColumn, OtherMetrics, RowLabels } from "./amounts.ts";
import {
  findLoadColumns,
  hasPeriodicRows,
  type LoadColumns,
  labelColumns,
  usedColumns,
} from "./columns.ts";
import { LONGEST_INTERVAL_MS, seriesOfCounts } from "./counts.ts";
import {
  DEFAULT_PROCESS,
  isProcessName,
  type Load,
  type LoadOptions,
  type LoadSeries,
  MAX_PROCESSES,
  PROCESS_HINT,
  processOf,
} from "./load.ts";
import { describesRequest, metricColumnFor, WORDS } from "./measures.ts";
import { RequestBins } from "./requests.ts";

interface Settings extends LoadOptions {
  intervalMs: number | undefined;
  perMs: number | undefined;
  needsDurations: boolean;
}

/** Without `needsDurations`, durations in no known unit are left out instead of asked about. */
export async function readLoad(
  source: TraceSource,
  options: LoadOptions = {},
  { needsDurations = true } = {},
): Promise<Load> {
  const reading = new Reading(options);
  const { timeZone, process, interval, countPer } = options;
  if (timeZone !== undefined && !isTimeZone(timeZone)) throw invalid("timeZone", TIME_ZONE_HINT);
  if (process !== undefined && !isProcessName(process)) throw invalid("process", PROCESS_HINT);
  const spans = { intervalMs: spanMs("interval", interval), perMs: spanMs("countPer", countPer) };
  const settings = { ...options, ...spans, needsDurations };
  const load = await readTable(source, reading, (table) => new LoadCollector(table, settings));
  if (load) return load;
  throw new SumbucketError("invalid", "there are no counts and no requests");
}

class LoadCollector implements Collector<Load> {
  readonly #table: Table;
  readonly #settings: Settings;
  /** Of each process type, the indexes of its rows. */
  readonly #rows = new Map<string, number[]>();
  readonly #requests = new Map<string, RequestBins>();
  readonly #timesMs: number[] = [];
  readonly #isLocal: boolean[] = [];
  readonly #clock: ZoneClock | undefined;
  /** A log's requests go straight into their intervals, so that it may be of any length. */
  readonly #isStreamed: boolean;
  #columns: LoadColumns;
  #counts: CountColumns[] = [];
  #durations: NumberColumn | undefined;
  #labels: RowLabels | undefined;
  #otherMetrics: OtherMetrics | undefined;

  constructor(table: Table, settings: Settings) {
    this.#table = table;
    this.#settings = settings;
    this.#clock = settings.timeZone ? new ZoneClock(settings.timeZone) : undefined;
    this.#columns = findLoadColumns(table);
    this.#openColumns();
    this.#isStreamed = table.header.format.endsWith("log") && this.#counts.length === 0;
  }

  /** A role that gets its column late is unknown in the rows before. */
  onNewColumns(): void {
    this.#columns = findLoadColumns(this.#table, this.#columns);
    this.#openColumns();
  }

  add(time: Cell, cells: Cell[]): void {
    if (this.#otherMetrics?.includes(cells)) return;
    const { process, duration } = this.#columns;
    const index = this.#timesMs.length;
    const timeMs = this.#table.times.read(time, index) ?? Number.NaN;
    const isLocal = this.#clock !== undefined && hasNoZone(time);
    const dyno = process && cells[process.index];
    const name = dyno === undefined ? undefined : processOf(textOf(dyno));
    const durationCell = duration && cells[duration.column.index];
    if (this.#isStreamed) {
      const atMs =
        isLocal && !Number.isNaN(timeMs) ? (this.#clock?.instantOf(timeMs) ?? timeMs) : timeMs;
      const serviceMs = this.#durations?.readNow(durationCell) ?? Number.NaN;
      // A log's rows are not kept until a later date settles their order.
      if (Number.isNaN(timeMs))
        throw this.#table.reading.complain(
          `the time ${quote(textOf(time))} is ambiguous; give --date-order dmy or --date-order mdy`,
        );
      if (!Number.isNaN(atMs)) this.#binsOf(name || undefined).add(atMs, serviceMs);
      return;
    }
    if (index === MAX_EVENTS) {
      const cause = "a table holds at most 10,000,000 rows; export counts per interval";
      throw new SumbucketError("too-large", cause);
    }
    this.#timesMs.push(timeMs);
    if (this.#clock) this.#isLocal.push(isLocal);
    for (const counts of this.#counts) counts.set(index, cells);
    this.#durations?.set(index, durationCell);
    this.#labels?.set(index, cells);
    this.#entry(this.#rows, name, () => []).push(index);
  }

  finish(): Load {
    const { times, reading } = this.#table;
    this.#otherMetrics?.finish();
    this.#labels?.checkAddUp(this.#columns.process);
    const settle = (index: number, timeMs: number) => {
      this.#timesMs[index] = timeMs;
    };
    times.finish(settle);
    if (Math.abs(this.#timesMs[0] ?? Infinity) < RELATIVE_CLOCK_LIMIT_MS) {
      reading.note(
        "the times count from a start of their own, which is taken as a Thursday at 00:00 UTC",
      );
    }
    const series = this.#finishRows();
    for (const bins of this.#requests.values()) series.push(bins.finish());
    this.#noteColumns(series);
    return { series: series.sort((a, b) => (a.process < b.process ? -1 : 1)) };
  }

  #openColumns(): void {
    const { counts, duration, process } = this.#columns;
    const { reading } = this.#table;
    if (this.#counts.length === 0 && counts.length > 0) {
      this.#counts = counts.map((measures) => new CountColumns(measures, reading));
      this.#labels = new RowLabels(labelColumns(this.#table, this.#columns));
      const [first] = counts.flat();
      const metric = first && metricColumnFor(first.column, this.#table);
      // The user may have made each metric a process type.
      if (metric && metric !== process) this.#otherMetrics = new OtherMetrics(metric, reading);
    }
    const hasUnit = (duration?.unit ?? this.#settings.durationUnit) !== undefined;
    if (duration && (hasUnit || this.#settings.needsDurations))
      this.#durations ??= durationColumn(duration, reading);
  }

  #finishRows(): LoadSeries[] {
    const { reading } = this.#table;
    const { intervalMs, perMs } = this.#settings;
    const durations = this.#durations?.finish() ?? [];
    const counts = this.#counts.map((columns) => columns.finish(perMs));
    if (counts.length > 1 && this.#rows.size > 1) {
      throw invalid("countColumn", "must be one column, since the rows name their process types");
    }
    const areTotals = WORDS.total.test(this.#columns.duration?.column.words ?? "");
    return [...this.#rows].flatMap(([process, all]) => {
      const indexes = this.#placed(all);
      for (const index of counts.length === 0 ? indexes : []) {
        this.#binsOf(process).add(this.#timesMs[index] as number, durations[index] ?? Number.NaN);
      }
      return counts.map(({ name, values, perMs }) => {
        const rows = indexes.map((index) => {
          const count = values[index] ?? Number.NaN;
          const serviceMs =
            (durations[index] ?? Number.NaN) / (areTotals ? count || Number.NaN : 1);
          return {
            atMs: this.#timesMs[index] as number,
            count,
            serviceMs,
            label: this.#labels?.of(index) ?? "",
          };
        });
        const note = (text: string) => reading.note(text);
        return seriesOfCounts(counts.length > 1 ? checked(name) : process, rows, {
          intervalMs,
          perMs,
          note,
        });
      });
    });
  }

  /** Puts local times on the zone's clocks, and leaves out the rows of an hour that they skip. */
  #placed(indexes: number[]): number[] {
    const { timeZone } = this.#settings;
    const timesMs = this.#timesMs;
    const local = this.#table.times.areSpreadsheetDays
      ? indexes
      : indexes.filter((index) => this.#isLocal[index]);
    if (!timeZone || local.length === 0) return indexes;
    // Each host's rows run through the hours on their own.
    const runs = new Map<string, number[]>();
    for (const index of local) {
      const label = this.#labels?.of(index) ?? "";
      if (!runs.get(label)?.push(index)) runs.set(label, [index]);
    }
    for (const run of runs.values()) {
      const areUnique = this.#counts.length > 0 && timesMs[run[0] ?? 0] !== timesMs[run[1] ?? 0];
      this.#clock?.place(timesMs, run, areUnique);
    }
    return indexes.filter((index) => !Number.isNaN(timesMs[index]));
  }

  #noteColumns(series: LoadSeries[]): void {
    const table = this.#table;
    const { reading, header } = table;
    const { counts, duration, process } = this.#columns;
    const used = [...usedColumns(this.#columns), ...(this.#labels?.columns ?? [])];
    // Every web server's log has a status and a size.
    const unused = table.otherColumns.filter(
      (column) => !used.includes(column) && !(header.format === "log" && describesRequest(column)),
    );
    const countLabels = counts.flat().map(({ column }) => column.label);
    const taken =
      counts.length > 0
        ? `the counts are from ${quoteList(countLabels)}`
        : "each row is one request";
    const timed = this.#settings.needsDurations ? duration?.column : undefined;
    table.noteUnusedNumbers(
      unused,
      timed ? `${taken}, and the durations are from ${quote(timed.label)}` : taken,
    );
    if (duration && !timed && header.format !== "router log") {
      reading.note(`--service-time overrules the durations in ${quote(duration.column.label)}`);
    }

    if (
      counts.length === 0 &&
      !this.#isStreamed &&
      table.firstRows.length > 10 &&
      hasPeriodicRows(table)
    ) {
      reading.note(
        "the rows are evenly spaced, but no column holds counts, so each is taken as one request",
      );
    }
    if (timed && WORDS.extreme.test(timed.words)) {
      reading.note(`${quote(timed.label)} is taken as the service time, which should be a mean`);
    }
    const given = this.#settings.process;
    if (given !== undefined && !series.some((one) => one.process === given)) {
      const source = process ? quote(process.label) : "--count-column";
      reading.note(`the process type ${quote(given)} is not used, since ${source} names others`);
    }
  }

  #binsOf(process: string | undefined): RequestBins {
    return this.#entry(
      this.#requests,
      process,
      (name) => new RequestBins(name, this.#settings.intervalMs),
    );
  }

  #entry<Entry>(
    all: Map<string, Entry>,
    process: string | undefined,
    make: (name: string) => Entry,
  ): Entry {
    const { reading } = this.#table;
    const name = process ?? this.#settings.process ?? DEFAULT_PROCESS;
    let entry = all.get(name);
    if (entry) return entry;
    if (!isProcessName(name)) throw reading.complain(`${quote(name)} ${PROCESS_HINT}`);
    if (all.size === MAX_PROCESSES)
      throw reading.complain(`there are over ${MAX_PROCESSES} process types`);
    entry = make(name);
    all.set(name, entry);
    return entry;
  }
}

function hasNoZone(time: Cell): boolean {
  return typeof time === "string" && parseNumber(time) === undefined && !statesOffset(time);
}

function checked(column: string): string {
  if (isProcessName(column)) return column;
  throw new SumbucketError("invalid", `the column's name ${quote(column)} ${PROCESS_HINT}`);
}

function spanMs(field: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const ms = parseDuration(text);
  if (ms === undefined) throw invalid(field, DURATION_HINT);
  if (ms < 1000 || ms > LONGEST_INTERVAL_MS) throw invalid(field, "must be from 1s to 1d");
  return ms;
}
