// Surges, scored by NAB's standard profile (Lavin and Ahmad, 2015).
import { replayNews, type TraceEvent } from "../../../js/apps/preview/index.ts";

const UNSCORED_ROWS = 750;
const ROW_SECONDS = 300;
const FALSE_ALARM_COST = 0.11;

export type SeriesRow = Record<"count" | "labelled", string>;

function* eventsOf(rows: SeriesRow[], startSeconds: number): Generator<TraceEvent> {
  for (const [row, { count }] of rows.entries()) {
    for (let each = 0; each < Number(count); ++each)
      yield { time: startSeconds + ROW_SECONDS * (row + each / Number(count)), title: "Mention" };
  }
}

function windowsOf(rows: SeriesRow[]): { first: number; last: number }[] {
  const isIn = (row: number) => rows[row]?.labelled === "1";
  const windows = [];
  for (let first = 0; first < rows.length; ++first) {
    if (!isIn(first) || isIn(first - 1)) continue;
    let last = first;
    while (isIn(last + 1)) ++last;
    if (last >= UNSCORED_ROWS) windows.push({ first, last });
  }
  return windows;
}

/** From 1 at a window's start, through 0 at its end, to -1. */
const worthAt = (place: number): number => (place > 3 ? -1 : 2 / (1 + Math.exp(5 * place)) - 1);

export async function measureSurges(rows: SeriesRow[], startSeconds: number) {
  const news = await replayNews(eventsOf(rows, startSeconds));
  const alarmRows = news
    .filter((row) => row.news === "surge")
    .map(({ time }) => Math.floor((time - startSeconds) / ROW_SECONDS));
  const alarms = [...new Set(alarmRows)].filter((row) => row >= UNSCORED_ROWS);
  const windows = windowsOf(rows);
  let [points, found] = [0, 0];
  for (const { first, last } of windows) {
    const alarm = alarms.find((row) => row >= first && row <= last);
    found += alarm === undefined ? 0 : 1;
    points +=
      alarm === undefined ? -1 : worthAt((alarm - last - 1) / (last - first + 1)) / worthAt(-1);
  }
  const falseAlarms = alarms.filter((row) => rows[row]?.labelled !== "1");
  for (const row of falseAlarms) {
    const before = windows.findLast(({ last }) => last < row);
    points +=
      FALSE_ALARM_COST *
      (before ? worthAt((row - before.last) / (before.last - before.first)) : -1);
  }
  return { points, windows: windows.length, found, falseAlarms: falseAlarms.length };
}

/** 0 is no alarms, and 100 is perfect. */
export const scoreOf = (points: number, windows: number): number =>
  (100 * (points + windows)) / (2 * windows);
