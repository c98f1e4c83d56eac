import type Sqlite from "libsql";
import {
  keysAfter,
  type NamePage,
  namePage,
  type ReadRequest,
  type Storage,
  type StoredRecord,
  VersionConflict,
  type Writes,
  withinBytes,
} from "../ports.ts";
import type { DueWakeUps, OpenStore, Store } from "../process/store.ts";
import { IN_MEMORY } from "./data-folder.ts";
import { openDatabase } from "./database.ts";
import { bytesOf, JournaledTables, TRANSACTION_BYTES, workBytes } from "./journaled-tables.ts";
import { LogSync } from "./log-sync.ts";
import { Scrubber } from "./scrubber.ts";
import type { WakeUpCall } from "./wake-up-queue.ts";

/** What was deleted does not linger in the journal of a quiet service. */
const CHECKPOINT_WITHIN_MS = 5000;
/** Under a load that has no lull, a batch waits for this many turns of the event loop. */
const MOST_TURNS_TO_LULL = 8;
const READ_BYTES_BETWEEN_PAUSES = 256 * 1024;

interface QueuedWrite {
  workBytes: number;
  wakeAtMs: number | null;
  /** Returns the new version; undefined, having written nothing, on a conflict. */
  apply(): number | undefined;
  resolve(version: number): void;
  reject(error: unknown): void;
}

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

export function openSqlite(directory: string): OpenStore {
  const database = openDatabase(directory);
  const { db, close } = database;
  const store = new SqliteStore(db, directory === IN_MEMORY ? undefined : new LogSync(database));
  if (directory === IN_MEMORY) return { store, close: () => store.checkpoint().finally(close) };
  const scrubber = new Scrubber(database, () => store.checkpoint());
  store.onTimedCheckpoint = () => scrubber.consider();
  return {
    store,
    purge: () => scrubber.purge(),
    close: () =>
      store
        .checkpoint()
        .then(() => scrubber.close())
        .finally(close),
  };
}

/** All actors in one database. Commits that come together, or during a sync, share the next sync. */
export class SqliteStore implements Store {
  readonly isShared = false;
  onWakeUpSet: (atMs: number) => void = () => {};
  /** Comes some seconds after any commit. */
  onTimedCheckpoint: () => void = () => {};

  readonly #state: JournaledTables;
  readonly #logSync: LogSync | undefined;
  readonly #queue: QueuedWrite[] = [];
  #writing: Promise<void> | undefined;
  #syncing: Promise<void> | undefined;
  #isCheckpointDue = false;
  #checkpointTimer: NodeJS.Timeout | undefined;
  #readBytesSincePause = 0;
  #lull: Promise<void> | undefined;
  #hasNewMessage = false;

  constructor(db: Sqlite.Database, logSync?: LogSync) {
    this.#logSync = logSync;
    this.#state = new JournaledTables(db);
    // A process that was killed has left a journal.
    this.#scheduleCheckpoint();
  }

  /** The end of the sync that is under way. */
  get synced(): Promise<void> | undefined {
    return this.#syncing;
  }

