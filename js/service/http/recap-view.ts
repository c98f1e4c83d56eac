// The layout of the page behind a recap.

import { html } from "hono/html";
import type { z } from "zod";
import { clockFor } from "../../channels/email/clock.ts";
import { eventsIn, kindList, kindsMarkup } from "../../channels/email/kind-rows.ts";
import {
  type Detail,
  droppedNote,
  headline,
  type Listing,
  listedEvent,
  totals,
  typeNaming,
} from "../../channels/email/listing.ts";
import {
  eventsMarkup,
  inline,
  type LocalTheme,
  type Markup,
  notice,
  totalsMarkup,
} from "../../channels/email/markup.ts";
import type { Look } from "../../channels/email/render.ts";
import { themeOf } from "../../channels/email/theme.ts";
import { shownValue } from "../../channels/email/variation.ts";
import type { Words } from "../../channels/words/lookup.ts";
import type { EventPage } from "../../core/generated/messages.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import type { eventQuerySchema } from "../api/schemas/accounts.ts";
import type { Preferences } from "../api/schemas/recipients.ts";
import { muteButtons } from "./muting.ts";
import { page } from "./page.ts";

export type RecapQuery = z.output<typeof eventQuerySchema>;

export const EVENTS_PER_PAGE = 200;
const IN_FULL: Detail = {
  title: Infinity,
  body: Infinity,
  label: Infinity,
  url: Infinity,
  lines: Infinity,
  kinds: Infinity,
};
const AS_KIND: Detail = { ...IN_FULL, title: 300, body: 300 };

type Filters = Omit<RecapQuery, "from" | "limit">;

const filtersOf = ({ kind, level, value, search }: Filters): [string, string][] =>
  Object.entries({ kind, level, value, search }).flatMap(([name, given]) =>
    given === undefined || given === "" ? [] : [[name, String(given)]],
  );
const addressOf = (filters: Filters, from = 0): string =>
  `?${new URLSearchParams([...filtersOf(filters), ["from", String(from)]])}`;

/** `preferences` are given if the visitor may change them. */
export function recapView(
  listing: EventPage,
  query: RecapQuery,
  preferences: Preferences | undefined,
  { brand, words }: Look,
): Response {
  const { email, recipient, isActivity } = listing;
  const theme = { ...themeOf(brand), words };
  const clock = clockFor(words, recipient.timeZone, email.oldestAtMs, email.newestAtMs);
  const style = { detail: IN_FULL, clock, words, namesType: typeNaming(email, isActivity) };
  const events = listing.events.map((event) => listedEvent(event, style));
  const dropped = droppedNote(email, words);
  const isFiltered = filtersOf(query).length > 0;
  const pager = isFiltered
    ? matchesPager(listing, query, words)
    : fullPager(listing, query.from, words);
  const top = isFiltered
    ? chosenKind(listing, query, preferences, { ...style, detail: AS_KIND }, theme)
    : overview(listing, query, { ...style, detail: AS_KIND }, theme);
  return page(
    headline(email, isActivity, words),
    html`${dropped && notice(dropped)}${email.count > 1 && html`${searchForm(query, words)}${levelChoices(listing, query, words)}${top}`}
<div style="margin-top:18px">${pager}${eventsMarkup(events, theme)}${events.length > 0 && pager}</div>`,
    { brand, words, subheading: clock.period },
  );
}

function searchForm({ search, ...others }: RecapQuery, words: Words): Markup {
  const label = words.say(others.kind === undefined ? "page.searchAll" : "page.searchKind");
  const kept = filtersOf(others).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  );
  return html`<form role="search">${kept}<input type="search" name="search" value="${search}" maxlength="${LIMITS.searchCharacters}" aria-label="${label}" placeholder="${label}"><button>${words.say("page.search")}</button></form>`;
}

interface Choice {
  name: string;
  count: number;
  filters: Filters;
  isChosen: boolean;
}

function choices(label: string, all: Choice[], words: Words): Markup | "" {
  const links = all.map(({ name, count, filters, isChosen }) => {
    const text = inline(`${name} (${words.number(count)})`, words);
    return isChosen
      ? html`<b aria-current="true">${text}</b> `
      : html`<a href="${addressOf(filters)}">${text}</a> `;
  });
  return all.length > 0 ? html`<nav aria-label="${label}">${label}: ${links}</nav>` : "";
}

