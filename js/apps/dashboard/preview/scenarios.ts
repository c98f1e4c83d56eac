// Generated traffic: seeded, so that an address always shows the same picture.
import { DEFAULT_ACCOUNT, TraceBuilder } from "../../../planning/trace/trace.ts";
import type { Traffic } from "../engine/traffic.ts";
import { outageEvent, socialType } from "../sample-events.ts";

export const START_TIME = Date.parse("2026-03-12T09:00:00Z") / 1000;

/** One with no title gets the words of its type when its email is shown. */
export interface Happening {
  type?: string;
  title?: string;
  level?: string;
}

export interface Scenario {
  label: string;
  story: string;
  minutes: number;
  eventsPerMinute(minute: number): number;
  /** From a number between 0 and 1. */
  happening(chance: number): Happening;
  /** Comes once, among the rest. */
  surprise?: { minute: number; happening: Happening };
}

const social = (chance: number): Happening => ({ type: socialType(chance) });

const bell = (x: number, width: number): number => Math.exp(-((x / width) ** 2));

export const SCENARIOS = {
  spike: {
    label: "Spike",
    story: "A post takes off on a quiet morning.",
    minutes: 170,
    eventsPerMinute: (minute) =>
      0.05 + 230 * bell(minute - 62, minute < 62 ? 6 : 13) + 70 * bell(minute - 92, 7),
    happening: social,
  },
  outage: {
    label: "Outage",
    story: "Twelve minutes into a storm of time-outs, a disk fails.",
    minutes: 70,
    eventsPerMinute: (minute) => (minute < 60 ? 60 + 90 * bell(minute - 20, 14) : 0),
    happening: outageEvent,
    surprise: { minute: 12, happening: { title: "Disk failed on db-3", level: "critical" } },
  },
  trickle: {
    label: "Trickle",
    story: "A few events an hour, with nothing to gain by waiting.",
    minutes: 360,
    eventsPerMinute: () => 0.06,
    happening: social,
  },
  ramp: {
    label: "Ramp",
    story: "Orders build up for three hours, until the sale ends.",
    minutes: 180,
    eventsPerMinute: (minute) => 0.05 * Math.exp(minute / 24),
    happening: () => ({ type: "order" }),
  },
  flapping: {
    label: "Flapping",
    story: "A health check fails and recovers in bouts.",
    minutes: 240,
    eventsPerMinute: (minute) => (minute % 34 < 11 ? 9 : 0),
    happening: (chance) => ({ type: chance < 0.5 ? "failed" : "passed" }),
  },
  daily: {
    label: "Daily peak",
    story: "Three days of orders, with a rush each evening.",
    minutes: 3 * 1440,
    eventsPerMinute: (minute) => 0.015 + 9 * bell((minute % 1440) - 600, 80),
    happening: () => ({ type: "order" }),
  },
} satisfies Record<string, Scenario>;

/** Park and Miller's generator. */
export function seededRandom(): () => number {
  let state = 1_000_003;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function generatedTraffic(events: Iterable<Happening & { time: number }>): Traffic {
  const builder = new TraceBuilder();
  for (const { time, type = "", title, level } of events) {
    builder.add(Math.round(time * 1000), DEFAULT_ACCOUNT, type, { title, level });
  }
  return { trace: builder.build(), isGenerated: true };
}

/** A Poisson process whose rate is set each minute. */
export function* eventsOf({ minutes, eventsPerMinute, happening, surprise }: Scenario) {
  const random = seededRandom();
  for (let minute = 0; minute < minutes; minute++) {
    if (minute === surprise?.minute)
      yield { time: START_TIME + 60 * minute, ...surprise.happening };
    const gap = () => -Math.log(random()) / eventsPerMinute(minute);
    for (let at = gap(); at < 1; at += gap()) {
      yield { time: START_TIME + 60 * (minute + at), ...happening(random()) };
    }
  }
}
