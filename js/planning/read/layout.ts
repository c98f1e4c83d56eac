// Finds the separator and the header of a delimited table.
import Papa from "papaparse";
import { SumbucketError } from "../../core/errors.ts";
import { EVENT_ROLES, findName } from "./columns.ts";
import { isUnknown } from "./numbers.ts";
import type { TableOptions } from "./options.ts";
import type { Reading } from "./reading.ts";
import { isCalendarTime, looksLikeTime } from "./times.ts";
import { parseAmount, parseUnit } from "./units.ts";

/** A comma may be the decimal mark, so any other that does as well goes first. */
const DELIMITERS = ["\t", ";", "|", ","];
/** How far down a header is looked for. */
const TITLE_LINES = 50;
/** So many lines in a row with a time in one column are data, and not a title's dates. */
const DATA_LINES = 5;
const DECORATIONS = [
  /^[\s,;|+=:"-]*$/, // A blank line, an empty row or a rule.
  /^#+(?: (?!time\b)|$)/i, // A comment; but not "# time,account", nor a spreadsheet's #REF!.
  /^(?:```|"?sep=|\(\d+ rows?\b|\d+ rows? in set)/i, // From Markdown, Excel, psql and mysql.
];
const TIME_FORMAT = /^[([].*[)\]]$|^(?:utc|gmt|iso ?8601|date|time|datetime)$|yy|hh:mm/i;

export interface Layout {
  delimiter: string;
  /** Lines before the first row of data. */
  skippedLines: number;
  header?: Line | undefined;
  /** A row under the header that gives each column's unit. */
  units?: Line | undefined;
  width: number;
  /** The column that tells data from other rows. The table reader makes the final choice of time. */
  timeIndex: number;
}

interface Line {
  cells: string[];
  /** From 1. */
  number: number;
}

/** `head` is the start of the table. */
export function findLayout(head: string, reading: Reading): Layout {
  const { delimiter, lines } = splitBest(head, reading);
  const named = best(lines, (_, at) => scoreAsHeader(lines.slice(at), reading.options));
  const startsRun = ({ cells }: Line, at: number) =>
    cells.some(
      (_, index) =>
        lines.slice(at, at + DATA_LINES).filter((line) => isCalendarTime(line.cells[index] ?? ""))
          .length === DATA_LINES,
    );
  const firstRow = lines.find(startsRun) ?? lines.find(({ cells }) => cells.some(looksLikeTime));
  const timeIndex = named
    ? findName(named.cells, "time", reading.options)
    : Math.max(0, firstRow?.cells.findIndex(isCalendarTime) ?? 0);
  const above = lines.filter(
    ({ number, cells }) =>
      !firstRow ||
      (number < firstRow.number &&
        cells.length > 1 === firstRow.cells.length > 1 &&
        !cells.some(isCalendarTime)),
  );
  // Of equally wide lines, the header is the one nearest the data, unless that one gives units.
  let header =
    named ??
    best(firstRow ? above.toReversed() : above, ({ cells }) => cells.filter(Boolean).length);
  const from = (line: Line) => lines.slice(lines.indexOf(line));
  if (!named && header?.cells.some(isUnit) && isUnitsRow(from(header), timeIndex)) {
    header = above[above.indexOf(header) - 1] ?? header;
  }
  const first = header ?? firstRow;
  if (!first) throw new SumbucketError("invalid", "the file starts with no header and no events");
  const below = from(first).slice(1);
  const units = header && isUnitsRow(below, timeIndex) ? below[0] : undefined;
  const skippedLines = (units ?? header)?.number ?? first.number - 1;
  return { delimiter, skippedLines, header, units, width: first.cells.length, timeIndex };
}

/** A line that is neither the header nor data. */
export const isDecoration = (line: string): boolean => DECORATIONS.some((one) => one.test(line));

export const bareUnit = (cell: string): string => cell.replace(/^[([]|[)\]]$|^in /g, "");

/** Also undoes what keeps a cell from being a formula: `'=x`, and Excel's `="x"`. */
export function cleanCell(cell: string | undefined): string {
  const text = cell?.trim() ?? "";
  const first = text[0];
  if (first === "'") return /^'[=+\-@\t\r]/.test(text) ? text.slice(1) : text;
  if (first === "=") return text.replace(/^="(.*)"$/, "$1");
  // Papa Parse leaves the quotes on a cell that follows its delimiter after a space.
  return first === '"' && cell?.[0] === " " ? text.replace(/^"(.*)"$/, "$1") : text;
}

/** The first lines, split by the delimiter that gives the most of them a time, or a time's name. */
function splitBest(head: string, { options, timeFormat }: Reading) {
  const texts = head
    .split("\n")
    .map((text, index) => ({ text, number: index + 1 }))
    .filter(({ text }) => !isDecoration(text))
    .slice(0, TITLE_LINES + DATA_LINES);
  const splits = DELIMITERS.map((delimiter) => {
    const lines = texts.map(({ text, number }) => {
      const [cells = []] = Papa.parse<string[]>(text, { delimiter, newline: "\n" }).data;
      return {
        cells: cells.map(cleanCell).map((cell) => timeFormat?.respell(cell) ?? cell),
        number,
      };
    });
    const scores = lines.map(({ cells }) => {
      if (cells.length === 1 && delimiter !== ",") return 0;
      const time = cells.some(looksLikeTime) ? 2 : findName(cells, "time", options) >= 0 ? 4 : 0;
      return time + Number(cells.length > 1) / 10;
    });
    return { delimiter, lines, score: scores.reduce((sum, score) => sum + score, 0) };
  });
  return best(splits, ({ score }) => score) ?? { delimiter: ",", lines: splits[3]?.lines ?? [] };
}

/** A header names a time. One with times under that name beats a title such as "Period,5m". */
function scoreAsHeader([line, ...below]: Line[], options: TableOptions): number {
  const cells = line?.cells ?? [];
  const time = findName(cells, "time", options);
  if (time < 0) return 0;
  const roles = EVENT_ROLES.filter((role) => findName(cells, role, options) >= 0).length;
  const first = below[Number(isUnitsRow(below, time))]?.cells[time] ?? "";
  // "Date,2024-05-01" is part of a title, but a header may have a column called "2024" or "404".
  const isOverDates = isCalendarTime(first) && !cells.some(isCalendarTime);
  if (cells.some(looksLikeTime) && roles === 1 && !isOverDates) return 0;
  return roles + (looksLikeTime(first) ? EVENT_ROLES.length : 0);
}

/** Such as `UTC,req/s,ms` or `,orders`: no values, but a time's format or words over numbers. */
function isUnitsRow([line, next]: Line[], timeIndex: number): boolean {
  if (!line || !next?.cells.some(looksLikeTime)) return false;
  const time = line.cells[timeIndex] ?? "";
  // 1 is the unit of a plain count, as in 1/s.
  const isValue = (cell: string) =>
    !/^1(?:\/|$)/.test(cell) && (looksLikeTime(cell) || parseAmount(cell) !== undefined);
  if (looksLikeTime(time) || line.cells.some(isValue)) return false;
  const describesNumbers = (cell: string, index: number) =>
    parseAmount(next.cells[index] ?? "") !== undefined &&
    (isUnit(cell) || (index !== timeIndex && !/\d/.test(time + cell) && !isUnknown(cell)));
  return TIME_FORMAT.test(time) || line.cells.some(describesNumbers);
}

function isUnit(cell: string): boolean {
  return parseUnit(bareUnit(cell)) !== undefined || /^(?:utc|gmt)$/i.test(bareUnit(cell));
}

/** The first of those with the highest score above 0. */
function best<One>(all: One[], scoreOf: (one: One, at: number) => number): One | undefined {
  const scores = all.map(scoreOf);
  const highest = Math.max(0, ...scores);
  return highest > 0 ? all[scores.indexOf(highest)] : undefined;
}
