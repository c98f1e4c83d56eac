import { html } from "hono/html";
import type { CoreEvent, Draft } from "../core/account-types.ts";
import {
  bodyMarkup,
  type Detail,
  eventMarkup,
  eventText,
  headline,
  listedEvent,
  type Markup,
  MUTED,
  totals,
  totalsMarkup,
} from "./listing.ts";
import { formatCount, oneLine } from "./text.ts";

export interface Content {
  subject: string;
  text: string;
  html: string;
}

const SUBJECT_CHARACTERS = 200;

const blocks = (...parts: (string | false | undefined)[]): string =>
  `${parts.filter(Boolean).join("\n\n")}\n`;

export function notification(event: CoreEvent, link: string, detail: Detail): Content {
  const { title, body, url, byline } = listedEvent(event, detail);
  const subject = oneLine(title, SUBJECT_CHARACTERS);
  return {
    subject,
    text: blocks(title, body, url, byline, `View online: ${link}`),
    html: frame(
      subject,
      html`${heading(title)}${body && html`<p>${bodyMarkup(body)}</p>`}${url && button(url, "Open")}
<p style="${MUTED}">${byline} · <a href="${link}" style="color:inherit">View online</a></p>`,
    ),
  };
}

export function recap({ email, first, newest }: Draft, link: string, detail: Detail): Content {
  const subject = headline(email);
  const rows = totals(email, detail);
  const [opening, closing] = [first, newest].map((events) =>
    events.map((event) => listedEvent(event, detail)),
  );
  const unlisted = email.count - first.length - newest.length;
  const gap = unlisted > 0 && `… and ${formatCount(unlisted)} more, then the newest:`;
  const seeAll = `See all ${formatCount(email.count)} events`;
  return {
    subject,
    text: blocks(
      subject,
      rows.map(([count, type]) => `${count.padStart(9)}  ${type}`).join("\n"),
      `${seeAll}: ${link}`,
      opening?.map(eventText).join("\n"),
      gap,
      closing?.map(eventText).join("\n"),
    ),
    html: frame(
      subject,
      html`${heading(subject)}${totalsMarkup(rows)}${button(link, seeAll)}${opening?.map(eventMarkup)}
${gap && html`<p style="${MUTED}">${gap}</p>`}${closing?.map(eventMarkup)}`,
    ),
  };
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
