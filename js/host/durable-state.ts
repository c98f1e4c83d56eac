import type { Loaded, Storage, Writes } from "./ports.ts";

/** An actor's head record, cached between turns, and the queue that keeps its turns serial. */
export class DurableState {
  readonly #storage: Storage;
  readonly #onDiscard: () => void;
  #loaded: Loaded | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** `onDiscard` must drop whatever else the actor has cached. */
  constructor(storage: Storage, onDiscard: () => void = () => {}) {
    this.#storage = storage;
    this.#onDiscard = onDiscard;
  }

  /** Runs `work` after all earlier turns. It must not wait for a send, or for another turn. */
  turn<Value>(work: (head: Uint8Array | null, nowMs: number) => Promise<Value>): Promise<Value> {
    if (this.#storage.exclusively) {
      return this.#storage.exclusively(async (nowMs) => work(await this.#reload(), nowMs));
    }
    const result = this.#queue.then(async () => {
      this.#loaded ??= await this.#storage.load();
      return work(this.#loaded.head, Date.now());
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Call within a turn. */
  async commit(writes: Writes, wakeAtMs: number | null): Promise<void> {
    try {
      const version = await this.#storage.commit(this.#loaded?.version ?? 0, writes, wakeAtMs);
      this.#loaded = { version, head: writes.head };
    } catch (error) {
      // It may or may not have been written: only storage knows.
      this.#loaded = undefined;
      this.#onDiscard();
      throw error;
    }
    if (writes.head === null) this.#onDiscard();
  }

  /** Needs no readable state, so it also clears a damaged actor. */
  erase(): Promise<void> {
    return this.turn(() => this.commit({ head: null, deletes: [], puts: [] }, null));
  }

  /** Another process may have had a turn since this one's last. */
  async #reload(): Promise<Uint8Array | null> {
    const loaded = await this.#storage.load();
    if (this.#loaded && this.#loaded.version !== loaded.version) this.#onDiscard();
    this.#loaded = loaded;
    return loaded.head;
  }
}
