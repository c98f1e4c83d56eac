// Makes samples of rows that each count one interval.
import { formatDuration } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import { quote, quoteList } from "../read/reading.ts";
import type { LoadSeries } from "./load.ts";

export const LONGEST_INTERVAL_MS = 86_400_000;
/** So many equal gaps in a row are a spacing, and not intervals that went missing. */
const STEADY_GAPS = 48;
/** Rows that share times closer than this are single requests, and not one for each host. */
const SHORTEST_SHARED_MS = 10_000;

export interface CountRow {
  atMs: number;
  count: number;
  serviceMs: number;
  /** Which part of the traffic it counts, such as a host. Empty if the file does not say. */
  label: string;
}

export interface Counting {
  intervalMs: number | undefined;
  /** Where the counts are rates. */
  perMs: number | undefined;
  note(text: string): void;
}

export function seriesOfCounts(process: string, given: CountRow[], how: Counting): LoadSeries {
  const rows = onePerTime(process, given, how.note);
  const intervalMs = how.intervalMs ?? spacingOf(process, rows);
  const factor = how.perMs ? intervalMs / how.perMs : 1;
  const known = rows.filter(({ count }) => !Number.isNaN(count));
  if (isRunningTotal(known)) {
    how.note(
      `the counts of ${quote(process)} hardly ever fall; if they are a running total, export each interval's increase`,
    );
  }
  const cells = known.flatMap((row) => [row.atMs, intervalMs, row.count * factor, row.serviceMs]);
  return { process, samples: Float64Array.from(cells) };
}

/** A counter falls only when its process restarts. */
function isRunningTotal(rows: CountRow[]): boolean {
  const steps = rows.slice(1).map((row, before) => row.count - (rows[before] as CountRow).count);
  const falls = steps.filter((step) => step < 0).length;
  const rises = steps.filter((step) => step > 0).length;
  return steps.length >= STEADY_GAPS && rises > STEADY_GAPS * falls;
}

/**
 * Whether times, in any order, look like the starts of intervals, of which some may be missing. In
 * a log that is exact to the second every gap is a whole number of seconds too, so short intervals
 * must follow one another, once each.
 */
export function isPeriodic(timesMs: number[]): boolean {
  const distinct = [...new Set(timesMs)].sort((a, b) => a - b);
  const gaps = gapsOf(distinct);
  const usualMs = usualGap(gaps);
  const isSteady = areMost(gaps, (gap) => isAbout(gap, usualMs));
  if (usualMs < SHORTEST_SHARED_MS) return isSteady && distinct.length === timesMs.length;
  return isSteady || areMost(gaps, (gap) => Math.round(gap / 1000) % (usualMs / 1000) === 0);
}

/**
 * Rows of one time that have different labels, such as hosts, are parts of a whole. So are those
 * with one label, if their counts usually differ. Otherwise they are from overlapping exports.
 */
function onePerTime(process: string, rows: CountRow[], note: Counting["note"]): CountRow[] {
  const byTimeAndLabel = (a: CountRow, b: CountRow) =>
    a.atMs - b.atMs || Number(a.label > b.label) - Number(a.label < b.label);
  const repeats = runsOf(rows.toSorted(byTimeAndLabel), (a, b) => byTimeAndLabel(a, b) === 0);
  const differing = repeats.filter((group) =>
    group.some((row) => !Object.is(row.count, group[0]?.count)),
  );
  const areParts = differing.length > repeats.length / 4;
  if (repeats.length < rows.length) {
    const fate = areParts ? "their counts are added up" : "the highest count of each is taken";
    note(`rows of ${quote(process)} share their times; ${fate}`);
  }
  const parts = repeats.map((group) => merged(group, areParts ? sumOf : highestOf));
  const added = new Set<string>();
  const wholes = runsOf(parts, (a, b) => a.atMs === b.atMs).map((group) => {
    const total = group.find(({ label }) => /^(?:total|all)$/i.test(label));
    if (!total && group.length > 1)
      for (const { label } of group) added.add(label.replaceAll("\t", " "));
    return total ?? merged(group, sumOf);
  });
  if (added.size > 0)
    note(`the counts of ${quoteList([...added])} are added up for ${quote(process)}`);
  return wholes;
}

