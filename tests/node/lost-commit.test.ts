// The store commits, and reports an error all the same.
import Sqlite from "libsql";
import { expect, test, vi } from "vitest";
import { HOUR, likes, useWorld } from "../behaviour/world.ts";
import { startNodeRuntime } from "./virtual-runtime.ts";

const world = useWorld(startNodeRuntime);

function failAfterCommit(t, commitNumber) {
  const { exec } = Sqlite.prototype;
  let commits = 0;
  const spy = vi.spyOn(Sqlite.prototype, "exec").mockImplementation(function (sql) {
    exec.call(this, sql);
    if (sql === "COMMIT" && ++commits === commitNumber) throw new Error("disk I/O error");
  });
  t.onTestFinished(() => spy.mockRestore());
}

test.for([
  ["retries", () => world.push(likes(3))],
  ["gives up", () => {}],
])("events are delivered once when their sender %s", async ([, react], t) => {
  failAfterCommit(t, 1);
  expect((await world.http("POST", "/v1/events", likes(3))).status).toBe(503);
  await react();
  await world.advance(HOUR);
  expect(world.counts()).toEqual([3]);
  expect((await world.status()).counters).toMatchObject({ accepted: 3, emailed: 3 });
});

test.for([
  ["claims", 2],
  ["settles", 3],
])("an email goes once when the commit that %s it is the one", async ([, commitNumber], t) => {
  failAfterCommit(t, commitNumber);
  await world.push(likes(3));
  await world.advance(HOUR);
  expect(world.counts()).toEqual([3]);
  expect((await world.status()).pending).toBe(0);
});

test("a full disk shows in the metrics and in the account's status, until there is room", async (t) => {
  const isUp = async () =>
    /^sumbucket_storage_up 1$/m.test((await world.http("GET", "/metrics")).text);
  await world.push(likes(1));
  let maxPages = 1;
  const { exec } = Sqlite.prototype;
  const spy = vi.spyOn(Sqlite.prototype, "exec").mockImplementation(function (sql) {
    if (sql.startsWith("BEGIN")) exec.call(this, `PRAGMA data.max_page_count = ${maxPages}`);
    exec.call(this, sql);
  });
  t.onTestFinished(() => spy.mockRestore());

  const large = likes(5, { body: "x".repeat(50_000) }, 1);
  expect((await world.http("POST", "/v1/events", large)).status).toBe(503);
  expect(await isUp()).toBe(false);
  expect(JSON.stringify((await world.status()).lastError)).toMatch(/Storage failed: .*full/);
  maxPages = 1_000_000;
  await world.advance(1000);
  expect(await isUp()).toBe(true);
  expect(await world.push(large)).toMatchObject({ accepted: 5 });
});
