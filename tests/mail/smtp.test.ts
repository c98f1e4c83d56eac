import { expect, test } from "vitest";
import { mailerFor } from "../../js/mail/mailers.ts";
import { eventually, freePort } from "../e2e/processes.ts";
import { EMAIL, outcomeOf } from "./sample.ts";
import { startSmtpServer } from "./smtp-server.ts";

const mailer = (url) => mailerFor(new URL(url));
const withLogin = (url) => url.replace("//", "//user:hunter2@");

test("every attempt has the same envelope, Message-ID and date", async (t) => {
  const server = await startSmtpServer(t);
  const send = mailer(server.url);
  expect([await outcomeOf(send), await outcomeOf(send)]).toEqual([
    { kind: "sent" },
    { kind: "sent" },
  ]);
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
  ["message", "552 5.3.4 Message too big"],
  ["message", "554 5.7.1 Rejected as spam"],
])("%s answered by %s is refused for good", async ([step, reply], t) => {
  const { url } = await startSmtpServer(t, { [step]: reply });
  expect(await outcomeOf(mailer(url))).toEqual({
    kind: "refused",
    error: expect.stringContaining(reply),
  });
});

test.for([
  ["greeting", "421 4.3.2 Too busy"],
  ["greeting", "554 No service here"],
  ["AUTH", "535 5.7.8 Bad credentials"],
  ["MAIL", "550 5.7.1 Sender not allowed"],
  ["RCPT", "450 4.2.0 Greylisted"],
  ["RCPT", "452 4.2.2 Mailbox full"],
  ["RCPT", "530 5.7.0 Must issue STARTTLS first"],
  ["RCPT", "554 5.7.1 <ann@example.com>: Relay access denied"],
  ["RCPT", "550 relay not permitted"],
  ["RCPT", "553 5.7.1 <notify@acme.example>: Sender address rejected: not owned by user"],
  ["DATA", "451 4.3.0 Try later"],
  ["message", "451 4.7.1 Rate limited"],
  ["message", "550 5.4.5 Daily user sending limit exceeded"],
  ["message", "554 Message rejected: Email address is not verified"],
])("%s answered by %s is retried", async ([step, reply], t) => {
  const server = await startSmtpServer(t, { [step]: reply });
  const outcome = await outcomeOf(mailer(withLogin(server.url)));
  expect(outcome).toEqual({ kind: "retry", error: expect.stringContaining(reply) });
  expect(outcome.error).not.toContain("hunter2");
  await eventually(() => expect(server.sockets.size).toBe(0));
});

test.for(["greeting", "RCPT", "message"])("a hang-up at %s is retried", async (step, t) => {
  const { url } = await startSmtpServer(t, { [step]: "hang up" });
  expect(await outcomeOf(mailer(url))).toMatchObject({ kind: "retry" });
});

test("a server that is down is retried, and named without the password", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  expect(await outcomeOf(mailer(withLogin(`smtp://${address}`)))).toEqual({
    kind: "retry",
    error: `Cannot connect to ${address}: connect ECONNREFUSED ${address}`,
  });
});

test("off loopback, a password is not sent in the clear unless the URL allows it", async (t) => {
  const server = await startSmtpServer(t);
  // The mailer does not take this spelling for loopback, but the system does.
  const url = withLogin(server.url).replace("127.0.0.1", "127.1");
  const logins = () => server.commands.filter((command) => command.startsWith("AUTH"));
  expect(await outcomeOf(mailer(url))).toMatchObject({ kind: "retry" });
  expect(logins()).toEqual([]);
  expect(await outcomeOf(mailer(`${url}?requireTLS=false`))).toEqual({ kind: "sent" });
  expect(logins()).toHaveLength(1);
});

test("an attempt that is given up closes its connection", async (t) => {
  const server = await startSmtpServer(t, { message: "silence" });
  const attempt = new AbortController();
  const sending = mailer(server.url)(EMAIL, { attempt: 1, signal: attempt.signal });
  await eventually(() => expect(server.messages).toHaveLength(1));
  attempt.abort();
  await expect(sending).rejects.toThrow(/abort/i);
  await eventually(() => expect(server.sockets.size).toBe(0));
});
