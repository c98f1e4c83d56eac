// The promises for each of several destinations, and across two mailers, under every fault.
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { insist } from "./caller.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./clock.ts";
import { Provider } from "./provider.ts";
import { playOnRig } from "./rig.ts";

const SEEDS = 20;
const ACCOUNT = "ann@example.com";
const CHOICES = {
  email: {},
  quick: { policy: { maxWait: "1m" } },
  alerts: { streams: ["alerts"] },
  pager: { urgentOnly: true },
  dead: {},
  late: {},
};
const takes = ({ streams, urgentOnly }, { stream, urgent }) =>
  (streams?.includes(stream) ?? true) && (urgent || !urgentOnly);

const core = await loadCore();

async function story(rig) {
  const { api, clock, dice, faults } = rig;
  const providers = {};
  const attempts = new Map();
  function attempt(place, number, key, content) {
    const known = attempts.get(number) ?? { key, content };
    if (known.key === key && known.content !== content) rig.violated("frozen", `${number} changed`);
    attempts.set(number, known);
    providers[place] ??= new Provider(rig);
    return providers[place].answer({
      took: () => Object.assign(known, { takenMs: clock.wallMs }),
      refused() {},
    });
  }
  rig.send = (email, _context, provider) => attempt(provider, email.number, email.key, email.text);
  let isDead = true;
  rig.post = (recap, { key }) =>
    recap.destination === "dead" && isDead
      ? Promise.reject(new Error("injected: never up"))
      : attempt(recap.destination, recap.number, key, JSON.stringify(recap));

  const add = (...names) => {
    const destinations = Object.fromEntries(
      names.map((name) => [name, { channel: "room", name, ...CHOICES[name] }]),
    );
    return insist(rig, () =>
      api.update(ACCOUNT, { email: ACCOUNT, urgentPerHour: 2, headsUp: true, destinations }),
    );
  };
  await add("quick", "alerts", "pager", "dead");
  const events = [];
  const cancelled = new Set();
  let firstLate = Infinity;
  for (let steps = 6 + dice.below(14); steps > 0; steps--) {
    const batch = Array.from({ length: 1 + dice.below(6) }, (_, index) => ({
      ...{ account: ACCOUNT, id: `e${events.length + index}`, title: "Event" },
      ...{ stream: dice.pick(["default", "alerts"]), urgent: dice.chance(0.1) },
    }));
    events.push(...batch);
    await insist(rig, () => api.push(batch));
    if (dice.chance(0.2)) {
      const ids = [dice.pick(events).id, dice.pick(batch).id];
      for (const id of ids) cancelled.add(id);
      await insist(rig, () => api.cancel(ACCOUNT, { ids }));
    }
    if (firstLate === Infinity && dice.chance(0.2)) {
      await add("late");
      firstLate = events.length;
    }
    await clock.sleep(dice.below(dice.pick([SECOND, 20 * SECOND, 5 * MINUTE])));
  }
  const wasCalm = faults.struck.size === 0;
  faults.heal();
  await clock.sleep(3 * HOUR);
  const { destinations } = await api.status(ACCOUNT);
  for (const [name, { pending }] of Object.entries(destinations))
    expect(pending === 0 || name === "dead", name).toBe(true);
  isDead = false;
  await clock.sleep(HOUR);

  const { emails } = await api.emails(ACCOUNT, { limit: 200 });
  for (const [name, { counters }] of Object.entries((await api.status(ACCOUNT)).destinations)) {
    const owed = events
      .slice(name === "late" ? firstLate : 0)
      .filter((event) => takes(CHOICES[name], event));
    const own = emails.filter(({ destination }) => destination === name);
    const carried = [];
    for (const { number, state, count, oldestAt } of own) {
      const page = await api.events(ACCOUNT, number, { limit: 1000 });
      expect(page.events, name).toHaveLength(count);
      carried.push(...page.events.map(({ event }) => event.id));
      if (state === "sent") expect(attempts.get(number).takenMs, name).toBeDefined();
      const maxWaitMs = name === "quick" ? MINUTE : 30 * MINUTE;
      if (wasCalm && name !== "dead")
        expect(attempts.get(number).takenMs - Date.parse(oldestAt), name).toBeLessThan(
          maxWaitMs + 5 * SECOND,
        );
    }
    const kept = owed
      .map(({ id }) => id)
      .filter((id) => !cancelled.has(id) || carried.includes(id));
    expect(carried.sort(), name).toEqual(kept.sort());
    expect(
      [counters.accepted, counters.emailed + counters.failed, counters.cancelled, counters.pending],
      name,
    ).toEqual([owed.length, kept.length, owed.length - kept.length, 0]);
    // Two streams, each with a recap, urgent events and a heads-up, and two messages for each.
    if (name === "dead") expect(own.length).toBeLessThanOrEqual(12);
  }

  await clock.sleep(46 * DAY);
  for (const { key, disk, alarmAtMs } of rig.runtime.places.values())
    expect([disk.contents().length, alarmAtMs], key).toEqual([
      key === `account:${ACCOUNT}` ? 1 : 0,
      null,
    ]);
}

test("each destination gets its events once and in time, and none waits for another", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    await setImmediate();
    await playOnRig(core, seed, undefined, story).catch((error) => {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    });
  }
});
