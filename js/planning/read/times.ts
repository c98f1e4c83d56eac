import { DAY_MS } from "../../core/duration.ts";
import type { Column } from "./columns.ts";
import { Convention } from "./convention.ts";
import { parseDate } from "./dates.ts";
import { parseNumber, roughNumber, wasRoundedBySpreadsheet } from "./numbers.ts";
import { DATE_ORDERS, DECIMAL_MARKS, TIME_UNITS, type TimeUnit } from "./options.ts";
import { quote, type Reading } from "./reading.ts";
import { type Cell, textOf } from "./rows.ts";
import { TIME_UNIT_MS, unitInName } from "./units.ts";

/** As seconds this is past the year 5000; as milliseconds it is 1973. */
export const SECONDS_LIMIT = 1e11;
/** A number below this (1973) counts from some start of its own, not from 1970. */
export const RELATIVE_CLOCK_LIMIT_MS = 1e11;

const PER_SECOND = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 } as const;
const UNIT_NAMES = { s: "seconds", ms: "milliseconds", us: "microseconds", ns: "nanoseconds" };
/** A later time is a slip, a stand-in for "never", or no epoch time, such as 20240105123000. */
const LATEST_MS = Date.UTC(2200, 0, 1);
const SPREADSHEET_DAY_0_MS = Date.UTC(1899, 11, 30);
/** 31 December 9999. */
const LAST_SPREADSHEET_DAY = 2_958_465;

export function looksLikeTime(text: string): boolean {
  return (parseNumber(text) ?? parseDate(text)) !== undefined;
}

/** A date, or an epoch time in any unit between 2001 and 2049. */
export function isCalendarTime(text: string): boolean {
  return (
    /^(?:1\d|2[0-4])\d{8}(?:\d{3}){0,3}(?:[.,]\d+)?$/.test(text) || parseDate(text) !== undefined
  );
}

/** A spreadsheet holds a date between 2000 and 2050 as 36526 to 54789, the time as a fraction. */
export function isSpreadsheetDay(number: number): boolean {
  return number >= 36_526 && number < 54_789;
}

/** In milliseconds, under any of its readings; NaN for no time. For judging a table's spacing. */
export function roughTimeMs(text: string): number {
  const date = parseDate(text);
  if (date !== undefined)
    return typeof date === "number" ? date : (date.mdy ?? date.dmy ?? Number.NaN);
  const number = roughNumber(text);
  return isSpreadsheetDay(number) ? spreadsheetMs(number) : toMs(number, unitBySize(number));
}

/** Reads a column of times, which all follow one set of conventions. */
export class TimeReader {
  /** Known after `finish`. Such times have no zone, like a date with no offset. */
  areSpreadsheetDays = false;
  readonly #reading: Reading;
  readonly #dateOrder: Convention<"dmy" | "mdy">;
  readonly #decimalMark: Convention<"point" | "comma">;
  /** Of small numbers, where the column's name says. */
  readonly #namedUnit: TimeUnit | undefined;
  readonly #isNamedDate: boolean;
  /** By row, for as long as every time could be a spreadsheet's day number. */
  #days: number[] | undefined;
  #lastDayAt: number | undefined;
  #first: { unit: TimeUnit; place: number } | undefined;
  #firstDateAt: number | undefined;
  #firstRelativeAt: number | undefined;

