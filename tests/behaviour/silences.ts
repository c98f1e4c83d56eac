// An account's silences, and the rules that notice what has stopped.
import { expect, test } from "vitest";
import { ANN, DAY, HOUR, likes, MINUTE, SECOND } from "./world.ts";

const ACCOUNT = `/v1/accounts/${ANN}`;
const NIGHTLY = { when: { type: "backup", silentFor: "26h" } };
const [STOPPED, RESUMED] = ["No “backup” for 26 hours", "“backup” has come again"];

const inMs = (spanMs) => new Date(Date.now() + spanMs).toISOString();

export function silenceTests(world) {
  const subjects = () => world.mailbox.sent.map(({ subject }) => subject);
  const silence = (match, terms = { for: "1h" }) =>
    world.ok("POST", `${ACCOUNT}/silences`, { match, ...terms });
  const silences = async () => (await world.ok("GET", `${ACCOUNT}/silences`)).silences;
  const watch = (rules) => world.update({ mutedTypes: ["backup*"], rules });
  const holds = async (name) => (await world.ok("GET", `${ACCOUNT}/rules`)).rules[name].holds;
  async function post(event) {
    await world.push({ account: ANN, ...event });
    await world.advance(16 * MINUTE);
  }

  test.for([
    { types: ["deploy.*"] },
    { streams: ["stag*"] },
    { types: ["deploy.done", "like"], streams: ["staging"] },
    { kinds: [{ type: "deploy.done", pattern: "Deployed build *" }] },
  ])("a silence of %j begins and ends by itself", async (match) => {
    const deploy = (build) =>
      post({ type: "deploy.done", stream: "staging", title: `Deployed build ${build}` });
    const terms = { from: inMs(10 * MINUTE), until: inMs(HOUR), author: "Bo", comment: "Drill" };
    const made = await silence(match, terms);
    expect(made).toMatchObject({ match, ...terms });
    await deploy(1);
    await world.restart();
    await deploy(2);
    await post({ type: "like", title: "Other" });
    expect(await silences()).toEqual([made]);
    expect((await world.ok("GET", `${ACCOUNT}/export`)).silences).toEqual([made]);
    await world.advance(12 * MINUTE);
    expect(await silences()).toEqual([]);
    await deploy(3);
    expect(subjects()).toEqual(["Deployed build 1", "Other", "Deployed build 3"]);
    expect((await world.status()).counters).toMatchObject({ accepted: 4, muted: 1 });
    await world.advance(9 * DAY);
    expect((await world.http("GET", ACCOUNT)).status).toBe(404);
  });

  test("a silence takes nothing that came before it, and can be moved and ended", async () => {
    await world.update({ policy: { minWait: "10m" } });
    await world.push(likes(2));
    await silence({ types: ["like"] });
    const { id } = await silence({ types: ["like"] }, { for: "1d" });
    await world.ok("POST", `${ACCOUNT}/seen`, { ids: ["other"] });
    await world.advance(2 * HOUR);
    await world.push(likes(3, { urgent: true }, 2));
    await world.ok("DELETE", `${ACCOUNT}/silences/${id}`);
    await world.push(likes(4, {}, 5));
    await world.advance(HOUR);
    expect(world.mailbox.sent.map(({ count }) => count)).toEqual([2, 4]);
    expect((await world.http("DELETE", `${ACCOUNT}/silences/${id}`)).status).toBe(404);
  });

  test("a silence needs a match, and an account has at most 200", async () => {
    const add = (match) => world.http("POST", `${ACCOUNT}/silences`, { match, for: "1h" });
    for (const match of [{}, { types: [] }])
      expect((await add(match)).body).toMatchObject({ status: 400, field: "match.types" });
    for (let index = 0; index < 200; index++) await add({ types: [`t${index}`] });
    expect((await add({ types: ["more"] })).status).toBe(409);
    expect(await silences()).toHaveLength(200);
    await world.advance(HOUR);
    expect((await world.http("GET", ACCOUNT)).status).toBe(404);
  });

  test("a rule raises once when its type has stopped, and says when it comes again", async () => {
    await watch({ nightly: { ...NIGHTLY, urgent: true } });
    for (let night = 0; night < 3; night++) {
      await world.advance(DAY);
      await world.push({ account: ANN, id: `run-${night}`, type: "backup" });
    }
    await world.advance(DAY);
    await world.push({ account: ANN, id: "run-2", type: "backup" });
    await watch({ nightly: { ...NIGHTLY, urgent: true } });
    await world.restart();
    await world.advance(2 * HOUR - SECOND);
    expect([subjects(), await holds("nightly")]).toEqual([[], false]);
    await world.advance(2 * SECOND);
    expect([subjects(), await holds("nightly")]).toEqual([[STOPPED], true]);
    await world.advance(30 * DAY);
    await post({ type: "backup" });
    expect([subjects(), await holds("nightly")]).toEqual([[STOPPED, RESUMED], false]);
    const [stopped, resumed] = world.mailbox.sent;
    const [, since] = /No “backup” event has come since (.+ UTC)\./.exec(stopped.text);
    expect(resumed.text).toContain(`None came between ${since} and `);
    await world.advance(26 * HOUR);
    expect(subjects()).toEqual([STOPPED, RESUMED, STOPPED]);
  });

  test("it is told each time that it stops, and never held back as a repeat", async () => {
    await watch({ often: { when: { type: "backup", silentFor: "20m" } } });
    for (let round = 1; round <= 12; round++) {
      await world.advance(20 * MINUTE);
      expect(subjects()).toHaveLength(2 * round - 1);
      await world.advance(20 * MINUTE);
      await world.push({ account: ANN, type: "backup" });
      expect(subjects()).toHaveLength(2 * round);
    }
  });

  test.for([2, 100])("each of %i rules has its own clock, from when it was set", async (count) => {
    const rule = (index) => ({ when: { type: `backup-${index}`, silentFor: "5h" } });
    await watch(Object.fromEntries(Array.from({ length: count }, (_, n) => [`r${n}`, rule(n)])));
    await world.advance(HOUR);
    await watch({ late: { ...rule("*x"), title: "Late" }, gone: rule("y") });
    await world.advance(HOUR);
    await world.push({ account: ANN, type: "backup-0" });
    await watch({ gone: null });
    const startMs = Date.now() - 2 * HOUR;
    await world.advance(DAY);
    expect(
      world.mailbox.sent.map((mail) => [Math.round((mail.sentAtMs - startMs) / HOUR), mail.count]),
    ).toEqual([
      [5, count - 1],
      [6, 1],
      [7, 1],
    ]);
    expect(subjects().slice(1)).toEqual(["Late", "No “backup-0” for 5 hours"]);
  });

  test("an unchanged fact from a topic counts, and the news is in the reader's language", async () => {
    await watch({ nightly: { when: { type: "backup", silentFor: "60h" } } });
    await world.update({ locale: "de" });
    await world.ok("POST", "/v1/topics/jobs/subscribers", { account: ANN });
    const fact = { key: "backup", value: "ok" };
    for (let run = 0; run < 3; run++) {
      await world.advance(2 * DAY);
      await world.ok("POST", "/v1/topics/jobs/events", { type: "backup", fact });
    }
    expect(subjects()).toEqual([]);
    await world.advance(3 * DAY);
    expect(subjects()).toEqual(["Seit 60 Stunden kein „backup“"]);
  });

  test.for([
    [false, [STOPPED]],
    [true, []],
  ])("an absence in a silence is told at its end, unless it is over: %s", async ([comes, told]) => {
    await watch({ nightly: NIGHTLY });
    await silence({ streams: ["rules"] }, { for: "2d" });
    await world.advance(47 * HOUR);
    if (comes) await world.push({ account: ANN, type: "backup" });
    expect(subjects()).toEqual([]);
    await world.advance(HOUR + SECOND);
    expect(subjects()).toEqual(told);
  });

  test.for([
    [{ type: "backup" }, "silentFor"],
    [{ silentFor: "1h" }, "type"],
    [{ type: "backup", silentFor: "0s" }, "silentFor"],
    [{ not: NIGHTLY.when }, "not.silentFor"],
  ])("the rule %j is refused for its %s", async ([when, field]) => {
    const { body } = await world.http("PATCH", ACCOUNT, { rules: { nightly: { when } } });
    expect(body).toMatchObject({ status: 400, field: `rules.nightly.when.${field}` });
  });
}
