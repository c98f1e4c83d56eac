import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { PolicySettings } from "../../js/core/policy.ts";

export interface TimedEvent {
  time: number;
  account: string;
  type: string;
}

/** One of the JSON files in this folder. Times and waits are in seconds. */
interface ScenarioFile {
  about: string;
  policy?: PolicySettings;
  /** Each entry is `count` events, `every` seconds apart. */
  traffic: { start: number; every?: number; count?: number; account?: string; type?: string }[];
  expect: {
    /** Every email, as `time,account,count,reason`. */
    sends?: string[];
    /** The size of every email. */
    counts?: number[];
    /** Times at which an email must go; there may be others. */
    sendsAt?: number[];
    emailsAtMost?: number;
    longestWaitAtMost?: number;
    lastSendBy?: number;
  };
}

export interface Scenario extends ScenarioFile {
  name: string;
  /** In time order. */
  events: TimedEvent[];
}

export function loadScenarios(): Scenario[] {
  const files = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".json"));
  return files.map((file) => {
    const data: ScenarioFile = JSON.parse(readFileSync(join(import.meta.dirname, file), "utf8"));
    const events = data.traffic.flatMap(
      ({ start, every = 0, count = 1, account = "default", type = "" }) =>
        Array.from({ length: count }, (_, index) => ({
          time: Math.round((start + index * every) * 1000) / 1000,
          account,
          type,
        })),
    );
    return { ...data, name: basename(file, ".json"), events: events.sort(byTime) };
  });
}

export function byTime(a: TimedEvent, b: TimedEvent): number {
  return a.time - b.time;
}