  storageOf(actor: string): Storage {
    return {
      load: async () => this.#state.load(actor),
      read: (request) => this.#read(actor, request),
      lull: () => {
        this.#hasNewMessage = true;
        this.#lull ??= this.#untilLull();
        return this.#lull;
      },
      commit: (expectedVersion, writes, wakeAtMs) => {
        const { head, deletes, puts } = writes;
        const bytes = (head?.length ?? 0) + bytesOf(puts);
        return this.#enqueue(workBytes(deletes.length + puts.length, bytes), wakeAtMs, () =>
          this.#apply(actor, expectedVersion, writes, wakeAtMs),
        );
      },
    };
  }

  async list(kind: string, after: string, limit: number): Promise<NamePage> {
    return namePage(kind, this.#state.names(...keysAfter(kind, after), limit), limit);
  }

  /** The earliest wake-up calls, due or not. */
  wakeUps(limit: number): WakeUpCall[] {
    return this.#state.wakeUps(limit);
  }

  async takeDue(
    limit: number,
    waking: ReadonlySet<string>,
    dueByMs = Date.now(),
  ): Promise<DueWakeUps> {
    const calls = this.wakeUps(limit + waking.size + 1).filter(({ name }) => !waking.has(name));
    const due = calls.filter(({ atMs }) => atMs <= dueByMs).slice(0, limit);
    return { actors: due.map(({ name }) => name), nextAtMs: calls[due.length]?.atMs ?? null };
  }

  async postpone(actor: string, atMs: number): Promise<void> {
    await this.#enqueue(workBytes(0, 0), atMs, () => {
      this.#state.postpone(actor, atMs);
      return 0;
    });
  }

  /** Empties the journal into the tables. If that fails, the journal keeps the rest. */
  checkpoint(): Promise<void> {
    clearTimeout(this.#checkpointTimer);
    this.#checkpointTimer = undefined;
    this.#isCheckpointDue = true;
    return this.#write();
  }

  #scheduleCheckpoint(): void {
    this.#checkpointTimer ??= setTimeout(() => {
      void this.checkpoint();
      this.onTimedCheckpoint();
    }, CHECKPOINT_WITHIN_MS).unref();
  }

  /** Sockets are read between two turns. With no timer, a lone message waits for microseconds. */
  async #untilLull(): Promise<void> {
    await nextTurn();
    for (let turns = 1; this.#hasNewMessage && turns < MOST_TURNS_TO_LULL; turns++) {
      this.#hasNewMessage = false;
      await nextTurn();
    }
    this.#lull = undefined;
  }

  async #read(actor: string, request: ReadRequest): Promise<StoredRecord[]> {
    const page = this.#state.read(actor, request);
    this.#readBytesSincePause += bytesOf(page);
    // Otherwise a loop of reads would run to its end before any other request or timer.
    if (this.#readBytesSincePause >= READ_BYTES_BETWEEN_PAUSES) {
      this.#readBytesSincePause = 0;
      await nextTurn();
    }
    return page;
  }

  #enqueue(
    workBytes: number,
    wakeAtMs: number | null,
    apply: QueuedWrite["apply"],
  ): Promise<number> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ workBytes, wakeAtMs, apply, resolve, reject });
      void this.#write();
    });
  }

  #write(): Promise<void> {
    this.#writing ??= this.#writeAll();
    return this.#writing;
  }

  /** One transaction in each turn of the event loop. Commits wait while a checkpoint runs. */
  async #writeAll(): Promise<void> {
    do {
      if (this.#syncing) await this.#syncing;
      await nextTurn();
      try {
        this.#isCheckpointDue ||= this.#state.isJournalFull;
        if (this.#isCheckpointDue && !this.#state.isJournalEmpty) this.#state.checkpointSome();
        this.#isCheckpointDue &&= !this.#state.isJournalEmpty;
      } catch (error) {
        this.#isCheckpointDue = false;
        for (const { reject } of this.#queue.splice(0)) reject(error);
      }
      if (!this.#isCheckpointDue && this.#queue.length > 0) this.#syncing = this.#commitGroup();
    } while (this.#isCheckpointDue || this.#queue.length > 0);
    this.#writing = undefined;
  }

  /** Never rejects. */
  async #commitGroup(): Promise<void> {
    const group = withinBytes(this.#queue, TRANSACTION_BYTES, (write) => write.workBytes);
    this.#queue.splice(0, group.length);
    const transaction = (): (number | undefined)[] =>
      this.#state.transaction(() => group.map(({ apply }) => apply()));
    try {
      const versions = await (this.#logSync?.after(transaction) ?? transaction());
      for (const [index, { resolve, reject }] of group.entries()) {
        const version = versions[index];
        if (version === undefined) reject(new VersionConflict());
        else resolve(version);
      }
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
    // After an error too, since the group may be on disk all the same.
    for (const { wakeAtMs } of group) if (wakeAtMs !== null) this.onWakeUpSet(wakeAtMs);
    this.#scheduleCheckpoint();
    this.#syncing = undefined;
  }

  #apply(
    actor: string,
    expectedVersion: number,
    { head, deletes, puts }: Writes,
    wakeAtMs: number | null,
  ): number | undefined {
    if (this.#state.version(actor) !== expectedVersion) return undefined;
    if (head === null) {
      this.#state.erase(actor);
      return 0;
    }
    const version = expectedVersion + 1;
    this.#state.change({ actor, version, wakeAtMs, head, deletes, puts });
    return version;
  }
}
