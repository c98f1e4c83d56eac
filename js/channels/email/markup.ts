// The parts that emails and pages are made of: tables and inline styles, which Outlook needs.

import { html, raw } from "hono/html";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";
import { type Direction, directionOf, labelled, piecesOf } from "./direction.ts";
import type { ListedEvent, Total } from "./listing.ts";
import { FONT, LIGHT, MUTED, type Theme } from "./theme.ts";

/** `html` escapes every value it is given, other than markup that it made itself. */
export type Markup = ReturnType<typeof html>;

export interface LocalTheme extends Theme {
  words: Words;
}

/** Where a line starts and ends. Outlook knows no `text-align:start`, nor `padding-inline`. */
export const sidesOf = ({ direction }: Words) =>
  direction === "rtl" ? { start: "right", end: "left" } : { start: "left", end: "right" };

/** A cell's padding, with a gap after it. */
export const paddingWithGap = (abovePx: number, gapPx: number, { direction }: Words): string =>
  direction === "rtl"
    ? `padding:${abovePx}px 0 ${abovePx}px ${gapPx}px`
    : `padding:${abovePx}px ${gapPx}px ${abovePx}px 0`;

/** A message with markup among its values. For an element's content: quotes are left as they are. */
export function sentence(words: Words, id: MessageId, values: Record<string, Markup> = {}): Markup {
  const escaped = (text: string) => raw(text.replace(/[&<>]/g, (mark) => String(html`${mark}`)));
  return html`${words.pieces(id, values).map((piece) => (typeof piece === "string" ? escaped(piece) : piece))}`;
}

const TOTALS_WITH_BARS = 6;
export const RULE_ABOVE = `border-top:1px solid ${LIGHT.rule}`;

const TAB = "    ";
const NO_BREAK_SPACE = "\u00a0";

/**
 * One line of users' text, or one made of such pieces. The direction is spelt out on a `span`:
 * Gmail and Outlook know no `bdi`, and Outlook mishandles `dir` on a link.
 */
export function inline(line: string, { direction }: Words): Markup {
  const pieces = piecesOf(line, direction).map((piece, index) =>
    index % 2 === 0 ? piece : html`<span dir="${directionOf(piece) ?? "ltr"}">${piece}</span>`,
  );
  return html`${pieces}`;
}

/** Starts a style, for a block that `text` leads. */
const alignedFor = (text: string): string =>
  directionOf(text) === "rtl" ? "text-align:right;" : "";

export function smallPrint(line: string, words: Words): Markup | "" {
  return line && html`<div class="muted" style="${MUTED}">${inline(line, words)}</div>`;
}

export function table(rows: Markup | Markup[], style = ""): Markup {
  return html`<table role="presentation" width="100%" cellpadding="0" cellspacing="0" style="${style}">${rows}</table>\n`;
}

/** Outlook gives an empty block no height, but takes that of a line. */
export function bar(heightPx: number, { accent }: Theme, style: string): Markup {
  return html`<div class="bar" style="background:${accent};font-size:1px;mso-line-height-rule:exactly;line-height:${heightPx}px;${style}">&nbsp;</div>`;
}

export function heading(text: string, subheading: string, words: Words): Markup {
  return html`<h1 style="${alignedFor(text)}margin:0;font-size:22px;line-height:1.3">${inline(text, words)}</h1>
${subheading && html`<p class="muted" style="${alignedFor(text)}margin:6px 0 0;${MUTED}">${inline(subheading, words)}</p>`}\n`;
}

export function notice(text: string): Markup {
  return table(
    html`<tr><td class="notice" style="padding:10px 14px;border-radius:8px;background:${LIGHT.notice};font-size:14px">${text}</td></tr>`,
    "margin-top:16px",
  );
}

export function button(url: string, label: string, { brand, onBrand }: Theme): Markup {
  return html`<table role="presentation" cellpadding="0" cellspacing="0" style="margin-top:22px"><tr><td bgcolor="${brand.color}" style="border-radius:8px;mso-padding-alt:11px 20px"><a href="${url}" style="display:block;padding:11px 20px;color:${onBrand};font-weight:600;text-decoration:none">${label}</a></td></tr></table>\n`;
}

/** Line breaks and spacing as markup, since mail programs differ on `white-space`. */
export function bodyMarkup(body: string, style: string, words: Words): Markup | "" {
  if (!body) return "";
  const runs: { direction: Direction; lines: Markup[] }[] = [];
  for (const line of body.split("\n")) {
    const last = runs.at(-1);
    const direction = directionOf(line) ?? last?.direction ?? directionOf(body) ?? words.direction;
    // A break at the end of a block would show no empty line.
    const markup = inline(withSpacing(line) || NO_BREAK_SPACE, words);
    if (direction === last?.direction) last.lines.push(html`<br>${markup}`);
    else runs.push({ direction, lines: [markup] });
  }
  const { start, end } = sidesOf(words);
  const blocks = runs.map(({ direction, lines }) =>
    direction === words.direction
      ? lines
      : html`<div dir="${direction}" style="text-align:${end}">${lines}</div>`,
  );
  return html`<div style="text-align:${start};${style}">${blocks}</div>`;
}

