import { expect, test } from "vitest";
import { ANN, DAY, HOUR, MINUTE, SECOND } from "./world.ts";

const KINDS = `/v1/accounts/${ANN}/kinds`;
const error = (title, fields = {}) => ({ account: ANN, title, level: "error", ...fields });
const BACKUP = error("Backup of the archive failed");
let serial = 0;
const timeouts = (count, fields = {}) =>
  Array.from({ length: count }, () => error(`Request ${++serial} timed out`, fields));

export function memoryTests(world) {
  const last = () => world.mailbox.sent.at(-1);
  const reasons = () => world.mailbox.sent.map(({ reason }) => reason);
  const kinds = async () => (await world.ok("GET", KINDS)).kinds;

  async function every(gapMs, times, events) {
    for (let time = 0; time < times; ++time) {
      await world.push(events());
      await world.advance(gapMs);
    }
  }
  /** Two a minute of each, until now. */
  function learn(minutes, ...makers) {
    const events = Array.from({ length: 2 * minutes }, (_, step) => {
      const at = new Date(Date.now() - minutes * MINUTE + step * 30 * SECOND).toISOString();
      return makers.map((make) => ({ ...make(), at }));
    });
    return world.ok("POST", `${KINDS}/learn`, { events: events.flat() });
  }
  const timeout = () => timeouts(1)[0];

  test("an identical event backs off, says when it will next come, and is never dropped", async () => {
    await every(10 * MINUTE, 36, () => BACKUP);
    expect(reasons().slice(3)).toEqual(["repeat", "repeat", "repeat"]);
    const [, , , fourth, fifth, sixth] = world.mailbox.sent;
    expect(sixth.sentAtMs - fifth.sentAtMs).toBe(2 * (fifth.sentAtMs - fourth.sentAtMs));
    expect(fifth.subject).toBe("Repeat: Backup of the archive failed, and 5 more");
    const promised = new Date(sixth.sentAtMs).toISOString().slice(11, 16);
    expect(fifth.text).toMatch(
      new RegExp(`This is a repeat.*next message comes at .*${promised}`, "s"),
    );
    expect((await world.status()).streams.default.reason).toBe("repeat");
    await world.advance(12 * HOUR);
    expect((await world.status()).counters).toMatchObject({ emailed: 36, pending: 0 });
  });

  test("repeats ride along with anything else, which does not wait for them", async () => {
    await every(20 * MINUTE, 7, () => BACKUP);
    const { pending } = (await world.status()).counters;
    await world.push({ account: ANN, title: "Deploy finished" });
    expect(last()).toMatchObject({ reason: "quiet", count: pending + 1 });
    expect(last().text).toContain("Some of these are repeats");
  });

  test.each([
    ["repeats are off", { policy: { repeats: "off" } }, () => BACKUP],
    ["they are urgent", {}, () => ({ ...BACKUP, urgent: true })],
    ["their bodies differ", {}, () => ({ ...BACKUP, body: `Try ${++serial}` })],
    ["they have no title", {}, () => ({ account: ANN, type: "backup" })],
  ])("each goes at once when %s", async (_, settings, event) => {
    await world.update(settings);
    await every(20 * MINUTE, 6, event);
    expect(world.counts()).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test.each([
    [{}, "kind"],
    [{ policy: { repeats: "identical" } }, "kind"],
    [{ policy: { repeats: "off" } }, "off"],
    [{ streams: { logs: { policy: { repeats: "identical" } } } }, "identical"],
  ])("under %j, the stream logs has repeats %s", async (settings, repeats) => {
    await world.update(settings);
    await world.push({ ...BACKUP, stream: "logs" });
    expect((await world.status()).streams.logs.policy.repeats).toBe(repeats);
  });

  test("what was learnt is routine: it sends nothing, then waits, and news ends the wait", async () => {
    await world.update({ policy: { repeats: "kind" } });
    expect(await learn(30, timeout)).toEqual({ learned: 60, kinds: 1 });
    await every(20 * MINUTE, 2, () => timeouts(2));
    expect(world.mailbox.sent.map(({ subject }) => subject)).toEqual([
      "Nothing new: 4 routine events",
    ]);
    await every(MINUTE, 2, () => timeouts(2));
    await world.push(error("No space left on /var"));
    await world.advance(MINUTE);
    expect(last().subject).toBe("New: No space left on /var, and 4 more");
    expect(last().text).toMatch(/- No space left.*New · Error.*- Request.*Routine · Error/s);
  });

  test("a failure that surges goes within two minutes, with its rate", async () => {
    await learn(120, timeout);
    await every(30 * SECOND, 10, timeout);
    const startMs = Date.now();
    await every(6 * SECOND, 20, () => timeouts(20));
    expect(last().reason).toBe("surge");
    expect(last().sentAtMs - startMs).toBeLessThanOrEqual(2 * MINUTE);
    expect(last().subject).toMatch(/^Surge: Request \d+ timed out/);
    expect(last().text).toMatch(/(18|20)\d a minute, usually 2\b/);
  });

  test("a surge of likes is marked, and waits in its bucket", async () => {
    const like = () => ({
      account: ANN,
      type: "like",
      actor: `U${++serial}`,
      title: `U${serial} liked your post`,
    });
    await learn(120, like);
    await every(6 * SECOND, 25, () => Array.from({ length: 20 }, like));
    expect(reasons()).toEqual(["first"]);
    expect(await kinds()).toMatchObject([{ news: "surge" }]);
    await world.flush();
    expect(last().text).toContain("a minute, usually 2");
    expect(last().subject + last().text).not.toMatch(/Surge|New|outine/);
  });

  test("news passes a spent budget", async () => {
    await world.update({ policy: { emailsPerDay: 1 } });
    await every(10 * MINUTE, 4, timeout);
    await world.push(error("Disk failed", { level: "critical" }));
    await world.advance(MINUTE);
    expect(reasons()).toEqual(["first", "new-kind"]);
    await every(10 * MINUTE, 4, timeout);
    expect(reasons()).toHaveLength(2);
  });

  test("a higher level is news, and so is a failure that is back", async () => {
    const lag = (level) => error("Replica db-1 is behind", { level });
    await every(HOUR, 2, () => lag("warning"));
    await world.push(lag("critical"));
    expect(last().subject).toBe("New at this level: Replica db-1 is behind");
    await world.advance(10 * DAY);
    await world.push(lag("critical"));
    expect(last().subject).toBe("Back: Replica db-1 is behind");
    expect(last().text).toContain("Back after 10 days");
  });

  test("a digest leads with what changed, and says when nothing has", async () => {
    await world.update({ digest: { at: new Date(Date.now() + HOUR).toISOString().slice(11, 16) } });
    await every(DAY, 4, () => timeouts(5));
    expect(last().subject).toBe("Daily digest: Nothing new: 5 routine events");
    await every(DAY, 1, () => [...timeouts(5), BACKUP]);
    expect(last().subject).toBe(`Daily digest: ${BACKUP.title}, and 5 more`);
    expect(last().text).toMatch(/- Backup.*New · Error.*Routine/s);
  });

  test("much routine is folded into a count", async () => {
    const names = "ant bee cat dog eel fox gnu hen ibis jay kiwi lark".split(" ");
    const makers = names.map((name) => () => ({ account: ANN, title: `${name} ${name}s` }));
    await learn(5, ...makers);
    await world.push(makers.flatMap((make) => [make(), make()]));
    expect(last().subject).toBe("Nothing new: 24 routine events");
    expect(last().text.match(/Routine/g)).toHaveLength(5);
    expect(last().text).toContain("… and 14 routine events.");
  });

  test("a kind keeps its id as it widens, loses its text with retention, and goes in 30 days", async () => {
    const login = (user) => error(`Login failed for user ${user}`);
    await world.push(login("ann"));
    const [{ id }] = await kinds();
    for (const user of ["bob", "cyd", "dee", "eve"]) await every(HOUR, 1, () => login(user));
    await world.restart();
    expect(await kinds()).toMatchObject([{ id, pattern: "Login failed for user *", count: 5 }]);
    await world.advance(8 * DAY);
    expect(await kinds()).toMatchObject([{ id, pattern: null, type: null }]);
    await world.push(login("fay"));
    expect(await kinds()).toMatchObject([{ id, pattern: "Login failed for user *", count: 6 }]);
    await world.advance(31 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a kind can be muted, unmuted and forgotten, and goes with an erase", async () => {
    await learn(10, timeout, () => BACKUP);
    const { id } = (await kinds()).find(({ pattern }) => pattern === BACKUP.title);
    const path = `${KINDS}/${encodeURIComponent(id)}`;
    await world.ok("PUT", `${path}/mute`);
    await world.push(BACKUP);
    expect((await world.status()).counters.muted).toBe(1);
    expect((await kinds()).filter(({ isMuted }) => isMuted)).toMatchObject([{ id }]);
    await world.ok("DELETE", `${path}/mute`);
    await world.ok("DELETE", path);
    expect((await world.http("DELETE", path)).status).toBe(404);
    await world.push(BACKUP);
    expect(last().subject).toBe(`New: ${BACKUP.title}`);
    expect((await world.ok("GET", `/v1/accounts/${ANN}/export`)).kinds).toHaveLength(2);
    await world.ok("DELETE", `/v1/accounts/${ANN}`);
    expect((await world.http("GET", KINDS)).status).toBe(404);
  });

  test("bad settings and lessons are refused by name", async () => {
    const refusal = async (...call) => (await world.http(...call)).body.field;
    expect(await refusal("PATCH", `/v1/accounts/${ANN}`, { policy: { repeats: 1 } })).toBe(
      "policy.repeats",
    );
    expect(await refusal("POST", `${KINDS}/learn`, { events: [{ title: "A", at: "now" }] })).toBe(
      "events.0.at",
    );
    expect(await refusal("DELETE", `${KINDS}/nothing`)).toBe("kind");
  });
}
