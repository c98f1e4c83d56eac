// Flapping, silences, reminders, escalation, and acting from a message.
import { beforeEach, expect, test } from "vitest";
import { alert, alertGroup, SECRET, withToken } from "../sources/deliveries.ts";
import { ANN, DAY, HOUR, MINUTE, SECOND } from "./world.ts";

const LEAD = "lead@example.com";
const SOURCE = "/v1/sources/hook";
const ON_CALL = { remind: "4h", escalate: { after: "15m", account: LEAD } };

const now = () => new Date().toISOString();
const inMs = (spanMs) => new Date(Date.now() + spanMs).toISOString();
const firing = (instance, labels) => ({
  ...alert(instance, { severity: "critical", ...labels }),
  startsAt: now(),
});
const ended = (fired) => ({ ...fired, status: "resolved", endsAt: now() });

export function onCallTests(world) {
  const use = (settings, config) =>
    world.restart({
      config: {
        ...{ policy: { maxWait: "10s" }, ...config },
        sources: { hook: { kind: "alertmanager", secret: SECRET, account: ANN, ...settings } },
      },
    });
  const mailTo = (address = ANN) => world.mailbox.sent.filter(({ to }) => to === address);
  const subjects = (address) => mailTo(address).map(({ subject }) => subject);
  const states = (address) => subjects(address).map((subject) => subject.split(":")[0]);
  const listed = async () => (await world.ok("GET", `${SOURCE}/alerts`)).alerts;
  const silence = (labels, terms = { for: "1h" }) =>
    world.ok("POST", `${SOURCE}/silences`, { match: { labels }, ...terms });
  const acknowledge = (instance, body) =>
    world.ok("POST", `${SOURCE}/alerts/f-${instance}/ack`, body);

  async function deliver(...alerts) {
    const { body, headers } = withToken(alertGroup(...alerts));
    const reply = await world.http("POST", "/v1/webhooks/hook", body, headers);
    expect(reply.status, reply.text).toBe(202);
    await world.advance(SECOND);
    return reply.body;
  }

  /** Ends on resolved. */
  async function flap(instance, rounds, everyMs) {
    for (let round = 0; round < rounds; round++) {
      const fired = firing(instance);
      await deliver(fired);
      await world.advance(everyMs);
      await deliver(ended(fired));
      await world.advance(everyMs);
    }
  }

  const linkIn = ({ text }) => /^Acknowledge or silence: (\S+)$/m.exec(text)?.[1];
  const open = (link) => world.http("GET", link, undefined, { authorization: "" });
  async function press(link, form) {
    const reply = await world.http("POST", link, String(new URLSearchParams(form)), {
      authorization: "",
    });
    await world.advance(MINUTE);
    return reply;
  }

  beforeEach(() => use({}));

  test.for([
    ["Resolved", false],
    ["Critical", true],
  ])("a two-hour flap is told once, and then as %s", async ([last, firesAgain]) => {
    await flap("db-1", 12, 5 * MINUTE);
    expect(states()).toEqual(["Critical", "Resolved", "Critical", "Resolved", "Flapping"]);
    expect(mailTo().at(-1).text).toContain("not sent until it has been steady for 30 minutes");
    expect(await listed()).toMatchObject([{ state: "flapping" }]);
    if (firesAgain) await deliver(firing("db-1"));
    await world.advance(24 * MINUTE);
    expect(subjects()).toHaveLength(5);
    await world.advance(7 * MINUTE);
    expect(states().slice(5)).toEqual([last]);
    expect(mailTo().at(-1).text).toContain("It has settled");
    expect(await listed()).toMatchObject(firesAgain ? [{ state: "firing" }] : []);
  });

  test("an alert that fires every hour or so is not flapping", async () => {
    await flap("db-1", 4, 31 * MINUTE);
    expect(states()).toEqual(Array(4).fill(["Critical", "Resolved"]).flat());
  });

  test("alerts that flap spend no other's allowance", async () => {
    await use({}, { policy: {}, urgentPerHour: 2 });
    for (const instance of ["db-1", "db-2"]) await flap(instance, 3, MINUTE);
    await deliver(firing("web-1"));
    expect(subjects().at(-1)).toBe("Critical: Disk is full on web-1");
    await deliver(firing("web-2"));
    await world.advance(MINUTE);
    expect(subjects().at(-1)).toBe("Critical: Disk is full on web-2");
  });

  test("a thousand critical alerts that come in 50 deliveries are a few messages", async () => {
    await use({}, { policy: {} });
    for (let group = 0; group < 50; group++) {
      const alerts = Array.from({ length: 20 }, (_, index) => firing(`db-${group}-${index}`));
      const { body, headers } = withToken(alertGroup(...alerts));
      await world.http("POST", "/v1/webhooks/hook", body, headers);
      await world.advance(100);
    }
    await world.advance(5 * SECOND);
    expect(mailTo().map(({ count }) => count)).toEqual([20, 20, 20, 940]);
  });

  test.for([{ account: ANN }, { account: undefined, topic: "team" }])(
    "what an account's silence kept back is told at its end, to it alone: %o",
    async (to) => {
      await use({ ...to, remind: "50m" });
      await world.ok("POST", "/v1/topics/team/subscribers", [{ account: ANN }, { account: LEAD }]);
      const [told, brief] = [firing("db-1"), firing("db-2")];
      await deliver(told);
      const match = { streams: ["hook"] };
      await world.ok("POST", `/v1/accounts/${ANN}/silences`, { match, for: "1h" });
      await world.advance(55 * MINUTE);
      await deliver(brief, firing("db-3"));
      await deliver(ended(told), ended(brief));
      await world.advance(4 * MINUTE);
      expect(subjects().slice(1)).toEqual(["Resolved: Disk is full on db-1"]);
      const others = subjects(LEAD);
      await world.advance(MINUTE);
      expect(subjects().slice(2)).toEqual(["Critical: Disk is full on db-3"]);
      expect(mailTo()[2].text).toContain("Firing since");
      await world.advance(30 * MINUTE);
      expect([subjects().length, subjects(LEAD)]).toEqual([3, others]);
    },
  );

  test("what is firing is listed, newest first, with who was told and who acknowledged", async () => {
    await use(ON_CALL);
    const [one, two, three] = ["db-1", "db-2", "db-3"].map((instance) => firing(instance));
    await deliver(one, three);
    await world.advance(20 * MINUTE);
    await deliver({ ...two, startsAt: now() }, ended(three));
    await acknowledge("db-1", { by: "Bo" });
    const first = await world.ok("GET", `${SOURCE}/alerts?limit=1`);
    expect(first).toMatchObject({ alerts: [{ id: "f-db-2", acknowledged: null }], total: 2 });
    expect(await world.ok("GET", `${SOURCE}/alerts?limit=1&from=${first.next}`)).toEqual({
      alerts: [
        {
          ...{ id: "f-db-1", title: "Critical: Disk is full on db-1", labels: one.labels },
          ...{ state: "firing", since: one.startsAt, silencedUntil: null },
          acknowledged: { at: expect.any(String), by: "Bo" },
          told: [
            { account: ANN, at: expect.any(String), isEscalation: false },
            { account: LEAD, at: expect.any(String), isEscalation: true },
          ],
        },
      ],
      total: 2,
      next: null,
    });
    expect((await world.http("POST", `${SOURCE}/alerts/f-db-3/ack`)).status).toBe(404);
  });

  test("an alert is reminded of and escalated once, on its own clock, through restarts", async () => {
    await use(ON_CALL);
    await deliver(firing("db-1"), firing("db-2"));
    await world.advance(10 * MINUTE);
    await deliver(firing("web-1"));
    await use(ON_CALL);
    await world.advance(4 * MINUTE);
    expect(subjects(LEAD)).toEqual([]);
    await world.advance(2 * MINUTE);
    expect(subjects(LEAD)).toEqual([
      expect.stringMatching(/^Escalated: DiskFull on db-. and db-.$/),
    ]);
    expect(mailTo(LEAD)[0].text).toContain("Nobody acknowledged it within 15 minutes.");
    await world.advance(8 * HOUR);
    expect(subjects(LEAD).slice(1)).toEqual(["Escalated: Disk is full on web-1"]);
    const [db, , ...reminders] = mailTo();
    expect(reminders.map(({ count }) => count)).toEqual([2, 1, 2, 1]);
    expect(reminders.map(({ sentAtMs }) => Math.round((sentAtMs - db.sentAtMs) / MINUTE))).toEqual([
      240, 250, 480, 490,
    ]);
    expect(reminders[1].subject).toBe("Still firing: Disk is full on web-1");
    expect(reminders[1].text).toMatch(/Firing since .* UTC, and not acknowledged\./);
  });

  test("whoever heard of an alert hears that it was acknowledged, and resolved", async () => {
    await use({ ...ON_CALL, escalate: { after: "15m", topic: "leads" } });
    await world.ok("POST", "/v1/topics/leads/subscribers", { account: LEAD });
    const [early, late] = [firing("db-1"), firing("db-2")];
    await deliver(early);
    await acknowledge("db-1");
    await world.advance(HOUR);
    await deliver(late);
    await world.advance(HOUR);
    for (const by of ["Bo", "Cy"]) await acknowledge("db-2", { by });
    await world.advance(DAY);
    await deliver(ended(early), ended(late));
    await world.advance(DAY);
    expect(states()).toEqual(["Critical", "Acknowledged", "Critical", "Acknowledged", "Resolved"]);
    expect(subjects(LEAD)).toEqual(
      ["Escalated", "Acknowledged", "Resolved"].map((state) => `${state}: Disk is full on db-2`),
    );
    expect(mailTo(LEAD)[1].text).toContain("Acknowledged by Bo.");
    expect(linkIn(mailTo(LEAD)[1])).toBeUndefined();

    await deliver(firing("db-2"));
    await world.advance(HOUR);
    expect(states(LEAD).slice(3)).toEqual(["Escalated"]);
  });

  test("an escalation does not take the address that the source gives its own account", async () => {
    await use({ account: "ops", email: ANN, escalate: { after: "1m", account: "lead" } });
    await deliver(firing("db-1"));
    await world.advance(HOUR);
    expect(states()).toEqual(["Critical"]);
    expect(await world.status("lead")).toMatchObject({ email: null, pending: 1 });
  });

  test("an end that the source leaves out still stops the clocks", async () => {
    await use({ ...ON_CALL, only: ["*.firing"] });
    const fired = firing("db-1");
    await deliver(fired);
    expect(await deliver(ended(fired))).toMatchObject({ accepted: 0, ignored: 1 });
    await world.advance(DAY);
    expect([states(), states(LEAD), await listed()]).toEqual([["Critical"], [], []]);
  });

  test("a reminder has the sender's latest words, in its reader's language", async () => {
    await use({ remind: "1h" }, { locale: "de" });
    const fired = firing("db-1");
    for (const description of ["91% used", "99% used"])
      await deliver({ ...fired, annotations: { summary: "Disk", description } });
    await world.advance(HOUR);
    expect(subjects()).toEqual(["Kritisch: Disk on db-1", "Weiterhin aktiv: Disk on db-1"]);
    expect(mailTo()[1].text).toMatch(/nicht bestätigt\.\n99% used/);
  });

  test("a silence keeps back what matches, and what still fires is told when it ends", async () => {
    await use(ON_CALL);
    const terms = { from: inMs(HOUR), until: inMs(3 * HOUR), author: "Bo", comment: "Upgrade" };
    const made = await silence({ instance: "db-*", severity: "critical" }, terms);
    expect(made).toMatchObject(terms);
    expect((await world.ok("GET", `${SOURCE}/silences`)).silences).toEqual([made]);
    await world.advance(55 * MINUTE);
    await deliver(firing("db-1"));
    await world.advance(10 * MINUTE);
    const [brief, web] = [firing("db-3"), firing("web-1")];
    await deliver(firing("db-2"), brief, web);
    await deliver(ended(brief), ended(web));
    await world.advance(110 * MINUTE);
    expect(subjects().map((subject) => subject.replace(/:.* on/, ""))).toEqual([
      "Critical db-1",
      "Critical web-1",
      "Resolved web-1",
    ]);
    expect(await listed()).toMatchObject(Array(2).fill({ silencedUntil: terms.until }));

    await world.advance(6 * MINUTE);
    expect(subjects().slice(3)).toEqual([
      expect.stringMatching(/^Critical: .* db-[12] and db-[12]$/),
    ]);
    expect(mailTo()[3].text).toContain("Its silence has ended. Firing since");
    expect((await world.ok("GET", `${SOURCE}/silences`)).silences).toEqual([]);
    expect(subjects(LEAD)).toEqual([]);
    await world.advance(15 * MINUTE);
    expect(states(LEAD)).toEqual(["Escalated"]);
  });

  test("a silence can be repeated and ended, and keeps back no good news", async () => {
    const told = firing("db-1");
    await deliver(told);
    await silence({ instance: "*" });
    const { id } = await silence({ instance: "*" }, { for: "1d" });
    await deliver(ended(told), firing("db-2"));
    await world.advance(2 * HOUR);
    expect(states()).toEqual(["Critical", "Resolved"]);
    await world.ok("DELETE", `${SOURCE}/silences/${id}`);
    await world.advance(SECOND);
    expect(subjects().slice(2)).toEqual(["Critical: Disk is full on db-2"]);
    expect((await world.http("DELETE", `${SOURCE}/silences/${id}`)).status).toBe(404);
  });

  test.for([
    [{ match: {}, for: "1h" }, "match.labels"],
    [{ match: { labels: {} }, for: "1h" }, "match.labels"],
    [{ match: { labels: { a: "b" } } }, "for"],
    [{ match: { labels: { a: "b" } }, for: "soon" }, "for"],
    [{ match: { labels: { a: "b" } }, for: "400d" }, "for"],
    [{ match: { labels: { a: "b" } }, until: "2001-01-01T00:00:00Z" }, "until"],
  ])("the silence %j is refused for its %s", async ([body, field]) => {
    expect((await world.http("POST", `${SOURCE}/silences`, body)).body).toMatchObject({
      status: 400,
      field,
    });
  });

  test("a message's link changes nothing until it is pressed, and then only its own alerts", async () => {
    await use(ON_CALL);
    await deliver(firing("db-1"), firing("db-2"));
    await deliver(firing("web-1"));
    const link = linkIn(mailTo()[0]);
    expect(mailTo()[0].html).toContain(link);
    const before = await listed();
    const { text } = await open(link);
    for (const label of ["Acknowledge", "for 1 hour", "for 8 hours", "for a day", "db-1", "db-2"])
      expect(text).toContain(label);
    expect(text).not.toContain("web-1");
    expect(await listed()).toEqual(before);

    const chosen = ["f-db-1", "f-web-1"].map((id) => ["alert", `hook/${id}`]);
    const form = [["action", "acknowledge"], ["name", "Bo"], ["choice", ""], ...chosen];
    expect((await press(link, form)).status).toBe(303);
    const acknowledged = (await listed()).filter((each) => each.acknowledged);
    expect(acknowledged).toMatchObject([{ id: "f-db-1", acknowledged: { by: `Bo (${ANN})` } }]);
    expect((await open(link)).text).toContain(`Acknowledged by Bo (${ANN}).`);

    await press(link, { action: "silence-8h" });
    expect((await world.ok("GET", `${SOURCE}/silences`)).silences).toMatchObject([
      { match: { alerts: ["f-db-1", "f-db-2"] }, author: ANN },
    ]);
    await world.advance(8 * HOUR);
    expect(subjects().at(-1)).toBe("Critical: Disk is full on db-2");

    expect((await press(link, { action: "silence-1y" })).status).toBe(400);
    expect((await open(`${link}x`)).status).toBe(404);
    await world.advance(3 * DAY);
    expect((await press(link, { action: "acknowledge" })).status).toBe(410);
  });

  test("neither an old message nor a look-alike event acts on what fires now", async () => {
    const fired = firing("db-1");
    await deliver(fired);
    await deliver(ended(fired));
    await world.advance(HOUR);
    await deliver(firing("db-1"));
    const fake = { name: "", state: "", isFiring: true, source: "hook", id: "f-db-1", firing: 1 };
    await world.push({ account: ANN, title: "Hello", alert: fake });
    await world.advance(MINUTE);
    for (const link of [mailTo()[0], mailTo().at(-1)].map(linkIn)) {
      expect((await open(link)).text).not.toContain("<button");
      for (const action of ["acknowledge", "silence-1h"]) await press(link, { action });
    }
    expect(await listed()).toMatchObject([{ acknowledged: null, silencedUntil: null }]);
  });

  test("an alert gets through when its source's record is damaged", async () => {
    await deliver(firing("db-1"));
    await world.corruptHead("alerts:hook");
    await use({});
    const fired = firing("db-2");
    for (const accepted of [1, 0]) expect(await deliver(fired)).toMatchObject({ accepted });
    expect(subjects().at(-1)).toBe("Critical: Disk is full on db-2");
  });
}
