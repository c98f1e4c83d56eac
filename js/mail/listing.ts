// How events and totals look, in an email and on the page it links to.
import { html } from "hono/html";
import type { StoredEvent } from "../api/schemas/events.ts";
import { type CoreEmail, DEFAULT_STREAM, type Excerpt } from "../core/account-types.ts";
import {
  formatCount,
  formatSpan,
  formatTime,
  oneLine,
  paragraphs,
  plural,
  webUrl,
} from "./text.ts";

/** `html` escapes every value it is given, other than markup that it made itself. */
export type Markup = ReturnType<typeof html>;

/** The most characters to show of each part. */
export interface Detail {
  title: number;
  body: number;
  label: number;
  /** A longer address is left out, as a cut one would lead astray. */
  url: number;
  /** How many of a recap's facts, and of its groups, to list. */
  lines: number;
}

export interface ListedEvent {
  title: string;
  body: string;
  url: string | undefined;
  /** Actor, type and time. */
  byline: string;
}

export const MUTED = "color:#656d76;font-size:13px";

export function listedEvent({ atMs, json }: Excerpt, detail: Detail): ListedEvent {
  const event: StoredEvent = JSON.parse(json);
  const title = oneLine(event.title ?? "", detail.title);
  const type = oneLine(event.type ?? "", detail.label);
  const url = webUrl(event.url ?? "");
  return {
    title: title || type || "Notification",
    body: paragraphs([...factLines(event, detail), event.body ?? ""].join("\n"), detail.body),
    url: url && url.length <= detail.url ? url : undefined,
    byline: [oneLine(event.actor ?? "", detail.label), title && type, formatTime(atMs)]
      .filter(Boolean)
      .join(" · "),
  };
}

/** A string bare, and any other value as JSON. */
export function factText(value: unknown, maxCharacters: number): string {
  return oneLine(
    typeof value === "string" && value.trim() ? value : (JSON.stringify(value) ?? ""),
    maxCharacters,
  );
}

/** The event's own fact, or those of the rule that raised it. */
function factLines({ fact, rule, facts }: StoredEvent, detail: Detail): string[] {
  const entries = fact ? [[fact.key, fact.value] as const] : Object.entries((rule && facts) || {});
  return entries.map(
    ([key, value]) => `${oneLine(key, detail.title)}: ${factText(value, detail.body)}`,
  );
}

export function droppedNote({ dropped }: CoreEmail): string {
  if (dropped === 0) return "";
  return `The details of the oldest ${plural(dropped, "event")} were dropped to make room. The totals include them.`;
}

/** Such as "4,999 events in 50 seconds". */
export function headline({ count, oldestAtMs, newestAtMs, stream }: CoreEmail): string {
  const span = count > 1 ? ` in ${formatSpan(newestAtMs - oldestAtMs)}` : "";
  return `${plural(count, "event")}${span}${stream === DEFAULT_STREAM ? "" : ` (${oneLine(stream, 64)})`}`;
}

/** Rows of a count and a type. None when no event has a type. */
export function totals({ types, otherCount }: CoreEmail, detail: Detail): [string, string][] {
  const rows = types.map(({ type, count }): [string, string] => [
    formatCount(count),
    oneLine(type, detail.label),
  ]);
  if (rows.length > 0 && otherCount > 0) rows.push([formatCount(otherCount), "other"]);
  return rows;
}

export function totalsMarkup(rows: [string, string][]): Markup | "" {
  if (rows.length === 0) return "";
  const row = ([count, type]: [string, string]): Markup =>
    html`<tr><td>${type}</td><td align="right"><b>${count}</b></td></tr>\n`;
  return html`<table cellpadding="4" style="margin:12px 0">${rows.map(row)}</table>`;
}

/** Line breaks as markup, since mail programs differ on `white-space`. */
export function bodyMarkup(body: string): Markup {
  return html`${body.split("\n").map((line, index) => (index === 0 ? line : html`<br>${line}`))}`;
}

export function eventMarkup({ title, body, url, byline }: ListedEvent): Markup {
  return html`<div class="event" style="padding:10px 0;border-top:1px solid #d8dee4">
<b>${url ? html`<a href="${url}" style="color:#0969da;text-decoration:none">${title}</a>` : title}</b>
${body && html`<div>${bodyMarkup(body)}</div>`}
<div style="${MUTED}">${byline}</div></div>\n`;
}

export function eventText({ title, body, url, byline }: ListedEvent): string {
  const details = [...body.split("\n"), url, byline].filter(Boolean);
  return [`- ${title}`, ...details.map((line) => `  ${line}`)].join("\n");
}
