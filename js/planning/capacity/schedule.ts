// The schedule format: time zones, each with windows such as
//   {"duration": "1645-1715", "days": "mon-fri", "web": 60, "worker": 10}
import { z } from "zod";
import { WEEKDAYS } from "../../core/duration.ts";
import { invalid } from "../../core/errors.ts";
import { isTimeZone, TIME_ZONE_HINT } from "../../core/time-zone.ts";
import { isProcessName, MAX_PROCESSES, PROCESS_HINT } from "../load/load.ts";
import { quote } from "../read/reading.ts";
import { isObject } from "../read/records.ts";
import { MAX_SERVERS } from "./options.ts";

const EVERY_DAY = 0b111_1111;
const DAY_MINUTES = 24 * 60;
const MAX_WINDOWS = 10_000;
const MAX_ZONES = 100;

/** For types and for the API's description. `parseSchedule` does the checking. */
export const scheduleSchema = z
  .record(
    z.string(),
    z.array(
      z
        .object({
          duration: z.string().describe("HHMM-HHMM, without its end. 2359 means midnight."),
          days: z
            .union([z.string(), z.array(z.string())])
            .optional()
            .describe("Such as mon-fri."),
        })
        .catchall(z.union([z.number(), z.string(), z.array(z.string())]).optional()),
    ),
  )
  .meta({
    id: "Schedule",
    description: "Windows by time zone. Their other keys are process types.",
  });

export type Schedule = z.input<typeof scheduleSchema>;
export type ScheduleWindow = Schedule[string][number];

export interface Span {
  /** Those it starts on. Bit 0 is Monday. */
  days: number;
  startMinute: number;
  endMinute: number;
}

export interface Window extends Span {
  timeZone: string;
  servers: Record<string, number>;
}

/** `path` prefixes the field that an error names. */
export function parseSchedule(schedule: unknown, path = ""): Window[] {
  if (!isObject(schedule)) {
    throw invalid(path || "schedule", "must be an object that maps time zones to lists of windows");
  }
  const zones = Object.entries(schedule);
  const size = zones.reduce((sum, [, list]) => sum + (Array.isArray(list) ? list.length : 0), 0);
  if (zones.length > MAX_ZONES || size > MAX_WINDOWS) {
    throw invalid(
      path || "schedule",
      `may have at most ${MAX_ZONES} zones and ${MAX_WINDOWS} windows`,
    );
  }
  const windows = zones.flatMap(([timeZone, list]) => {
    const field = path ? `${path}.${timeZone}` : timeZone;
    if (!isTimeZone(timeZone)) throw invalid(field || '""', TIME_ZONE_HINT);
    if (!Array.isArray(list)) throw invalid(field, "must be a list of windows");
    return list.map((window, index) => ({
      timeZone,
      ...parseWindow(window, `${field}[${index}]`),
    }));
  });
  if (processesOf(windows).length > MAX_PROCESSES) {
    throw invalid(path || "schedule", `may have at most ${MAX_PROCESSES} process types`);
  }
  return windows;
}

export function processesOf(windows: Window[]): string[] {
  return [...new Set(windows.flatMap(({ servers }) => Object.keys(servers)))].sort();
}

/** Windows of one zone, days and hours become one. */
export function writeSchedule(windows: Window[]): Schedule {
  const firstDay = ({ days }: Span) => days & -days;
  const inOrder = windows.toSorted(
    (a, b) => firstDay(a) - firstDay(b) || a.startMinute - b.startMinute,
  );
  const schedule: Schedule = {};
  const written = new Map<string, ScheduleWindow>();
  for (const window of inOrder) {
    const span = writeSpan(window);
    const key = JSON.stringify([window.timeZone, span]);
    if (!written.has(key)) {
      written.set(key, span);
      schedule[window.timeZone] ??= [];
      schedule[window.timeZone]?.push(span);
    }
    Object.assign(written.get(key) as ScheduleWindow, window.servers);
  }
  return schedule;
}

