import { expect, test } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { sendError } from "../../js/channels/email/failures.ts";
import { HOUR, MINUTE, SECOND } from "./clock.ts";
import { playOnRig } from "./rig.ts";

const core = await loadCore();

/** `story` gets `mail(count)`, which sends that many lone emails, and the `faults` of each provider. */
const withMailers = (story) =>
  playOnRig(core, 1, 0, async (rig) => {
    const [attempts, faults] = [[], {}];
    rig.send = async (email, _context, provider) => {
      attempts.push({ account: email.account, key: email.key, provider, atMs: Date.now() });
      await faults[provider]?.(email);
    };
    let serial = 0;
    async function mail(count, waitMs = 10 * SECOND) {
      const before = attempts.length;
      await rig.api.push(
        Array.from({ length: count }, () => ({
          account: `u${++serial}@example.com`,
          title: "Hello",
        })),
      );
      await rig.clock.sleep(waitMs);
      return attempts.slice(before).map(({ provider }) => provider);
    }
    await story({ ...rig, attempts, faults, mail });
  });
const failing = (verdict, seconds) => () =>
  Promise.reject(
    sendError(verdict, "injected", { mayHaveSent: false, retryAfterSeconds: seconds }),
  );

test.for(["retry", "fix", "fix-sender", "quota"])(
  "after a %s verdict mail moves on, and back once it has passed",
  (verdict) =>
    withMailers(async ({ api, clock, faults, mail }) => {
      faults.smtp = failing(verdict);
      expect(await mail(1, 3 * SECOND)).toEqual(["smtp", "resend"]);
      expect(await mail(3, 3 * SECOND)).toEqual(["resend", "resend", "resend"]);
      const { providers } = await api.mailerStatus();
      expect(providers.map(({ name, inUse, trouble }) => [name, inUse, !!trouble])).toEqual([
        ["smtp", false, true],
        ["resend", true, false],
      ]);
      const [{ history }] = (await api.emails("u1@example.com")).emails;
      expect(history.map(({ provider, outcome }) => [provider, outcome === "sent"])).toEqual([
        ["smtp", false],
        ["resend", true],
      ]);

      faults.smtp = undefined;
      await clock.sleep(verdict === "quota" ? 15 * MINUTE : MINUTE);
      expect([...(await mail(1)), ...(await mail(2))]).toEqual(["smtp", "smtp", "smtp"]);
    }),
);

test.for([["drop"], ["defer"], ["slow-down", 2]])(
  "a %s verdict moves nothing",
  ([verdict, seconds]) =>
    withMailers(async ({ faults, mail }) => {
      faults.smtp = failing(verdict, seconds);
      expect(new Set([...(await mail(1, MINUTE)), ...(await mail(2))])).toEqual(new Set(["smtp"]));
    }),
);

const failingFor = (name, verdict) => (email) =>
  email.account.startsWith(name) && failing(verdict)();
const troubles = async (api) => (await api.mailerStatus()).providers.map(({ trouble }) => trouble);

test.for(["fix-sender", "fix-recipient"])(
  "after a %s verdict on a tenant's email, it alone moves, and no provider is blamed",
  (verdict) =>
    withMailers(async ({ api, clock, attempts, faults, mail }) => {
      faults.smtp = failingFor("shop", verdict);
      await api.putTenant("shop", { from: "news@shop.example" });
      await api.update("shop@example.com", { tenant: "shop" });
      await api.push({ account: "shop@example.com", title: "Hello" });
      await clock.sleep(2 * SECOND);
      expect(attempts.map(({ provider }) => provider)).toEqual(["smtp", "resend"]);
      expect(await mail(3)).toEqual(["smtp", "smtp", "smtp"]);
      expect(await troubles(api)).toEqual([null, null]);
    }),
);

