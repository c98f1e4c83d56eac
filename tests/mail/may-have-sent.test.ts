// Mail moves to another provider at once only after an attempt that surely sent nothing.
import dns from "node:dns";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { attemptSend } from "../../js/channels/email/attempt-send.ts";
import {
  MailerSetupError,
  PermanentSendError,
  RetryLaterError,
} from "../../js/channels/email/email.ts";
import { mailerFor } from "../../js/channels/email/mailers.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { eventually, freePort, Sandbox } from "../e2e/processes.ts";
import { startWrangler } from "../e2e/wrangler.ts";
import { PROVIDERS, RESEND, startProvider } from "./provider-servers.ts";
import { EMAIL, outcome } from "./sample.ts";
import { startSmtpServer } from "./smtp-server.ts";

const sandbox = new Sandbox();
let worker = null;
beforeAll(async () => {
  worker = await startWrangler(sandbox, join(ROOT, "tests/mail/worker"), {});
});
afterAll(() => sandbox.dispose());

async function outcomeInWorkerd(url, email) {
  const body = JSON.stringify({ url, email });
  return (await fetch(`${worker.url}/outcome`, { method: "POST", body })).json();
}

async function listening(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

const UNSENT = { kind: "retry", mayHaveSent: false };

describe.each([
  ["Node", outcome],
  ["workerd", outcomeInWorkerd],
])("from %s", (runtime, send) => {
  test.for(PROVIDERS)("$name leaves doubt unless it answers with an error", async (provider, t) => {
    const server = await startProvider(t, provider);
    for (const [reply, mayHaveSent] of [
      ["hang up", true],
      [{ status: 200, isCut: true }, true],
      [{ status: 200, text: "<h1>Welcome</h1>" }, true],
      [{ status: 504, headers: { "retry-after": "5" } }, true],
      [{ status: 408 }, true],
      [{ status: 524 }, true],
      [{ status: 503, isCut: true }, false],
      ...[400, 401, 429, 500, 503].map((status) => [provider.error(status, 1, "No"), false]),
    ]) {
      server.script.push(reply);
      const told = await send(server.url);
      expect(told, JSON.stringify(reply)).toMatchObject({ mayHaveSent });
      expect(told.kind).not.toBe("sent");
    }
  });

  test.for(PROVIDERS)(
    "$name refuses the connection, which only Node can tell",
    async (provider) => {
      const told = await send(provider.url(`http://127.0.0.1:${await freePort()}`));
      expect(told, told.text).toMatchObject({ kind: "retry", mayHaveSent: runtime === "workerd" });
    },
  );

  test("Resend is still at work on an earlier attempt", async (t) => {
    const server = await startProvider(t, RESEND);
    server.script.push(RESEND.error(409, "concurrent_idempotent_requests", "In progress"));
    expect(await send(server.url)).toMatchObject({ kind: "retry", mayHaveSent: true });
  });

  test.for([
    ["greeting", "hang up", false],
    ["STARTTLS", "454 4.7.0 No TLS now", false],
    ["AUTH", "535 5.7.8 Bad credentials", false],
    ["RCPT", "hang up", false],
    ["DATA", "hang up", false],
    ["DATA", "451 4.3.0 Try later", false],
    ["message", "451 4.3.0 Try later", false],
    ["message", "554 5.7.1 Rejected as spam", false],
    ["message", "hang up", true],
    ["message", "what?", true],
  ])("SMTP: %s answered by %s leaves doubt: %s", async ([step, reply, mayHaveSent], t) => {
    const { url } = await startSmtpServer(t, { [step]: reply });
    // workerd does not notice a hang-up before the greeting, and waits for the time-out.
    const query = step === "greeting" ? "greetingTimeout=500" : `requireTLS=${step === "STARTTLS"}`;
    const told = await send(`${url.replace("//", "//user:pass@")}?${query}`);
    expect(told).toMatchObject({ mayHaveSent });
    expect(told.kind).not.toBe("sent");
  });

  test("SMTP: a refused connection sent nothing", async () => {
    expect(await send(`smtp://127.0.0.1:${await freePort()}`)).toMatchObject(UNSENT);
  });

  test.for(["greeting", "EHLO", "AUTH", "MAIL", "DATA"])(
    "SMTP: silence at %s is given up, with nothing sent",
    async (step, t) => {
      const { url } = await startSmtpServer(t, { [step]: "silence" });
      const told = await send(`${url.replace("//", "//user:pass@")}?greetingTimeout=200`);
      expect(told).toMatchObject(UNSENT);
    },
  );

  test("one stored email goes through every provider alike", async (t) => {
    const headers = {
      ...EMAIL.headers,
      "List-Unsubscribe": "<https://acme.example/u/a>",
      "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
      "X-Sumbucket-Count": "3",
    };
    const email = Object.freeze({ ...EMAIL, headers: Object.freeze(headers) });
    const { from, to, subject, text, html } = email;
    for (const provider of PROVIDERS) {
      const server = await startProvider(t, provider);
      expect(await send(server.url, email)).toMatchObject({ kind: "sent", mayHaveSent: true });
      expect(server.mail).toMatchObject([{ from, to, subject, text, html, headers }]);
    }
    expect(await send((await startSmtpServer(t)).url, email)).toMatchObject({ kind: "sent" });
  });
});

describe("on Node, an HTTP mailer sent nothing", () => {
  test("when the name is not found", async (t) => {
    const url = RESEND.url(`http://localhost:${await freePort()}`);
    const fault = { code: "ENOTFOUND", syscall: "getaddrinfo" };
    const stub = vi.spyOn(dns, "lookup").mockImplementation((_name, _options, done) => {
      setImmediate(done, Object.assign(new Error("no such name"), fault));
    });
    t.onTestFinished(() => stub.mockRestore());
    const told = await outcome(url);
    expect(told).toMatchObject({ ...UNSENT, text: expect.stringContaining("no such name") });
  });

  test("when connecting never ends", async (t) => {
    // Where fetch keeps its connections, and their time-out of 10 s. Any use of it sets this up.
    await fetch("data:,");
    const dispatcher = Symbol.for("undici.globalDispatcher.1");
    const usual = globalThis[dispatcher];
    globalThis[dispatcher] = new usual.constructor({ connect: { timeout: 100 } });
    t.onTestFinished(() => Reflect.set(globalThis, dispatcher, usual));
    const address = await listening(
      t,
      createServer((socket) => socket.resume()),
    );
    const told = await outcome(RESEND.url(`https://${address}`));
    expect(told).toMatchObject({ ...UNSENT, text: expect.stringContaining("Connect Timeout") });
  });

  test("when TLS cannot be set up", async (t) => {
    const [key, cert] = ["key", "crt"].map((name) => join(sandbox.folder(), name));
    await sandbox.run("openssl", [
      ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"],
      ...["-subj", "/CN=localhost", "-keyout", key, "-out", cert],
    ]);
    for (const server of [
      createHttpsServer({ key: readFileSync(key), cert: readFileSync(cert) }),
      createServer((socket) => socket.resume().end("HTTP/1.1 400 Bad Request\r\n\r\n")),
      createServer((socket) => socket.resume().end()),
    ]) {
      const told = await outcome(RESEND.url(`https://${await listening(t, server)}`));
      expect(told, told.text).toMatchObject(UNSENT);
    }
  });
});

test("SMTP: once the body has gone, the server has until the attempt is given up", async (t) => {
  const server = await startSmtpServer(t, { message: "silence" });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  t.onTestFinished(() => void vi.useRealTimers());
  const timeout = new AbortController();
  const context = { attempt: 1, signal: timeout.signal };
  const sending = attemptSend(mailerFor(new URL(server.url)), EMAIL, context);
  while (server.messages.length === 0) await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(100_000);
  timeout.abort(new Error("Given up"));
  expect(await sending).toMatchObject({ kind: "retry", text: "Given up", mayHaveSent: true });
});

test("an HTTP attempt that is given up may have been sent", async (t) => {
  const server = await startProvider(t, RESEND);
  server.script.push("silence");
  const timeout = new AbortController();
  const context = { attempt: 1, signal: timeout.signal };
  const sending = attemptSend(mailerFor(new URL(server.url)), EMAIL, context);
  await eventually(() => expect(server.requests).toHaveLength(1));
  timeout.abort();
  expect(await sending).toMatchObject({ kind: "retry", mayHaveSent: true });
});

test.for([
  ["E_RATE_LIMIT_EXCEEDED", false],
  ["E_INTERNAL_SERVER_ERROR", false],
  [undefined, true],
])("Cloudflare's error with the code %s leaves doubt: %s", async ([code, mayHaveSent]) => {
  const send = () => Promise.reject(Object.assign(new Error("no"), { code }));
  expect(await outcome("cloudflare://EMAIL", EMAIL, { EMAIL: { send } })).toMatchObject({
    mayHaveSent,
  });
});

test.for([
  [new Error("unknown"), true],
  ["text", true],
  [new RetryLaterError("later"), false],
  [new MailerSetupError("no key"), false],
  [new PermanentSendError("no mailbox"), false],
])("a user's send that throws %s leaves doubt: %s", async ([error, mayHaveSent]) => {
  const context = { attempt: 1, signal: new AbortController().signal };
  expect(await attemptSend(() => Promise.reject(error), EMAIL, context)).toMatchObject({
    mayHaveSent,
  });
});
