// A message's alerts as they are now, and the buttons that act on them.
import { html } from "hono/html";
import { type Clock, clockFor } from "../../channels/email/clock.ts";
import { inline, type Markup, smallPrint } from "../../channels/email/markup.ts";
import type { Words } from "../../channels/words/lookup.ts";
import type { Alert } from "../../core/generated/messages.ts";

export const NAME_FIELD_CHARACTERS = 60;
/** With more, they are acted on all together. */
const LISTED_ALERTS = 50;

export const SILENCES = [
  { action: "silence-1h", span: "1h", label: "act.hour" },
  { action: "silence-8h", span: "8h", label: "act.hours" },
  { action: "silence-1d", span: "1d", label: "act.day" },
] as const;

export interface PageAlert {
  key: string;
  source: string;
  id: string;
  firing: number;
  subject: string;
  /** Undefined once the firing that the message told of is over. */
  state?: Alert | undefined;
}

export function alertsForm(alerts: PageAlert[], timeZone: string, words: Words): Markup {
  const clock = clockFor(words, timeZone, 0);
  const open = alerts.filter(({ state }) => state);
  const listed = [...open, ...alerts.filter(({ state }) => !state)].slice(0, LISTED_ALERTS);
  const hasChoice = open.length > 1 && open.length <= LISTED_ALERTS;
  const rows = listed.map(({ key, subject, state }) => {
    const name = html`<b>${inline(subject, words)}</b>`;
    const box = html`<input type="checkbox" name="alert" value="${key}" checked>`;
    return html`<div style="margin-top:16px">${hasChoice && state ? html`<label>${box}${name}</label>` : name}${smallPrint(statusOf(state, clock, words), words)}</div>`;
  });
  const unlisted = alerts.length - listed.length;
  const list = html`${rows}${unlisted > 0 && html`<p>${words.say("recap.more", { count: unlisted })}</p>`}`;
  if (open.length === 0) return list;

  const isUnheeded = open.some(({ state }) => state?.acknowledgedAtMs === null);
  // Enter in the field presses the first button, which must not be a silence.
  const acknowledge = html`<p class="choice"><button class="primary" name="action" value="acknowledge"${!isUnheeded && html` disabled`}>${words.say("act.acknowledge")}</button></p>`;
  return html`<form method="post">${list}${hasChoice && html`<input type="hidden" name="choice">`}
<p class="choice"><label for="name">${words.say("act.name")}</label><input id="name" name="name" autocomplete="name" maxlength="${NAME_FIELD_CHARACTERS}"></p>
${acknowledge}${smallPrint(words.say("act.acknowledgeWhy"), words)}
<p class="choice">${SILENCES.map(({ action, label }) => html`<button name="action" value="${action}">${words.say(label)}</button>`)}</p>${smallPrint(words.say("act.silenceWhy"), words)}</form>`;
}

function statusOf(state: Alert | undefined, clock: Clock, words: Words): string {
  if (!state) return words.say("act.over");
  const { acknowledgedAtMs, acknowledgedBy: name, silencedUntilMs } = state;
  const since = clock.moment(state.sinceMs);
  return [
    words.say(state.isFlapping ? "act.flapping" : "note.since", { since }),
    acknowledgedAtMs !== null &&
      (name ? words.say("note.acknowledged", { name }) : words.say("act.acknowledged")),
    silencedUntilMs > 0 && words.say("act.silenced", { until: clock.moment(silencedUntilMs) }),
  ]
    .filter(Boolean)
    .join(" ");
}
