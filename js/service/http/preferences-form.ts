import { html } from "hono/html";
import { plainName } from "../../channels/email/listing.ts";
import { inline, type Markup, notice } from "../../channels/email/markup.ts";
import { dateFormat } from "../../channels/words/formats.ts";
import type { Words } from "../../channels/words/lookup.ts";
import { WEEKDAYS } from "../../core/duration.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { oneLine } from "../../core/text.ts";
import { isTimeZone, zoneNames } from "../../core/time-zone.ts";
import type { LabelledGrid } from "../api/schemas/feed.ts";
import { gridMarkup } from "./grid-form.ts";
import { type Entries, type Form, SHOWN_PREFIX } from "./preferences-entries.ts";

export const PREFERENCES_FORM_ID = "preferences";

export function actionButton(action: string, label: string): Markup {
  return html`<form method="post"><p><button name="action" value="${action}">${label}</button></p></form>`;
}

/** `recentTypes` are offered for muting, beside those that are muted. */
export function preferencesForm(
  { entered, shown }: Form,
  grid: LabelledGrid,
  recentTypes: string[],
  words: Words,
): Markup {
  const { say } = words;
  const choice = (type: string, name: keyof Entries, value: string, label: string): Markup =>
    html`<label><input type="${type}" name="${name}" value="${value}"${[entered[name]].flat().includes(value) && " checked"}> ${inline(label, words)}</label>`;
  const time = (name: keyof Entries, label: string): Markup =>
    html`<label>${label} <input type="time" name="${name}" value="${entered[name]}" required></label>`;
  const select = (
    name: keyof Entries,
    label: string,
    values: readonly string[],
    nameOf: (value: string, index: number) => string,
  ): Markup =>
    html`<select name="${name}" aria-label="${label}">${values.map((value, index) => option(value, nameOf(value, index), value === entered[name]))}</select>`;
  const weekdays = dateFormat(words.locale, { weekday: "long", timeZone: "UTC" });
  // 2024 began on a Monday.
  const weekday = (_: string, index: number): string =>
    weekdays.format(Date.UTC(2024, 0, 1 + index));
  const mute = (type: string): Markup =>
    html`<p>${choice("checkbox", "mute", type, plainName(oneLine(type, LIMITS.typeBytes)))}</p>`;

  const zones = new Set([...[entered.timeZone].filter(isTimeZone), "UTC", ...zoneNames()]);
  const types = new Set([...entered.mute, ...(shown?.mute ?? []), ...recentTypes]);
  const offered = [...types].slice(0, LIMITS.mutedTypes).sort();
  // With autocomplete, Firefox would fill a reloaded page with its old entries, as if they were edits.
  return html`<form id="${PREFERENCES_FORM_ID}" method="post" autocomplete="off">${digestWarning(entered, words)}
${gridMarkup(grid, entered.deliver, words)}
<fieldset><legend>${say("form.often")}</legend>
<p>${choice("radio", "every", "event", say("form.asItHappens"))}</p>
<p>${choice("radio", "every", "day", say("form.daily"))}</p>
<p>${choice("radio", "every", "week", say("form.weekly"))} ${select("digestOn", say("form.weekday"), WEEKDAYS, weekday)}</p>
<p>${time("digestAt", say("form.digestAt"))}</p>
${grid.categories.length > 0 && html`<p><small>${say("form.oftenHint", { mode: say("mode.batched") })}</small></p>`}
</fieldset>
<fieldset><legend>${say("form.quiet")}</legend>
<p>${choice("checkbox", "quiet", "on", say("form.hold"))}</p>
<p>${time("quietFrom", say("form.from"))} ${time("quietTo", say("form.until"))}</p>
</fieldset>
<fieldset><legend>${say("pause.heading")}</legend>
<p><label>${say("pause.until")} <input type="date" name="pausedUntil" value="${entered.pausedUntil}"></label></p>
<p><small>${say("pause.hint")}</small></p>
</fieldset>
<fieldset><legend>${say("form.timeZone")}</legend><p>${select("timeZone", say("form.timeZone"), [...zones], (zone) => zone.replaceAll("_", " "))}</p></fieldset>
${offered.length > 0 && html`<fieldset><legend>${say("form.mute")}</legend>${offered.map(mute)}</fieldset>`}
${shown && hiddenCopy(shown)}<p><button class="primary" name="action" value="save">${say("form.save")}</button></p>
</form>`;
}

function option(value: string, name: string, isChosen: boolean): Markup {
  return html`<option value="${value}"${isChosen && " selected"}>${name}</option>`;
}

function hiddenCopy(shown: Entries): Markup[] {
  return Object.entries(shown).flatMap(([name, values]) =>
    [values]
      .flat()
      .map((value) => html`<input type="hidden" name="${SHOWN_PREFIX}${name}" value="${value}">`),
  );
}

/** Times as `HH:MM` compare as text. */
function digestWarning(
  { every, digestAt, quiet, quietFrom, quietTo }: Entries,
  words: Words,
): Markup | "" {
  const [hasBegun, isUnfinished] = [digestAt >= quietFrom, digestAt < quietTo];
  const isInside = quietFrom > quietTo ? hasBegun || isUnfinished : hasBegun && isUnfinished;
  if (every === "event" || !quiet || !isInside) return "";
  return notice(words.say("form.digestInQuiet", { time: digestAt }));
}