  constructor(column: Column, reading: Reading) {
    this.#reading = reading;
    this.#dateOrder = new Convention({ choices: DATE_ORDERS, option: "dateOrder" }, reading);
    this.#decimalMark = new Convention({ choices: DECIMAL_MARKS, option: "decimalMark" }, reading);
    const named = unitInName(column.name);
    this.#namedUnit = TIME_UNITS.find(
      (unit) => named?.kind === "duration" && named.factor === TIME_UNIT_MS[unit],
    );
    this.#isNamedDate = /\b(?:date|day)\b/.test(column.words);
    this.#days = reading.options.timeUnit || this.#namedUnit ? undefined : [];
  }

  /** In milliseconds; undefined while a convention is still open. */
  read(time: Cell, rowIndex: number): number | undefined {
    const reading = this.#reading;
    if (typeof time === "number") return this.#numberMs(time, rowIndex);
    if (typeof time === "boolean" || typeof time === "object") {
      throw reading.complain("the time must be text or a number");
    }
    const text = textOf(time);
    const number = parseNumber(text);
    if (number === undefined) return this.#dateMs(text, rowIndex);
    if (wasRoundedBySpreadsheet(text)) {
      const remedy = "format the column as a plain number and export it again";
      throw this.#complain(text, `was rounded by a spreadsheet; ${remedy}`);
    }
    if (typeof number === "number") return this.#numberMs(number, rowIndex);
    if (text.includes(",")) reading.mayUseDecimalComma = true;
    const value = this.#decimalMark.choose(number, text, rowIndex);
    return value === undefined ? undefined : this.#numberMs(value, rowIndex);
  }

  /** Calls `settle` for each time that was left open, or that the whole column shows to be another. */
  finish(settle: (rowIndex: number, timeMs: number) => void): void {
    const reading = this.#reading;
    this.#dateOrder.finish(settle);
    const plainMark = reading.mayUseDecimalComma ? undefined : "point";
    this.#decimalMark.finish((row, value) => settle(row, this.#numberMs(value, row)), plainMark);
    if (this.#days?.length) this.#settleDays(this.#days, settle);
    if (this.#firstDateAt === undefined || this.#firstRelativeAt === undefined) return;
    const cause = `the time is a small number, but that in ${reading.nameOf(this.#firstDateAt)} is a date`;
    throw reading.complain(cause, this.#firstRelativeAt);
  }

  #settleDays(days: number[], settle: (rowIndex: number, timeMs: number) => void): void {
    const reading = this.#reading;
    // As seconds, day numbers span five hours at most, which is no history to plan from.
    this.areSpreadsheetDays =
      !reading.wantsMessages || this.#isNamedDate || !days.every(Number.isInteger);
    reading.note(
      this.areSpreadsheetDays
        ? "the times are taken as a spreadsheet's day numbers; if they are seconds, give --time-unit s"
        : "the times are taken as seconds; if they are a spreadsheet's day numbers, format them as dates",
    );
    reading.place = this.#lastDayAt ?? reading.place;
    for (const [row, day] of this.areSpreadsheetDays ? days.entries() : []) {
      this.#checkYear(day, spreadsheetMs(day));
      settle(row, spreadsheetMs(day));
    }
  }

  #numberMs(value: number, rowIndex: number): number {
    const reading = this.#reading;
    if (Math.floor(value) === LAST_SPREADSHEET_DAY) this.#lastDayAt ??= reading.place;
    else if (!isSpreadsheetDay(value)) this.#days = undefined;
    if (this.#days) this.#days[rowIndex] = value;
    const given = reading.use("timeUnit");
    const isSmall = Math.abs(value) < RELATIVE_CLOCK_LIMIT_MS / 100;
    const isNamed = isSmall || this.#first?.unit === this.#namedUnit;
    const unit = given ?? (isNamed ? this.#namedUnit : undefined) ?? unitBySize(value);
    // One unit holds for the whole column.
    this.#first ??= { unit, place: reading.place };
    const timeMs = toMs(value, this.#first.unit);
    if (unit !== this.#first.unit && new Date(timeMs).getUTCFullYear() !== 9999) {
      const earlier = `${reading.nameOf(this.#first.place)} like ${UNIT_NAMES[this.#first.unit]}`;
      throw this.#complain(
        value,
        `looks like ${UNIT_NAMES[unit]}, but that in ${earlier}; correct one of them`,
      );
    }
    if (!given || Math.abs(timeMs) >= SECONDS_LIMIT * 1000) this.#checkYear(value, timeMs);
    if (Math.abs(timeMs) < RELATIVE_CLOCK_LIMIT_MS) this.#firstRelativeAt ??= reading.place;
    return timeMs;
  }

  #dateMs(text: string, rowIndex: number): number | undefined {
    if (text === "") throw this.#reading.complain("the time is missing");
    const date = parseDate(text);
    if (date === undefined) {
      throw this.#reading.complain(
        `cannot read the time ${quote(text)}; expected epoch seconds, or a real date such as 2024-01-31 09:30:00 in UTC or with an offset such as +02:00; --time-format states another form`,
      );
    }
    this.#checkYear(text, typeof date === "number" ? date : (date.dmy ?? date.mdy ?? 0));
    this.#firstDateAt ??= this.#reading.place;
    return typeof date === "number" ? date : this.#dateOrder.choose(date, text, rowIndex);
  }

  #checkYear(time: string | number, timeMs: number): void {
    if (Math.abs(timeMs) < LATEST_MS) return;
    const year = new Date(Math.min(timeMs, 8.64e15)).getUTCFullYear();
    const other = typeof time === "number" ? ", or give --time-unit or --time-format" : "";
    throw this.#complain(
      time,
      `is in the year ${year}, so it is a slip or stands for "never"; correct it${other}`,
    );
  }

  #complain(time: string | number, cause: string): Error {
    return this.#reading.complain(`the time ${quote(String(time))} ${cause}`);
  }
}

function toMs(value: number, unit: TimeUnit): number {
  return Math.round(unit === "s" ? value * 1000 : value / (PER_SECOND[unit] / 1000));
}

function unitBySize(value: number): TimeUnit {
  return TIME_UNITS.find((unit) => Math.abs(value) < SECONDS_LIMIT * PER_SECOND[unit]) ?? "ns";
}

/** With up to seven decimals, a day number is not exact to the millisecond, so a whole second is meant. */
function spreadsheetMs(day: number): number {
  const stepMs = Number(day.toFixed(7)) === day ? 1000 : 1;
  return SPREADSHEET_DAY_0_MS + Math.round((day * DAY_MS) / stepMs) * stepMs;
}