/** The last space of a run inside the line stays ordinary, so that the line can wrap there. */
function withSpacing(line: string): string {
  return line
    .trimEnd()
    .replaceAll("\t", TAB)
    .replace(/^ +| +(?= )/g, (spaces) => NO_BREAK_SPACE.repeat(spaces.length));
}

/** The largest few with bars, and the rest in a sentence, which takes far fewer bytes. */
export function totalsMarkup(rows: Total[], theme: LocalTheme): Markup | "" {
  if (rows.length === 0) return "";
  const { words } = theme;
  const { start, end } = sidesOf(words);
  const most = Math.max(...rows.map(({ count }) => count));
  const row = ({ label, count }: Total): Markup =>
    html`<tr><td style="${paddingWithGap(3, 12, words)}">${inline(label, words)}</td><td width="50%">${bar(6, theme, `width:${Math.ceil((100 * count) / most)}%;min-width:3px;border-radius:3px`)}</td><td width="1%" align="${end}" style="padding-${start}:14px;white-space:nowrap"><b>${words.number(count)}</b></td></tr>\n`;
  const rest = rows
    .slice(TOTALS_WITH_BARS)
    .map(({ label, count }) => labelled(label, words.number(count)));
  return html`${table(rows.slice(0, TOTALS_WITH_BARS).map(row), "margin-top:18px")}${rest.length > 0 && html`<p class="muted" style="margin:4px 0 0;${MUTED}">${inline(rest.join(" · "), words)}</p>`}`;
}

export function linked(
  text: string,
  url: string | undefined,
  { accent, words }: LocalTheme,
): Markup {
  if (!url) return inline(text, words);
  return html`<a class="accent" href="${url}" style="color:${accent};text-decoration:none">${inline(text, words)}</a>`;
}

export function eventsMarkup(events: ListedEvent[], theme: LocalTheme): Markup | "" {
  const { words } = theme;
  const { start, end } = sidesOf(words);
  const row = ({ title, body, url, byline, time, section }: ListedEvent): Markup =>
    html`${section && html`<tr><td colspan="2"><h2 style="margin:18px 0 6px;font-size:16px">${inline(section, words)}</h2></td></tr>`}<tr valign="baseline"><td class="rule" style="${alignedFor(title)}padding:9px 0;${RULE_ABOVE}">${linked(title, url, theme)}${bodyMarkup(body, "font-size:14px", words)}${smallPrint(byline, words)}</td>
<td class="rule muted" align="${end}" style="padding-${start}:12px;white-space:nowrap;${RULE_ABOVE};${MUTED}">${time}</td></tr>\n`;
  return events.length > 0 ? table(events.map(row)) : "";
}

export interface Shell {
  title: string;
  theme: LocalTheme;
  widthPx: number;
  head?: Markup;
  /** Before all else: a mail program shows it beside the subject. */
  preheader?: Markup;
  content: Markup;
  footer?: Markup;
}

/** A whole document: the brand, a card, and a footer. */
export function shell({ title, theme, widthPx, head, preheader, content, footer }: Shell): string {
  const { brand, accent, darkCss, words } = theme;
  const column = html`${brand.name && html`<tr><td class="accent" style="padding:0 4px 14px;color:${accent};font-size:17px;font-weight:700">${inline(brand.name, words)}</td></tr>`}
<tr><td class="card ink rule" style="padding:28px;border:1px solid ${LIGHT.rule};border-radius:12px;background:${LIGHT.card};color:${LIGHT.ink}">
${content}</td></tr>
${footer && html`<tr><td class="muted" style="padding:18px 4px 0;${MUTED}">${footer}</td></tr>`}`;
  const columnStyle = `max-width:${widthPx}px;direction:${words.direction};text-align:${sidesOf(words).start};font-family:${FONT};font-size:15px;line-height:1.5;word-break:break-word`;
  // Outlook knows neither `max-width` nor system fonts. Gmail drops a whole sheet for one rule.
  return String(html`<!doctype html>
<html lang="${words.locale}" dir="${words.direction}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark"><meta name="format-detection" content="telephone=no,date=no">
<title>${title}</title>
<style>@media (max-width:480px){.card{padding:20px 16px!important}}</style>
<style>${raw(darkCss)}</style>
<!--[if mso]><style>td,h1,p,div,a{font-family:Arial,sans-serif!important}</style><![endif]-->${head}</head>
<body class="page" style="margin:0;background:${LIGHT.page};-webkit-text-size-adjust:100%">${preheader}
${table(html`<tr><td class="page" align="center" style="padding:24px 10px 32px;background:${LIGHT.page}">
<!--[if mso]><table role="presentation" width="${widthPx}"><tr><td><![endif]-->
${table(column, columnStyle)}<!--[if mso]></td></tr></table><![endif]--></td></tr>`)}</body></html>`);
}
