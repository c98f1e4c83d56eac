// Cuts an outcome down to what a screen can show, so that drawing costs the same for any trace.
import { replaySeries } from "../../preview/replay.ts";
import type { NewsRow } from "../../preview/types.ts";
import type { Mark, Outcome } from "./outcome.ts";

/** Seconds on the trace's clock. */
export type Span = [from: number, to: number];

export interface TimelineRequest {
  /** Default: all of it. */
  span: Span | undefined;
  /** The email to show. Default: a scenario's news, or the largest, or on a running clock the newest. */
  email: number | undefined;
  /** On a running clock, nothing later has happened yet. */
  now: number | undefined;
}

const COLUMNS = [
  "events",
  "pending",
  "bucketSize",
  "speedUp",
  "speedDown",
  "accelerationUp",
  "accelerationDown",
] as const;
export type Column = (typeof COLUMNS)[number];

export interface Timeline {
  events: number;
  emails: number;
  whole: Span;
  span: Span;
  /** Where a step is longer than a minute, each column has the extreme of its minutes. */
  stepMinutes: number;
  times: number[];
  columns: Record<Column, number[]>;
  /** Of emails too close together to tell apart, the largest. */
  marks: Mark[];
  /** Likewise, the first. */
  news: NewsRow[];
  selected: Mark | undefined;
  /** On a running clock: the open bucket, as it goes if nothing more comes. */
  upcoming: Mark | undefined;
  rivals: { name: string; emails: number; times: number[] }[];
}

const MAX_STEPS = 1000;
const MAX_MARKS = 300;
const MAX_NEWS = 100;
const LEAST_MARGIN_SECONDS = 180;

export async function timelineOf(outcome: Outcome, request: TimelineRequest): Promise<Timeline> {
  const { now = Number.POSITIVE_INFINITY } = request;
  const sent = outcome.marks.filter(({ time }) => time <= now);
  const whole = wholeSpan(outcome);
  // An address may have been made for another file.
  const isAstray = ([from, to]: Span) =>
    request.now === undefined && (to < whole[0] || from > whole[1]);
  const span = !request.span || isAstray(request.span) ? whole : request.span;
  const news = outcome.isGenerated ? sent.find(({ reason }) => reason === "new-kind") : undefined;
  const usual = request.now === undefined ? (news ?? largest(sent)) : sent.at(-1);
  const selected = request.email ? (sent[request.email - 1] ?? sent.at(-1)) : usual;
  const rank = (mark: Mark) => (mark === selected ? Number.POSITIVE_INFINITY : mark.count);
  return {
    events: outcome.trace.timesMs.length,
    emails: sent.length,
    whole,
    span,
    ...(await stepsOf(outcome, span, now)),
    marks: thinned(sent, span, MAX_MARKS, ({ time }) => time, rank),
    news: thinned(
      outcome.news.filter(({ time }) => time <= now),
      span,
      MAX_NEWS,
      ({ time }) => time,
      () => 0,
    ),
    selected,
    upcoming: outcome.marks[sent.length],
    rivals: outcome.rivals.map(({ name, times }) => {
      const past = times.filter((time) => time <= now);
      return { name, emails: past.length, times: thinned(past, span, MAX_STEPS, Number, () => 0) };
    }),
  };
}

function wholeSpan({ marks }: Outcome): Span {
  const from = marks[0]?.oldestTime ?? 0;
  const to = marks.at(-1)?.time ?? 0;
  const margin = Math.max((to - from) / 40, LEAST_MARGIN_SECONDS);
  return [from - margin, to + 2 * margin];
}

function largest(marks: Mark[]): Mark | undefined {
  return marks.reduce((best, mark) => (best && best.count >= mark.count ? best : mark), marks[0]);
}

/** The highest ranking of `items`, which are in time order, in each of `slots` parts of `span`. */
function thinned<Item>(
  items: Iterable<Item>,
  [from, to]: Span,
  slots: number,
  timeOf: (item: Item) => number,
  rank: (item: Item) => number,
): Item[] {
  const kept = new Map<number, Item>();
  for (const item of items) {
    if (timeOf(item) < from) continue;
    if (timeOf(item) > to) break;
    const slot = Math.floor((slots * (timeOf(item) - from)) / (to - from));
    const rival = kept.get(slot);
    if (rival === undefined || rank(item) > rank(rival)) kept.set(slot, item);
  }
  return [...kept.values()];
}

async function stepsOf({ trace, policy }: Outcome, [from, to]: Span, now: number) {
  const stepMinutes = Math.ceil((to - from) / 60 / MAX_STEPS);
  const stepSeconds = 60 * stepMinutes;
  const start = Math.floor(from / stepSeconds) * stepSeconds;
  const end = Math.min(to, now);
  // One more than holds `end`, since a step is drawn up to the start of the next.
  const length = Math.max(Math.floor((end - start) / stepSeconds) + 2, 0);
  const times = Array.from({ length }, (_, step) => Math.min(start + step * stepSeconds, now));
  const columns = Object.fromEntries(
    COLUMNS.map((name) => [name, times.map(() => 0)]),
  ) as Timeline["columns"];

  for (const row of await replaySeries(trace, { policy })) {
    if (row.time < start) continue;
    if (row.time > end) break;
    const step = Math.floor((row.time - start) / stepSeconds);
    const keep = (name: Column, extreme: typeof Math.max, value: number) => {
      columns[name][step] = extreme(columns[name][step] as number, value);
    };
    keep("events", Math.max, row.count);
    keep("pending", Math.max, row.pending);
    keep("bucketSize", Math.max, row.pending > 0 ? row.bucketSize : 0);
    keep("speedUp", Math.max, row.speed);
    keep("speedDown", Math.min, row.speed);
    keep("accelerationUp", Math.max, row.acceleration);
    keep("accelerationDown", Math.min, row.acceleration);
  }
  return { stepMinutes, times, columns };
}