export function writeSpan({ days, startMinute, endMinute }: Span): {
  duration: string;
  days?: string;
} {
  const clock = (minute: number) => clockText(Math.min(minute, DAY_MINUTES - 1)).replace(":", "");
  const duration = `${clock(startMinute)}-${clock(endMinute)}`;
  if (days === EVERY_DAY) return { duration };
  const bits = WEEKDAYS.map((_, day) => (days >> day) & 1).join("");
  const runs = [...bits.matchAll(/1+/g)].map(({ 0: run, index }) =>
    [...new Set([index, index + run.length - 1])]
      .map((day) => WEEKDAYS[day]?.slice(0, 3))
      .join("-"),
  );
  return { duration, days: runs.join(",") };
}

export function clockText(minute: number): string {
  return [Math.floor(minute / 60), minute % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
}

function parseWindow(window: unknown, field: string): Omit<Window, "timeZone"> {
  if (!isObject(window))
    throw invalid(field, 'must be a window such as {"duration": "0900-0930", "web": 20}');
  if (Object.keys(window).length > MAX_PROCESSES + 2)
    throw invalid(field, `may have at most ${MAX_PROCESSES} process types`);
  const { duration, days, ...servers } = window;
  const hours = parseHours(duration, `${field}.duration`);
  for (const [process, count] of Object.entries(servers)) {
    if (!isProcessName(process)) throw invalid(`${field}.${process}`, PROCESS_HINT);
    if (typeof count !== "number" || !Number.isInteger(count) || count < 0 || count > MAX_SERVERS) {
      throw invalid(
        `${field}.${process}`,
        `${is(count)} must be a whole number from 0 to ${MAX_SERVERS}`,
      );
    }
  }
  if (Object.keys(servers).length === 0) throw invalid(field, 'has no count, such as "web": 20');
  return {
    ...hours,
    days: parseDays(days, `${field}.days`),
    servers: servers as Window["servers"],
  };
}

function parseHours(duration: unknown, field: string): Omit<Span, "days"> {
  const ends = typeof duration === "string" ? duration.split(/[-–]/) : [];
  const [startMinute, endMinute] = ends.map((text) => {
    const [, hours, minutes] = /^(\d\d|\d(?=:)):?([0-5]\d)$/.exec(text.trim()) ?? [];
    const minute = Number(hours) * 60 + Number(minutes);
    return minute === DAY_MINUTES - 1 ? DAY_MINUTES : minute <= DAY_MINUTES ? minute : undefined;
  });
  if (ends.length !== 2 || startMinute === undefined || endMinute === undefined) {
    throw invalid(field, `${is(duration)} must be two times of day, such as 1645-1715`);
  }
  if (startMinute === endMinute || startMinute - endMinute === DAY_MINUTES) {
    throw invalid(
      field,
      `${is(duration)} must end at another time than it starts; all day is 0000-2359`,
    );
  }
  return { startMinute, endMinute };
}

function parseDays(days: unknown, field: string): number {
  if (days === undefined) return EVERY_DAY;
  const refuse = () =>
    invalid(field, `${is(days)} must be weekdays, such as "mon-fri" or "sat,sun"`);
  const parts = [days].flat();
  if (!parts.every((part) => typeof part === "string")) throw refuse();
  let bits = 0;
  for (const range of parts.join(",").toLowerCase().split(",")) {
    const ends = range
      .split(/[-–]/)
      .map((end) => end.trim())
      .map((end) => WEEKDAYS.findIndex((name) => end.length >= 3 && name.startsWith(end)));
    const [first = -1, last = first] = ends;
    if (ends.length > 2 || first < 0 || last < 0) throw refuse();
    for (let ahead = 0; ahead <= (last - first + 7) % 7; ahead++)
      bits |= 1 << ((first + ahead) % 7);
  }
  return bits;
}

function is(value: unknown): string {
  if (value === undefined) return "is missing, and";
  return `is ${typeof value === "string" ? quote(value) : JSON.stringify(value).slice(0, 60)}, but`;
}
