// Requests that wait for one account's turn are taken in together.
import Sqlite from "libsql";
import { expect, test, vi } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { SqliteStore } from "../../js/runtime/sqlite/sqlite-store.ts";
import { SETTINGS } from "../behaviour/world.ts";
import { sandboxOf } from "../e2e/processes.ts";

const account = "ann@example.com";
const events = (...ids) => ids.map((id) => ({ account, id: String(id), title: "Like" }));

async function start(t) {
  const sumbucket = await createSumbucket({
    ...SETTINGS,
    data: sandboxOf(t).folder(),
    config: { policy: { minWait: "10m" } },
    send() {},
  });
  t.onTestFinished(async () => {
    vi.restoreAllMocks();
    await sumbucket.close();
  });
  await sumbucket.push(events("first"));
  return sumbucket;
}

test("200 requests at once share a commit", async (t) => {
  const sumbucket = await start(t);
  const exec = vi.spyOn(Sqlite.prototype, "exec");
  await Promise.all(Array.from({ length: 200 }, (_, id) => sumbucket.push(events(id))));
  expect(exec.mock.calls.filter(([sql]) => sql === "COMMIT")).toHaveLength(1);
  expect((await sumbucket.status(account)).pending).toBe(201);
});

test("requests that come one after another share a commit, but do not put it off for long", async (t) => {
  const sumbucket = await start(t);
  const accepted = [];
  const exec = vi.spyOn(Sqlite.prototype, "exec");
  const commits = () => exec.mock.calls.filter(([sql]) => sql === "COMMIT").length;
  while (commits() === 0 && accepted.length < 100) {
    accepted.push(sumbucket.push(events(accepted.length)));
    await new Promise(setImmediate);
  }
  expect(accepted.length).toBeGreaterThan(5);
  expect(accepted.length).toBeLessThan(15);
  await Promise.all(accepted);
  expect(commits()).toBeLessThanOrEqual(2);
});

test("each is told of its own events", async (t) => {
  const sumbucket = await start(t);
  await sumbucket.update(account, { maxPending: 5 });
  const reading = { account, type: "door", fact: { key: "door", value: "open" } };
  const requests = [[...events(1), reading], events(1, "first", 2), [reading], events(2, 3, 4)];
  const replies = await Promise.allSettled(requests.map((each) => sumbucket.push(each)));
  expect(replies).toMatchObject([
    { value: { accepted: 2, duplicates: 0, unchanged: 0 } },
    { value: { accepted: 1, duplicates: 2, unchanged: 0 } },
    { value: { accepted: 1, duplicates: 0, unchanged: 1 } },
    { reason: { code: "overloaded", notStored: [2] } },
  ]);
});

test("none overtakes a call that came before it", async (t) => {
  const sumbucket = await start(t);
  const [, { cancelled }] = await Promise.all([
    sumbucket.push(events(1)),
    sumbucket.cancel(account, { ids: ["1", "2"] }),
    sumbucket.push(events(2)),
  ]);
  expect([cancelled, (await sumbucket.status(account)).pending]).toEqual([1, 2]);
});

test("a turn that cannot start fails its own requests, and no later one", async (t) => {
  const { storageOf } = SqliteStore.prototype;
  const sumbucket = await start(t);
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.spyOn(SqliteStore.prototype, "storageOf").mockImplementationOnce(function (actor) {
    const storage = storageOf.call(this, actor);
    return { ...storage, load: vi.fn(storage.load).mockRejectedValueOnce(new Error("I/O")) };
  });
  const push = () => sumbucket.push({ account: "bo@example.com", title: "Like" });
  const failed = await Promise.allSettled([push(), push()]);
  expect(failed.map(({ status }) => status)).toEqual(["rejected", "rejected"]);
  expect((await push()).accepted).toBe(1);
});
