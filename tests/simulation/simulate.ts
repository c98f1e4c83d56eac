// One run: traffic under faults, then calm until all has drained, then idleness.
import { format } from "node:util";
import { messageOf } from "../../js/core/errors.ts";
import type { Core } from "../../js/core/module.ts";
import { DAY, HOUR, MINUTE, replace, SECOND } from "./clock.ts";
import { ADDRESSES, Controls } from "./controls.ts";
import type { Fault } from "./faults.ts";
import {
  checkDrained,
  checkIdle,
  checkLink,
  checkNoText,
  checkStatus,
  checkWishesKept,
} from "./state-checks.ts";
import { TOPICS, Traffic } from "./traffic.ts";
import { ACCOUNTS, type RunOptions, World } from "./world.ts";

const PAUSES_MS = [0, 0, 50, 300, 2 * SECOND, 20 * SECOND, 2 * MINUTE, 25 * MINUTE];
/** A daily digest, after the longest outage. Ids, and so the counters, are kept for longer. */
const DRAIN_MS = 27 * HOUR;
const MEMORY_KEPT_MS = 30 * DAY;
const IDS_KEPT_MS = 76 * HOUR;

export interface Outcome {
  /** The promise that was broken, a colon, and how. */
  violation: string | undefined;
  struck: Map<Fault, number>;
  crashPoints: number;
  attempts: number;
}

export async function simulate(
  core: Core,
  seed: number,
  options: RunOptions = {},
): Promise<Outcome> {
  const world = new World(core, seed, options);
  const restoreConsole = replace(console, {
    error(...parts: unknown[]) {
      const line = format(...parts);
      world.note(line);
      if (!/injected|Timed out/.test(line)) world.violated("no surprise", line);
    },
  });
  try {
    await world.clock.play(
      () => story(world),
      world.dice,
      () => world.violation !== undefined,
    );
  } catch (error) {
    world.violated("no surprise", messageOf(error));
  } finally {
    restoreConsole();
    world.runtime.stop();
  }
  const { struck, crashPoints } = world.faults;
  return { violation: world.violation, struck, crashPoints, attempts: world.attempts.length };
}

async function story(world: World): Promise<void> {
  const { clock, dice, faults, runtime, deployment } = world;
  const traffic = new Traffic(world);
  const controls = new Controls(world);
  const accounts = Object.keys(ACCOUNTS).filter((_, index) => index === 0 || dice.chance(0.4));
  await act(world, accounts, traffic, controls);

  world.note("THE FAULTS STOP");
  faults.heal();
  for (const account of accounts) {
    if (world.lifeOf(account).spells.mayHaveHeld("full", 0)) await controls.limit(account, null);
  }
  // A clock that went back leaves alarms in its future. Any call must be enough to recover.
  if (faults.struck.has("clock back")) {
    await clock.sleep(5 * MINUTE);
    runtime.ringAll();
  }
  await clock.sleep(DRAIN_MS);
  for (const account of accounts) await checkDrained(world, account);
  for (const [address, sinceMs] of controls.noticesOwed) {
    const isHeard = world.noticesHeard.some(
      ({ change, atMs }) => change.data.email === address && atMs >= sinceMs,
    );
    if (!isHeard) world.violated("withdrawn", `The app never hears that ${address} is suppressed`);
  }
  const linked = dice.chance(0.2) ? dice.pick(accounts) : undefined;
  if (linked && deployment.retentionMs > 3 * DAY) await checkLink(world, linked, true);

  world.note("ALL IS DRAINED");
  const setBackMs = (faults.struck.get("clock back") ?? 0) * 30 * DAY;
  await clock.sleep(2 * deployment.retentionMs + IDS_KEPT_MS + DAY + setBackMs);
  checkNoText(world);
  await clock.sleep(MEMORY_KEPT_MS);
  const topics = [...traffic.subscribers].filter(([, subscribers]) => subscribers.size > 0);
  checkIdle(
    world,
    topics.map(([topic]) => topic),
  );
  if (linked) await checkLink(world, linked, false);
  if (!world.wishes.mayHaveHeld("sifting", 0)) return;
  for (const account of accounts) await controls.erase(account);
  await checkWishesKept(world, ADDRESSES);
}

async function act(world: World, accounts: string[], traffic: Traffic, controls: Controls) {
  const { clock, dice, faults, runtime } = world;
  const topic = (): string => dice.pick(Object.keys(TOPICS));
  const allControls: ((account: string) => Promise<void>)[] = [
    (account) => controls.toggle(account),
    (account) => controls.toggle(account),
    (account) => controls.limit(account, dice.pick(["reject", "drop-oldest", null])),
    (account) => controls.changeMaxWait(account),
    (account) => controls.changeAddress(account),
    (account) => controls.flush(account),
    (account) => controls.cancel(account),
    (account) => controls.resend(account),
    (account) => controls.toggleOptOut(account),
    () => controls.clickUnsubscribe(),
    () => controls.toggleSuppression(),
    () => traffic.repeatLastRequest(),
    (account) => traffic.subscribe(topic(), account),
    (account) => traffic.unsubscribe(topic(), account),
    () => traffic.eraseTopic(topic()),
    (account) => {
      traffic.leaveAll(account);
      return controls.erase(account);
    },
  ];
  // As with faults, a run that uses few controls goes deeper into each.
  const inUse = allControls.filter(() => dice.chance(0.25));
  const topicShare = dice.pick([0, 0, 0.3, 0.7]);
  const pausesMs = PAUSES_MS.slice(0, 4 + dice.below(6));
  if (topicShare > 0) for (const account of accounts) await traffic.subscribe(topic(), account);
  if (accounts.includes("cy") && dice.chance(0.5)) await controls.changeAddress("cy");

  // Events overlap one another. A control overlaps only the service's own work.
  let posting: Promise<unknown> = Promise.resolve();
  let setBackMs = 0;
  for (let steps = 4 + dice.below(16); steps > 0; steps--) {
    if (inUse.length > 0 && dice.chance(0.4)) {
      await posting;
      await dice.pick(inUse)(dice.pick(accounts));
    } else {
      const request = dice.chance(topicShare) ? traffic.publish(topic()) : traffic.push(accounts);
      posting = Promise.all([posting, request]);
      posting.catch((error) => world.violated("no surprise", messageOf(error)));
    }
    if (faults.strikes("clock forward")) runtime.setClockBy(dice.below(2 * HOUR));
    if (faults.strikes("clock back")) {
      const stepMs = dice.below(dice.pick([SECOND, HOUR, 30 * DAY]));
      runtime.setClockBy(-stepMs);
      // A stored deadline may wait for the clock to make up all of its steps back.
      setBackMs += stepMs;
      faults.lasts(setBackMs);
    }
    await clock.sleep(dice.below(2 * dice.pick(pausesMs)));
    if (dice.chance(0.25)) await checkStatus(world, dice.pick(accounts));
  }
  await posting;
}
