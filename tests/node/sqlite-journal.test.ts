// The journal in front of the tables must never show: not in a read, a wake-up or a restart.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, test, vi } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { withinBytes } from "../../js/runtime/ports.ts";
import { openDatabase } from "../../js/runtime/sqlite/database.ts";
import { openSqlite, SqliteStore } from "../../js/runtime/sqlite/sqlite-store.ts";
import { ANN, SETTINGS } from "../behaviour/world.ts";
import { sandboxOf } from "../e2e/processes.ts";
import { Dice } from "../simulation/dice.ts";

const EVERYTHING = { from: 1, to: 2 ** 53, limit: 1000, maxBytes: 1 << 30 };
const HEAD_ONLY = { head: Uint8Array.of(1), puts: [], deletes: [] };
const withRecord = (key, size) => ({ ...HEAD_ONLY, puts: [{ key, bytes: new Uint8Array(size) }] });
const hex = (bytes) => bytes && Buffer.from(bytes).toString("hex");
const countOf = (db, table) => db.prepare(`SELECT count(*) AS rows FROM ${table}`).get().rows;

/** A second store on the same `db` knows only what is stored, as after a crash. */
function openDb(t, folder = ":memory:") {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const { db, close } = openDatabase(folder);
  t.onTestFinished(() => {
    vi.useRealTimers();
    close();
  });
  return db;
}

test.for([1, 2, 3])(
  "seed %i: through faults and crashes, it answers as a map would",
  async (seed, t) => {
    const [db, dice] = [openDb(t), new Dice(seed)];
    let store = new SqliteStore(db);
    const absent = () => ({ version: 0, head: null, wakeAtMs: null, records: new Map() });
    const model = new Map(["a", "b", "ç"].map((name) => [name, absent()]));
    const someBytes = () =>
      new Uint8Array(dice.chance(0.03) ? 9000 : dice.below(20)).fill(dice.below(256));
    const someRange = (from = 1 + dice.below(30)) => ({ from, to: from + dice.below(15) });
    const some = (make) => Array.from({ length: dice.below(3) }, () => make());

    async function commit(name) {
      const before = model.get(name);
      const head = dice.chance(0.05) ? null : someBytes();
      const deletes = dice.chance(0.3) ? some(someRange) : [];
      const puts = some(() => ({ key: 1 + dice.below(40), bytes: someBytes() }));
      const wakeAtMs = dice.chance(0.2) ? null : 1 + dice.below(1e9);
      const fault = dice.chance(0.1) && dice.pick(["before", "after"]);
      db.exec = (sql) => {
        if (sql !== "COMMIT" || fault !== "before") Sqlite.prototype.exec.call(db, sql);
        if (sql === "COMMIT" && fault) throw new Error("disk I/O error");
      };
      const done = store.storageOf(name).commit(before.version, { head, deletes, puts }, wakeAtMs);
      if (fault) await expect(done).rejects.toThrow("disk I/O error");
      else expect(await done).toBe(head ? before.version + 1 : 0);
      delete db.exec;
      if (fault === "before") return;
      const kept = [...before.records].filter(
        ([key]) => !deletes.some(({ from, to }) => key >= from && key < to),
      );
      const records = new Map([...kept, ...puts.map(({ key, bytes }) => [key, bytes])]);
      model.set(name, head ? { version: before.version + 1, head, wakeAtMs, records } : absent());
    }

    async function check(name, request) {
      const { version, head, records } = model.get(name);
      const loaded = await store.storageOf(name).load();
      expect([loaded.version, hex(loaded.head)]).toEqual([version, hex(head)]);
      const inRange = [...records]
        .filter(([key]) => key >= request.from && key < request.to)
        .sort(([a], [b]) => a - b);
      const page = withinBytes(
        inRange.slice(0, request.limit),
        request.maxBytes,
        ([, bytes]) => bytes.length,
      );
      const read = await store.storageOf(name).read(request);
      expect(read.map(({ key, bytes }) => [key, hex(bytes)])).toEqual(
        page.map(([key, bytes]) => [key, hex(bytes)]),
      );
    }

    for (let step = 0; step < 1500; step++) {
      const name = dice.pick([...model.keys()]);
      await commit(name);
      if (dice.chance(0.05)) {
        await store.postpone(name, 1e9 + step);
        if (model.get(name).head) model.get(name).wakeAtMs = 1e9 + step;
      }
      if (dice.chance(0.04)) await store.checkpoint();
      if (dice.chance(0.1)) store = new SqliteStore(db);
      await check(name, EVERYTHING);
      await check(name, { ...someRange(), limit: 1 + dice.below(5), maxBytes: 1 + dice.below(60) });
      const calls = [...model].flatMap(([name, { wakeAtMs: atMs }]) =>
        atMs ? [{ name, atMs }] : [],
      );
      expect(store.wakeUps(5)).toEqual(calls.sort((a, b) => a.atMs - b.atMs));
    }
  },
);

