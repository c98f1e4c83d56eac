// Muting a kind or a type from the pages behind an email's links.

import { html } from "hono/html";
import { plainName } from "../../channels/email/listing.ts";
import { inline, type Markup, sentence } from "../../channels/email/markup.ts";
import type { Words } from "../../channels/words/lookup.ts";
import type { RankedKind } from "../../core/generated/messages.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { oneLine } from "../../core/text.ts";
import type { Preferences } from "../api/schemas/recipients.ts";
import type { AccountSettings } from "../api/schemas/settings.ts";
import { noticeOf } from "../notices.ts";
import type { PageParts } from "./page-parts.ts";
import { PREFERENCES_FORM_ID } from "./preferences-form.ts";

const BUTTONS = {
  kind: { on: "mute.kind", off: "mute.undoKind" },
  type: { on: "mute.type", off: "mute.undoType" },
} as const;

type MutedKind = Preferences["mutedKinds"][number];

const muteOf = ({ type, pattern, level, only }: RankedKind): MutedKind => ({
  ...{ type, pattern, only },
  level: level ?? "info",
});

const reachOf = ({ level = "error", only = [] }: MutedKind) => [level, only];
const isTwin = (one: MutedKind, other: MutedKind): boolean =>
  one.type === other.type && one.pattern === other.pattern;
const isSame = (one: MutedKind, other: MutedKind): boolean =>
  isTwin(one, other) && JSON.stringify(reachOf(one)) === JSON.stringify(reachOf(other));

const shown = (text: string, words: Words): Markup =>
  inline(oneLine(text, LIMITS.patternCharacters), words);

/** `titles`, with the states that the mute is held to, and what it lets through. */
function narrowed(titles: Markup, { level, only = [] }: MutedKind, words: Words): Markup {
  const values = only.flatMap((pin) => pin.values).filter(Boolean);
  const what =
    values.length === 0
      ? titles
      : sentence(words, "mute.only", { what: titles, values: shown(values.join(", "), words) });
  const above = words.say("mute.above", { level: words.say(`level.${level ?? "error"}`) });
  return html`${what}<br><small>${above}</small>`;
}

const row = (action: string, label: string, what: Markup): Markup =>
  html`<form method="post"><p class="choice"><button name="action" value="${action}">${label}</button><span>${what}</span></p></form>`;

/** Titles that share no pattern can be muted only by their type. */
export function muteButtons(
  line: RankedKind,
  { mutedKinds, mutedTypes }: Preferences,
  words: Words,
): Markup {
  const kind = muteOf(line);
  const toggle = (subject: keyof typeof BUTTONS, isMuted: boolean, what: Markup): Markup => {
    const said = isMuted
      ? html`<b>${words.say("mute.muted")}</b> ${what}`
      : sentence(words, "mute.offer", { what });
    return row(
      `${isMuted ? "unmute" : "mute"}-${subject}`,
      words.say(BUTTONS[subject][isMuted ? "off" : "on"]),
      subject === "kind" ? narrowed(said, kind, words) : said,
    );
  };
  const isKindMuted = mutedKinds.some((muted) => isSame(muted, kind));
  return html`${kind.pattern && toggle("kind", isKindMuted, sentence(words, "mute.titles", { pattern: shown(kind.pattern, words) }))}
${kind.type && toggle("type", mutedTypes.includes(kind.type), sentence(words, "mute.events", { type: shown(plainName(kind.type), words) }))}`;
}

/**
 * For the preferences page, which outlasts the recap that they were muted from. Each button sends
 * that page's form, so that nothing chosen there is lost.
 */
export function mutedKindsMarkup({ mutedKinds }: Preferences, words: Words): Markup | "" {
  const rows = mutedKinds.map((kind) => {
    const { type, pattern } = kind;
    const what = sentence(words, type ? "mute.patternOfType" : "mute.pattern", {
      pattern: shown(pattern, words),
      type: shown(plainName(type), words),
    });
    return html`<p class="choice"><button form="${PREFERENCES_FORM_ID}" name="kind" value="${kindId(kind, mutedKinds)}">${words.say("mute.undo")}</button><span>${narrowed(what, kind, words)}</span></p>`;
  });
  return rows.length > 0 ? html`<h2>${words.say("mute.heading")}</h2>${rows}` : "";
}

/** In JSON, since a browser would change the line breaks in a form's value. */
export function kindId(kind: MutedKind, all: MutedKind[]): string {
  const hasTwin = all.some((other) => other !== kind && isTwin(other, kind));
  return JSON.stringify([kind.type, kind.pattern, ...(hasTwin ? reachOf(kind) : [])]);
}

/** Undefined for an action that is not one of the buttons. */
export function mutingChange(
  action: string | null,
  line: RankedKind,
  { mutedKinds, mutedTypes }: Preferences,
): Partial<Preferences> | undefined {
  const kind = muteOf(line);
  const { type, pattern } = kind;
  const otherKinds = mutedKinds.filter((muted) => !isSame(muted, kind));
  const otherTypes = mutedTypes.filter((muted) => muted !== type);
  if (action === "unmute-kind") return { mutedKinds: otherKinds };
  if (action === "unmute-type") return { mutedTypes: otherTypes };
  if (action === "mute-kind" && pattern) return { mutedKinds: [...otherKinds, kind] };
  return action === "mute-type" && type ? { mutedTypes: [...otherTypes, type] } : undefined;
}

/** Stores what a recipient has chosen, and tells the app. */
export async function savePreferences(
  { api, addresses, settings }: PageParts,
  account: string,
  addressKey: string,
  changes: Pick<AccountSettings, keyof Preferences>,
): Promise<void> {
  if (Object.keys(changes).length === 0) return;
  const { email, preferences } = await api.update(account, changes);
  const notice = noticeOf(settings, `preferences ${account}`, {
    type: "recipient.preferences",
    data: { account, email: email ?? "", preferences },
  });
  if (notice) await addresses.ask(addressKey, "notify", notice);
}
