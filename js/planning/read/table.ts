// The one reader. Whatever a file's format, a collector sees columns, and then rows with a time each.

import { SumbucketError } from "../../core/errors.ts";
import { Column, EVENT_ROLES, indexOfName } from "./columns.ts";
import { DelimitedReader } from "./delimited.ts";
import { jsonReaderFor } from "./json.ts";
import { logReaderFor } from "./logs.ts";
import { flagOf, type Role } from "./options.ts";
import { quote, quoteList, type Reading } from "./reading.ts";
import { type Cell, type Header, type LogLine, type RowSink, textOf } from "./rows.ts";
import { type BlockReader, type TraceSource, textBlocks } from "./text.ts";
import { findTimeColumns, type TimeColumns, timeOf } from "./time-column.ts";
import { TimeReader } from "./times.ts";
import { labelsIn } from "./units.ts";

/** Columns are judged by so many rows, or by fewer where they hold so many cells. */
const SAMPLE_ROWS = 1000;
const SAMPLE_CELLS = 100_000;
/** Long rows end the sample too: this is in blocks of 64 KB. */
const SAMPLE_BLOCKS = 256;

/** Makes a result of a table's rows. */
export interface Collector<Result> {
  /** Told when a later record has brought new columns, before that record is added. */
  onNewColumns(): void;
  add(time: Cell, cells: Cell[], line: LogLine | undefined): void;
  finish(): Result;
}

/** Undefined when the file has no rows. */
export async function readTable<Result>(
  source: TraceSource,
  reading: Reading,
  collectorFor: (table: Table) => Collector<Result>,
): Promise<Result | undefined> {
  let header: Header | undefined;
  let table: Table | undefined;
  let collector: Collector<Result> | undefined;
  /** The first rows wait here until they have shown what the columns hold. */
  const held: { cells: Cell[]; line: LogLine | undefined; place: number }[] = [];
  const count = { rows: 0, cells: 0, blocks: 0 };
  const rows: RowSink = {
    start(given) {
      header = given;
    },
    add(cells, line) {
      if (!isWanted(cells, header?.names ?? [], reading)) return;
      count.rows++;
      if (table) return pass(cells, line, table);
      count.cells += cells.length;
      held.push({ cells, line, place: reading.place });
      if (held.length === SAMPLE_ROWS || count.cells > SAMPLE_CELLS) endSample();
    },
  };

  function pass(cells: Cell[], line: LogLine | undefined, table: Table): void {
    if (cells.length > table.columns.length && table.addColumns([cells])) collector?.onNewColumns();
    collector?.add(table.timeOf(cells), cells, line);
  }

  function endSample(): void {
    const sample = held.splice(0);
    if (!header || sample.length === 0) return;
    const reached = reading.place;
    table = new Table(
      header,
      sample.map(({ cells }) => cells),
      reading,
    );
    collector = collectorFor(table);
    for (const { cells, line, place } of sample) {
      reading.place = place;
      pass(cells, line, table);
    }
    reading.place = reached;
  }

  let reader: BlockReader | undefined;
  try {
    for await (const block of textBlocks(source)) {
      reader ??=
        jsonReaderFor(block, rows, reading) ??
        logReaderFor(block, rows, reading) ??
        new DelimitedReader(block, rows, reading);
      reader.push(block);
      if (++count.blocks % SAMPLE_BLOCKS === 0) endSample();
      reading.options.onProgress?.(count.rows);
    }
    reader?.finish();
  } finally {
    // After a failure too, since a fault in a row that was held back comes first in the file.
    endSample();
  }
  if (reading.where && header && count.rows === 0) {
    const columns = quoteList(header.names ?? []);
    throw new SumbucketError(
      "invalid",
      `no row has ${reading.options.where}; the columns are ${columns}`,
    );
  }
  const result = collector?.finish();
  if (result) reading.noteUnusedOptions();
  return result;
}

/** `--where` names a column, or else a label of the series that have a column each. */
function isWanted(cells: Cell[], names: string[], { where }: Reading): boolean {
  if (!where) return true;
  const index = names.length > 0 ? indexOfName(names, where.name) : Number(where.name) - 1;
  if (index >= 0) return textOf(cells[index]) === where.value;
  return names.some((name) => labelsIn(name).get(where.name) === where.value);
}

