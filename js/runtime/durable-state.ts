import { type Loaded, type Storage, VersionConflict, type Writes } from "./ports.ts";
import { failureText } from "./timeouts.ts";

/** An actor's head record, cached between turns, and the queue that keeps its turns serial. */
export class DurableState {
  /** Of the last commit, until one gets through. Storage that is full cannot hold it. */
  failure: { message: string; atMs: number } | undefined;

  readonly #storage: Storage;
  readonly #now: () => number;
  readonly #onDiscard: () => void;
  #loaded: Loaded | undefined;
  #lastWrites: Writes | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** `onDiscard` must drop whatever else the actor has cached. */
  constructor(storage: Storage, now: () => number, onDiscard: () => void) {
    this.#storage = storage;
    this.#now = now;
    this.#onDiscard = onDiscard;
  }

  /**
   * Runs `work` after all earlier turns. It must not wait for a send, or for another turn.
   * A batch also waits for a lull, so that one step and one commit serve more messages.
   */
  turn<Value>(
    work: (head: Uint8Array | null, nowMs: number) => Promise<Value>,
    isBatch = false,
  ): Promise<Value> {
    if (this.#storage.exclusively) {
      // Shared storage writes only after `work` has returned.
      let writes: Writes | undefined;
      const run = async (nowMs: number): Promise<Value> => {
        this.#lastWrites = undefined;
        const value = await work(await this.#reload(), nowMs);
        writes = this.#lastWrites;
        return value;
      };
      return this.#storage.exclusively(run).catch((error: unknown) => {
        if (writes) this.#noteFailure(error, writes);
        throw error;
      });
    }
    const result = this.#queue.then(async () => {
      if (isBatch && this.#storage.lull) await this.#storage.lull();
      this.#loaded ??= await this.#storage.load();
      return work(this.#loaded.head, this.#now());
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Call within a turn. */
  async commit(writes: Writes, wakeAtMs: number | null): Promise<void> {
    try {
      const version = await this.#storage.commit(this.#loaded?.version ?? 0, writes, wakeAtMs);
      this.#loaded = { version, head: writes.head };
      this.#lastWrites = this.#storage.exclusively && writes;
      this.failure = undefined;
    } catch (error) {
      // It may or may not have been written: only storage knows.
      this.#loaded = undefined;
      this.#onDiscard();
      this.#noteFailure(error, writes);
      throw error;
    }
    if (writes.head === null) this.#onDiscard();
  }

  /** Within a turn: later turns see this head, but it is not written. */
  keep(head: Uint8Array): void {
    if (this.#loaded) this.#loaded = { version: this.#loaded.version, head };
  }

  #noteFailure(error: unknown, writes: Writes): void {
    if (error instanceof VersionConflict) return;
    this.failure = { message: `Storage failed: ${failureText(error)}`, atMs: this.#now() };
    this.#storage.onFailedCommit?.(writes);
  }

  /** Another process may have had a turn since this one's last. */
  async #reload(): Promise<Uint8Array | null> {
    const loaded = await this.#storage.load();
    if (this.#loaded && this.#loaded.version !== loaded.version) this.#onDiscard();
    this.#loaded = loaded;
    return loaded.head;
  }
}
