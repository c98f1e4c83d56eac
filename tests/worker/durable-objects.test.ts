// What only Durable Objects have: faults that workerd does not make by itself, and older tables.
import { expect, test, vi } from "vitest";
import { DurableObjectStore } from "../../js/runtime/durable-object/storage.ts";
import { ANN, HOUR, likes, useWorld } from "../behaviour/world.ts";
import sample from "../samples/format-1.json" with { type: "json" };
import { plantFormat1 } from "./format-1.ts";
import { startWorkerRuntime } from "./virtual-runtime.ts";
import { fixture } from "./worker.ts";

const world = useWorld(startWorkerRuntime);

function failCalls(times, properties) {
  const actors = fixture.variables.SUMBUCKET_ACTORS;
  const { getByName } = actors;
  let left = times;
  const broken = { receive: () => Promise.reject(Object.assign(new Error("Lost"), properties)) };
  actors.getByName = (name) => (left-- > 0 ? broken : getByName(name));
}

test.for([
  [{ retryable: true }, likes(1), 202],
  [{ retryable: true, overloaded: true }, likes(1), 503],
  [{}, likes(1), 503],
  [{ retryable: true }, likes(1, { id: undefined }), 503],
])("a call that fails with %o, for %o, ends in %i", async ([properties, events, status]) => {
  failCalls(1, properties);
  expect((await world.http("POST", "/v1/events", events)).status).toBe(status);
});

test.for([
  [1000, 0],
  [HOUR, 1],
])("an alarm that is %i ms overdue is set again %i times", async ([overdueMs, times]) => {
  const storage = {
    getAlarm: async () => Date.now() - overdueMs,
    setAlarm: vi.fn(),
    kv: new Map(),
    sql: { exec: () => ({ toArray: () => [] }) },
  };
  const store = new DurableObjectStore(storage);
  await store.load();
  expect(storage.setAlarm).toHaveBeenCalledTimes(times);
});

test("an object in the tables of format 1 opens, and leaves them at its next commit", async () => {
  await world.advance(sample.takenAtMs - Date.now());
  const key = `account:${ANN}`;
  await plantFormat1(
    world,
    sample.actors.find((actor) => actor.key === key),
  );
  await world.restart({ config: sample.config });
  const { counters } = sample.answers[`/v1/accounts/${ANN}`];
  expect((await world.status()).counters).toEqual({ ...counters, seen: 0, scheduled: 0 });

  expect(await world.push(likes(9))).toMatchObject({ duplicates: 9 });
  await world.restart({ config: sample.config });
  await world.advance(HOUR);
  expect((await world.status()).counters).toMatchObject({
    accepted: counters.accepted,
    pending: 0,
  });
  const tables = await world.inside(key, ({ sql }) =>
    sql.exec("SELECT name FROM sqlite_master").toArray(),
  );
  expect(tables).not.toContainEqual({ name: "head" });
});

test("an object that could not reach the directory joins it at its next alarm", async () => {
  const actors = fixture.variables.SUMBUCKET_ACTORS;
  const { getByName } = actors;
  const broken = { receive: () => Promise.reject(new Error("Lost")) };
  actors.getByName = (name) => (name.startsWith("directory:") ? broken : getByName(name));
  await world.http("PUT", `/v1/suppressions/${ANN}`);
  actors.getByName = getByName;
  expect((await world.ok("GET", "/v1/suppressions")).suppressions).toEqual([]);
  await world.advance(HOUR);
  expect((await world.ok("GET", "/v1/suppressions")).suppressions).toHaveLength(1);
});
