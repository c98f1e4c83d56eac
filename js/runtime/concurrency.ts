import { SumbucketError } from "../core/errors.ts";

/** A Worker may have six connections waiting for an answer; it queues any more. */
const CALLS_AT_ONCE = 6;

/** Rejects with the first failure, and then starts no more. */
export async function forEachLimited<Item>(
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    try {
      while (next < items.length) await work(items[next++] as Item);
    } catch (error) {
      next = items.length;
      throw error;
    }
  };
  await Promise.all(items.slice(0, CALLS_AT_ONCE).map(worker));
}

/** Workers drop a cancelled request without running its `finally`, so a place also ends by itself. */
const LONGEST_STAY_MS = 60_000;

export type Grow = (moreBytes: number) => void;

const overloaded = (): SumbucketError =>
  new SumbucketError("overloaded", "Too many requests are under way");

/** Bounds the work that is under way, by number and by size, and refuses the rest at once. */
export class InFlightLimit {
  readonly #maxCount: number;
  readonly #maxBytes: number;
  /** Oldest first. */
  readonly #places = new Set<{ bytes: number; untilMs: number }>();
  #bytes = 0;

  constructor({ count, bytes }: { count: number; bytes: number }) {
    this.#maxCount = count;
    this.#maxBytes = bytes;
  }

  /** `grow` claims more bytes for this work, and throws if they do not fit. Work that is alone always fits. */
  async run<Value>(bytes: number, work: (grow: Grow) => Promise<Value>): Promise<Value> {
    const nowMs = Date.now();
    for (const old of this.#places) {
      if (old.untilMs > nowMs) break;
      this.#leave(old);
    }
    if (this.#places.size >= this.#maxCount) throw overloaded();
    const place = { bytes: 0, untilMs: 0 };
    const grow: Grow = (moreBytes) => {
      const isPlaced = this.#places.has(place);
      const othersBytes = this.#bytes - (isPlaced ? place.bytes : 0);
      if (othersBytes > 0 && othersBytes + place.bytes + moreBytes > this.#maxBytes)
        throw overloaded();
      // A slow upload that has outstayed its place takes it again.
      if (!isPlaced) {
        place.untilMs = Date.now() + LONGEST_STAY_MS;
        this.#places.add(place);
        this.#bytes += place.bytes;
      }
      place.bytes += moreBytes;
      this.#bytes += moreBytes;
    };
    grow(bytes);
    try {
      return await work(grow);
    } finally {
      this.#leave(place);
    }
  }

  #leave(place: { bytes: number; untilMs: number }): void {
    if (this.#places.delete(place)) this.#bytes -= place.bytes;
  }
}
