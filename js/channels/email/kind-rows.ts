// A recap's kinds, a row for each line, for an email and for the page that it links to.

import { html } from "hono/html";
import type { RankedKind, Variation } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import { isolated } from "./direction.ts";
import { dotted, type Listing, levelLabel, listedEvent, plainName } from "./listing.ts";
import {
  bodyMarkup,
  inline,
  type LocalTheme,
  linked,
  type Markup,
  RULE_ABOVE,
  table,
} from "./markup.ts";
import { hasChanged, isRoutine, type News, newsOf, newsText } from "./news.ts";
import { MUTED } from "./theme.ts";
import { oddityText, summaryOf, tallyOf, variationsText, withTally } from "./variation.ts";

/** Templates see these by name: docs/email.md. */
export interface KindRow {
  count: number;
  /** That of one of its events. */
  title: string;
  /** Such as "and 4,309 like it" or "12 times". Empty for one event. */
  tally: string;
  /** The title with its tally. */
  summary: string;
  /** How its events differ, from the rest of their kind or from each other. */
  note: string;
  values: Variation[];
  /** These two are that event's, on a line of one event, of odd ones, or of what people did. */
  body: string;
  url: string | undefined;
  type: string;
  level: string;
  isNew: boolean;
  news: News | "";
  isRoutine: boolean;
  isOdd: boolean;
  /** In ISO form. */
  firstAt: string;
  lastAt: string;
  /** Such as "New · Error · 14:05 – 14:20". */
  byline: string;
  /** The page with just its events. */
  link: string;
}

export interface KindList {
  rows: KindRow[];
  /** What the rows leave out of the total, or nothing. */
  rest: string;
}

export const eventsIn = (lines: { count: number }[]): number =>
  lines.reduce((sum, { count }) => sum + count, 0);

/** Whether its events must not be left to a count on another row. */
export const standsOut = (kind: RankedKind): boolean =>
  kind.oddity !== null ||
  hasChanged(kind) ||
  ["warning", "error", "critical"].includes(kind.level ?? "");

/** Those that there is room for, in their order. */
export function withinRoom(kinds: RankedKind[], room: number): RankedKind[] {
  const first = new Set(kinds.toSorted((a, b) => a.turn - b.turn).slice(0, room));
  return kinds.filter((kind) => first.has(kind));
}

/** `unsorted` events are on no line, and `folded` ones on routine lines that are not among these. */
export function kindList(
  kinds: RankedKind[],
  unsorted: number,
  pageUrl: string,
  listing: Listing,
  folded = 0,
): KindList {
  const { words, detail } = listing;
  const shown = withinRoom(kinds, detail.kinds);
  const described = new Set(withinRoom(shown, detail.described ?? Infinity));
  const hidden = kinds.length - shown.length;
  const routine = folded > 0 ? words.say("count.routine", { count: folded }) : "";
  const unshown =
    hidden > 0
      ? words.say("kinds.leftOut", {
          events: words.say("count.events", { count: eventsIn(kinds) - eventsIn(shown) }),
          count: hidden,
        })
      : "";
  const leftOut = words.list([unshown, routine].filter(Boolean));
  const other = unsorted > 0 ? words.say("kinds.other", { count: unsorted }) : "";
  const rest = leftOut || other;
  return {
    rows: shown.map((kind) => kindRow(kind, described.has(kind), pageUrl, listing)),
    rest:
      leftOut && other
        ? words.say("kinds.restBoth", { leftOut, other })
        : rest && words.say("kinds.rest", { rest }),
  };
}

function kindRow(
  kind: RankedKind,
  isDescribed: boolean,
  pageUrl: string,
  listing: Listing,
): KindRow {
  const { count, isNew, firstAtMs, lastAtMs, values } = kind;
  const { words, clock, detail } = listing;
  const event = listedEvent(kind.example, listing, kind.type);
  const { title, type } = event;
  const [began, ended] = [clock.time(firstAtMs), clock.time(lastAtMs)];
  const level = (!kind.hasMixedLevels && kind.level) || "";
  const tally = tallyOf(kind, kind.pattern, words);
  const isOdd = kind.oddity !== null;
  // The few errors among many warnings are what the reader looks for.
  const tellsOfEvent = count === 1 || isOdd || kind.isPersonal || kind.isAboveUsual;
  const typeName = oneLine(plainName(kind.type), detail.label);
  return {
    ...{ count, title, tally, type, level, isNew, isOdd, values },
    news: newsOf(kind) ?? "",
    isRoutine: isRoutine(kind),
    summary: summaryOf(title, tally, words),
    note: dotted(oddityText(kind, words), isDescribed && variationsText(values, words)),
    body: tellsOfEvent && isDescribed ? event.body : "",
    url: tellsOfEvent ? event.url : undefined,
    firstAt: new Date(firstAtMs).toISOString(),
    lastAt: new Date(lastAtMs).toISOString(),
    byline: dotted(
      newsText(kind, words),
      ...(count === 1
        ? [event.byline]
        : [
            levelLabel(level, words),
            typeName !== title && listing.namesType(kind.type) && typeName,
          ]),
      began === ended ? began : `${began} – ${ended}`,
    ),
    link: `${pageUrl}?kind=${kind.number}`,
  };
}

export function kindsMarkup({ rows, rest }: KindList, theme: LocalTheme): Markup {
  const { words } = theme;
  const row = ({ title, tally, note, body, url, byline, link, ...kind }: KindRow): Markup => {
    const named = linked(title, url ?? (tally ? undefined : link), theme);
    const isBold = kind.news || kind.isOdd || (kind.level === "critical" && !kind.isRoutine);
    const summary = withTally(
      title,
      isBold ? html`<b>${named}</b>` : named,
      tally && html`<b>${linked(tally, link, theme)}</b>`,
      words,
    );
    return html`<tr><td class="rule" style="padding:8px 0;${RULE_ABOVE}">${summary}${bodyMarkup(body, "font-size:14px", words)}<div class="muted" style="${MUTED}">${note && html`${inline(note, words)}<br>`}${inline(byline, words)}</div></td></tr>\n`;
  };
  return html`${table(rows.map(row), "margin-top:18px")}${rest && html`<p class="muted" style="margin:8px 0 0;${MUTED}">${rest}</p>`}`;
}

export function kindsText({ rows, rest }: KindList, hasLinks: boolean): string {
  const lines = rows.flatMap(({ summary, note, body, url, byline, link }) => [
    `- ${summary}`,
    ...[...body.split("\n").map(isolated), note, byline, url, hasLinks && link].map(
      (line) => line && `  ${line}`,
    ),
  ]);
  return [...lines, rest].filter(Boolean).join("\n");
}
