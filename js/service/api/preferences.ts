// A recipient's preferences, between the public shape and the core's.

import { DAY_MS, isoOrNull, MINUTE_MS, WEEKDAYS } from "../../core/duration.ts";
import type {
  ChoiceChangeInput,
  Preferences as CorePreferences,
  PreferencesChangeInput,
  QuietHours,
} from "../../core/generated/messages.ts";
import { typeField } from "./event-lines.ts";
import { type GridChange, gridOfCells } from "./schemas/categories.ts";
import type { Preferences } from "./schemas/recipients.ts";
import type { AccountSettings } from "./schemas/settings.ts";

type Hours = NonNullable<Preferences["quietHours"]>;

function timeMs(time: string): number {
  const [hours = 0, minutes = 0] = time.split(":").map(Number);
  return (hours * 60 + minutes) * MINUTE_MS;
}

const timeText = (atMs: number): string => new Date(atMs).toISOString().slice(11, 16);

export const coreHours = ({ from, to }: Hours): QuietHours => ({
  fromMs: timeMs(from),
  toMs: timeMs(to),
});
export const publicHours = ({ fromMs, toMs }: QuietHours): Hours => ({
  from: timeText(fromMs),
  to: timeText(toMs),
});

type MutedKindInput = NonNullable<AccountSettings["mutedKinds"]>[number];

export const coreKind = ({ type = "", pattern, level, only = [] }: MutedKindInput) => ({
  type: typeField(type),
  pattern,
  level: level === null ? "info" : level,
  only,
});

const weekMs = ({ at, on = "monday" }: NonNullable<Preferences["digest"]>): number =>
  WEEKDAYS.indexOf(on) * DAY_MS + timeMs(at);
const weekdayOf = (atMs: number) => WEEKDAYS[Math.floor(atMs / DAY_MS)] ?? "monday";

function coreChoices(grid: GridChange | null): ChoiceChangeInput[] {
  return Object.entries(grid ?? { "": null }).flatMap(([category, row]) =>
    Object.entries(row ?? { "": null }).map(([destination, mode]) => ({
      category,
      destination,
      mode,
    })),
  );
}

/** What is left out stays as it is. */
export function corePreferences({
  timeZone,
  quietHours,
  digest,
  mutedTypes,
  mutedKinds,
  deliver = {},
  digestTime,
}: Pick<AccountSettings, Exclude<keyof Preferences, "pausedUntil">>): PreferencesChangeInput {
  return {
    timeZone: timeZone === null ? "" : timeZone,
    quietHours: quietHours && coreHours(quietHours),
    digest: digest && {
      isWeekly: digest.on !== undefined,
      atMs: weekMs(digest),
    },
    digestTimeMs: digestTime && weekMs(digestTime),
    deliver: coreChoices(deliver),
    mutedTypes: mutedTypes === undefined ? undefined : [...new Set(mutedTypes?.map(typeField))],
    mutedKinds: mutedKinds === undefined ? undefined : (mutedKinds ?? []).map(coreKind),
  };
}

export function publicPreferences({
  quietHours,
  digest,
  deliver,
  digestTimeMs,
  pausedUntilMs,
  ...rest
}: CorePreferences): Preferences {
  return {
    ...rest,
    mutedKinds: rest.mutedKinds.map(({ level, only, ...kind }) => ({
      ...kind,
      ...(level && { level }),
      ...(only.length > 0 && { only }),
    })),
    quietHours: quietHours && publicHours(quietHours),
    digest: digest && {
      at: timeText(digest.atMs),
      ...(digest.isWeekly && { on: weekdayOf(digest.atMs) }),
    },
    deliver: gridOfCells(deliver),
    digestTime: { at: timeText(digestTimeMs), on: weekdayOf(digestTimeMs) },
    pausedUntil: isoOrNull(pausedUntilMs),
  };
}
