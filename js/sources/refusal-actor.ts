// One source's refused deliveries. Calls that proved nothing are kept apart, one entry for each
// cause, so that they can neither push out a real delivery nor cause many writes.
import type { RefusalList } from "../api/schemas/sources.ts";
import type { Operation } from "../core/operations.ts";
import type { ActorClient } from "../host/actor-client.ts";
import type { Storage } from "../host/ports.ts";
import { JsonActor } from "./json-actor.ts";

export const REFUSALS = "refusals";
export const UNVERIFIED_INTERVAL_MS = 60_000;
const KEPT = { refusals: 200, causes: 20 };

type Undated<Entry> = Omit<Entry, "firstAt" | "lastAt" | "attempts">;
export type Refusal = Undated<RefusalList["refusals"][number]>;
export type Unverified = Undated<RefusalList["unverified"][number]>;

export type Refusals = ActorClient<{
  add: Operation<Refusal, void>;
  addUnverified: Operation<Unverified, void>;
  list: Operation<null, RefusalList>;
  erase: Operation<null, void>;
}>;

export class RefusalActor extends JsonActor<RefusalList> {
  readonly #retentionMs: number;

  constructor(storage: Storage, retentionMs: number) {
    super(storage);
    this.#retentionMs = retentionMs;
  }

  protected live(stored: RefusalList | undefined, nowMs: number): RefusalList {
    const isLive = (entry: { lastAt: string }): boolean => this.#lapseMs(entry) > nowMs;
    const refusals = stored?.refusals.filter(isLive) ?? [];
    return {
      refusals,
      dropped: stored && refusals.length > 0 ? stored.dropped : 0,
      unverified: stored?.unverified.filter(isLive) ?? [],
    };
  }

  /** The first to lapse, and not the last: an excerpt must not outstay `retention` on disk. */
  protected nextLapseMs({ refusals, unverified }: RefusalList): number {
    return Math.min(...[...refusals, ...unverified].map((entry) => this.#lapseMs(entry)));
  }

  protected async handle(list: RefusalList, operation: string, payload: string): Promise<unknown> {
    if (operation === "add") return this.#add(list, JSON.parse(payload));
    return operation === "addUnverified" ? this.#addUnverified(list, JSON.parse(payload)) : list;
  }

  #lapseMs({ lastAt }: { lastAt: string }): number {
    return Date.parse(lastAt) + this.#retentionMs;
  }

  #add(list: RefusalList, refusal: Refusal): Promise<void> {
    const lastAt = new Date().toISOString();
    const earlier = list.refusals.find((entry) =>
      (["delivery", "detail", "excerpt"] as const).every((key) => entry[key] === refusal[key]),
    );
    const attempts = (earlier?.attempts ?? 0) + 1;
    const refusals = [
      { firstAt: earlier?.firstAt ?? lastAt, lastAt, attempts, ...refusal },
      ...list.refusals.filter((entry) => entry !== earlier),
    ];
    const dropped = list.dropped + refusals.splice(KEPT.refusals).length;
    return this.save({ ...list, refusals, dropped });
  }

  async #addUnverified(list: RefusalList, call: Unverified): Promise<void> {
    const earlier = list.unverified.find(({ detail }) => detail === call.detail);
    if (earlier && Date.now() - Date.parse(earlier.lastAt) < UNVERIFIED_INTERVAL_MS) return;
    const lastAt = new Date().toISOString();
    const unverified = [
      { firstAt: earlier?.firstAt ?? lastAt, lastAt, ...call },
      ...list.unverified.filter((entry) => entry !== earlier),
    ];
    await this.save({ ...list, unverified: unverified.slice(0, KEPT.causes) });
  }
}
