// Gathers the cells of a load file's columns, each in one unit.
import { formatDuration } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { Column } from "../read/columns.ts";
import { NumberColumn } from "../read/number-column.ts";
import { TIME_UNITS } from "../read/options.ts";
import { quote, quoteList, type Reading } from "../read/reading.ts";
import { type Cell, textOf } from "../read/rows.ts";
import { TIME_UNIT_MS, type Unit, unitInName } from "../read/units.ts";
import { isOtherMetric, type Measure, WORDS } from "./measures.ts";
import { checkRowsAddUp } from "./parts.ts";

/** A column with more values than this is a row's id or text, and names no part of the traffic. */
const MAX_LABELS = 10_000;

export interface Counts {
  name: string;
  /** By row. */
  values: number[];
  /** Where the values are rates. */
  perMs: number | undefined;
}

/** One process type's counts: a column, or the sum of several. */
export class CountColumns {
  readonly #parts: { column: Column; numbers: NumberColumn }[];
  readonly #reading: Reading;
  /** Rates are kept for the span of the first. */
  #perMs: number | undefined;

  constructor(measures: Measure[], reading: Reading) {
    this.#reading = reading;
    this.#parts = measures.map(({ column, unit }) => {
      const named = unit?.kind === "count" || unit?.kind === "rate" ? unit : undefined;
      // Among cells such as "1.2K req/s", a bare number is a rate too, but not in thousands.
      const ofBare = named && column.cellUnit ? { ...named, factor: 1 } : named;
      const scaling = (own: Unit | undefined) =>
        own?.kind === "count" ? this.#factorOf(ofBare, own.factor) : this.#factorOf(own ?? ofBare);
      const isWhole =
        WORDS.tally.test(column.words) &&
        !WORDS.mean.test(column.words) &&
        named?.kind !== "rate" &&
        reading.options.countPer === undefined;
      return { column, numbers: new NumberColumn("count", scaling, reading, { isWhole }) };
    });
  }

  set(rowIndex: number, cells: Cell[]): void {
    for (const { column, numbers } of this.#parts) numbers.set(rowIndex, cells[column.index]);
  }

  /** `givenPerMs` is the user's word on what the counts are per. */
  finish(givenPerMs: number | undefined): Counts {
    const reading = this.#reading;
    const labels = this.#parts.map(({ column }) => column.label);
    const [name = ""] = labels;
    const values = this.#parts.map(({ numbers }) => numbers.finish()).reduce(addKnown);
    if (labels.length > 1 && !reading.options.countColumn)
      reading.note(`the columns ${quoteList(labels)} are added up`);

    if (values.every(Number.isNaN)) reading.note(`${quote(name)} is empty in every row`);

    reading.use("countPer");
    if (givenPerMs && this.#perMs && givenPerMs !== this.#perMs) {
      reading.note(
        `--count-per overrules the file, by which ${quote(name)} is per ${formatDuration(this.#perMs)}`,
      );
    }
    const perMs = givenPerMs ?? this.#perMs;
    if (
      !perMs &&
      this.#parts.some(({ column }) => /\b(?:i?rate|throughput)\b/.test(column.words))
    ) {
      const cause = `${quote(name)} is a rate with no unit; give --count-per, such as 1s or 1m`;
      throw new SumbucketError("invalid", cause);
    }
    const { words } = (this.#parts[0] as { column: Column }).column;
    const isStatistic = [WORDS.mean, WORDS.extreme, WORDS.distinct].some((one) => one.test(words));
    if (!perMs && isStatistic && !reading.options.countColumn) {
      reading.note(`${quote(name)} is taken as the counts, which should be each interval's total`);
    }
    // Grafana's increase() gives fractions too, so they prove nothing.
    const fractions = values.filter((value) => Math.abs(value - Math.round(value)) > 1e-6);
    if (!perMs && fractions.length > 0) {
      reading.note(
        `${quote(name)} has fractions, but is taken as counts; if it is a rate, give --count-per, such as 1s`,
      );
    }
    return { name, values, perMs };
  }

  #factorOf(unit: Unit | undefined, scale = 1): number | string {
    if (unit?.kind === "duration") return "is a length of time; export counts as plain numbers";
    if (unit?.kind === "other") return "is a size or a share; export a count of requests";
    if (unit?.kind !== "rate") return scale * (unit?.factor ?? 1);
    this.#perMs ??= unit.perMs;
    return (scale * unit.factor * this.#perMs) / unit.perMs;
  }
}

/** In milliseconds. */
export function durationColumn({ column, unit }: Measure, reading: Reading): NumberColumn {
  // A bare number does not borrow the unit of the cells around it, which may vary.
  const ofBare = column.cellUnit ? unitInName(column.name) : unit;
  const namedMs = ofBare?.kind === "duration" ? ofBare.factor : undefined;
  const scaling = (own: Unit | undefined) => {
    if (own) return own.kind === "duration" ? own.factor : "is no length of time";
    const given = reading.use("durationUnit");
    const unitMs = given ? TIME_UNIT_MS[given] : namedMs;
    return unitMs ?? `has no unit; give --duration-unit ${TIME_UNITS.join("|")}`;
  };
  return new NumberColumn("duration", scaling, reading);
}

/** What each row says in the columns that name its host, its status or the like. */
export class RowLabels {
  readonly columns: Column[];
  readonly #labels: string[] = [];
  readonly #distinct = new Map<string, string>();

  constructor(columns: Column[]) {
    this.columns = columns;
  }

  set(rowIndex: number, cells: Cell[]): void {
    if (this.columns.length === 0 || this.#distinct.size > MAX_LABELS) return;
    const label = this.columns.map(({ index }) => textOf(cells[index])).join("\t");
    if (!this.#distinct.has(label)) {
      // A label cut from a block of text would keep that whole block in memory; a clone does not.
      const own = structuredClone(label);
      this.#distinct.set(own, own);
    }
    this.#labels[rowIndex] = this.#distinct.get(label) as string;
  }

  /** Rows that name their process types are kept apart, whatever they count. */
  checkAddUp(process: Column | undefined): void {
    const labels = [...this.#distinct.keys()].map((label) => label.split("\t"));
    this.columns.forEach((column, at) => {
      if (column !== process)
        checkRowsAddUp(column, [...new Set(labels.map((cells) => cells[at] ?? ""))]);
    });
  }

  of(rowIndex: number): string {
    return this.#distinct.size > MAX_LABELS ? "" : (this.#labels[rowIndex] ?? "");
  }
}

/** Tells the rows of other metrics from the counts, where a file has a row for each metric. */
export class OtherMetrics {
  readonly #column: Column;
  readonly #reading: Reading;
  readonly #verdicts = new Map<string, boolean>();

  constructor(metric: Column, reading: Reading) {
    this.#column = metric;
    this.#reading = reading;
  }

  includes(cells: Cell[]): boolean {
    const name = textOf(cells[this.#column.index]);
    const isOther = this.#verdicts.get(name) ?? isOtherMetric(name);
    if (this.#verdicts.size < MAX_LABELS) this.#verdicts.set(name, isOther);
    return isOther;
  }

  finish(): void {
    const names = [...this.#verdicts].flatMap(([name, isOther]) => (isOther ? [name] : []));
    if (names.length === 0) return;
    const cause = `the rows of ${quoteList(names)} count no requests`;
    if (names.length < this.#verdicts.size) this.#reading.note(`${cause}, and are not used`);
    else throw new SumbucketError("invalid", `${cause}; export a count of requests too`);
  }
}

/** A host with no value has stopped or not yet started; only with none is the sum unknown. */
function addKnown(sums: number[], values: number[]): number[] {
  return values.map((value, row) => {
    const sum = sums[row] ?? Number.NaN;
    return Number.isNaN(sum) ? value : sum + (value || 0);
  });
}
