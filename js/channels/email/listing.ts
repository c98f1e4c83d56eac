// What is said of events and totals, in an email and on the page it links to.

import { MINUTE_MS } from "../../core/duration.ts";
import type { Excerpt, NumberedEmail } from "../../core/generated/messages.ts";
import type { StoredEvent } from "../../core/schemas/events.ts";
import { DEFAULT_STREAM } from "../../core/schemas/events.ts";
import { oneLine, paragraphs, shortened, webUrl } from "../../core/text.ts";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";
import { alertIn, alertNote, alertTitle } from "./alert-words.ts";
import type { Clock } from "./clock.ts";
import { isolated, labelled } from "./direction.ts";
import { silentWords } from "./silent-words.ts";

const STORM_MS = 120 * MINUTE_MS;

/** The most characters to show of each part. */
export interface Detail {
  title: number;
  body: number;
  label: number;
  /** A longer address is left out, as a cut one would lead astray. */
  url: number;
  /** How many of a recap's facts, and of its groups, to list. */
  lines: number;
  /** How many of its kinds. */
  kinds: number;
  /** How many of those say how their events differ, and give a body. Else all. */
  described?: number;
  /** Whether the plain text repeats each kind's link. */
  hasTextLinks?: boolean;
}

export interface Listing {
  detail: Detail;
  clock: Clock;
  words: Words;
  /** False for a type that goes without saying. */
  namesType(type: string): boolean;
}

/** Templates see these by name: docs/email.md. */
export interface ListedEvent {
  title: string;
  body: string;
  url: string | undefined;
  actor: string;
  type: string;
  level: string;
  data: unknown;
  /** In ISO form. */
  at: string;
  time: string;
  /** How many events it stands for. */
  count: number;
  /** What the title leaves unsaid: the level, who, and of which type. */
  byline: string;
  /** The heading that goes above it, if it is the first of its type. */
  section?: string | undefined;
}

export interface Total {
  name: string;
  /** The name in plain words. */
  label: string;
  count: number;
}

export const dotted = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => (part ? isolated(part) : [])).join(" · ");

/** `password_reset`, `comment.created` and `taskDue` as words. `DiskFull` is somebody's name for it. */
export function plainName(name: string): string {
  const spaced = name.replace(/(?<=[\p{L}\d])[_.:/-]+(?=\p{L})/gu, " ");
  const split = /^\p{Lu}/u.test(spaced)
    ? spaced
    : spaced.replace(/(?<=\p{Ll}{2})\p{Lu}(?=\p{Ll})/gu, (capital) => ` ${capital.toLowerCase()}`);
  return split.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());
}

/** Nothing for `info`, which is also what an event with no level counts as. */
export const levelLabel = (level: string | null, words: Words): string =>
  level && level !== "info" ? words.say(`level.${level}` as MessageId) : "";

/** `kindsType` is for an example that the core had no room to keep in full. */
export function listedEvent(
  { atMs, json, level }: Pick<Excerpt, "atMs" | "json" | "level">,
  { detail, clock, words, namesType }: Listing,
  kindsType = "",
): ListedEvent {
  const event: StoredEvent = JSON.parse(json);
  const type = oneLine(event.type ?? kindsType, detail.label);
  const typeName = plainName(type);
  const alert = alertIn(event);
  const silent = silentWords(event, clock, words);
  const given =
    oneLine(silent?.title || (event.title ?? ""), detail.title) ||
    typeName ||
    words.say("event.untitled");
  const title = alert ? alertTitle(given, alert, words) : given;
  const actor = oneLine(event.actor ?? "", detail.label);
  const note = alert ? alertNote(alert, clock, words) : silent?.note;
  const body = [note, ...factLines(event, detail), paragraphs(event.body ?? "", Infinity)];
  const label = levelLabel(level, words);
  const isInTitle = (text: string): boolean => title.toLowerCase().includes(text.toLowerCase());
  return {
    title,
    body: shortened(body.filter(Boolean).join("\n"), detail.body),
    url: listedUrl(event.url, detail),
    actor,
    type,
    level: level ?? "",
    data: event.data,
    at: new Date(atMs).toISOString(),
    time: clock.time(atMs),
    count: 1,
    byline: dotted(
      !title.startsWith(`${label}:`) && label,
      !namesActor(title, actor) && actor,
      !isInTitle(type) && !isInTitle(typeName) && namesType(event.type ?? kindsType) && typeName,
    ),
  };
}

/** "Al" is not in "Alpha", but a script without spaces joins a name to the next word. */
function namesActor(title: string, actor: string): boolean {
  const at = title.indexOf(actor);
  const around = (title[at - 1] ?? "") + (title[at + actor.length] ?? "");
  return at >= 0 && !/[\p{Lu}\p{Ll}\d]/u.test(around);
}

export function listedUrl(given: StoredEvent["url"], detail: Detail): string | undefined {
  const url = webUrl(given ?? "");
  return url && url.length <= detail.url ? url : undefined;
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
  return entries.map(([key, value]) =>
    labelled(oneLine(key, detail.title), factText(value, detail.body)),
  );
}

export function droppedNote({ dropped }: NumberedEmail, words: Words): string {
  return dropped === 0 ? "" : words.say("recap.dropped", { count: dropped });
}

export const streamName = ({ stream }: NumberedEmail): string =>
  stream === DEFAULT_STREAM ? "" : isolated(plainName(oneLine(stream, 64)));

/** How fast they came is news only of a storm. */
export const isStorm = (email: NumberedEmail, isActivity: boolean): boolean =>
  !isActivity && email.reason !== "digest" && email.newestAtMs - email.oldestAtMs < STORM_MS;

/** Such as "4,999 events in 50 seconds", or "30 notifications". */
export function headline(email: NumberedEmail, isActivity: boolean, words: Words): string {
  const { count, oldestAtMs, newestAtMs } = email;
  if (count <= 1 || !isStorm(email, isActivity)) return words.say("count.notifications", { count });
  const events = words.say("count.events", { count });
  return words.say("recap.headline", { events, span: words.span(newestAtMs - oldestAtMs) });
}

/** Largest first, and then `other`. None when no event has a type. */
export function totals({ types, otherCount }: NumberedEmail, { detail, words }: Listing): Total[] {
  const rows = types
    .toSorted((a, b) => b.count - a.count)
    .map(({ type, count }) => ({ name: oneLine(type, detail.label), count }));
  if (rows.length > 0 && otherCount > 0)
    rows.push({ name: words.say("recap.otherTypes"), count: otherCount });
  return rows.map((row) => ({ ...row, label: plainName(row.name) }));
}

/** Rows leave out the type of most of the events. What people did is plain from its title. */
export function typeNaming(
  { types, count }: NumberedEmail,
  isActivity: boolean,
): Listing["namesType"] {
  const usual = count > 1 ? types.find((total) => total.count > count / 2)?.type : undefined;
  return (type) => !isActivity && type !== usual;
}
