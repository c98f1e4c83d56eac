// One source's refused deliveries. Calls that proved nothing are kept apart, one entry for each
// cause, so that they can neither push out a real delivery nor cause many writes.
import type { RefusalList } from "../api/schemas/sources.ts";
import type { Operation } from "../core/operations.ts";
import type { ActorClient } from "../host/actor-client.ts";
import { DurableState } from "../host/durable-state.ts";
import { decodeRecord, encodeRecord } from "../host/json-record.ts";
import type { Actor, Ports, WakeUp } from "../host/ports.ts";
import { writeReply } from "../host/replies.ts";
import { wakeOrRetry } from "../host/wake.ts";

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

export class RefusalActor implements Actor {
  readonly #label: string;
  readonly #wakeUp: WakeUp;
  readonly #durable: DurableState;
  readonly #retentionMs: number;

  constructor(label: string, ports: Ports, retentionMs: number) {
    this.#label = label;
    this.#wakeUp = ports.wakeUp;
    this.#durable = new DurableState(ports.storage);
    this.#retentionMs = retentionMs;
  }

  receive(operation: string, payload: string): Promise<string> {
    return writeReply(() => {
      if (operation === "erase") return this.#durable.erase();
      return this.#turn(async (list) => {
        if (operation === "add") return this.#add(list, JSON.parse(payload));
        return operation === "addUnverified"
          ? this.#addUnverified(list, JSON.parse(payload))
          : list;
      });
    });
  }

  wake(): Promise<void> {
    return wakeOrRetry(this.#wakeUp, this.#label, () => this.#turn((list) => this.#save(list)));
  }

  release(): void {}

  #turn<Value>(work: (list: RefusalList) => Promise<Value>): Promise<Value> {
    return this.#durable.turn((head) => work(this.#live(decodeRecord(head), Date.now())));
  }

  #live(stored: RefusalList | undefined, nowMs: number): RefusalList {
    const isLive = (entry: { lastAt: string }): boolean => this.#lapseMs(entry) > nowMs;
    const refusals = stored?.refusals.filter(isLive) ?? [];
    return {
      refusals,
      dropped: stored && refusals.length > 0 ? stored.dropped : 0,
      unverified: stored?.unverified.filter(isLive) ?? [],
    };
  }

  #save(list: RefusalList): Promise<void> {
    const entries = [...list.refusals, ...list.unverified];
    // The first to lapse, and not the last: an excerpt must not outstay `retention` on disk.
    const wakeAtMs = Math.min(...entries.map((entry) => this.#lapseMs(entry)));
    const head = entries.length > 0 ? encodeRecord(list) : null;
    return this.#durable.commit({ head, deletes: [], puts: [] }, head && wakeAtMs);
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
    return this.#save({ ...list, refusals, dropped });
  }

  async #addUnverified(list: RefusalList, call: Unverified): Promise<void> {
    const earlier = list.unverified.find(({ detail }) => detail === call.detail);
    if (earlier && Date.now() - Date.parse(earlier.lastAt) < UNVERIFIED_INTERVAL_MS) return;
    const lastAt = new Date().toISOString();
    const unverified = [
      { firstAt: earlier?.firstAt ?? lastAt, lastAt, ...call },
      ...list.unverified.filter((entry) => entry !== earlier),
    ];
    await this.#save({ ...list, unverified: unverified.slice(0, KEPT.causes) });
  }
}
