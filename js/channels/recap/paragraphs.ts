// The body of a recap as every chat shows it, between its heading and its link.

import type { Chart } from "../email/chart.ts";
import { isolated, labelled } from "../email/direction.ts";
import type { KindRow } from "../email/kind-rows.ts";
import type { ListedEvent } from "../email/listing.ts";
import { changesOf, type FactRow, factNote } from "../email/recap-lines.ts";
import { withTally } from "../email/variation.ts";
import type { Words } from "../words/lookup.ts";
import type { Recap } from "./recap.ts";
import { joined, type Row, type Span, words } from "./spans.ts";

const BARS = "▁▂▃▄▅▆▇█";
const DOT: Span = { text: " · ", style: "muted" };
/** Of a body in a list. More would fill the room's screen. */
const LISTED_BODY_ROWS = 12;

export type Paragraph = Row[];

export function paragraphsOf(recap: Recap, linkedKinds: number, language: Words): Paragraph[] {
  const { event, chart, unlisted, otherKinds } = recap;
  return [
    recap.notices.map((text) => [{ text }]),
    event ? bodyRows(event.body, Infinity) : [],
    ...recap.leading.map((listed) =>
      // The alerts of a single rule give the message its heading.
      eventRows(
        listed.title === recap.heading ? { ...listed, title: "" } : listed,
        language,
        "bold",
      ),
    ),
    chart ? chartRows(chart) : [],
    [
      ...recap.kinds.flatMap((kind, index) => kindRows(kind, index < linkedKinds, language)),
      ...note(otherKinds),
    ],
    recap.facts.map((fact) => factRow(fact, language)),
    ...sectionsOf(recap.events, language),
    note(unlisted > 0 ? language.say("recap.more", { count: unlisted }) : ""),
  ].filter(({ length }) => length > 0);
}

/** A lone event's own address, the page of all events, and that of its alerts. */
export function linksOf(
  { event, url, urlLabel, alertsUrl }: Recap,
  language: Words,
): (Span & { url: string })[] {
  const act = alertsUrl ? [{ text: language.say("link.alerts"), url: alertsUrl }] : [];
  return [...openLink(event?.url, language), { text: urlLabel, url }, ...act];
}

export const linkRow = (recap: Recap, language: Words): Row =>
  joined(
    linksOf(recap, language).map((link) => [link]),
    { text: " · " },
  );

const note = (text: string): Row[] => (text ? [[{ text, style: "muted" }]] : []);
const openLink = (url: string | undefined, language: Words) =>
  url ? [{ text: language.say("link.open"), url }] : [];

function bodyRows(body: string, most: number): Row[] {
  const lines = body ? body.split(/[\n\u2028\u2029]/) : [];
  if (lines.length > most) lines.splice(most / 2, lines.length - most + 1, "…");
  return lines.map((line) => words(line.replace(/\S.*/s, isolated)));
}

/** Set in, so that a line of a body cannot pass for a row of the list. */
const listedBody = (body: string): Row[] =>
  bodyRows(body, LISTED_BODY_ROWS)
    .filter(({ length }) => length > 0)
    .map((row) => [{ text: "│ " }, ...row]);

function sectionsOf(events: ListedEvent[], language: Words): Paragraph[] {
  const sections: Paragraph[] = [[]];
  for (const event of events) {
    if (event.section) sections.push([words(event.section, "bold")]);
    sections.at(-1)?.push(...eventRows(event, language));
  }
  return sections;
}

function eventRows(
  { time, title, body, byline, url }: ListedEvent,
  language: Words,
  style?: "bold",
): Row[] {
  const start: Row = [{ text: title ? `${time}  ` : time }, ...words(isolated(title), style)];
  return [
    joined([start, words(byline, "muted"), openLink(url, language)], DOT),
    ...listedBody(body),
  ];
}

function kindRows(
  { title, tally, note, body, byline, url, link }: KindRow,
  isLinked: boolean,
  language: Words,
): Row[] {
  const counted: Row = [{ text: tally, style: "bold", ...(isLinked && { url: link }) }];
  const summary = withTally(title, words(isolated(title)), tally && counted, language).flatMap(
    (piece) => (typeof piece === "string" ? [{ text: piece }] : piece),
  );
  const open = openLink(url ?? (isLinked && !tally ? link : undefined), language);
  return [
    joined([[{ text: "• " }, ...summary], words(byline, "muted"), open], DOT),
    ...listedBody(body),
    ...(note ? [[{ text: "│ " }, ...words(note, "muted")]] : []),
  ];
}

function factRow(fact: FactRow, language: Words): Row {
  const changes: Row = [{ text: changesOf(fact, language), style: "muted" }];
  const parts = [words(labelled(fact.key, fact.value)), words(factNote(fact, language)), changes];
  return joined([...parts, openLink(fact.url, language)], DOT);
}

function chartRows({ counts, peak }: Chart): Row[] {
  const most = Math.max(...counts);
  // The lowest bar is kept for a time with no events.
  const bars = counts.map((count) => BARS[Math.ceil((count / most) * (BARS.length - 1))]);
  return [[{ text: bars.join(""), style: "code" }], ...note(peak)];
}
