import { html } from "hono/html";
import type { Draft, Excerpt } from "../core/account-types.ts";
import {
  bodyMarkup,
  type Detail,
  droppedNote,
  eventMarkup,
  eventText,
  headline,
  type ListedEvent,
  listedEvent,
  type Markup,
  MUTED,
  totals,
  totalsMarkup,
} from "./listing.ts";
import { type FactRow, factRow, groupLine } from "./recap-lines.ts";
import { formatCount, oneLine, plural } from "./text.ts";

export interface Content {
  subject: string;
  text: string;
  html: string;
}

const SUBJECT_CHARACTERS = 200;

const blocks = (...parts: (string | false | undefined)[]): string =>
  `${parts.filter(Boolean).join("\n\n")}\n`;

/** By the reason that an email goes early for. */
const HEADS_UPS: Record<string, string> = {
  "storm-start": "Events have begun to come in quickly. The rest will follow in one recap.",
  "new-type": "This storm has brought a new type of event. The rest will follow in one recap.",
};

export function notification(
  { email }: Draft,
  event: Excerpt,
  link: string,
  detail: Detail,
): Content {
  const { title, body, url, byline } = listedEvent(event, detail);
  const headsUp = HEADS_UPS[email.reason];
  const subject = oneLine(headsUp ? `Heads-up: ${title}` : title, SUBJECT_CHARACTERS);
  return {
    subject,
    text: blocks(headsUp, title, body, url, byline, `View online: ${link}`),
    html: frame(
      subject,
      html`${notice(headsUp)}${heading(title)}${body && html`<p>${bodyMarkup(body)}</p>`}${url && button(url, "Open")}
<p style="${MUTED}">${byline} · <a href="${link}" style="color:inherit">View online</a></p>`,
    ),
  };
}

export function recap(draft: Draft, link: string, detail: Detail): Content {
  const { email } = draft;
  const headsUp = HEADS_UPS[email.reason];
  const subject = `${headsUp ? "Heads-up: " : ""}${email.reason === "urgent" ? "Urgent: " : ""}${headline(email)}`;
  const dropped = droppedNote(email);
  const rows = totals(email, detail);
  const seeAll = `See ${dropped ? "the other" : "all"} ${plural(email.count - email.dropped, "event")}`;

  const factLines = draft.facts.slice(0, detail.lines);
  const groupLines = draft.groups.toSorted((a, b) => b.count - a.count).slice(0, detail.lines);
  const facts = factLines.map((line) => factRow(line, detail));
  const list = (event: Excerpt): ListedEvent => listedEvent(event, detail);
  const opening = [...groupLines.map((line) => groupLine(line, detail)), ...draft.first.map(list)];
  const closing = draft.newest.map(list);

  const coalesced = [...factLines, ...groupLines].reduce((sum, line) => sum + line.count, 0);
  const unlisted = email.count - email.dropped - coalesced - draft.first.length - closing.length;
  const gap =
    unlisted > 0 &&
    `… and ${formatCount(unlisted)} more${closing.length > 0 ? ", then the newest:" : "."}`;
  return {
    subject,
    text: blocks(
      headsUp,
      subject,
      rows.map(([count, type]) => `${type}: ${count}`).join("\n"),
      dropped,
      `${seeAll}: ${link}`,
      facts.map(({ key, value, changes }) => `${key}: ${value} (${changes})`).join("\n"),
      opening.map(eventText).join("\n"),
      gap,
      closing.map(eventText).join("\n"),
    ),
    html: frame(
      subject,
      html`${notice(headsUp)}${heading(subject)}${totalsMarkup(rows)}${notice(dropped)}${button(link, seeAll)}
${factsMarkup(facts)}${opening.map(eventMarkup)}${gap && html`<p style="${MUTED}">${gap}</p>`}${closing.map(eventMarkup)}`,
    ),
  };
}

function factsMarkup(facts: FactRow[]): Markup | false {
  const row = ({ key, value, changes }: FactRow): Markup =>
    html`<tr><td>${key}</td><td><b>${value}</b></td><td style="${MUTED}">${changes}</td></tr>\n`;
  return (
    facts.length > 0 &&
    html`<table cellpadding="4" width="100%" style="margin:12px 0">${facts.map(row)}</table>`
  );
}

function notice(text: string | undefined): Markup | undefined {
  return text
    ? html`<p style="padding:8px 12px;border-radius:6px;background:#fff8c5">${text}</p>`
    : undefined;
}

function heading(text: string): Markup {
  return html`<h1 style="margin:0 0 8px;font-size:20px">${text}</h1>`;
}

function button(url: string, label: string): Markup {
  return html`<p style="margin:16px 0"><a href="${url}" style="display:inline-block;padding:9px 16px;border-radius:6px;background:#0969da;color:#fff;font-weight:600;text-decoration:none">${label}</a></p>`;
}

function frame(title: string, content: Markup): string {
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>${title}</title></head>
<body style="margin:0;background:#fff"><div style="max-width:600px;margin:0 auto;padding:24px 16px;color:#1f2328;font:15px/1.5 system-ui,Helvetica,Arial,sans-serif;overflow-wrap:anywhere">
${content}
</div></body></html>`);
}
