// A backup is taken amid traffic and restored into an empty deployment, both under every fault.
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { insist } from "./caller.ts";
import { HOUR, SECOND } from "./clock.ts";
import { backUp, restore } from "./moves.ts";
import { playOnRig } from "./rig.ts";

const SEEDS = 25;
const READERS = ["ann@example.com", "bo@example.com"];
const LEAVER = "cy@example.com";

const core = await loadCore();

async function idsMailedTo(api, account) {
  const ids = [];
  for (const { number, state } of (await api.emails(account, { limit: 200 })).emails) {
    const { events } = await api.events(account, number, { limit: 1000 });
    if (state === "sent") ids.push(...events.map(({ event }) => event.id));
  }
  return ids;
}

async function story(rig) {
  const { api, clock, dice, faults } = rig;
  let sends = 0;
  rig.send = async () => void sends++;
  let next = 0;
  async function post(rounds) {
    const ids = [];
    for (let round = 0; round < rounds; round++) {
      const events = Array.from({ length: 1 + dice.below(3) }, () => ({
        id: `e${next++}`,
        title: "News",
      }));
      const direct = READERS.flatMap((account) => events.map((event) => ({ account, ...event })));
      const isDirect = dice.chance(0.3);
      await insist(rig, () => (isDirect ? api.push(direct) : api.publish("news", events)));
      await clock.sleep(dice.below(dice.pick([10, 2 * SECOND])));
      ids.push(...events.map(({ id }) => id));
    }
    return ids;
  }
  const subscribers = [...READERS, LEAVER].map((account) => ({ account }));
  await insist(rig, () => api.subscribe("news", subscribers));

  const before = await post(dice.below(4));
  let partsUntilLeaving = dice.below(8);
  const file = await backUp(rig, async () => {
    if (partsUntilLeaving-- === 0) await insist(rig, () => api.unsubscribe("news", LEAVER));
    await post(dice.below(2));
  });
  await clock.sleep(3 * HOUR);

  sends = 0;
  await restore(rig, file);
  await insist(rig, () => api.erase(LEAVER));
  const after = await post(4);
  await clock.sleep(HOUR);
  expect(sends, "while held").toBe(0);
  await insist(rig, () => api.resumeSending());
  faults.heal();
  await clock.sleep(3 * HOUR);

  for (const account of READERS) {
    const ids = await idsMailedTo(api, account);
    expect(ids, account).toEqual(expect.arrayContaining([...before, ...after]));
    expect(ids, account).toEqual([...new Set(ids)]);
  }
  expect((await api.subscribers("news")).subscribers.map(({ account }) => account)).toEqual(
    READERS,
  );
}

test("a restore has all that came before the backup, loses nothing after it, and can erase", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    await setImmediate();
    await playOnRig(core, seed, undefined, story).catch((error) => {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    });
  }
});
