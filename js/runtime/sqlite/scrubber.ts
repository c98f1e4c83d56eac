import { DAY_MS, MINUTE_MS } from "../../core/duration.ts";
import { log } from "../log.ts";
import type { OpenDatabase } from "./database.ts";
import { hasMark, setMark } from "./marks.ts";
import { removeLeftovers, rewrite, sizeOf } from "./rewrite.ts";
import { DATA } from "./schema.ts";

const MB = 1024 * 1024;
/** `VACUUM` stops the process, for about a tenth of a second at this size. */
const VACUUM_UP_TO_BYTES = 8 * MB;
/** So much may be rewritten with no rest, and an erasure or a shutdown waits for it. */
const ALLOWANCE_BYTES = 64 * MB;
/** Past the allowance, rests keep the disk's wear to this. */
const BYTES_PER_MS = (1024 * MB) / (60 * MINUTE_MS);
const REST_AFTER_FAILURE_MS = 10 * MINUTE_MS;
/** Less is soon used again: the journal alone frees half of this at a checkpoint. */
const SHRINK_BY_BYTES = 32 * MB;

/**
 * Rewrites the file after an erasure, so that no byte of what was erased stays, and when most of it
 * is free. `secure_delete` would not do: it misses the copies that SQLite leaves when it moves rows
 * between pages. Nor would `auto_vacuum`, which a file cannot take on without a `VACUUM`.
 */
export class Scrubber {
  readonly #database: OpenDatabase;
  readonly #emptyJournal: () => Promise<void>;
  readonly #closing = new AbortController();
  #restsUntilMs = 0;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #erasures = 0;

  constructor(database: OpenDatabase, emptyJournal: () => Promise<void>) {
    this.#database = database;
    this.#emptyJournal = emptyJournal;
    this.#run(() => removeLeftovers(database.file));
  }

  /** Within the allowance, the file is clean when this resolves. */
  async purge(): Promise<void> {
    setMark(this.#database.db, "holdsErased", true);
    this.#erasures++;
    this.consider();
    await this.#finishIfSmall();
  }

  /** Starts a rewrite if one is called for, at once or after the rest. Never throws. */
  consider(): void {
    if (this.#running || this.#timer || this.#closing.signal.aborted) return;
    try {
      if (!this.#holdsErased() && !this.#isMostlyFree()) return;
    } catch (error) {
      log("error", "file-not-scrubbed", error);
      return;
    }
    const restMs = this.#restsUntilMs - Date.now();
    if (restMs <= 0) {
      this.#run(() => this.#scrub());
      return;
    }
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        this.#restsUntilMs = Math.min(this.#restsUntilMs, Date.now());
        this.consider();
      },
      Math.min(restMs, DAY_MS),
    ).unref();
  }

  /** A large file would outlast a shutdown's grace, and is rewritten at the next start. */
  async close(): Promise<void> {
    await this.#finishIfSmall();
    clearTimeout(this.#timer);
    if (!this.#running && this.#isSmall() && this.#holdsErased()) this.#run(() => this.#scrub());
    await this.#finishIfSmall();
    this.#closing.abort();
    await this.#running;
    clearTimeout(this.#timer);
  }

  /** What came up during `work` is considered after it. */
  #run(work: () => Promise<void>): void {
    this.#running = work()
      .catch((error: unknown) => {
        if (this.#closing.signal.aborted) return;
        log("error", "file-not-scrubbed", error);
        this.#restsUntilMs = Math.max(this.#restsUntilMs, Date.now() + REST_AFTER_FAILURE_MS);
      })
      .then(() => {
        this.#running = undefined;
        this.consider();
      });
  }

  /** One rewrite may have begun before an erasure, and then the next one clears it. */
  async #finishIfSmall(): Promise<void> {
    for (let left = 2; left > 0 && this.#running && this.#isSmall(); left--) await this.#running;
  }

  #isSmall(): boolean {
    return sizeOf(this.#database.db).usedBytes <= ALLOWANCE_BYTES;
  }

  #holdsErased(): boolean {
    return hasMark(this.#database.db, "holdsErased");
  }

  #isMostlyFree(): boolean {
    const { fileBytes, usedBytes } = sizeOf(this.#database.db);
    return fileBytes - usedBytes >= Math.max(usedBytes, SHRINK_BY_BYTES);
  }

  async #scrub(): Promise<void> {
    const { db } = this.#database;
    const erasures = this.#erasures;
    const wasErasedSince = (): boolean => this.#erasures > erasures;
    // Until then, the tables may hold what the journal has replaced.
    await this.#emptyJournal();
    const { fileBytes, usedBytes } = sizeOf(db);
    const savedSinceMs = Math.max(this.#restsUntilMs, Date.now() - ALLOWANCE_BYTES / BYTES_PER_MS);
    this.#restsUntilMs = savedSinceMs + usedBytes / BYTES_PER_MS;
    if (fileBytes <= VACUUM_UP_TO_BYTES) {
      db.exec(`VACUUM ${DATA}; PRAGMA ${DATA}.wal_checkpoint(TRUNCATE)`);
      setMark(db, "holdsErased", wasErasedSince());
    } else {
      await rewrite(this.#database, wasErasedSince, this.#closing.signal);
    }
  }
}
