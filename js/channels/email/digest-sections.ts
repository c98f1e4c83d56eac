// A digest's rows, under a heading for each category.
import type { Draft, RankedKind } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import { categoryLabel } from "./category-label.ts";
import type { Contents } from "./contents.ts";
import { eventsIn, kindList } from "./kind-rows.ts";
import { dotted, type ListedEvent, type Listing, listedEvent, plainName } from "./listing.ts";
import { headed } from "./sections.ts";

export const hasCategorySections = ({ isDigest, email, categories }: Draft): boolean =>
  isDigest && email.count > 1 && categories.length > 0;

export function byCategory(
  contents: Contents,
  draft: Draft,
  pageUrl: string,
  listing: Listing,
): Contents {
  const rows = contents.isByKind ? [] : contents.shownEvents.opening;
  // Each section counts what it leaves out, routine or not.
  const kinds = contents.isByKind ? draft.kinds : contents.shownKinds;
  const opening = inCategories(rows, kinds, draft, pageUrl, listing);
  return {
    ...contents,
    isByKind: false,
    shownKinds: [],
    foldedCount: 0,
    shownEvents: { opening, unlisted: 0, closing: [] },
  };
}

/**
 * `kinds` are the lines that `rows` leave untold. Each goes in its own section, and the sections
 * share the room, so that a busy category cannot crowd out a quiet one.
 */
function inCategories(
  rows: ListedEvent[],
  kinds: RankedKind[],
  draft: Draft,
  pageUrl: string,
  listing: Listing,
): ListedEvent[] {
  const { words, detail } = listing;
  const { categories, email } = draft;
  const cut = (type: string): string => oneLine(type, detail.label);
  const placeOf = (type: string): number =>
    categories.findIndex(({ types }) => types.some((each) => cut(each) === cut(type)));
  const sections = [
    ...categories.map((category, place) => ({
      ...{ place, count: category.count },
      name: oneLine(categoryLabel(category, words), detail.title),
    })),
    {
      ...{ place: -1, count: email.count - eventsIn(categories) },
      name: plainName(words.say("recap.otherTypes")),
    },
  ].filter(({ count }) => count > 0);
  const room = {
    ...listing,
    detail: { ...detail, kinds: Math.ceil(detail.kinds / sections.length) },
  };

  return sections.flatMap(({ place, name, count }) => {
    const own = kinds.filter(({ type }) => placeOf(type) === place);
    const listed = rows.filter(({ type }) => placeOf(type) === place);
    const lines = kindList(own, 0, pageUrl, room);
    const blank = listedEvent({ atMs: email.newestAtMs, json: "{}", level: null }, listing);
    const line = (parts: Partial<ListedEvent>): ListedEvent => ({ ...blank, time: "", ...parts });
    const members = [
      ...lines.rows.map(({ summary, note, byline, body, url, link, type, level, count, lastAt }) =>
        line({
          ...{ title: summary, body, type, level, count, at: lastAt },
          ...{ url: count > 1 ? link : (url ?? link), byline: dotted(note, byline) },
        }),
      ),
      ...listed,
      ...(lines.rest ? [line({ title: lines.rest, url: pageUrl, count: 0 })] : []),
    ];
    // Its events may all be among the alerts and facts above, or on no line.
    const all = line({ title: words.say("count.notifications", { count }), url: pageUrl, count });
    return headed(members.length > 0 ? members : [all], name, count, words);
  });
}
