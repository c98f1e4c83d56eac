// Muting a kind or a type from the pages behind an email's links.

import { html } from "hono/html";
import { inline, type Markup, sentence } from "../../channels/email/markup.ts";
import type { Words } from "../../channels/words/lookup.ts";
import type { MutedKind } from "../../core/generated/messages.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { oneLine } from "../../core/text.ts";
import type { Preferences } from "../api/schemas/recipients.ts";
import { noticeOf } from "../notices.ts";
import type { AppParts } from "./app.ts";
import { PREFERENCES_FORM_ID } from "./preferences-form.ts";

const BUTTONS = {
  kind: { on: "mute.kind", off: "mute.undoKind" },
  type: { on: "mute.type", off: "mute.undoType" },
} as const;

const isSame = (one: MutedKind, other: MutedKind): boolean =>
  one.type === other.type && one.pattern === other.pattern;

const shown = (text: string, words: Words): Markup =>
  inline(oneLine(text, LIMITS.patternCharacters), words);

const row = (action: string, label: string, what: Markup): Markup =>
  html`<form method="post"><p class="choice"><button name="action" value="${action}">${label}</button><span>${what}</span></p></form>`;

/** Titles that share no pattern can be muted only by their type. */
export function muteButtons(
  kind: MutedKind,
  { mutedKinds, mutedTypes }: Preferences,
  words: Words,
): Markup {
  const toggle = (subject: keyof typeof BUTTONS, isMuted: boolean, what: Markup): Markup =>
    isMuted
      ? row(
          `unmute-${subject}`,
          words.say(BUTTONS[subject].off),
          html`<b>${words.say("mute.muted")}</b> ${what}`,
        )
      : row(
          `mute-${subject}`,
          words.say(BUTTONS[subject].on),
          sentence(words, "mute.offer", { what }),
        );
  const isKindMuted = mutedKinds.some((muted) => isSame(muted, kind));
  return html`${kind.pattern && toggle("kind", isKindMuted, sentence(words, "mute.titles", { pattern: shown(kind.pattern, words) }))}
${kind.type && toggle("type", mutedTypes.includes(kind.type), sentence(words, "mute.events", { type: shown(kind.type, words) }))}`;
}

/**
 * For the preferences page, which outlasts the recap that they were muted from. Each button sends
 * that page's form, so that nothing chosen there is lost.
 */
export function mutedKindsMarkup({ mutedKinds }: Preferences, words: Words): Markup | "" {
  const rows = mutedKinds.map(({ type, pattern }) => {
    const what = sentence(words, type ? "mute.patternOfType" : "mute.pattern", {
      pattern: shown(pattern, words),
      type: shown(type, words),
    });
    return html`<p class="choice"><button form="${PREFERENCES_FORM_ID}" name="kind" value="${kindId({ type, pattern })}">${words.say("mute.undo")}</button><span>${what}</span></p>`;
  });
  return rows.length > 0 ? html`<h2>${words.say("mute.heading")}</h2>${rows}` : "";
}

/** In JSON, since a browser would change the line breaks in a form's value. */
export const kindId = ({ type, pattern }: MutedKind): string => JSON.stringify([type, pattern]);

/** Undefined for an action that is not one of the buttons. */
export function mutingChange(
  action: string | null,
  { type, pattern }: MutedKind,
  { mutedKinds, mutedTypes }: Preferences,
): Partial<Preferences> | undefined {
  const otherKinds = mutedKinds.filter((muted) => !isSame(muted, { type, pattern }));
  const otherTypes = mutedTypes.filter((muted) => muted !== type);
  if (action === "unmute-kind") return { mutedKinds: otherKinds };
  if (action === "unmute-type") return { mutedTypes: otherTypes };
  if (action === "mute-kind" && pattern) return { mutedKinds: [...otherKinds, { type, pattern }] };
  return action === "mute-type" && type ? { mutedTypes: [...otherTypes, type] } : undefined;
}

/** Stores what a recipient has chosen, and tells the app. */
export async function savePreferences(
  { api, addresses, settings }: AppParts,
  account: string,
  addressKey: string,
  changes: Partial<Preferences>,
): Promise<void> {
  if (Object.keys(changes).length === 0) return;
  const { email, preferences } = await api.update(account, changes);
  const notice = noticeOf(settings, `preferences ${account}`, {
    type: "recipient.preferences",
    data: { account, email: email ?? "", preferences },
  });
  if (notice) await addresses.ask(addressKey, "notify", notice);
}
