import { html, raw } from "hono/html";
import { chartMarkup } from "./chart.ts";
import { kindsMarkup } from "./kind-rows.ts";
import {
  bodyMarkup,
  button,
  eventsMarkup,
  heading,
  inline,
  type LocalTheme,
  linked,
  type Markup,
  notice,
  RULE_ABOVE,
  shell,
  sidesOf,
  smallPrint,
  table,
  totalsMarkup,
} from "./markup.ts";
import { changesOf, type FactRow, factNote } from "./recap-lines.ts";
import { LIGHT, MUTED } from "./theme.ts";
import { type EmailView, gapText } from "./view.ts";

const WIDTH_PX = 600;
/** Keeps the start of the body out of the line that a mail program shows beside the subject. */
const PREHEADER_FILLER = raw("&nbsp;&zwnj;".repeat(60));

export function defaultHtml(view: EmailView, theme: LocalTheme): string {
  return shell({
    title: view.subject,
    theme,
    widthPx: WIDTH_PX,
    preheader: html`<div style="display:none;max-height:0;overflow:hidden;mso-hide:all">${view.preheader}${PREHEADER_FILLER}</div>`,
    content: contentMarkup(view, theme),
    footer: footerMarkup(view),
  });
}

/** What the card holds. */
export function contentMarkup(view: EmailView, theme: LocalTheme): Markup {
  const { event, chart, facts, words } = view;
  const top = html`${heading(view.heading, view.subheading, words)}${view.notices.map(notice)}`;
  const act = view.links.alerts && button(view.links.alerts, words.say("link.alerts"), theme);
  if (event) {
    return html`${top}${bodyMarkup(event.body, "margin:18px 0 0;font-size:16px", words)}${act}
${event.url && button(event.url, words.say("link.open"), theme)}`;
  }
  const { opening, closing } = view.shownEvents;
  const gap = gapText(view.shownEvents, words);
  const seeAll = button(view.links.all, view.seeAll, theme);
  const online =
    view.isByKind &&
    html`<p style="margin:16px 0 0;font-size:13px">${linked(words.say("link.online"), view.links.all, theme)}</p>`;
  // A plain list is the message, and is not put behind a button.
  return html`${top}${view.leading.length > 0 && html`<div style="margin-top:18px">${eventsMarkup(view.leading, theme)}</div>`}${act}${chart && chartMarkup(chart, theme)}${online}${view.kindsText && kindsMarkup(view.shownKinds, theme)}${totalsMarkup(view.shownTypes, theme)}${view.isByKind && seeAll}
<div style="margin-top:24px">${facts.length > 0 && table(facts.map((fact) => factMarkup(fact, theme)))}${eventsMarkup(opening, theme)}
${gap && html`<div class="rule muted" style="padding:12px 0;text-align:center;${RULE_ABOVE};${MUTED}">${gap}</div>`}
${eventsMarkup(closing, theme)}</div>${!view.isByKind && seeAll}`;
}

function factMarkup(fact: FactRow, theme: LocalTheme): Markup {
  const { words } = theme;
  const { start, end } = sidesOf(words);
  return html`<tr valign="baseline"><td class="rule" style="padding:9px 0;${RULE_ABOVE}">${linked(fact.key, fact.url, theme)}: <b>${inline(fact.value, words)}</b>${smallPrint(factNote(fact, words), words)}</td>
<td class="rule muted" align="${end}" style="padding-${start}:12px;white-space:nowrap;${RULE_ABOVE};${MUTED}">${changesOf(fact, words)}</td></tr>\n`;
}

function footerMarkup({ why, links, linksOnline, words }: EmailView): Markup {
  const anchors = [
    [words.say("link.online"), linksOnline ? links.all : undefined],
    [words.say("link.preferences"), links.preferences],
    [words.say("link.unsubscribe"), links.unsubscribe],
  ]
    .filter(([, url]) => url)
    .map(
      ([label, url], index) =>
        html`${index > 0 && raw(" &nbsp;·&nbsp; ")}<a class="muted" href="${url}" style="color:${LIGHT.muted}">${label}</a>`,
    );
  return html`${why}<p style="margin:10px 0 0">${anchors}</p>`;
}
