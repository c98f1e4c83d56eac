import { abortAllDurableObjects, runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, vi } from "vitest";
import { DurableObjectStore } from "../../js/runtime/durable-object/storage.ts";
import { variableOf } from "../../js/service/settings.ts";
import { createMailbox, SETTINGS } from "../behaviour/world.ts";
import { breaches, invoke, metered } from "./free-plan.ts";
import handler, { fixture } from "./worker.ts";

/** Real Durable Objects in workerd. The clock is set years ahead, so only the test rings alarms. */
export async function startWorkerRuntime() {
  vi.useFakeTimers({ now: Date.UTC(2040, 0, 1), toFake: ["Date"] });
  const names = new Map();
  const actors = {
    idFromString: (id) => env.SUMBUCKET_ACTORS.idFromString(id),
    get: (id) => env.SUMBUCKET_ACTORS.get(id),
    getByName(name) {
      if (!names.has(name)) names.set(name, String(env.SUMBUCKET_ACTORS.idFromName(name)));
      return env.SUMBUCKET_ACTORS.getByName(name);
    },
  };
  const inside = (name, work) =>
    runInDurableObject(actors.getByName(name), (_, { storage }) => work(storage));

  async function settle() {
    while (fixture.background.size > 0) await scheduler.wait(1);
  }

  async function restart(settings = {}) {
    const given = Object.entries({ ...SETTINGS, ...settings });
    const variables = given.map(([name, value]) => [variableOf(name), value]);
    fixture.variables = { ...Object.fromEntries(variables), SUMBUCKET_ACTORS: metered(actors) };
    await abortAllDurableObjects();
  }

  /** To ask every object at each step would be most of a test's time. */
  async function earliestAlarm() {
    const { knownAlarms } = fixture;
    const read = (name) =>
      inside(name, async (storage) => {
        const atMs = (await storage.getAlarm()) ?? Infinity;
        knownAlarms.set(names.get(name), atMs);
        return atMs;
      });
    let earliest = { atMs: Infinity };
    for (const [name, id] of names) {
      const atMs = knownAlarms.get(id) ?? (await read(name));
      if (atMs < earliest.atMs) earliest = { name, atMs };
    }
    // It may have rung since, or been deleted.
    const isStale = earliest.name && (await read(earliest.name)) !== earliest.atMs;
    return isStale ? earliestAlarm() : earliest;
  }

  fixture.knownAlarms.clear();
  breaches.clear();
  fixture.mailbox = createMailbox();
  await restart();
  return {
    mailbox: fixture.mailbox,
    actors,
    fetch: (request) =>
      invoke(request.url, { depth: 0 }, () => handler.fetch(request, fixture.variables)),
    restart,
    async advance(spanMs) {
      const endMs = Date.now() + spanMs;
      await settle();
      for (let alarm = await earliestAlarm(); alarm.atMs <= endMs; alarm = await earliestAlarm()) {
        vi.setSystemTime(Math.max(alarm.atMs, Date.now()));
        await runDurableObjectAlarm(actors.getByName(alarm.name));
        await settle();
      }
      vi.setSystemTime(endMs);
    },
    async storedRecords() {
      const countRows = ({ sql, kv }) => {
        const hasTable = sql
          .exec("SELECT 1 FROM sqlite_master WHERE name = 'records'")
          .toArray().length;
        const records = hasTable && sql.exec("SELECT count(*) AS count FROM records").one().count;
        // An object's own name cancels its entry in the directory, so only a stale entry counts.
        return [...kv.list()].length + records - (kv.get("name") ? 2 : 0);
      };
      let count = 0;
      for (const name of names.keys()) count += await inside(name, countRows);
      return count;
    },
    inside,
    withStorage: (actor, work) => inside(actor, (storage) => work(new DurableObjectStore(storage))),
    async corruptHead(actor) {
      await inside(actor, ({ kv }) => kv.put("head", new Uint8Array(40)));
      await restart();
    },
    async stop() {
      // Not `reset()`, which passes over objects that are not in memory.
      for (const name of names.keys()) await inside(name, (storage) => storage.deleteAll());
      vi.useRealTimers();
      expect([...breaches]).toEqual([]);
    },
  };
}
