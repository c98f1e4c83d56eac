// The last word on an alert is true, and a recap of alerts says what is firing.
import { beforeEach, expect, test } from "vitest";
import { alert, alertGroup, SECRET, withToken } from "../sources/deliveries.ts";
import { exportAll } from "./moving.ts";
import { ANN, DAY, HOUR, SECOND, SETTINGS } from "./world.ts";

const at = (minute) => `2040-01-01T00:${minute}:00Z`;

export function alertTests(world) {
  const use = (to, config) =>
    world.restart({
      config: { ...config, sources: { hook: { kind: "alertmanager", secret: SECRET, ...to } } },
    });
  const subjects = () => world.mailbox.sent.map(({ subject }) => subject);

  async function deliver(...alerts) {
    const { body, headers } = withToken(alertGroup(...alerts));
    const reply = await world.http("POST", `${SETTINGS.url}/v1/webhooks/hook`, body, headers);
    await world.advance(3 * SECOND);
    return reply.body;
  }

  beforeEach(() => use({ account: ANN }));

  test.for([
    ["critical", { account: ANN }],
    ["warning", { account: ANN }],
    ["critical", { topic: "team" }],
  ])("a %s alert for %o that flaps ends on firing", async ([severity, to]) => {
    await use(to, { policy: { minWait: "1m" } });
    await world.ok("POST", "/v1/topics/team/subscribers", { account: ANN });
    for (const status of ["firing", "resolved", "firing"])
      expect(await deliver(alert("db-1", { severity, status }))).toMatchObject({ accepted: 1 });
    await world.advance(HOUR);
    const emails = severity === "critical" ? 2 : 1;
    expect(subjects()).toEqual(Array(emails).fill(expect.stringMatching(/^(Critical|Warning): /)));
    expect((await world.status()).counters).toMatchObject({
      accepted: 3,
      emailed: emails,
      cancelled: 3 - emails,
    });
  });

  test("a state that is frozen, and waiting to be retried, is replaced too", async () => {
    await deliver(alert("db-1", { severity: "critical" }));
    world.mailbox.respond = () => Promise.reject(new Error("down"));
    await deliver(alert("db-1", { status: "resolved" }));
    await deliver(alert("db-1", { severity: "critical" }));
    world.mailbox.respond = () => {};
    await world.advance(HOUR);
    expect(world.mailbox.attempts.map(({ subject }) => subject)).toContain(
      "Resolved: Disk is full on db-1",
    );
    expect(subjects()).toEqual(Array(2).fill("Critical: Disk is full on db-1"));
    const { emails } = await world.ok("GET", `/v1/accounts/${ANN}/emails`);
    expect(emails.map(({ state }) => state)).toEqual(["sent", "cancelled", "sent"]);
  });

  const critical = alert("db-1", { severity: "critical" });
  const optOut = (method) => world.ok(method, `/v1/accounts/${ANN}/opt-out`);
  const setting = (name, on, off) => [
    () => world.update({ [name]: on }),
    () => world.update({ [name]: off }),
  ];
  const SILENCES = {
    "its account is muted": setting("muted", true, null),
    "its type is muted": setting("mutedTypes", ["DiskFull.*"], null),
    "its address has unsubscribed": [() => optOut("PUT"), () => optOut("DELETE")],
    "there is no address": setting("email", null, ANN),
  };

  test.for(
    Object.keys(SILENCES).flatMap((why) => [
      [why, { account: ANN }],
      [why, { topic: "team" }],
    ]),
  )("an alert that begins while %s is told once, by a later repeat: %o", async ([why, to]) => {
    const [silence, restore] = SILENCES[why];
    await use(to);
    const team = [ANN, "bo@example.com"].map((account) => ({ account }));
    await world.ok("POST", "/v1/topics/team/subscribers", team);
    await silence();
    await deliver(critical);
    expect(await deliver(critical)).toMatchObject({ accepted: 0, duplicates: 1 });
    await world.advance(9 * DAY);
    await restore();
    for (let repeat = 0; repeat < 3; repeat++) {
      await world.advance(4 * HOUR);
      await deliver(critical);
    }
    const told = world.mailbox.sent.map(({ to }) => to);
    expect(told).toEqual(to.topic ? ["bo@example.com", ANN] : [ANN]);
    expect(subjects().at(-1)).toBe("Critical: Disk is full on db-1");
  });

  test("so is one that is muted while it waits, but not one that was told or has ended", async () => {
    const [told, waiting, ended] = ["db-1", "db-2", "db-3"].map((instance) => alert(instance));
    await deliver(told);
    await world.update({ policy: { minWait: "10m" } });
    await deliver(told, waiting, ended);
    await world.update({ mutedTypes: ["DiskFull.*"] });
    await deliver(told, waiting, { ...ended, status: "resolved" });
    await world.update({ mutedTypes: null, policy: null });
    expect(await deliver(told, waiting)).toMatchObject({ accepted: 1, duplicates: 1 });
    await world.advance(HOUR);
    expect(subjects().map((subject) => subject.slice(-4))).toEqual(["db-1", "db-2"]);
    await world.advance(9 * DAY);
    expect((await world.http("GET", `/v1/accounts/${ANN}`)).status).toBe(404);
  });

  test("a repeat does not bring back an account that was erased", async () => {
    await use({ account: "ops", email: ANN });
    await deliver(critical);
    await world.ok("DELETE", "/v1/accounts/ops");
    expect(await deliver(critical)).toMatchObject({ accepted: 0, duplicates: 1 });
    expect((await world.http("GET", "/v1/accounts/ops")).status).toBe(404);
  });

  test("an alert that flaps during an export is still heard after the import", async () => {
    const resolved = { ...critical, status: "resolved" };
    await deliver(critical);
    const { manifest, entries } = await exportAll(world, async (part) => {
      if (part.some(({ kind }) => kind === "alerts"))
        for (const state of [resolved, critical]) await deliver(state);
    });
    await world.ok("DELETE", `/v1/accounts/${ANN}`);
    for (const part of [{ manifest }, { entries, isLast: true }]) {
      await world.ok("POST", "/v1/import", { file: "checksum", ...part });
      await world.advance(2 * SECOND);
    }
    for (const state of [resolved, critical])
      expect(await deliver(state)).toMatchObject({ accepted: 1 });
  });

  test("a late copy of an earlier firing, or of its end, is no news", async () => {
    const first = { ...alert("db-1"), startsAt: at(10) };
    const end = { ...first, status: "resolved", endsAt: at(20) };
    const second = { ...first, startsAt: at(30) };
    for (const state of [first, second]) await deliver(state);
    expect(await deliver(end)).toMatchObject({ duplicates: 1 });
    expect(await deliver({ ...second, status: "resolved", endsAt: at(40) })).toMatchObject({
      accepted: 1,
    });
    expect(await deliver(first)).toMatchObject({ duplicates: 1 });
    await world.advance(HOUR);
    expect(subjects().at(-1)).toMatch(/^Resolved/);
  });

  test("alerts that come together are named, with what they share", async () => {
    const runbook = "https://wiki.acme.example/disk";
    const usedTo = (instance, percent) => ({
      ...alert(instance, { severity: "critical" }),
      annotations: {
        description: `Writes will fail soon.\n${percent}% is used.`,
        runbook_url: runbook,
      },
    });
    await deliver(usedTo("db-1", 97), usedTo("db-2", 98), usedTo("db-3", 99));
    const [{ subject, text }] = world.mailbox.sent;
    expect(subject).toBe("Critical: DiskFull on db-1, db-2 and db-3");
    expect(text.split("Writes will fail soon.")).toHaveLength(2);
    expect(text.split(runbook)).toHaveLength(2);
    expect(text).toMatch(/db-2 · 98% is used/);
  });

  test("a recap says what is firing, and then what is resolved", async () => {
    const noData = (rulename) => ({
      ...alert(rulename),
      labels: { alertname: "DatasourceNoData", rulename },
      annotations: {},
    });
    await deliver(alert("db-1", { status: "resolved" }), noData("Checkout"), noData("Queue"));
    const [{ subject, text }] = world.mailbox.sent;
    expect(subject).toBe(
      "Firing: Checkout (DatasourceNoData), Queue (DatasourceNoData). Resolved: DiskFull",
    );
    expect(text.match(/(?<=\d {2})\w+: \w+/g)).toEqual([
      "Firing: Checkout",
      "Firing: Queue",
      "Resolved: Disk",
    ]);
  });
}
