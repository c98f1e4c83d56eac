// Which rows a recap has. Every event is on a row of a list, or else on a line of the kinds.

import type { Draft, Excerpt, Line, RankedKind } from "../../core/generated/messages.ts";
import { type AlertRow, alertRows, isAlert } from "./alert-lines.ts";
import { eventsIn, standsOut } from "./kind-rows.ts";
import type { ListedEvent, Listing } from "./listing.ts";
import { foldedRoutine, hasChanged } from "./news.ts";
import { eventRows, type FactRow, factRow, groupRow } from "./recap-lines.ts";
import { inSections } from "./sections.ts";

/** A recap that this many rows tell in full is a plain list. */
const FEW_ROWS = 20;
/** With more kinds than this, their examples are enough. */
const FEW_KINDS = 6;
/** Of a kind whose rows cannot tell all of it, so that its line must. */
const ROWS_BESIDE_LINE = 5;

export interface EventList {
  /** Groups, and the first of the other events. */
  opening: ListedEvent[];
  unlisted: number;
  closing: ListedEvent[];
}

export interface Contents {
  /** Urgent events that had to wait, and alerts. */
  leading: ListedEvent[];
  alerts: AlertRow[];
  isAllAlerts: boolean;
  facts: FactRow[];
  /** For templates. */
  events: EventList;
  /** As much as the default layout shows beside the kinds. */
  shownEvents: EventList;
  /** Whether the kinds tell the whole recap. Else they add what the lists leave untold. */
  isByKind: boolean;
  shownKinds: RankedKind[];
  /** How many routine events are on lines that are left out. */
  foldedCount: number;
  /** The events whose titles are on the rows. */
  excerpts: Excerpt[];
}

const urgentFirst = (a: Line, b: Line): number => Number(b.isUrgent) - Number(a.isUrgent);
const largestFirst = (a: Line, b: Line): number => b.count - a.count;
const newestOf = (lines: Line[]): Excerpt[] => lines.map(({ newest }) => newest);

export function contentsOf(draft: Draft, listing: Listing): Contents {
  const { email, isActivity } = draft;
  const { lines } = listing.detail;
  const kindOf = ({ newest }: Line) => draft.kinds.find(({ number }) => number === newest.kind);
  const notice = (line: Line): number => {
    const kind = kindOf(line);
    return kind && standsOut(kind) ? draft.kinds.length - draft.kinds.indexOf(kind) : 0;
  };
  const rowsOf = (some: Line[]) => some.map((line) => groupRow(line, kindOf(line), listing));

  const alertLines = draft.groups.filter(({ newest }) => isAlert(newest));
  const alerts = alertRows(alertLines, listing).slice(0, lines);
  const isAllAlerts = alerts.length > 0 && eventsIn(alertLines) === email.count;
  const urgent = draft.urgent.slice(0, lines);
  const leading = [...eventRows(urgent, listing), ...alerts.map(({ event }) => event)];
  const facts = draft.facts.toSorted(urgentFirst).slice(0, lines);
  const groups = draft.groups
    .filter((line) => !alertLines.includes(line))
    .toSorted((a, b) => urgentFirst(a, b) || notice(b) - notice(a) || b.count - a.count)
    .slice(0, isActivity ? 2 * lines : lines);
  const singles = [...draft.first, ...draft.newest].slice(0, Math.max(FEW_ROWS, 2 * lines));

  const outsideLists = email.count - email.dropped - eventsIn([...leading, ...groups, ...facts]);
  const unlisted = Math.max(0, outsideLists - singles.length);
  // With nothing left out between them, the first and the newest are one list.
  const hasGap = unlisted > 0 && singles.at(-1) === draft.newest.at(-1);
  const split = hasGap ? draft.first.length : singles.length;
  const events = {
    opening: [...rowsOf(groups), ...eventRows(singles.slice(0, split), listing)],
    unlisted,
    closing: eventRows(singles.slice(split), listing),
  };
  const common = {
    ...{ leading, alerts, isAllAlerts, events },
    facts: facts.map((line) => factRow(line, listing)),
  };
  const rowCount = leading.length + facts.length + events.opening.length;
  // Only the lines can put what changed first.
  const hasNews =
    email.count > 1 && leading.length + facts.length === 0 && draft.kinds.some(hasChanged);
  if (!isActivity && (unlisted > 0 || hasNews || (rowCount > FEW_ROWS && !isAllAlerts))) {
    const onlyGroups = { opening: rowsOf(groups), unlisted: 0, closing: [] };
    const addsNothing =
      draft.kinds.length > 0 &&
      draft.kinds.every(({ isUniform }) => isUniform) &&
      [...events.opening, ...events.closing].every(({ body, url }) => !body && !url);
    const shownEvents = draft.kinds.length > FEW_KINDS || addsNothing ? onlyGroups : events;
    const folded = foldedRoutine(draft.kinds);
    return {
      ...{ ...common, shownEvents, isByKind: true, excerpts: urgent },
      shownKinds: draft.kinds.filter((kind) => !folded.includes(kind)),
      foldedCount: eventsIn(folded),
    };
  }

  const isFolded = draft.folds.length > 0;
  const gathered = isFolded ? [...groups, ...foldsShown(draft, kindOf, lines)] : groups;
  const listed = isFolded ? [] : singles;
  const rows = [...rowsOf(gathered), ...eventRows(listed, listing)];
  const excerpts = [...urgent, ...listed, ...newestOf(gathered), ...newestOf(facts)];
  const isTold = (kind: RankedKind): boolean => {
    const own = (excerpt: Excerpt): boolean => excerpt.kind === kind.number;
    // A fact's earlier values are left out on purpose, and alerts have rows of their own.
    if (isAlert(kind.example) || (!standsOut(kind) && newestOf(facts).some(own))) return true;
    if (kind.oddity && rows.length > FEW_ROWS) return false;
    const behindRows = gathered
      .filter((line) => own(line.newest))
      .filter(({ isUniform, count }) => kind.isPersonal || isUniform || count === kind.count)
      .map(({ count }) => ({ count: count - 1 }));
    return excerpts.filter(own).length + eventsIn(behindRows) >= kind.count;
  };
  return {
    ...common,
    shownEvents: {
      opening: isActivity ? inSections(rows, draft, listing) : rows,
      unlisted: Math.max(0, outsideLists + eventsIn(groups) - eventsIn(rows)),
      closing: [],
    },
    isByKind: false,
    shownKinds: draft.kinds.filter((kind) => !isTold(kind)),
    foldedCount: 0,
    excerpts,
  };
}

function foldsShown(
  { folds }: Draft,
  kindOf: (line: Line) => RankedKind | undefined,
  room: number,
): Line[] {
  const sorted = folds.toSorted(largestFirst);
  // Each kind's largest first, so that short room is shared between the kinds.
  const placed = sorted.map((line) => {
    const siblings = sorted.filter(({ newest }) => newest.kind === line.newest.kind);
    const isWhole = 2 * eventsIn(siblings) > (kindOf(line)?.count ?? 0);
    return { line, place: siblings.indexOf(line), isWhole };
  });
  return placed
    .filter(({ place, isWhole }) => isWhole || place < ROWS_BESIDE_LINE)
    .sort((a, b) => a.place - b.place)
    .slice(0, 2 * room)
    .map(({ line }) => line)
    .sort(largestFirst);
}
