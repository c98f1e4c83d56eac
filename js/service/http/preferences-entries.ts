// Between the preferences form and the API. The form carries what it first showed, so that a save
// can tell what its user changed.

import { Temporal } from "temporal-polyfill";
import type { MessageId } from "../../channels/words/catalogues.ts";
import type { Words } from "../../channels/words/lookup.ts";
import type { SumbucketError } from "../../core/errors.ts";
import { currentZoneName, isTimeZone } from "../../core/time-zone.ts";
import type { Grid } from "../api/schemas/categories.ts";
import type { Preferences } from "../api/schemas/recipients.ts";
import { cellsOf, gridOf } from "./grid-form.ts";

/** By the names of the form's fields. Unchecked: the API checks them. */
export interface Entries {
  every: string;
  digestOn: string;
  digestAt: string;
  quiet: string;
  quietFrom: string;
  quietTo: string;
  timeZone: string;
  mute: string[];
  deliver: string[];
  pausedUntil: string;
}

export interface Form {
  entered: Entries;
  /** Undefined if the request does not say. All that it holds then counts as changed. */
  shown: Entries | undefined;
}

export const SHOWN_PREFIX = "shown.";

/** Fields that count only while a choice is on. */
const DEPENDENT_FIELDS: {
  names: (keyof Entries)[];
  isOn(of: Entries): boolean;
  advice: MessageId;
}[] = [
  {
    names: ["quietFrom", "quietTo"],
    isOn: ({ quiet }) => quiet !== "",
    advice: "unsaved.quiet",
  },
  {
    names: ["digestOn"],
    isOn: ({ every, deliver }) => every === "week" || deliver.length > 0,
    advice: "unsaved.day",
  },
  {
    names: ["digestAt"],
    isOn: ({ every, deliver }) => every !== "event" || deliver.length > 0,
    advice: "unsaved.time",
  },
];

const FIELD_NAMES: Record<string, MessageId> = {
  timeZone: "field.timeZone",
  "digest.at": "field.digestAt",
  "digest.on": "field.digestOn",
  "quietHours.from": "field.quietFrom",
  "quietHours.to": "field.quietTo",
  mutedTypes: "field.mute",
  "digestTime.at": "field.digestAt",
  "digestTime.on": "field.digestOn",
  pausedUntil: "field.pause",
};

/** The API's complaint, in the form's words. Its detail is in English, so translations leave it out. */
export function formComplaint({ field = "", message }: SumbucketError, words: Words): string {
  // One item of a list is named as the list.
  const name = FIELD_NAMES[field.replace(/(\.\d+|\[\d+\])$/, "")];
  const detail = message.replace(field, "").trim();
  return words.say("unsaved.invalid", { field: name ? words.say(name) : field, detail }).trim();
}

/** The form as it is first shown. What is switched off has a suggestion. */
export function formOf(
  { timeZone, quietHours, digest, digestTime, mutedTypes, pausedUntil }: Preferences,
  zoneInForce: string,
  modes: Grid,
): Form {
  const entered = {
    every: digest ? (digest.on ? "week" : "day") : "event",
    digestOn: digestTime.on ?? "monday",
    digestAt: digestTime.at,
    quiet: quietHours ? "on" : "",
    quietFrom: quietHours?.from ?? "22:00",
    quietTo: quietHours?.to ?? "08:00",
    timeZone: currentZoneName(timeZone && isTimeZone(timeZone) ? timeZone : zoneInForce),
    mute: mutedTypes,
    deliver: cellsOf(modes),
    pausedUntil: pausedUntil
      ? String(Temporal.Instant.from(pausedUntil).toZonedDateTimeISO(zoneInForce).toPlainDate())
      : "",
  };
  return { entered, shown: entered };
}

export function readForm(body: URLSearchParams): Form {
  const read = (prefix: string): Entries => {
    const field = (name: keyof Entries): string => body.get(prefix + name) ?? "";
    return {
      ...{ every: field("every"), digestOn: field("digestOn"), digestAt: field("digestAt") },
      ...{ quiet: field("quiet"), quietFrom: field("quietFrom"), quietTo: field("quietTo") },
      ...{ timeZone: field("timeZone"), mute: body.getAll(`${prefix}mute`) },
      ...{ deliver: body.getAll(`${prefix}deliver`), pausedUntil: field("pausedUntil") },
    };
  };
  const shown = body.has(`${SHOWN_PREFIX}every`) ? read(SHOWN_PREFIX) : undefined;
  return { entered: read(""), shown };
}

function preferencesOf(entries: Entries): Partial<Preferences> {
  const { every, digestAt, quiet, quietFrom, quietTo, timeZone, mute } = entries;
  const on = every === "week" ? (entries.digestOn as "monday") : undefined;
  return {
    timeZone,
    digest: on !== undefined || every === "day" ? { at: digestAt, on } : null,
    quietHours: quiet ? { from: quietFrom, to: quietTo } : null,
    mutedTypes: mute,
    pausedUntil: entries.pausedUntil || null,
    ...(entries.deliver.length > 0 && {
      digestTime: { at: digestAt, on: entries.digestOn as "monday" },
      deliver: gridOf(entries.deliver),
    }),
  };
}

/** What its user changed, and no more: since it was shown, others may have changed the rest. */
export function changesIn({ entered, shown }: Form, mutedNow: string[]): Partial<Preferences> {
  const chosen = preferencesOf(entered);
  if (!shown) return chosen;
  const before = preferencesOf(shown);
  const changes: Partial<Preferences> = Object.fromEntries(
    Object.entries(chosen).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(Reflect.get(before, name)),
    ),
  );
  const ticked = entered.mute.filter((type) => !shown.mute.includes(type));
  const cleared = shown.mute.filter((type) => !entered.mute.includes(type));
  if (changes.deliver)
    changes.deliver = gridOf(entered.deliver.filter((cell) => !shown.deliver.includes(cell)));
  delete changes.mutedTypes;
  if (ticked.length + cleared.length > 0) {
    changes.mutedTypes = [...new Set([...mutedNow, ...ticked])].filter(
      (type) => !cleared.includes(type),
    );
  }
  return changes;
}

/**
 * For a time that was edited under a choice that was left off, and so would not be stored: what to
 * say, and the form to show again. Saving that form once more lets the edit go.
 */
export function idleEditIn(
  { entered, shown }: Form,
  words: Words,
): { advice: string; form: Form } | undefined {
  if (!shown) return undefined;
  const staysOff = (isOn: (of: Entries) => boolean): boolean => !isOn(entered) && !isOn(shown);
  const idle = DEPENDENT_FIELDS.find(
    ({ names, isOn }) => staysOff(isOn) && names.some((name) => entered[name] !== shown[name]),
  );
  if (!idle) return undefined;
  const seen = Object.fromEntries(idle.names.map((name) => [name, entered[name]]));
  return {
    advice: words.say(idle.advice, { label: words.say("form.hold") }),
    form: { entered, shown: { ...shown, ...seen } },
  };
}
