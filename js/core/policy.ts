import { DURATION_HINT, formatDuration, parseDuration } from "./duration.ts";
import { invalid } from "./errors.ts";
import type { ListedSetting } from "./generated/messages.ts";
import type { Core } from "./module.ts";

/** A policy as users write it. `sumbucket tune` prints further, numeric settings. */
export interface PolicySettings {
  /** How much waiting one email is worth. Default `5m`. */
  emailCost?: string;
  /** No event waits longer. Default `30m`. */
  maxWait?: string;
  /** No email goes sooner after its first event. Default `0s`. */
  minWait?: string;
  /** The most emails in any 60 minutes, and in any 24 hours. Default 0, for no limit. */
  emailsPerHour?: number;
  emailsPerDay?: number;
  /** The most recaps in an hour that go early for a new kind of event, or a surge. Default 6. */
  newKindsPerHour?: number;
  /** What backs off once it has been told three times. Default `identical`. */
  repeats?: "identical" | "kind" | "off";
  /** The longest that a repeat waits. Default `12h`. */
  repeatWait?: string;
  [tunable: string]: string | number | undefined;
}

/** A policy as the core takes it: durations in milliseconds; null removes an override. */
export type PolicyValues = Record<string, number | null>;

type EitherModule = Pick<Core, "policySettings" | "checkPolicy">;

const settingsByCore = new WeakMap<EitherModule, ListedSetting[]>();

/** The core owns the list of settings and their ranges. */
export function policySettings(core: EitherModule): ListedSetting[] {
  const settings = settingsByCore.get(core) ?? core.policySettings();
  settingsByCore.set(core, settings);
  return settings;
}

/** Checks names and spelling only. `path` prefixes the field in errors, such as `policy.`. */
export function readPolicy(
  core: EitherModule,
  input: Record<string, unknown>,
  path: string,
): PolicyValues {
  const known = policySettings(core);
  const values: PolicyValues = {};
  for (const [name, value] of Object.entries(input)) {
    const setting = known.find((candidate) => candidate.name === name);
    if (!setting) {
      const names = known.map((candidate) => candidate.name).join(", ");
      throw invalid(path + name, `is not a setting; the settings are ${names}`);
    }
    if (value !== undefined) values[name] = value === null ? null : readValue(setting, value, path);
  }
  return values;
}

/** Reads a whole policy, to be laid over the defaults, and checks its ranges too. */
export function parsePolicy(
  core: EitherModule,
  input: Record<string, unknown>,
  path = "",
): PolicyValues {
  const values = readPolicy(core, input, path);
  const fault = core.checkPolicy(values);
  if (fault) throw invalid(path + fault.field, fault.message);
  return values;
}

export function formatPolicy(core: EitherModule, values: PolicyValues): PolicySettings {
  const settings: PolicySettings = {};
  for (const { name, isDuration, words } of policySettings(core)) {
    const value = values[name];
    if (typeof value === "number")
      settings[name] = isDuration ? formatDuration(value) : (words[value] ?? value);
  }
  return settings;
}

function readValue(
  { name, isDuration, words }: ListedSetting,
  value: unknown,
  path: string,
): number {
  if (words.length > 0) {
    const place = words.indexOf(value as string);
    if (place < 0) throw invalid(path + name, `must be one of ${words.join(", ")}`);
    return place;
  }
  if (!isDuration) {
    if (typeof value !== "number") throw invalid(path + name, "must be a number");
    return value;
  }
  const durationMs = typeof value === "string" ? parseDuration(value) : undefined;
  if (durationMs === undefined) throw invalid(path + name, DURATION_HINT);
  return durationMs;
}
