import { describe, expect, test } from "vitest";
import { startSmtpServer } from "../mail/smtp-server.ts";
import { startMailpit } from "./mailpit.ts";
import { eventually, freePort, sandboxOf } from "./processes.ts";
import { eventsBehind, numberedEvents, RUNTIMES, SHORT_LEASE, startService } from "./service.ts";

const STORMY = {
  ...SHORT_LEASE,
  SUMBUCKET_CONFIG: JSON.stringify({ policy: { emailCost: "16s" } }),
};
const ACCOUNT = "ann@example.com";
const SENDERS = 4;
const BATCH = 20;

/** Posts from several connections, and kills the service while requests are under way. */
async function stormUntilKilled(service, killAfterEvents) {
  const acknowledged = [];
  let next = 1;
  let killed = null;
  async function sender() {
    while (!killed) {
      const events = numberedEvents(ACCOUNT, next, BATCH);
      next += BATCH;
      try {
        await service.push(events);
      } catch (error) {
        if (killed) return;
        throw error;
      }
      acknowledged.push(...events.map(({ id }) => Number(id)));
      if (acknowledged.length >= killAfterEvents) killed ??= service.process.killGroup();
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, sender));
  await killed;
  return acknowledged;
}

/** Watches Mailpit alone until the mail could be complete: a request might wake the account. */
async function expectEmailed(mailpit, acknowledged) {
  const mail = await eventually(async () => {
    // A crash between a send and its record repeats that email, under the same Message-ID.
    const all = await mailpit.mailTo(ACCOUNT);
    const distinct = [...new Map(all.map((email) => [email.MessageID, email])).values()];
    const total = distinct.reduce((sum, { count }) => sum + count, 0);
    expect(total).toBeGreaterThanOrEqual(acknowledged.length);
    return distinct;
  });
  const listed = (await Promise.all(mail.map(({ link }) => eventsBehind(link)))).flat();
  const found = new Set(listed);
  expect(acknowledged.filter((number) => !found.has(number))).toEqual([]);
  expect(listed).toHaveLength(found.size);
  return mail;
}

describe.concurrent.each(RUNTIMES)(
  "$name, killed and restarted with no further request",
  (runtime) => {
    test("in mid-storm, emails every acknowledged event", async (t) => {
      const sandbox = sandboxOf(t);
      const mailpit = await startMailpit(sandbox);
      const env = { SUMBUCKET_MAILER: mailpit.url, ...STORMY };
      const service = await startService(sandbox, runtime, { env });
      const acknowledged = await stormUntilKilled(service, 2000);
      const before = await mailpit.mailTo(ACCOUNT);
      expect(before.reduce((sum, { count }) => sum + count, 0)).toBeLessThan(acknowledged.length);

      await service.restart();
      await expectEmailed(mailpit, acknowledged);
    });

    test("with the mail server down for a while, ends in two emails", async (t) => {
      const sandbox = sandboxOf(t);
      const smtpPort = await freePort();
      const env = { SUMBUCKET_MAILER: `smtp://127.0.0.1:${smtpPort}`, ...STORMY };
      const service = await startService(sandbox, runtime, { env });
      await service.push(numberedEvents(ACCOUNT, 0, 1));
      await eventually(async () => {
        const { lastError } = await service.status(ACCOUNT);
        expect(lastError.message).toContain(`Cannot connect to 127.0.0.1:${smtpPort}`);
      });
      const acknowledged = await stormUntilKilled(service, 1000);

      const restarted = await service.restart();
      await eventually(() => expect(restarted.process.stderr).toContain("Cannot connect"));
      const mailpit = await startMailpit(sandbox, { smtpPort });
      await expectEmailed(mailpit, [0, ...acknowledged]);
      await eventually(async () => expect((await restarted.status(ACCOUNT)).pending).toBe(0));
      const [first] = await mailpit.received(ACCOUNT, 2);
      expect(first.Subject).toBe("event-0");
    });

    test("in mid-send, sends the same email again", async (t) => {
      const sandbox = sandboxOf(t);
      const stalling = await startSmtpServer(t, { message: "silence" });
      const service = await startService(sandbox, runtime, {
        env: { SUMBUCKET_MAILER: stalling.url, ...SHORT_LEASE },
      });
      await service.push(numberedEvents(ACCOUNT, 0, 1));
      await eventually(() => expect(stalling.messages).toHaveLength(1));
      await service.process.killGroup();

      const mailpit = await startMailpit(sandbox);
      await service.restart({ SUMBUCKET_MAILER: mailpit.url, ...SHORT_LEASE });
      const [email] = await expectEmailed(mailpit, [0]);
      expect(stalling.messages[0]).toContain(`<${email.MessageID}>`);
      expect(stalling.messages[0]).toContain(`Date: ${email.headers.Date}`);
    });
  },
);
