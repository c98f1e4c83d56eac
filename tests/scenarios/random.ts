import { byTime, type TimedEvent } from "./load.ts";

const TYPES = ["", "like", "comment", "größe"];
/** From one request's events to a silence that makes the account forget. */
const GAP_SCALES_MS = [0, 10, 1000, 7000, 30_000, 61_000, 300_000, 900_000, 4 * 86_400_000];

/** Bursts, steady storms and silences, in time order. The same seed gives the same traffic. */
export function randomTraffic(seed: number, eventCount: number, accounts: number): TimedEvent[] {
  const random = parkMiller(seed);
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;
  const clocksMs = new Array<number>(accounts).fill(1_700_000_000_000);
  const events: TimedEvent[] = [];
  while (events.length < eventCount) {
    const number = Math.floor(random() * accounts);
    const account = `a${number}`;
    const scaleMs = pick(GAP_SCALES_MS);
    // Exact gaps land on deadlines and on other accounts' times, where the order of steps shows.
    const isSteady = random() < 0.4;
    const longestRun = scaleMs >= 900_000 ? 3 : 80;
    for (let left = random() * longestRun; left > 0 && events.length < eventCount; left--) {
      const gapMs = isSteady ? scaleMs : Math.round(-scaleMs * Math.log(random()));
      const timeMs = (clocksMs[number] as number) + gapMs;
      clocksMs[number] = timeMs;
      events.push({ time: timeMs / 1000, account, type: pick(TYPES) });
    }
  }
  return events.sort(byTime);
}

/** Uniform numbers strictly between 0 and 1. */
export function parkMiller(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = 1 + ((seed * 7919) % (modulus - 1));
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}
