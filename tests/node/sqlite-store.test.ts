import { fdatasync, fstatSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { VersionConflict } from "../../js/runtime/ports.ts";
import { openDatabase } from "../../js/runtime/sqlite/database.ts";
import { openSqlite, SqliteStore } from "../../js/runtime/sqlite/sqlite-store.ts";
import { sandboxOf } from "../e2e/processes.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, fdatasync: vi.fn(fs.fdatasync) };
});

const EVERYTHING = { from: 1, to: 2 ** 53, limit: 100, maxBytes: 1 << 30 };
const record = (key, size = 1) => ({ key, bytes: new Uint8Array(size).fill(7) });
const writes = (puts = [], deletes = []) => ({ head: Uint8Array.of(1), puts, deletes });
const keysOf = async (storage, request = {}) =>
  (await storage.read({ ...EVERYTHING, ...request })).map(({ key }) => key);

function openStore(t) {
  const { db, close } = openDatabase(sandboxOf(t).folder());
  t.onTestFinished(close);
  return { db, store: new SqliteStore(db) };
}

test("commits that come together share one transaction, and none is answered before it ends", async (t) => {
  const { db, store } = openStore(t);
  const exec = vi.spyOn(db, "exec");
  const transactions = () => exec.mock.calls.filter(([sql]) => sql === "COMMIT").length;
  const seenOnReply = await Promise.all(
    Array.from({ length: 200 }, (_, index) =>
      store
        .storageOf(`a${index}`)
        .commit(0, writes([record(1)]), null)
        .then(transactions),
    ),
  );
  expect(seenOnReply).toEqual(Array(200).fill(1));
  expect(await keysOf(store.storageOf("a199"))).toEqual([1]);
  expect(db.prepare("PRAGMA data.synchronous").get()).toMatchObject({ synchronous: 2 });
});

/** The next sync of the log waits until the test ends it. */
function stallSync() {
  return new Promise((resolve) =>
    fdatasync.mockImplementationOnce((descriptor, end) => resolve({ descriptor, end })),
  );
}

function openOnDisk(t) {
  const folder = sandboxOf(t).folder();
  const { store, close } = openSqlite(folder);
  t.onTestFinished(close);
  const commit = (actor, puts) => store.storageOf(actor).commit(0, writes(puts), null);
  return { commit, log: join(folder, "sumbucket.db-wal") };
}

test("a commit is answered once the log is synced, and those that came meanwhile share a sync", async (t) => {
  const { commit, log } = openOnDisk(t);
  const answered = [];
  const note = (actor) => commit(actor).then(() => answered.push(actor));
  const [stalled, commits] = [stallSync(), [note("first")]];
  const { descriptor, end } = await stalled;
  expect(fstatSync(descriptor).ino).toBe(statSync(log).ino);
  expect(readFileSync(log).includes("first")).toBe(true);
  for (const actor of ["b", "c", "d"]) {
    commits.push(note(actor));
    await new Promise(setImmediate);
  }
  expect(answered).toEqual([]);
  fdatasync.mockClear();
  end();
  await Promise.all(commits);
  expect(answered).toEqual(["first", "b", "c", "d"]);
  expect(fdatasync).toHaveBeenCalledTimes(1);
});

test("a sync that fails fails its commits, and no later one rests on that log", async (t) => {
  const { commit, log } = openOnDisk(t);
  const [stalled, doubtful] = [stallSync(), commit("a", [record(1, 1 << 20)])];
  (await stalled).end(new Error("EIO"));
  await expect(doubtful).rejects.toThrow("EIO");
  expect(statSync(log).size).toBeGreaterThan(1 << 20);
  expect(await commit("b")).toBe(1);
  expect(statSync(log).size).toBeLessThan(1 << 20);
});

test("a stale version writes nothing, and spares the rest of its group", async (t) => {
  const { store } = openStore(t);
  const [a, b] = [store.storageOf("a"), store.storageOf("b")];
  const results = await Promise.allSettled([
    a.commit(0, writes([record(1)]), 100),
    a.commit(0, writes([record(2)]), 50),
    b.commit(0, writes([record(3)]), null),
  ]);
  expect(results.map(({ value, reason }) => value ?? reason)).toEqual([
    1,
    expect.any(VersionConflict),
    1,
  ]);
  expect([await keysOf(a), await keysOf(b)]).toEqual([[1], [3]]);
  expect(store.wakeUps(10)).toEqual([{ name: "a", atMs: 100 }]);
});

test("a full disk fails the whole group, and the store recovers", async (t) => {
  const { db, store } = openStore(t);
  const [small, large] = [store.storageOf("small"), store.storageOf("large")];
  db.exec("PRAGMA data.max_page_count = 20");
  const results = await Promise.allSettled([
    small.commit(0, writes([record(1)]), 100),
    large.commit(0, writes([record(1, 1 << 20)]), null),
  ]);
  expect(results.map(({ reason }) => reason?.code)).toEqual(["SQLITE_FULL", "SQLITE_FULL"]);
  expect(await small.load()).toEqual({ version: 0, head: null });

  db.exec("PRAGMA data.max_page_count = 100000");
  expect(await large.commit(0, writes([record(1, 1 << 20)]), null)).toBe(1);
});

test("reads keep to their range, count and bytes, and large keys stay exact", async (t) => {
  const storage = openStore(t).store.storageOf("a");
  const largest = 2 ** 53 - 1;
  await storage.commit(0, writes([largest, 3, 2, 1].map((key) => record(key, 10))), null);
  expect(await storage.read({ ...EVERYTHING, from: 4 })).toEqual([record(largest, 10)]);
  expect(await keysOf(storage, { from: 2, to: 3 })).toEqual([2]);
  expect(await keysOf(storage, { limit: 3 })).toEqual([1, 2, 3]);
  expect(await keysOf(storage, { maxBytes: 11 })).toEqual([1, 2]);

  await storage.commit(1, writes([record(2)], [{ from: 1, to: 3 }]), null);
  expect(await keysOf(storage)).toEqual([2, 3, largest]);
});

test("erasing removes one actor's records and wake-up call", async (t) => {
  const { store } = openStore(t);
  const [a, b] = [store.storageOf("a"), store.storageOf("b")];
  await Promise.all([a, b].map((storage) => storage.commit(0, writes([record(1)]), 100)));
  expect(await a.commit(1, { ...writes(), head: null }, null)).toBe(0);
  expect(await a.load()).toEqual({ version: 0, head: null });
  expect([await keysOf(a), await keysOf(b)]).toEqual([[], [1]]);
  expect(store.wakeUps(10)).toEqual([{ name: "b", atMs: 100 }]);
});

test("a newer format or a damaged file is an error, and leaves the folder free", (t) => {
  const sandbox = sandboxOf(t);
  const [newer, damaged] = [sandbox.folder(), sandbox.folder()];
  const { db, close } = openDatabase(newer);
  db.exec("PRAGMA data.user_version = 99");
  close();
  const before = readFileSync(join(newer, "sumbucket.db"));
  writeFileSync(join(damaged, "sumbucket.db"), "not a database ".repeat(100));
  for (let attempt = 0; attempt < 2; attempt++) {
    expect(() => openDatabase(newer)).toThrow("it has format 99, from a newer release");
    expect(() => openDatabase(damaged)).toThrow(/^Cannot open .*sumbucket.db: .*not a database/);
  }
  expect(readFileSync(join(newer, "sumbucket.db")).equals(before)).toBe(true);
});
