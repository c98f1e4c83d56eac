import { html } from "hono/html";
import { LIMITS } from "../api/limits.ts";
import { type Preferences, WEEKDAYS } from "../api/schemas/recipients.ts";
import type { SumbucketError } from "../core/errors.ts";
import { isTimeZone } from "../core/time-zone.ts";
import type { Markup } from "../mail/markup.ts";

const SUGGESTED = { digestAt: "09:00", quietFrom: "22:00", quietTo: "08:00" };

const FIELD_NAMES: Record<string, string> = {
  timeZone: "the time zone",
  "digest.at": "the time of digests",
  "quietHours.from": "the start of quiet hours",
  "quietHours.to": "the end of quiet hours",
};

/** The API's complaint, in the form's words. */
export function formComplaint({ field = "", message }: SumbucketError): string {
  return message.replace(field, FIELD_NAMES[field] ?? field);
}

export function actionButton(action: string, label: string): Markup {
  return html`<form method="post"><p><button name="action" value="${action}">${label}</button></p></form>`;
}

function choice(type: string, name: string, value: string, isOn: boolean, label: string): Markup {
  return html`<label><input type="${type}" name="${name}" value="${value}"${isOn && " checked"}> ${label}</label>`;
}

function select(name: string, label: string, values: readonly string[], chosen: string): Markup {
  const option = (value: string): Markup =>
    html`<option value="${value}"${value === chosen && " selected"}>${value.charAt(0).toUpperCase()}${value.slice(1).replaceAll("_", " ")}</option>`;
  return html`<select name="${name}" aria-label="${label}">${values.map(option)}</select>`;
}

function time(name: keyof typeof SUGGESTED, label: string, value = SUGGESTED[name]): Markup {
  return html`<label>${label} <input type="time" name="${name}" value="${value}" required></label>`;
}

/** `recentTypes` are offered for muting, beside those that are muted. */
export function preferencesForm(
  { timeZone: chosenZone, quietHours, digest, mutedTypes }: Preferences,
  zoneInForce: string,
  recentTypes: string[],
): Markup {
  const timeZone = chosenZone && isTimeZone(chosenZone) ? chosenZone : zoneInForce;
  const zones = new Set([timeZone, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  const types = [...new Set([...mutedTypes, ...recentTypes])].slice(0, LIMITS.mutedTypes).sort();
  const mute = (type: string): Markup =>
    html`<p>${choice("checkbox", "mute", type, mutedTypes.includes(type), type)}</p>`;
  return html`<form method="post">
<fieldset><legend>How often</legend>
<p>${choice("radio", "every", "event", !digest, "As things happen, with bursts in one recap")}</p>
<p>${choice("radio", "every", "day", !!digest && !digest.on, "A daily digest")}</p>
<p>${choice("radio", "every", "week", !!digest?.on, "A weekly digest, on")} ${select("digestOn", "Day of the week", WEEKDAYS, digest?.on ?? "monday")}</p>
<p>${time("digestAt", "Send digests at", digest?.at)}</p>
</fieldset>
<fieldset><legend>Quiet hours</legend>
<p>${choice("checkbox", "quiet", "on", !!quietHours, "Hold all but urgent email")}</p>
<p>${time("quietFrom", "From", quietHours?.from)} ${time("quietTo", "Until", quietHours?.to)}</p>
</fieldset>
<fieldset><legend>Time zone</legend><p>${select("timeZone", "Time zone", [...zones], timeZone)}</p></fieldset>
${types.length > 0 && html`<fieldset><legend>Send nothing about</legend>${types.map(mute)}</fieldset>`}
<p><button class="primary" name="action" value="save">Save</button></p>
</form>`;
}

/** Unchecked: the API checks it. */
export function readPreferencesForm(form: URLSearchParams): Preferences {
  const field = (name: string): string => form.get(name) ?? "";
  const on = field("every") === "week" ? (field("digestOn") as "monday") : undefined;
  return {
    timeZone: field("timeZone"),
    digest: on !== undefined || field("every") === "day" ? { at: field("digestAt"), on } : null,
    quietHours: form.has("quiet") ? { from: field("quietFrom"), to: field("quietTo") } : null,
    mutedTypes: form.getAll("mute"),
  };
}
