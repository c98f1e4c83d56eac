import { messageOf } from "../core/errors.ts";
import type { SqliteStore } from "./sqlite-store.ts";

/** A timer stands still while the machine sleeps, so the wall clock is checked this often. */
const LONGEST_SLEEP_MS = 60_000;
const PAUSE_AFTER_FAILURE_MS = 1000;

/** Makes the stored wake-up calls of all actors, with one timer. */
export class AlarmClock {
  readonly #store: SqliteStore;
  readonly #wake: (actor: string) => Promise<void>;
  readonly #maxInFlight: number;
  readonly #waking = new Set<string>();
  readonly #inFlight = new Set<Promise<unknown>>();
  #timer: NodeJS.Timeout | undefined;
  #ringsAtMs = Number.POSITIVE_INFINITY;
  #pausedUntilMs = 0;
  #stopped = false;

  constructor(store: SqliteStore, wake: (actor: string) => Promise<void>, maxInFlight: number) {
    this.#maxInFlight = maxInFlight;
    this.#store = store;
    this.#wake = wake;
    store.onWakeUpSet = (atMs) => this.#ringBy(atMs);
    this.#ringBy(0);
  }

  /** Counts work that a wake-up began, which must not reject, as in flight. */
  track(work: Promise<void>): void {
    const tracked = work.then(() => {
      this.#inFlight.delete(tracked);
      this.#ringBy(0);
    });
    this.#inFlight.add(tracked);
  }

  /** Does all that is due now, or as much as it can until `deadline` aborts, and then no more. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    for (;;) {
      if (!deadline.aborted && Date.now() >= this.#pausedUntilMs) this.#wakeDue();
      if (this.#inFlight.size === 0) return;
      await Promise.race(this.#inFlight);
    }
  }

  #ringBy(atMs: number): void {
    const nowMs = Date.now();
    const sleepMs = Math.min(
      Math.max(atMs - nowMs, this.#pausedUntilMs - nowMs, 0),
      LONGEST_SLEEP_MS,
    );
    if (this.#stopped || nowMs + sleepMs >= this.#ringsAtMs) return;
    clearTimeout(this.#timer);
    this.#ringsAtMs = nowMs + sleepMs;
    this.#timer = setTimeout(() => {
      this.#ringsAtMs = Number.POSITIVE_INFINITY;
      this.#wakeDue();
    }, sleepMs);
  }

  #wakeDue(): void {
    try {
      for (const { name, atMs } of this.#store.wakeUps(this.#maxInFlight + 1)) {
        if (this.#inFlight.size >= this.#maxInFlight) return;
        if (this.#waking.has(name)) continue;
        if (atMs > Date.now()) {
          this.#ringBy(atMs);
          return;
        }
        this.#waking.add(name);
        const woken = this.#wake(name).catch((error: unknown) => this.#pause(error));
        this.track(woken.finally(() => this.#waking.delete(name)));
      }
    } catch (error) {
      this.#pause(error);
    }
  }

  /** The database itself is failing, so not even a later wake-up could be stored. */
  #pause(error: unknown): void {
    console.error(`sumbucket: storage is failing: ${messageOf(error)}`);
    this.#pausedUntilMs = Date.now() + PAUSE_AFTER_FAILURE_MS;
    this.#ringBy(0);
  }
}
