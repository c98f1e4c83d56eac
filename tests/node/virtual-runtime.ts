import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import Sqlite from "libsql";
import { vi } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { SqliteStore } from "../../js/runtime/sqlite/sqlite-store.ts";
import { createMailbox, SETTINGS } from "../behaviour/world.ts";

/** The npm package on a real SQLite file, with its clock and timers in the test's hands. */
export async function startNodeRuntime() {
  vi.useFakeTimers({
    now: Date.UTC(2040, 0, 1),
    toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"],
  });
  const data = mkdtempSync(join(tmpdir(), "sumbucket-"));
  const mailbox = createMailbox();
  const { send, onRecipientChange } = mailbox;
  let store: SqliteStore;
  async function start(settings = {}) {
    const storageOf = vi.spyOn(SqliteStore.prototype, "storageOf");
    const started = await createSumbucket({
      ...SETTINGS,
      ...settings,
      data,
      send,
      onRecipientChange,
    });
    store = storageOf.mock.contexts.at(-1);
    storageOf.mockRestore();
    return started;
  }
  let sumbucket = await start();
  const db = new Sqlite(join(data, "sumbucket.db"));
  const progress = db.prepare("SELECT data_version AS commits FROM pragma_data_version");

  /** Commits are made in `setImmediate`, which stays real. */
  async function settle() {
    for (let calmRounds = 0, before = -1; calmRounds < 6; ) {
      vi.advanceTimersByTime(0);
      await setImmediate();
      await store.synced;
      const { commits } = progress.get();
      calmRounds = commits === before ? calmRounds + 1 : 0;
      before = commits;
    }
  }

  async function restart(settings, whileStopped = () => {}) {
    await sumbucket.close();
    whileStopped();
    sumbucket = await start(settings);
  }

  return {
    mailbox,
    fetch: (request) => sumbucket.fetch(request),
    restart,
    async advance(spanMs) {
      const endMs = Date.now() + spanMs;
      await settle();
      while (Date.now() < endMs) {
        const dueMs = store.wakeUps(1)[0]?.atMs ?? endMs;
        // One that is overdue is waiting for room, which only a timer can free.
        const nextMs = dueMs < Date.now() ? Date.now() + 1000 : Math.max(dueMs, Date.now() + 1);
        vi.advanceTimersByTime(Math.min(nextMs, endMs) - Date.now());
        await settle();
      }
    },
    async storedRecords() {
      await store.checkpoint();
      return db
        .prepare("SELECT (SELECT count(*) FROM actors) + (SELECT count(*) FROM records) AS count")
        .get().count;
    },
    withStorage: (actor, work) => work(store.storageOf(actor)),
    corruptHead: (actor) =>
      restart({}, () =>
        db.prepare("UPDATE actors SET head = zeroblob(40) WHERE name = ?").run([actor]),
      ),
    async stop() {
      mailbox.respond = () => {};
      await sumbucket.close();
      db.close();
      vi.useRealTimers();
      rmSync(data, { recursive: true });
    },
  };
}
