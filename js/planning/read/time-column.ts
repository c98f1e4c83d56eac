// Finds a table's time: by the user's choice, by its name, or by what it holds.
import { DAY_MS } from "../../core/duration.ts";
import { type Column, indexesNamedAs, isNamedAs } from "./columns.ts";
import { isDateAlone, isTimeOfDay, parseDate } from "./dates.ts";
import { roughNumber } from "./numbers.ts";
import { quote, quoteChoice, quoteList, type Reading } from "./reading.ts";
import { type Cell, textOf } from "./rows.ts";
import { isCalendarTime, isSpreadsheetDay } from "./times.ts";

/** Names of columns whose numbers or clock readings are no moment, whatever they look like. */
const NOT_A_MOMENT =
  /\b(?:id|bytes|size|count|sum|total|value|phone|duration|elapsed|latency|runtime|took|service|response|request)\b/;

/** Spreadsheets often keep the `date` apart from the time of day. */
export interface TimeColumns {
  time: Column;
  date?: Column | undefined;
}

/** `columns` are those that are free to hold the time. Text is why none does. */
export function findTimeColumns(
  columns: Column[],
  chosen: Column | undefined,
  reading: Reading,
): TimeColumns | string {
  const simpleNames = columns.map(({ simpleName }) => simpleName);
  const named = indexesNamedAs("time", simpleNames).map((index) => columns[index] as Column);
  const usual = chosen ?? named[0];
  const pair = usual && paired(usual, columns);
  if (pair && (chosen || pair.date || !holdsSomethingElse(pair.time))) return pair;

  const found = [...new Set([...named, ...columns])].filter(holdsMoments);
  const time = found.find(({ words }) => /time|date/.test(words)) ?? found[0] ?? usual;
  if (!time) return whyNoTime(columns);
  if (found.length > 1) {
    reading.note(`${quote(time.label)} is taken as the time; --time-column names another`);
  }
  return paired(time, columns);
}

export function timeOf(cells: Cell[], { time, date }: TimeColumns): Cell {
  const cell = cells[time.index];
  if (!date) return cell;
  const [day, text] = [textOf(cells[date.index]), textOf(cell)];
  const clock = isHour(text) ? `${text}:00` : text;
  if (!isDayNumber(day)) return isTimeOfDay(clock) ? `${day} ${clock}` : cell;
  const clockMs = Number(parseDate(`1970-01-01 ${clock}`) ?? roughNumber(text) * DAY_MS);
  // A spreadsheet holds noon as 0.5, and not to the millisecond.
  return Number.isNaN(clockMs) ? cell : Number(day) + Math.round(clockMs / 1000) / 86_400;
}

const isDayNumber = (text: string) => /^\d{5}$/.test(text) && isSpreadsheetDay(Number(text));
const isHour = (text: string) => /^\d\d?$/.test(text);

/** A `time` may be how long a request took, and an `at` its log level. */
function holdsSomethingElse(column: Column): boolean {
  if (column.holds((value) => !/\d/.test(value))) return true;
  if (!column.holdsAmounts || column.holds(isTimeOfDay) || holdsMoments(column)) return false;
  const numbers = column.values.map(roughNumber);
  const isRising = numbers.every((number, row) => number >= (numbers[row - 1] ?? -Infinity));
  return !isRising || numbers[0] === numbers.at(-1);
}

function holdsMoments(column: Column): boolean {
  if (column.holds((value) => parseDate(value) !== undefined)) return true;
  if (NOT_A_MOMENT.test(column.words) || isNamedAs("account", column.name)) return false;
  const numbers = column.values.map(roughNumber);
  return (
    column.holds(isCalendarTime) ||
    (numbers.every(isSpreadsheetDay) && !numbers.every(Number.isInteger))
  );
}

/** With the column that completes it, where it holds only a date or only a time of day. */
function paired(column: Column, columns: Column[]): TimeColumns {
  const others = columns.filter((other) => other !== column);
  const named = others.find(({ simpleName }) => /^(?:event)?(?:date|day)$/.test(simpleName));
  const isFraction = named?.holds(isDayNumber) && column.holds((value) => roughNumber(value) < 1);
  if (isFraction || holdsClocks(column)) {
    return { time: column, date: named ?? others.find((other) => other.holds(isDateAlone)) };
  }
  const clock = others.find((other) => holdsClocks(other) && !NOT_A_MOMENT.test(other.words));
  return clock && column.holds(isDateAlone) ? { time: clock, date: column } : { time: column };
}

function holdsClocks(column: Column): boolean {
  return column.holds(
    /^(?:date)?hour(?:ofday)?$/.test(column.simpleName)
      ? (value) => isHour(value) || isTimeOfDay(value)
      : isTimeOfDay,
  );
}

/** It offers `--time-column` only for a column that the flag would make readable. */
function whyNoTime(columns: Column[]): string {
  const among = `no time column among ${quoteList(columns.map(({ label }) => label))}`;
  const clock = columns.find((column) => column.holds((value) => /\d:\d\d/.test(value)));
  if (clock) {
    return `${among}; ${quote(clock.label)} holds ${quote(clock.values[0] ?? "")}, but a time needs its date and year, and is in UTC or has an offset, as in 2024-01-31 09:30:00+02:00`;
  }
  const numeric = columns.filter((column) => column.holdsAmounts && !column.cellUnit);
  if (numeric.length === 0) return `${among}; none holds dates or numbers, so export one that does`;
  const which = quoteChoice(numeric.map(({ label }) => label));
  return `${among}; none holds dates, but if ${which} counts seconds from some start, name it with --time-column`;
}
