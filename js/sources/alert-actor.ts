// What one source has already told of each alert. Ids alone would not do: a sender's repeats may be
// further apart than ids last, other events may push an id out, and an alert that was reported
// resolved can fire again with the same start.
import { DAY_MS } from "../core/duration.ts";
import type { Operation } from "../core/operations.ts";
import type { ActorClient } from "../host/actor-client.ts";
import { JsonActor } from "./json-actor.ts";

export const ALERTS = "alerts";
export const MAX_ALERTS = 10_000;

/** Since it was last reported. A resolved one outlasts its ids, so that its episodes can restart. */
const LIFETIME_MS = { firing: 90 * DAY_MS, resolved: 4 * DAY_MS };
/** Sooner than this after its end, "firing" is a retry or another replica's late copy. */
const STRAGGLER_MS = 10 * 60_000;

export interface AlertReport {
  key: string;
  isFiring: boolean;
}

export type Told = AlertReport & { episode: number };

export type Alerts = ActorClient<{
  /** For each report, how often its alert has fired before; null if it is no news. */
  check: Operation<AlertReport[], (number | null)[]>;
  /** After the events are on disk. Gives how many firing alerts the limit pushed out. */
  told: Operation<Told[], number>;
}>;

type Entry = [key: string, isFiring: boolean, episode: number, notedMs: number];

const lapseMs = ([, isFiring, , notedMs]: Entry): number =>
  notedMs + (isFiring ? LIFETIME_MS.firing : LIFETIME_MS.resolved);

export class AlertActor extends JsonActor<Entry[]> {
  protected live(stored: Entry[] | undefined, nowMs: number): Entry[] {
    return stored?.filter((entry) => lapseMs(entry) > nowMs) ?? [];
  }

  /** A day late, so that one write clears many. */
  protected nextLapseMs(entries: Entry[]): number {
    return Math.min(...entries.map(lapseMs)) + DAY_MS;
  }

  protected handle(entries: Entry[], operation: string, payload: string): Promise<unknown> {
    const byKey = new Map(entries.map((entry) => [entry[0], entry]));
    return operation === "check"
      ? this.#check(byKey, JSON.parse(payload))
      : this.#told(byKey, JSON.parse(payload));
  }

  async #check(entries: Map<string, Entry>, reports: AlertReport[]): Promise<(number | null)[]> {
    const nowMs = Date.now();
    let isRefreshed = false;
    const episodes = reports.map(({ key, isFiring }) => {
      const entry = entries.get(key);
      if (!entry) return 0;
      const [, wasFiring, episode, notedMs] = entry;
      if (!isFiring) return wasFiring ? episode : null;
      if (!wasFiring) return nowMs - notedMs < STRAGGLER_MS ? null : episode + 1;
      if (nowMs - notedMs >= DAY_MS) {
        entries.set(key, [key, true, episode, nowMs]);
        isRefreshed = true;
      }
      return null;
    });
    if (isRefreshed) await this.save([...entries.values()]);
    return episodes;
  }

  async #told(entries: Map<string, Entry>, reports: Told[]): Promise<number> {
    for (const { key, isFiring, episode } of reports) {
      entries.set(key, [key, isFiring, episode, Date.now()]);
    }
    const kept = [...entries.values()].sort((a, b) => lapseMs(b) - lapseMs(a));
    const pushedOut = kept.splice(MAX_ALERTS);
    await this.save(kept);
    return pushedOut.filter(([, isFiring]) => isFiring).length;
  }
}
