// Which of a load file's columns hold what, judged by their names, their units and their values.
import { type Column, isNamedAs } from "../read/columns.ts";
import { quote, quoteList } from "../read/reading.ts";
import { textOf } from "../read/rows.ts";
import type { Table } from "../read/table.ts";
import { isCalendarTime, roughTimeMs } from "../read/times.ts";
import { isPeriodic } from "./counts.ts";
import { isProcessName, MAX_PROCESSES, processOf } from "./load.ts";
import {
  areOneMeasure,
  bestNamed,
  describesRequest,
  holdsRequests,
  isKind,
  type Measure,
  measuresOf,
  NAMES,
  WORDS,
} from "./measures.ts";
import { checkSeriesAddUp } from "./parts.ts";

export interface LoadColumns {
  /** None for single requests; several for a process type each. Those within one add up. */
  counts: Measure[][];
  duration: Measure | undefined;
  process: Column | undefined;
}

/** A role that has its column in `known` keeps it. */
export function findLoadColumns(table: Table, known?: LoadColumns): LoadColumns {
  const measures = measuresOf(table);
  const measureOf = (column: Column | undefined) =>
    column && (measures.find((one) => one.column === column) ?? { column, unit: undefined });
  const found: LoadColumns = known
    ? { ...known }
    : {
        counts: chosenCounts(table).map((columns) =>
          columns.flatMap((one) => measureOf(one) ?? []),
        ),
        duration: measureOf(table.chosen("duration")),
        process: table.chosen("process"),
      };
  const free = () => {
    const used = usedColumns(found);
    return measures.filter(({ column }) => !used.includes(column));
  };
  if (!table.header.names && takePlainColumns(found, free())) return found;

  found.process ??= findProcess(free().map(({ column }) => column));
  if (found.counts.length === 0) {
    const named = namedCounts(free(), table);
    if (named.length > 0) found.counts = [named];
  }
  found.duration ??= findDuration(free(), table);
  if (found.counts.length === 0 && !known) {
    const unnamed = unnamedCounts(free(), found, table);
    if (unnamed.length > 0) found.counts = [unnamed];
  }
  return found;
}

export function usedColumns({ counts, duration, process }: LoadColumns): Column[] {
  return [...counts.flat().map(({ column }) => column), duration?.column, process].filter(
    (column) => column !== undefined,
  );
}

/** The columns that say which part of a whole a row counts, such as its host or its status. */
export function labelColumns(table: Table, found: LoadColumns): Column[] {
  const used = usedColumns({ ...found, process: undefined });
  return table.otherColumns.filter(
    (column) =>
      !used.includes(column) &&
      column.values.length > 0 &&
      (column.holdsAmounts
        ? WORDS.part.test(column.words) || NAMES.overlapping.test(column.simpleName)
        : !column.holds(isCalendarTime)),
  );
}

/** Whether each row stands for an interval, as far as the first rows' times show. */
export function hasPeriodicRows(table: Table): boolean {
  return isPeriodic(table.firstRows.map((cells) => roughTimeMs(textOf(table.timeOf(cells)))));
}

/** `web,worker` are two process types, `a+b` is a sum, and `+` alone sums every column of numbers. */
function chosenCounts(table: Table): Column[][] {
  const wanted = table.reading.options.countColumn;
  if (!wanted || table.header.format === "router log") return [];
  if (wanted === "+") {
    table.reading.use("countColumn");
    const all = measuresOf(table)
      .filter(couldCount)
      .map(({ column }) => column);
    checkSeriesAddUp(measuresOf(table).filter(couldCount), table);
    if (all.length > 0) return [all];
    throw table.complain("--count-column + finds no columns of counts to add up");
  }
  const split = (text: string, mark: string) =>
    table.header.names?.includes(text) ? [text] : text.split(mark);
  return split(wanted, ",").map((sum) =>
    split(sum, "+").flatMap((name) => table.chosen("count", name) ?? []),
  );
}

/** With no header, a row is `time,count[,duration]` or `time,duration`. False if it is not. */
function takePlainColumns(found: LoadColumns, free: Measure[]): boolean {
  if (usedColumns(found).length > 0) return true;
  const filled = free.filter(({ column }) => column.values.length > 0);
  const [first, second] = filled;
  if (filled.length > 2 || !filled.every(({ column }) => column.holdsAmounts)) return false;
  if (first && isKind(first, "duration")) {
    found.duration = first;
  } else if (first) {
    found.counts = [[first]];
    found.duration = second;
  }
  return true;
}

function findProcess(columns: Column[]): Column | undefined {
  // Beside an account, as in a trace for `replay`, a type is the event's. `_type` is Elasticsearch's.
  const hasAccount = columns.some(({ name }) => isNamedAs("account", name));
  const holdsProcesses = ({ name, simpleName, values }: Column) =>
    simpleName === "type" &&
    name !== "_type" &&
    values.every((value) => isProcessName(processOf(value))) &&
    new Set(values.map(processOf)).size <= MAX_PROCESSES;
  return (
    columns.find(({ simpleName }) => NAMES.process.test(simpleName)) ??
    (hasAccount ? undefined : columns.find(holdsProcesses))
  );
}

