// A recap's coalesced lines: one for each fact, each group, and each run of like events.

import type { Excerpt, Line, RankedKind } from "../../core/generated/messages.ts";
import type { StoredEvent } from "../../core/schemas/events.ts";
import { oneLine } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { isolated, labelled } from "./direction.ts";
import {
  dotted,
  factText,
  type ListedEvent,
  type Listing,
  levelLabel,
  listedEvent,
  listedUrl,
} from "./listing.ts";
import { tallyOf, variationsText } from "./variation.ts";

export interface FactRow {
  key: string;
  value: string;
  changes: number;
  /** Of its newest event. Empty if that has none. */
  title: string;
  level: string;
  url: string | undefined;
}

export function factRow({ count, newest }: Line, { detail }: Listing): FactRow {
  const { fact, title, url }: StoredEvent = JSON.parse(newest.json);
  return {
    key: oneLine(fact?.key ?? "", detail.title),
    value: factText(fact?.value, detail.label),
    changes: count,
    title: oneLine(title ?? "", detail.title),
    level: newest.level ?? "",
    url: listedUrl(url, detail),
  };
}

export const changesOf = ({ changes }: FactRow, words: Words): string =>
  words.say("count.changes", { count: changes });

/** Such as "Critical · Disk failed on db-0". */
export const factNote = ({ level, title }: FactRow, words: Words): string =>
  dotted(levelLabel(level, words), title);

/** The newest event, with how many are like it, who took part, and what they wrote. */
export function groupRow(line: Line, kind: RankedKind | undefined, listing: Listing): ListedEvent {
  const { count, comments } = line;
  const { words, detail } = listing;
  const newest = listedEvent(line.newest, listing);
  if (count === 1) return newest;
  const values = kind?.count === count && !kind.isPersonal ? kind.values : [];
  const byline = dotted(
    tallyOf(line, kind?.pattern, words),
    levelLabel(kind?.level ?? null, words),
    actorsOf(line, listing),
    variationsText(
      values.filter(({ isActor }) => !isActor),
      words,
    ),
  );
  const written = comments.map(({ name, text }) =>
    labelled(oneLine(name, detail.label), oneLine(text, detail.body)),
  );
  const body = comments.length > 0 && detail.body > 0 ? written.join("\n") : newest.body;
  return { ...newest, body, count, byline };
}

/** Neighbours that would read the same become one row, at the time of the last. */
export function eventRows(excerpts: Excerpt[], listing: Listing): ListedEvent[] {
  const wording = ({ title, body, url, byline, type }: ListedEvent): string =>
    JSON.stringify([title, body, url, byline, type]);
  const rows: ListedEvent[] = [];
  for (const event of excerpts.map((excerpt) => listedEvent(excerpt, listing))) {
    const last = rows.at(-1);
    // Shortened titles may differ in what was cut.
    if (last && wording(last) === wording(event) && !event.title.includes("…"))
      rows.splice(-1, 1, { ...event, count: last.count + 1 });
    else rows.push(event);
  }
  return rows.map((row) => ({
    ...row,
    byline: dotted(row.byline, tallyOf({ ...row, isUniform: true }, "", listing.words)),
  }));
}

/** "Ann", "Ann and Bo", "Ann, Bo and Cy", or "Ann, Bo and 12 others". */
export function actorsOf(
  { actors, actorCount, hasMoreActors }: Line,
  { detail, words }: Listing,
): string {
  const names = actors.map((actor) => isolated(oneLine(actor, detail.label)));
  if (actorCount > names.length || hasMoreActors) {
    names.splice(
      2,
      1,
      words.say(hasMoreActors ? "actors.over" : "actors.others", { count: actorCount - 2 }),
    );
  }
  return words.list(names);
}