test("more wake-up calls than memory holds come out earliest first", async (t) => {
  const store = new SqliteStore(openDb(t));
  const set = async (name, atMs) => {
    const storage = store.storageOf(name);
    await storage.commit((await storage.load()).version, HEAD_ONLY, atMs);
  };
  const times = Array.from({ length: 3000 }, (_, index) => 10 + ((index * 7919) % 3000));
  expect(store.wakeUps(1)).toEqual([]);
  await Promise.all(times.map((atMs) => set(`a${atMs}`, atMs)));
  await store.checkpoint();
  await Promise.all([set("a3000", 1), set("a10", 5000)]);

  const woken = [];
  for (let due = ["first"]; due.length > 0; woken.push(...due)) {
    due = (await store.takeDue(70, new Set())).actors;
    await Promise.all(due.map((name) => set(name, null)));
  }
  const unmoved = times.filter((atMs) => atMs !== 10 && atMs !== 3000).sort((a, b) => a - b);
  expect(woken).toEqual([3000, ...unmoved, 10].map((atMs) => `a${atMs}`));
});

test("a group of commits is one row, and reaches the tables within seconds", async (t) => {
  const db = openDb(t);
  const store = new SqliteStore(db);
  const rows = () => ["journal", "actors", "records"].map((table) => countOf(db, table));
  await Promise.all(
    Array.from({ length: 100 }, (_, n) =>
      store.storageOf(`a${n}`).commit(0, withRecord(1, 200), 5),
    ),
  );
  expect(rows()).toEqual([1, 0, 0]);
  vi.advanceTimersByTime(5000);
  await new Promise(setImmediate);
  expect(rows()).toEqual([0, 100, 100]);
});

test("a full journal that the disk has no room to empty refuses commits, and loses none", async (t) => {
  const db = openDb(t, sandboxOf(t).folder());
  let store = new SqliteStore(db);
  const commit = (n) => store.storageOf(`a${n}`).commit(0, withRecord(1, 10_000), null);
  // Room for the journal, and for a part of it in the tables.
  db.exec("PRAGMA data.max_page_count = 3300");
  const results = await Promise.allSettled(Array.from({ length: 3000 }, (_, n) => commit(n)));
  const stored = results.findIndex(({ status }) => status === "rejected");
  expect(stored).toBeGreaterThan(1600);
  expect(new Set(results.slice(stored).map(({ reason }) => reason?.code))).toEqual(
    new Set(["SQLITE_FULL"]),
  );
  expect(countOf(db, "actors")).toBeGreaterThan(0);

  store = new SqliteStore(db);
  db.exec("PRAGMA data.max_page_count = 100000");
  expect(await commit(stored)).toBe(1);
  await store.checkpoint();
  expect([countOf(db, "journal"), countOf(db, "records")]).toEqual([0, stored + 1]);
});

test("a loop of large reads lets other work run", async (t) => {
  const storage = new SqliteStore(openDb(t)).storageOf("a");
  await storage.commit(0, withRecord(1, 100_000), null);
  let hasRun = false;
  setImmediate(() => {
    hasRun = true;
  });
  for (let page = 0; page < 3; page++) await storage.read(EVERYTHING);
  expect(hasRun).toBe(true);
});

// Commit 0540e75 wrote it in the first second of 2040: an email each to Ann and Bo, and then three
// events for Ann, who has a `minWait` of 10 minutes.
function folderWithFormat1(t) {
  const folder = sandboxOf(t).folder();
  copyFileSync(join(import.meta.dirname, "../samples/sqlite-1.db"), join(folder, "sumbucket.db"));
  return folder;
}

test("a database of format 1 opens with every head, record and wake-up call", async (t) => {
  const original = new Sqlite(join(folderWithFormat1(t), "sumbucket.db"));
  const { store, close } = openSqlite(folderWithFormat1(t));
  t.onTestFinished(() => close().then(() => void original.close()));
  const select = (sql, ...values) => original.prepare(sql).all(values);
  expect(select("PRAGMA user_version")).toEqual([{ user_version: 1 }]);

  for (const { name, version, head } of select("SELECT * FROM actors")) {
    const storage = store.storageOf(name);
    const loaded = await storage.load();
    expect([loaded.version, hex(loaded.head)]).toEqual([version, hex(head)]);
    const records = select("SELECT key, bytes FROM records WHERE actor = ? ORDER BY key", name);
    expect(await storage.read(EVERYTHING)).toEqual(
      records.map(({ key, bytes }) => ({ key, bytes: new Uint8Array(bytes) })),
    );
  }
  expect(store.wakeUps(100)).toEqual(
    select("SELECT name, wake_at_ms AS atMs FROM actors WHERE atMs > 0 ORDER BY atMs"),
  );
});

test("the events that are pending in a database of format 1 are sent", async (t) => {
  vi.useFakeTimers({ now: Date.UTC(2040, 0, 1, 1), toFake: ["Date"] });
  t.onTestFinished(() => void vi.useRealTimers());
  const sent = [];
  const send = ({ to, count }) => void sent.push([to, count]);
  const sumbucket = await createSumbucket({ ...SETTINGS, data: folderWithFormat1(t), send });
  await sumbucket.close();
  expect(sent).toEqual([[ANN, 3]]);
});