/** A file's columns, as its header and first rows show them. */
export class Table {
  readonly header: Header;
  readonly reading: Reading;
  readonly firstRows: Cell[][];
  readonly columns: Column[] = [];
  readonly timeColumns: TimeColumns;
  readonly times: TimeReader;

  constructor(header: Header, firstRows: Cell[][], reading: Reading) {
    this.header = header;
    this.reading = reading;
    this.firstRows = firstRows;
    this.addColumns(firstRows);
    this.timeColumns = this.#findTime();
    this.times = new TimeReader(this.timeColumns.time, reading);
  }

  /** All but those of the time, and the series that `--where` leaves out. */
  get otherColumns(): Column[] {
    const { time, date } = this.timeColumns;
    const { where } = this.reading;
    const isPicked = ({ name }: Column) =>
      !where || (labelsIn(name).get(where.name) ?? where.value) === where.value;
    return this.columns.filter((column) => column !== time && column !== date && isPicked(column));
  }

  timeOf(cells: Cell[]): Cell {
    const time = timeOf(cells, this.timeColumns);
    const { timeFormat } = this.reading;
    // A log's reader has applied the format.
    if (!timeFormat || this.header.format.endsWith("log")) return time;
    const text = textOf(time);
    const respelled = timeFormat.respell(text);
    if (respelled) return respelled;
    throw this.reading.complain(`the time ${quote(text)} does not fit ${timeFormat.described}`);
  }

  /** Whether `rows` brought any. */
  addColumns(rows: Cell[][]): boolean {
    const { names } = this.header;
    const width = names?.length ?? this.firstRows[0]?.length ?? 0;
    const known = this.columns.length;
    for (let index = known; index < width; index++) {
      this.columns.push(new Column(index, names?.[index] ?? "", rows));
    }
    return width > known;
  }

  /** By its name, or by its position from 1. */
  find(wanted: string): Column | undefined {
    const named = indexOfName(this.header.names ?? [], wanted);
    return this.columns[named >= 0 ? named : Number(wanted) - 1];
  }

  /** The user's choice for a role, or one of several. One that the table lacks is an error. */
  chosen(role: Role, wanted = this.reading.options[`${role}Column`]): Column | undefined {
    if (wanted === undefined) return undefined;
    const column = this.find(wanted);
    // The flag may be meant for a table that is read beside the log.
    if (this.header.format === "router log" && role !== "account" && role !== "type")
      return undefined;
    this.reading.use(`${role}Column`);
    if (column) return column;
    const flag = flagOf(`${role}Column`);
    throw this.complain(
      this.header.names
        ? `${flag} ${quote(wanted)} is not among ${quoteList(this.header.names.filter(Boolean))}`
        : `there is no header, so ${flag} must be a number from 1 to ${this.columns.length}`,
    );
  }

  /** Lists the columns of numbers among `unused`, so that none is passed over in silence. */
  noteUnusedNumbers(unused: Column[], consequence: string): void {
    const labels = unused.filter(({ holdsAmounts }) => holdsAmounts).map(({ label }) => label);
    if (labels.length > 0)
      this.reading.note(`${consequence}; the numbers in ${quoteList(labels)} are not used`);
  }

  /** Of the columns as a whole. */
  complain(cause: string): Error {
    return this.reading.complain(cause, this.header.place);
  }

  #findTime(): TimeColumns {
    const { options, timeFormat } = this.reading;
    const roles = [...EVENT_ROLES, "title", "level"] as const;
    const taken = roles.map((role) => this.find(options[`${role}Column`] ?? ""));
    const free = this.columns.filter((column) => !taken.includes(column));
    const fitting =
      timeFormat && free.find((column) => column.holds((value) => !!timeFormat.respell(value)));
    const found = findTimeColumns(free, this.chosen("time") ?? fitting, this.reading);
    if (typeof found !== "string") return found;
    // With no header to say otherwise, numbers in the first column are seconds from some start.
    const [first] = free;
    if (!this.header.names && first?.index === 0) return { time: first };
    throw this.complain(found);
  }
}
