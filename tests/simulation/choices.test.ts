// Events for later, changing choices, transactional mail and a growing bell, under every fault.
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { insist } from "./caller.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./clock.ts";
import { Provider } from "./provider.ts";
import { playOnRig } from "./rig.ts";

const SEEDS = 12;
const ACCOUNT = "ann@example.com";
const OPTIONAL = ["like", "comment"];
const DESTINATIONS = ["email", "room", "bell"];
const TENANT = {
  categories: {
    like: { types: ["like"], deliver: { email: "weekly", room: "daily" } },
    comment: { types: ["comment"], deliver: { email: "now" } },
    security: { types: ["reset"], transactional: true },
  },
  destinations: { room: { channel: "room" }, bell: { channel: "feed" } },
};

const core = await loadCore();

/** Returns the events, each with what may rightly become of it. */
async function act(rig) {
  const { api, clock, dice } = rig;
  const events = [];
  const wasOff = new Set();
  for (let steps = 8 + dice.below(16); steps > 0; steps--) {
    const batch = Array.from({ length: 1 + dice.below(5) }, (_, index) => ({
      ...{ account: ACCOUNT, id: `e${events.length + index}`, title: "Event", body: "Body" },
      type: dice.pick([...OPTIONAL, ...OPTIONAL, "other", "reset"]),
      stream: dice.pick(["default", "social"]),
      sendAt: dice.chance(0.4)
        ? new Date(clock.wallMs + dice.below(dice.pick([SECOND, MINUTE, DAY]))).toISOString()
        : undefined,
    }));
    await insist(rig, () => api.push(batch));
    events.push(...batch);
    if (dice.chance(0.5)) {
      const [category, destination] = [dice.pick(OPTIONAL), dice.pick(DESTINATIONS)];
      const mode = dice.pick(["now", "batched", "daily", "weekly", "off", null]);
      if (mode === "off") wasOff.add(`${category} ${destination}`);
      await insist(rig, () =>
        api.update(ACCOUNT, { deliver: { [category]: { [destination]: mode } } }),
      );
    }
    if (dice.chance(0.15)) {
      const pausedUntil = new Date(clock.wallMs + dice.below(HOUR)).toISOString();
      const digest = dice.pick([null, { at: "13:00" }]);
      await insist(rig, () => api.update(ACCOUNT, dice.pick([{ pausedUntil }, { digest }])));
    }
    if (dice.chance(0.2)) {
      const event = Object.assign(dice.pick(events), { mayBeCancelled: true });
      await insist(rig, () => api.cancel(ACCOUNT, { ids: [event.id] }));
    }
    await clock.sleep(dice.below(dice.pick([SECOND, 20 * SECOND, 5 * MINUTE])));
  }
  return { events, wasOff };
}

async function story(rig) {
  const { api, clock, faults } = rig;
  const providers = {};
  const answer = (place) => {
    providers[place] ??= new Provider(rig);
    return providers[place].answer({ took() {}, refused() {} });
  };
  rig.send = (email, _context, provider) => {
    if (email.reason === "transactional" && !email.text.includes("Body"))
      rig.violated("frozen", "A transactional email lacks its body");
    return answer(provider);
  };
  rig.post = () => answer("room");
  await insist(rig, () => api.putTenant("acme", TENANT));
  await insist(rig, () =>
    api.update(ACCOUNT, { email: ACCOUNT, tenant: "acme", transactionalPerHour: 100 }),
  );
  const { events, wasOff } = await act(rig);
  faults.heal();

  // Each day, since a message is kept for a week, and a weekly digest may take longer.
  const carried = new Map();
  for (let day = 0; day < 10; day++) {
    await clock.sleep(DAY);
    for (const email of (await api.emails(ACCOUNT, { limit: 200 })).emails) {
      if (carried.has(email.number) || !["sent", "failed"].includes(email.state)) continue;
      const page = await api.events(ACCOUNT, email.number, { limit: 1000 });
      expect(page.events).toHaveLength(email.count);
      carried.set(email.number, { ...email, events: page.events });
    }
  }

  for (const [name, { counters }] of Object.entries((await api.status(ACCOUNT)).destinations)) {
    const got = [...carried.values()]
      .filter(({ destination }) => destination === name)
      .flatMap((email) => email.events.map((each) => ({ ...each, email })));
    for (const { id, type, sendAt, mayBeCancelled } of events) {
      const copies = got.filter(({ event }) => event.id === id);
      const most = type === "reset" && name !== "email" ? 0 : 1;
      const isOwed = !mayBeCancelled && !wasOff.has(`${type} ${name}`);
      expect(isOwed ? [most] : [0, most], `${id} at ${name}`).toContain(copies.length);
      for (const { receivedAt, email, event } of copies) {
        if (sendAt) expect(receivedAt >= sendAt, `${id} is early`).toBe(true);
        if (type === "reset") expect([email.count, event.body]).toEqual([1, undefined]);
      }
    }
    const { accepted, emailed, failed, cancelled, muted, pending, scheduled } = counters;
    expect([emailed + failed, pending, scheduled], name).toEqual([got.length, 0, 0]);
    expect(accepted, name).toBe(got.length + cancelled + muted);
    if (name === "email") expect(accepted).toBe(events.length);
  }

  await clock.sleep(100 * DAY);
  for (const { key, disk, alarmAtMs } of rig.runtime.places.values())
    expect([disk.contents().length, alarmAtMs], key).toEqual([
      /^(account|tenant):/.test(key) ? 1 : 0,
      null,
    ]);
}

test("each event reaches each destination that wants it once, and none before its time", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    await setImmediate();
    await playOnRig(core, seed, undefined, story).catch((error) => {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    });
  }
});
