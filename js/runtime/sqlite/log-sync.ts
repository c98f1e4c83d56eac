import { closeSync, fdatasync, openSync } from "node:fs";
import { promisify } from "node:util";
import type { OpenDatabase } from "./database.ts";
import { DATA } from "./schema.ts";

/**
 * Does on another thread the one sync that `synchronous = FULL` adds to `NORMAL`: that of the
 * write-ahead log after a commit. SQLite takes no lock on that file, so closing it here drops none.
 */
export class LogSync {
  readonly #database: OpenDatabase;
  #hasFailed = false;

  constructor(database: OpenDatabase) {
    this.#database = database;
  }

  /** Runs `transaction` at once, and resolves when it is on disk. Only then may the next begin. */
  async after<Value>(transaction: () => Value): Promise<Value> {
    if (this.#hasFailed) this.#startNewLog();
    const log = this.#openLog();
    if (log === undefined) return transaction();
    try {
      const value = this.#withoutSync(transaction);
      this.#hasFailed = true;
      await promisify(fdatasync)(log);
      this.#hasFailed = false;
      return value;
    } finally {
      closeSync(log);
    }
  }

  /** Each time, as a rewrite replaces the file. Without a descriptor, SQLite does the sync. */
  #openLog(): number | undefined {
    try {
      return openSync(`${this.#database.file}-wal`, "r+");
    } catch {
      return undefined;
    }
  }

  #withoutSync<Value>(transaction: () => Value): Value {
    const { db } = this.#database;
    db.exec(`PRAGMA ${DATA}.synchronous = NORMAL`);
    try {
      return transaction();
    } finally {
      db.exec(`PRAGMA ${DATA}.synchronous = FULL`);
    }
  }

  /** Linux does not retry a write that failed, and recovery stops at a gap in the log. */
  #startNewLog(): void {
    const { db, file } = this.#database;
    const [row] = db.prepare(`PRAGMA ${DATA}.wal_checkpoint(TRUNCATE)`).all([]);
    if ((row as { busy: number }).busy) throw new Error(`Another program has ${file} open`);
    this.#hasFailed = false;
  }
}
