import { expect, test } from "vitest";
import { mailerFor } from "../../js/channels/email/mailers.ts";
import { eventually, freePort } from "../e2e/processes.ts";
import { attempt, EMAIL, UNVERIFIED } from "./sample.ts";
import { startSmtpServer } from "./smtp-server.ts";

const withLogin = (url) => url.replace("//", "//user:hunter2@");

test("every attempt has the same envelope, Message-ID and date", async (t) => {
  const server = await startSmtpServer(t);
  const sent = { kind: "sent", said: "250 ok" };
  expect([await attempt(server.url), await attempt(server.url)]).toEqual([sent, sent]);
  expect(server.commands).toContain("EHLO acme.example");
  expect(server.commands).toContain("MAIL FROM:<notify@acme.example>");
  expect(server.commands).toContain("RCPT TO:<ann@example.com>");
  expect(server.messages).toHaveLength(2);
  for (const message of server.messages) {
    expect(message).toContain("Message-ID: <0123abcd@acme.example>");
    expect(message).toContain("Date: Fri, 02 Jan 2026 03:04:05 +0000");
    expect(message).toContain("Auto-Submitted: auto-generated");
  }
  await eventually(() => expect(server.sockets.size).toBe(0));
});

test.for([
  ["RCPT", "550 5.1.1 No such user"],
  ["RCPT", "550 5.1.1 <ann@example.com>: User unknown in relay recipient table"],
  ["RCPT", "553 5.1.3 Bad recipient address syntax"],
  ["RCPT", "550 5.1.1 <author@relay.example>: No such user"],
  ["RCPT", "550 5.1.1 <authentication@example.com>: No such user"],
  ["message", "554 Transaction failed: Domain contains illegal character"],
  ["message", "552 5.3.4 Message too big"],
  ["message", "554 5.7.1 Rejected as spam"],
])("%s answered by %s is refused for good", async ([step, reply], t) => {
  const { url } = await startSmtpServer(t, { [step]: reply });
  expect(await attempt(url)).toEqual({
    kind: "drop",
    error: expect.stringContaining(reply),
  });
});

test.for([
  ["greeting", "421 4.3.2 Too busy", "retry"],
  ["AUTH", "454 4.7.0 Temporary authentication failure", "retry"],
  ["RCPT", "450 4.2.0 Greylisted", "defer"],
  ["RCPT", "452 4.2.2 Mailbox full", "defer"],
  ["RCPT", "450 4.2.1 This user is receiving mail at too high a rate", "defer"],
  ["RCPT", "452 Mailbox full", "defer"],
  ["RCPT", "450 4.1.2 <ann@example.com>: Recipient address rejected: Domain not found", "defer"],
  ["RCPT", "450 Requested mail action not taken", "defer"],
  ["message", "452 4.2.2 The recipient's inbox is out of storage space", "defer"],
  ["RCPT", "452 4.3.1 Insufficient system storage", "retry"],
  ["RCPT", "450 4.3.2 Service currently unavailable", "retry"],
  ["RCPT", "450 4.1.8 <notify@acme.example>: Sender address rejected", "fix-sender"],
  ["MAIL", "530 5.7.0 Authentication required", "fix"],
  ["message", `554 ${UNVERIFIED} ann@example.com`, "fix-recipient"],
  ["message", `554 ${UNVERIFIED} ann@example.com, Acme <notify@acme.example>`, "fix-sender"],
  ["DATA", "451 4.3.0 Try later", "retry"],
  ["greeting", "421 Too many connections", "later"],
  ["message", "451 4.7.1 Rate limited", "later"],
  ["message", "454 Throttling failure: Daily message quota exceeded", "later", 900],
  ["message", "550 5.4.5 Daily user sending limit exceeded", "later", 900],
  ["greeting", "554 No service here", "fix"],
  ["AUTH", "535 5.7.8 Bad credentials", "fix"],
  ["MAIL", "550 5.7.1 Sender not allowed", "fix-sender"],
  ["RCPT", "530 5.7.0 Must issue STARTTLS first", "fix"],
  ["RCPT", "554 5.7.1 <ann@example.com>: Relay access denied", "fix"],
  ["RCPT", "550 relay not permitted", "fix"],
  [
    "RCPT",
    "553 5.7.1 <notify@acme.example>: Sender address rejected: not owned by user",
    "fix-sender",
  ],
  ["message", "554 Message rejected: Email address is not verified", "fix-sender"],
  ["message", "550 The from address does not match a verified Sender Identity", "fix-sender"],
  ["message", "550 5.2.252 Sender throttled due to continuous invalid recipients errors", "fix"],
  ["message", "554 5.2.0 STOREDRV.Submission.Exception:SendAsDeniedException", "fix-sender"],
  ["message", "554 Access denied: User is not authorized to perform ses:SendRawEmail", "fix"],
  ["message", "554 Message rejected: Sending paused for this account.", "fix"],
  ["RCPT", "550 Words that nobody has seen before", "fix"],
])("%s answered by %s ends in %s", async ([step, reply, kind, retryAfterSeconds], t) => {
  const server = await startSmtpServer(t, { [step]: reply });
  const outcome = await attempt(withLogin(server.url));
  expect(outcome).toEqual({ kind, error: expect.stringContaining(reply), retryAfterSeconds });
  await eventually(() => expect(server.sockets.size).toBe(0));
});

test("a reply that quotes the login is passed on without the password", async (t) => {
  const AUTH = `535 hunter2 ${btoa("hunter2")} ${btoa("\0user\0hunter2")} is wrong`;
  const { url } = await startSmtpServer(t, { AUTH });
  expect(await attempt(withLogin(url))).toEqual({
    kind: "fix",
    error: "Invalid login: 535 *** *** *** is wrong",
  });
});

test.for(["greeting", "RCPT", "message"])("a hang-up at %s is retried", async (step, t) => {
  const { url } = await startSmtpServer(t, { [step]: "hang up" });
  expect(await attempt(url)).toMatchObject({ kind: "retry" });
});

test("a server that is down is retried, and named without the password", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  expect(await attempt(withLogin(`smtp://${address}`))).toEqual({
    kind: "retry",
    error: `Cannot connect to ${address}: connect ECONNREFUSED ${address}`,
  });
});

test("off loopback, a password is not sent in the clear unless the URL allows it", async (t) => {
  const server = await startSmtpServer(t);
  // The mailer does not take this spelling for loopback, but the system does.
  const url = withLogin(server.url).replace("127.0.0.1", "127.1");
  const logins = () => server.commands.filter((command) => command.startsWith("AUTH"));
  expect(await attempt(url)).toMatchObject({ kind: "fix" });
  expect(logins()).toEqual([]);
  expect(await attempt(`${url}?requireTLS=false`)).toMatchObject({ kind: "sent" });
  expect(logins()).toHaveLength(1);
});

test("an attempt that is given up closes its connection", async (t) => {
  const server = await startSmtpServer(t, { message: "silence" });
  const timeout = new AbortController();
  const sending = mailerFor(new URL(server.url))(EMAIL, { attempt: 1, signal: timeout.signal });
  await eventually(() => expect(server.messages).toHaveLength(1));
  timeout.abort();
  await expect(sending).rejects.toThrow(/abort/i);
  await eventually(() => expect(server.sockets.size).toBe(0));
});