function namedCounts(free: Measure[], table: Table): Measure[] {
  const { firstRows, otherColumns } = table;
  const firstFilled = firstRows.find((cells) =>
    otherColumns.some(({ index }) => cells[index] !== undefined),
  );
  const candidates = free.filter((measure) => {
    const { column, isUnitCertain } = measure;
    if (isUnitCertain && !isKind(measure, "count", "rate")) return false;
    // One request with a "total" of its own does not turn a log into counts.
    const isUsual =
      !firstFilled ||
      firstFilled[column.index] !== undefined ||
      column.values.length > firstRows.length / 2;
    // "request" may hold a path. But a "count" that holds words is complained of.
    const holdsWords =
      column.values.length > 0 && !column.values.some((value) => /^[-+.]?\d/.test(value));
    return isUsual && (!holdsWords || column.simpleName === "count");
  });
  const named = bestNamed(candidates, NAMES.count);
  const [first] = named;
  // With no unit, CloudWatch's Sum may add up requests or their seconds.
  const samples = candidates.find(({ column }) => column.simpleName === "samplecount");
  const differs = samples && first && samples.column.values.join() !== first.column.values.join();
  if (differs && first.column.simpleName === "sum" && !first.unit)
    throw whichCount([samples, first], table);
  checkSeriesAddUp(named, table);
  if (named.length <= 1 || areOneMeasure(named)) return named;
  throw whichCount(named, table);
}

function findDuration(free: Measure[], table: Table): Measure | undefined {
  // "service" may hold a name.
  const fitting = free.filter(
    ({ column, unit }) =>
      (column.holdsAmounts || column.values.length === 0 || column.simpleName !== "service") &&
      (!unit || unit.kind === "duration"),
  );
  const [named] = bestNamed(fitting, NAMES.duration);
  if (named) return named;

  // Under a less usual name it needs a unit, or else it would be a guess upon a guess.
  const hasUnit = ({ unit }: Measure) => (unit ?? table.reading.options.durationUnit) !== undefined;
  const likely = fitting.filter((measure) => {
    const { column, isUnitCertain } = measure;
    if (!column.holdsAmounts || !hasUnit(measure) || WORDS.span.test(column.words)) return false;
    return WORDS.duration.test(column.words) || (isUnitCertain && !column.values[0]?.includes(":"));
  });
  const rankOf = ({ column: { words } }: Measure) =>
    [WORDS.extreme, WORDS.upstream, WORDS.total].reduce(
      (rank, pattern) => 2 * rank + Number(pattern.test(words)),
      0,
    ) + (WORDS.mean.test(words) ? 0 : 0.5);
  return likely.sort((a, b) => rankOf(a) - rankOf(b))[0];
}

/** Where no column has a usual name for a count, what the columns hold decides. */
function unnamedCounts(free: Measure[], found: LoadColumns, table: Table): Measure[] {
  const numeric = free.filter(({ column }) => column.holdsAmounts);
  const candidates = numeric.filter(couldCount);
  // Beside a time alone, one column of numbers is the count, under almost any name.
  const isAlone =
    table.otherColumns.filter(({ name, values }) => name || values.length > 0).length === 1;
  if (isAlone && candidates.length === 1) return candidates;

  const rates = candidates.filter((measure) => isKind(measure, "rate"));
  const { countPer, durationColumn, interval } = table.reading.options;
  const isRequestLog =
    durationColumn !== undefined || free.some(({ column }) => holdsRequests(column));
  const worded = candidates.filter(
    ({ column }) => WORDS.count.test(column.words) && !WORDS.subset.test(column.words),
  );
  const tallies = worded.filter(({ column }) => WORDS.tally.test(column.words));
  const isRate = rates.length > 0 || countPer !== undefined;
  const isPeriodic = hasPeriodicRows(table);
  const areIntervals =
    tallies.length > 0 ? isPeriodic || interval !== undefined : isPeriodic && !isRequestLog;
  if (!isRate && !areIntervals) return [];

  checkSeriesAddUp(candidates, table);
  if (areOneMeasure(candidates)) return candidates;
  const likeliest = [tallies, worded, rates, candidates].find((some) => some.length > 0) ?? [];
  if (likeliest.length === 1 || areOneMeasure(likeliest)) return likeliest;
  if (likeliest.length > 1) throw whichCount(likeliest, table);
  if (isPeriodic) checkAreRequests(numeric, found.duration, table);
  return [];
}

function couldCount(measure: Measure): boolean {
  const { column, unit } = measure;
  if (!column.holdsAmounts) return false;
  if (unit?.kind === "rate") return true;
  if (measure.isUnitCertain && unit?.kind !== "count") return false;
  if (WORDS.tally.test(column.words) && !WORDS.span.test(column.words)) return true;
  const isRowNumber =
    column.index === 0 &&
    column.name === "" &&
    column.values.every((value, row) => Number(value) === Number(column.values[0]) + row);
  const isSomethingElse = [WORDS.duration, WORDS.span].some((pattern) =>
    pattern.test(column.words),
  );
  return !(
    isRowNumber ||
    isSomethingElse ||
    isKind(measure, "duration", "other") ||
    describesRequest(column) ||
    column.holds(isCalendarTime)
  );
}

/** Statistics of each interval would otherwise pass for one request a row. */
function checkAreRequests(unused: Measure[], duration: Measure | undefined, table: Table): void {
  const isStatistic = ({ column: { words } }: Measure) =>
    [WORDS.mean, WORDS.extreme, WORDS.total].some((pattern) => pattern.test(words));
  const isShare = ({ column }: Measure) => column.values[0]?.endsWith("%");
  const measure = [duration ?? [], unused].flat().find((one) => isStatistic(one) || isShare(one));
  if (!measure) return;
  const { label, values } = measure.column;
  throw table.complain(
    `the rows are intervals, but no column counts their requests: ${quote(label)} measures something else, as in ${quote(values[0] ?? "")}; export a count of requests too`,
  );
}

function whichCount(measures: Measure[], table: Table): Error {
  const labels = measures.map(({ column }) => column.label);
  const asTypes =
    table.header.names && labels.every(isProcessName)
      ? ", or several with commas between for a process type each"
      : "";
  return table.complain(
    `which of ${quoteList(labels)} holds the counts? Give --count-column one name, or + to add up every column of counts${asTypes}`,
  );
}
