// What people did, under a heading for each type.

import type { Draft } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { isolated } from "./direction.ts";
import { eventsIn } from "./kind-rows.ts";
import { type ListedEvent, type Listing, plainName } from "./listing.ts";

/** Fewer rows need no headings. */
const LEAST_ROWS = 4;

/** The type whose kind matters most comes first. Rows keep their order within a type. */
export function inSections(rows: ListedEvent[], draft: Draft, listing: Listing): ListedEvent[] {
  const { words, detail } = listing;
  const typeOf = ({ type }: { type: string }): string => oneLine(type, detail.label);
  const types = [...new Set([...draft.kinds, ...rows].map(typeOf))];
  const sections = types
    .map((type) => ({ type, members: rows.filter((row) => row.type === type) }))
    .filter(({ members }) => members.length > 0);
  if (sections.length < 2 || rows.length < LEAST_ROWS) return rows;
  return sections.flatMap(({ type, members }) => {
    const name = plainName(type || words.say("recap.otherTypes"));
    const total = draft.email.types.find((each) => typeOf(each) === type)?.count;
    const count = type ? (total ?? eventsIn(members)) : draft.email.otherCount;
    return headed(members, name, count, words);
  });
}

/** The rows as one section, whatever sections they were in. */
export function headed(
  rows: ListedEvent[],
  name: string,
  count: number,
  words: Words,
): ListedEvent[] {
  const heading = `${isolated(name)} (${words.number(count)})`;
  return rows.map(({ section: _, ...row }, index) =>
    index === 0 ? { ...row, section: heading } : row,
  );
}