function runsOf(rows: CountRow[], areAlike: (a: CountRow, b: CountRow) => boolean): CountRow[][] {
  const runs: CountRow[][] = [];
  for (const row of rows) {
    const last = runs.at(-1);
    if (last && areAlike(last[0] as CountRow, row)) last.push(row);
    else runs.push([row]);
  }
  return runs;
}

function merged(rows: CountRow[], merge: (one: CountRow, other: CountRow) => CountRow): CountRow {
  const known = rows.filter(({ count }) => !Number.isNaN(count));
  return known.length === 0 ? (rows[0] as CountRow) : known.reduce(merge);
}

function highestOf(one: CountRow, other: CountRow): CountRow {
  return other.count > one.count ? other : one;
}

function sumOf(one: CountRow, other: CountRow): CountRow {
  const count = one.count + other.count;
  const share = count > 0 ? other.count / count : 0;
  const [mine, theirs] = [one.serviceMs, other.serviceMs];
  const mixed = mine + share * (theirs - mine);
  const serviceMs = Number.isNaN(mixed) ? (Number.isNaN(mine) ? theirs : mine) : mixed;
  return { ...one, count, serviceMs };
}

function spacingOf(process: string, rows: CountRow[]): number {
  const gaps = gapsOf(rows.map(({ atMs }) => atMs));
  // A lone row is too little history, whatever it covers.
  const usualMs = usualGap(gaps) || 60_000;
  const refuse = (cause: string) =>
    new SumbucketError("invalid", `the rows of ${quote(process)} ${cause}`);
  if (usualMs > LONGEST_INTERVAL_MS) throw refuse("are over a day apart; export finer intervals");

  if (!fitsSpacing(gaps, usualMs)) {
    throw refuse(
      "are not evenly spaced; give the --interval that a count covers. For single requests, remove the column of counts or, if it holds their durations, name it with --duration-column",
    );
  }
  let run = 0;
  gaps.forEach((gap, index) => {
    run = !isAbout(gap, usualMs) && isAbout(gap, gaps[index - 1] ?? 0) ? run + 1 : 0;
    if (run < STEADY_GAPS) return;
    const from = new Date(rows[index - run]?.atMs ?? 0).toISOString();
    throw refuse(
      `are ${formatDuration(usualMs)} apart, but ${formatDuration(gap)} from ${from}; export one interval throughout, or give --interval`,
    );
  });
  return usualMs;
}

/** Whether most gaps are whole numbers of the usual one. */
function fitsSpacing(gaps: number[], usualMs: number): boolean {
  return areMost(gaps, (gap) => isAbout(gap, usualMs * Math.round(gap / usualMs), usualMs));
}

function areMost(gaps: number[], test: (gapMs: number) => boolean): boolean {
  return gaps.filter(test).length >= 0.8 * gaps.length;
}

function gapsOf(sortedMs: number[]): number[] {
  return sortedMs.slice(1).map((atMs, index) => atMs - (sortedMs[index] as number));
}

/** The median of the short gaps: the long ones are missing rows. 0 if there are none. */
function usualGap(gaps: number[]): number {
  const sorted = Float64Array.from(gaps).sort();
  const shortMs = sorted[Math.floor(sorted.length / 10)] ?? 0;
  const short = sorted.filter((gap) => gap < 1.5 * shortMs);
  const medianMs = short[short.length >> 1] ?? 0;
  return medianMs < 5000 ? medianMs : Math.round(medianMs / 1000) * 1000;
}

function isAbout(gapMs: number, wantedMs: number, scaleMs = wantedMs): boolean {
  return Math.abs(gapMs - wantedMs) <= 0.15 * scaleMs;
}