/** A kind has one level. */
function levelChoices({ levels }: EventPage, query: RecapQuery, words: Words): Markup | "" {
  const all = (query.kind === undefined ? levels : []).map(({ level, count }) => ({
    ...{ name: words.say(`level.${level}`), count },
    ...{ filters: { level }, isChosen: level === query.level },
  }));
  return choices(words.say("page.levels"), all, words);
}

function overview(
  { email, kinds, recipient }: EventPage,
  { from }: RecapQuery,
  style: Listing,
  theme: LocalTheme,
): Markup {
  const { words } = theme;
  const types = totalsMarkup(totals(email, style), theme);
  if (from > 0 || kinds.length === 0) return html`${types}`;
  const unsorted = email.count - eventsIn(kinds);
  const hasOthers = unsorted > email.dropped;
  return html`<h2>${words.say("count.kinds", { count: kinds.length })}</h2>${recipient.mayUnsubscribe && html`<p>${words.say("page.kindsHint")}</p>`}
${kindsMarkup(kindList(kinds, unsorted, "", style), theme)}${hasOthers && html`<p><a href="?kind=0">${words.say("page.otherEvents")}</a></p>`}${types}<h2>${words.say("page.allEvents")}</h2>`;
}

function chosenKind(
  { kinds }: EventPage,
  query: RecapQuery,
  preferences: Preferences | undefined,
  style: Listing,
  theme: LocalTheme,
): Markup {
  const back = html`<p><a href="?from=0">${theme.words.say("page.back")}</a></p>`;
  const kind = kinds.find(({ number }) => number === query.kind);
  if (!kind) return back;
  const values = kind.values.flatMap(({ top }) =>
    top.map(({ value, count }) => ({
      ...{ name: shownValue(value), count },
      ...{ filters: { kind: kind.number, value }, isChosen: value === query.value },
    })),
  );
  return html`${back}${kindsMarkup(kindList([kind], 0, "", style), theme)}${choices(theme.words.say("page.values"), values, theme.words)}${preferences && muteButtons(kind, preferences, theme.words)}`;
}

/** How many match is not known until all have been read. */
function matchesPager({ events, next }: EventPage, query: RecapQuery, words: Words): Markup {
  const { from } = query;
  const at = (index: number): string => addressOf(query, index);
  const found =
    events.length === 0
      ? words.say(from > 0 ? "page.noMoreMatch" : "page.noMatch")
      : words.say("count.events", { count: events.length });
  return html`<nav aria-label="${words.say("pager.label")}"><span>${found}</span>
${from > 0 && html`<a href="${at(0)}">${words.say("pager.first")}</a>`} ${next !== null && html`<a rel="next" href="${at(next)}">${words.say("pager.next")}</a>`}</nav>`;
}

function fullPager({ email, events, next }: EventPage, from: number, words: Words): Markup | "" {
  if (from === 0 && next === null) return "";
  const lastPage = Math.floor((email.positions - 1) / EVENTS_PER_PAGE) * EVENTS_PER_PAGE;
  const previous = Math.max(0, Math.min(from - EVENTS_PER_PAGE, lastPage));
  const kept = email.count - email.dropped;
  // Cancelled events leave gaps in the indexes, which then no longer count events.
  const isDense = events.length > 0 && email.positions === kept;
  const shown = isDense
    ? words.say("pager.range", { from: from + 1, to: from + events.length, total: kept })
    : words.say("pager.some", { count: events.length, total: kept });
  return html`<nav aria-label="${words.say("pager.label")}"><span>${shown}</span>
${from > 0 && html`<a href="?from=0">${words.say("pager.first")}</a> <a rel="prev" href="?from=${previous}">${words.say("pager.previous")}</a>`}
${next !== null && html`<a rel="next" href="?from=${next}">${words.say("pager.next")}</a> <a href="?from=${Math.max(lastPage, next)}">${words.say("pager.last")}</a>`}</nav>`;
}
