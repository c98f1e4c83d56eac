// Rewriting a file that is too large for one VACUUM, while it is in use.
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import Sqlite from "libsql";
import { afterEach, expect, test, vi } from "vitest";
import { openSqlite } from "../../js/runtime/sqlite/sqlite-store.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { Dice } from "../simulation/dice.ts";

afterEach(() => vi.restoreAllMocks());

const MB = 1024 * 1024;
const ALL = { from: 0, to: 1e6, limit: 1000, maxBytes: 100 * MB };
const fileIn = (folder) => join(folder, "sumbucket.db");
const holds = (folder, text) =>
  readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes(text));

async function put(store, actor, key, bytes, deletes = []) {
  const storage = store.storageOf(actor);
  const writes = { head: Buffer.from(actor), deletes, puts: [{ key, bytes }] };
  await storage.commit((await storage.load()).version, writes, null);
}

async function erase(store, actor) {
  const storage = store.storageOf(actor);
  await storage.commit((await storage.load()).version, { head: null, deletes: [], puts: [] }, null);
}

const fill = (store, megabytes) =>
  Promise.all(
    Array.from({ length: megabytes }, (_, n) => put(store, `filler:${n}`, 1, Buffer.alloc(MB, n))),
  );

test("commits go on during a rewrite, and all of them are in the new file", async (t) => {
  const folder = sandboxOf(t).folder();
  const { store, purge, close } = openSqlite(folder);
  await put(store, "account:ann", 1, Buffer.from("A private title"));
  await fill(store, 24);
  await erase(store, "account:ann");
  const { ino } = statSync(fileIn(folder));

  const dice = new Dice(1);
  const expected = new Map();
  let isDone = false;
  let commitsDuringCopy = 0;
  const purged = purge().then(() => {
    isDone = true;
  });
  for (let round = 0; !isDone; round++) {
    const [actor, key] = [`account:${dice.below(4)}`, dice.below(4)];
    const records = expected.get(actor) ?? new Map();
    expected.set(actor, records);
    if (dice.chance(0.2)) {
      records.clear();
      await erase(store, actor);
    } else {
      // Some go to the journal, and some straight to the tables.
      const text = `${round},`.repeat(dice.chance(0.5) ? 1 : 10_000);
      records.set(key, text).delete(key + 1);
      await put(store, actor, key, Buffer.from(text), [{ from: key + 1, to: key + 2 }]);
    }
    if (existsSync(`${fileIn(folder)}-new`)) commitsDuringCopy++;
  }
  await purged;
  expect(commitsDuringCopy).toBeGreaterThan(10);
  expect(statSync(fileIn(folder)).ino).not.toBe(ino);
  expect(holds(folder, "A private title")).toBe(false);

  const crashed = sandboxOf(t).folder();
  cpSync(folder, crashed, { recursive: true });
  await close();
  const reopened = openSqlite(crashed);
  for (const [actor, records] of expected) {
    const stored = await reopened.store.storageOf(actor).read(ALL);
    expect(new Map(stored.map(({ key, bytes }) => [key, `${Buffer.from(bytes)}`]))).toEqual(
      records,
    );
  }
  expect((await reopened.store.list("filler", "", 100)).names).toHaveLength(24);
  await reopened.close();
});

test("what is erased during a rewrite, or before a crash in one, does not stay", async (t) => {
  const [folder, crashed] = [sandboxOf(t).folder(), sandboxOf(t).folder()];
  const { store, purge, close } = openSqlite(folder);
  await put(store, "account:ann", 1, Buffer.from("A private title".repeat(5000)));
  await fill(store, 12);
  const first = purge();
  while (!statSync(`${fileIn(folder)}-new`, { throwIfNoEntry: false })?.size) await nextTurn();
  await erase(store, "account:ann");
  const second = purge();
  cpSync(folder, crashed, { recursive: true });
  await Promise.all([first, second]);
  expect([holds(folder, "A private"), holds(crashed, "A private")]).toEqual([false, true]);
  await close();
  await openSqlite(crashed).close();
  expect(holds(crashed, "A private")).toBe(false);
});

test("a file of the first release shrinks once most of it is deleted", async (t) => {
  const folder = sandboxOf(t).folder();
  copyFileSync(join(import.meta.dirname, "../samples/sqlite-1.db"), fileIn(folder));
  const { store, close } = openSqlite(folder);
  const accounts = await store.list("account", "", 100);
  await fill(store, 40);
  for (let n = 0; n < 40; n++) await erase(store, `filler:${n}`);
  expect(statSync(fileIn(folder)).size).toBeGreaterThan(30 * MB);
  await eventually(() => expect(statSync(fileIn(folder)).size).toBeLessThan(2 * MB));
  expect(await store.list("account", "", 100)).toEqual(accounts);
  await close();
});

test("a file that another program has open is not replaced under it", async (t) => {
  const folder = sandboxOf(t).folder();
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  const { store, purge, close } = openSqlite(folder);
  await fill(store, 10);
  const reader = new Sqlite(fileIn(folder));
  const count = () => reader.prepare("SELECT count(*) AS rows FROM actors").all()[0].rows;
  expect(count()).toBe(10);
  await purge();
  expect(logged.mock.calls.join()).toContain("Another program has");
  await fill(store, 11);
  expect(count()).toBe(11);
  await close();
});