test("an email that every provider declines is held, tried rarely, and goes once one takes it", () =>
  withMailers(async ({ api, clock, attempts, faults, mail }) => {
    faults.smtp = faults.resend = failing("fix-recipient");
    expect(await mail(1, 30 * SECOND)).toEqual(["smtp", "resend"]);
    expect((await api.status("u1@example.com")).streams.default.reason).toBe("mailer-setup");
    expect(await troubles(api)).toEqual([null, null]);
    faults.resend = undefined;
    await clock.sleep(11 * MINUTE);
    expect(attempts.map(({ provider }) => provider)).toEqual(["smtp", "resend", "smtp", "resend"]);
    expect((await api.status("u1@example.com")).counters.emailed).toBe(1);
  }));

test("the retries of 100 full mailboxes cost other mail no more than one turn", () =>
  withMailers(async ({ api, clock, attempts, faults, mail }) => {
    // Onto the provider that takes two a second.
    faults.smtp = failing("quota");
    faults.resend = failingFor("full", "defer");
    await mail(1);
    const full = Array.from({ length: 100 }, (_, index) => `full${index}@example.com`);
    await api.push(full.map((account) => ({ account, title: "Hello" })));
    await clock.sleep(55 * SECOND);
    const waitsMs = [];
    for (let count = 0; count < 20; count++) {
      const [sinceMs, before] = [Date.now(), attempts.length];
      await mail(1, 10 * SECOND);
      const own = attempts.slice(before).find(({ account }) => account.startsWith("u"));
      waitsMs.push((own?.atMs ?? Number.POSITIVE_INFINITY) - sinceMs);
    }
    expect(Math.max(...waitsMs)).toBeLessThan(SECOND);
    for (const account of full)
      expect(attempts.filter((each) => each.account === account).length).toBeGreaterThan(1);
  }));

test("the trouble gauge tells of a first provider that is down, and not of a spare that once was", () =>
  withMailers(async ({ api, clock, faults, mail }) => {
    const gauge = async () =>
      Number(/^sumbucket_mailer_trouble_seconds (.*)/m.exec(await api.metrics())[1]);
    faults.smtp = failing("retry");
    expect(await mail(1)).toEqual(["smtp", "resend"]);
    expect(await gauge()).toBeGreaterThan(9);
    faults.resend = failing("retry");
    await mail(1, 3 * SECOND);
    faults.smtp = undefined;
    await clock.sleep(10 * MINUTE);
    await mail(1);
    expect(await gauge()).toBe(0);
  }));

test("after a time-out the same provider gets the email twice more, under its key, while others move", () =>
  withMailers(async ({ clock, attempts, faults, mail }) => {
    faults.smtp = () => clock.sleep(HOUR);
    await mail(1, 2 * MINUTE + 2 * SECOND);
    expect(await mail(1, SECOND)).toEqual(["resend"]);
    await clock.sleep(10 * MINUTE);
    const first = attempts.filter(({ account }) => account === "u1@example.com");
    expect(first.map(({ provider }) => provider)).toEqual(["smtp", "smtp", "smtp", "resend"]);
    expect(new Set(first.map(({ key }) => key)).size).toBe(1);
  }));

test("each provider has its own pace, and with all of them down nothing is lost", () =>
  withMailers(async ({ api, clock, attempts, faults, mail }) => {
    await mail(20);
    expect(attempts.at(-1).atMs - attempts[0].atMs).toBeLessThan(SECOND);
    faults.smtp = failing("quota");
    await mail(1);
    await mail(20, MINUTE);
    expect(attempts.at(-1).atMs - attempts.at(-20).atMs).toBeGreaterThan(8 * SECOND);

    faults.resend = failing("retry");
    await mail(1, HOUR);
    faults.resend = undefined;
    await clock.sleep(6 * MINUTE);
    expect((await api.status("u42@example.com")).counters.emailed).toBe(1);
  }));

test("a test message that hangs is given up before a client would, and says what did not answer", () =>
  withMailers(async ({ api, clock, faults }) => {
    faults.smtp = () => clock.sleep(HOUR);
    await api.update("ann", { email: "ann@example.com" });
    expect(await api.testDestination("ann", "email")).toEqual({
      sent: false,
      error: "No answer to the test message: Timed out after 25 s",
    });
  }));
