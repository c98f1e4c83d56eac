// The clocks of alerts under every fault, and through a move to another deployment.
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { alert, alertGroup, withToken } from "../sources/deliveries.ts";
import { insist } from "./caller.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./clock.ts";
import { backUp, restore } from "./moves.ts";
import { LEAD, ON_CALL, playOnRig } from "./rig.ts";

// In the last, an account's silence ends between its import and its source's.
const SEEDS = [...Array.from({ length: 21 }, (_, index) => index + 1), 89];
const SOURCE = "alerts";
const RESTING = "resting@example.com";

const core = await loadCore();

/**
 * By instance, the news that was mailed, in the order in which it reached the account. A backup
 * under load may hold what came meanwhile both as told and as still to tell.
 */
async function heardBy(api, account, backup) {
  const heard = [];
  const { emails } = await api.emails(account, { limit: 200 });
  for (const { number, state } of emails) {
    const { events } = await api.events(account, number, { limit: 1000 });
    if (state === "sent") heard.push(...events);
  }
  heard.reverse().sort((a, b) => a.receivedAt.localeCompare(b.receivedAt));
  const isOfBackup = (atMs) => atMs >= backup.fromMs && atMs <= backup.untilMs;
  const [ids, toldInBackup, news] = [new Set(), new Set(), {}];
  for (const { event, receivedAt } of heard) {
    const about = event.rule ?? event.actor;
    const said = event.alert?.news ?? (event.silent.until ? "resumed" : "stopped");
    const key = said === "reminder" ? event.id : `${about} ${said}`;
    if (event.alert && isOfBackup(Date.parse(receivedAt))) toldInBackup.add(key);
    else if (toldInBackup.delete(key)) continue;
    expect(ids.has(event.id), `${event.id} twice`).toBe(false);
    if (event.id) ids.add(event.id);
    news[about] = [...(news[about] ?? []), said];
  }
  return news;
}

async function story(rig) {
  const { api, clock, dice, faults } = rig;
  rig.send = async () => {};
  const starts = {};
  let minute = 0;
  /** As Alertmanager does, until it is taken. */
  async function report(instance, status) {
    minute += 5;
    if (status === "firing") starts[instance] = new Date(minute * MINUTE).toISOString();
    const one = {
      ...alert(instance, { status, severity: "critical" }),
      startsAt: starts[instance],
    };
    await insist(rig, () => rig.deliver(SOURCE, withToken(alertGroup(one))));
    await clock.sleep(dice.below(dice.pick([10, 20 * SECOND])));
  }
  const match = { labels: { instance: "quiet-*" } };
  await insist(rig, () => api.subscribe("team", [{ account: ON_CALL }, { account: RESTING }]));
  const rules = { nightly: { when: { type: "backup", silentFor: "5h" } } };
  await insist(rig, () => api.update(RESTING, { rules, mutedTypes: ["backup"] }));
  await insist(rig, () => api.silenceAccount(RESTING, { match: { streams: ["*"] }, for: "10h" }));
  await insist(rig, () => api.silenceSource(SOURCE, { match, for: "9h" }));
  for (const instance of ["ignored", "heeded", "brief", "quiet-on", "quiet-off"])
    await report(instance, "firing");
  await insist(rig, () => api.acknowledge(SOURCE, "f-heeded", { by: "Bo" }));
  for (const instance of ["brief", "quiet-off"]) await report(instance, "resolved");
  const changes = 7 + dice.below(4);
  for (let change = 0; change < changes; change++)
    await report("flappy", change % 2 === 0 ? "firing" : "resolved");
  const wasCalm = faults.struck.size === 0;

  await clock.sleep(dice.below(dice.pick([MINUTE, 12 * HOUR])));
  const backup = { fromMs: Date.now(), untilMs: 0 };
  if (dice.chance(0.5)) {
    const file = await backUp(rig, () => clock.sleep(dice.below(20 * MINUTE)));
    backup.untilMs = Date.now();
    rig.runtime.retire();
    await restore(rig, file);
    await insist(rig, () => api.resumeSending());
  }
  await clock.sleep(12 * HOUR);
  faults.heal();
  await clock.sleep(8 * HOUR);
  const open = ["heeded", "ignored", "quiet-on", ...(changes % 2 === 1 ? ["flappy"] : [])].sort();
  const { alerts } = await api.alerts(SOURCE);
  expect(alerts.map(({ labels }) => labels.instance).sort()).toEqual(open);
  for (const instance of open) await report(instance, "resolved");
  await api.push({ account: RESTING, type: "backup" });
  await clock.sleep(DAY);

  const [team, lead] = [await heardBy(api, ON_CALL, backup), await heardBy(api, LEAD, backup)];
  for (const [instance, news] of [...Object.entries(team), ...Object.entries(lead)])
    expect(news.at(-1), instance).toMatch(/resolved|settled/);
  const reminders = (news) => news.filter((each) => each === "reminder").length;
  expect(reminders(team.ignored)).toBeGreaterThanOrEqual(3);
  expect(reminders(team.ignored)).toBeLessThanOrEqual(9);
  expect(team.heeded.slice(-2)).toEqual(["acknowledged", "resolved"]);
  expect(team["quiet-on"][0]).toBe("unsilenced");
  expect([team["quiet-off"], lead["quiet-off"]]).toEqual([undefined, undefined]);
  for (const instance of ["ignored", "quiet-on"])
    expect(lead[instance], instance).toEqual(["escalated", "resolved"]);
  const resting = await heardBy(api, RESTING, backup);
  expect(resting.nightly).toEqual(["stopped", "resumed", "stopped"]);
  // Nothing else would tell of one that is acknowledged.
  expect([resting.heeded, resting.brief]).toEqual([["firing", "resolved"], undefined]);
  if (wasCalm) {
    expect([lead.heeded, lead.brief]).toEqual([undefined, undefined]);
    expect(team.flappy.filter((each) => each === "flapping")).toHaveLength(1);
  }

  await clock.sleep(16 * DAY);
  const { disk, alarmAtMs } = rig.runtime.placeOf(`alerts:${SOURCE}`);
  expect([disk.contents().length, alarmAtMs]).toEqual([0, null]);
}

test("an alert is escalated once, reminded of until heeded, and its last word is true", async () => {
  for (const seed of SEEDS) {
    await setImmediate();
    await playOnRig(core, seed, undefined, story).catch((error) => {
      error.message = `Seed ${seed}: ${error.message}`;
      throw error;
    });
  }
});
