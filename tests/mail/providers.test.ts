import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { mailerFor } from "../../js/channels/email/mailers.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { startMailpit } from "../e2e/mailpit.ts";
import { eventually, freePort, Sandbox } from "../e2e/processes.ts";
import { startWrangler } from "../e2e/wrangler.ts";
import {
  MAILGUN,
  POSTMARK,
  PROVIDERS,
  RESEND,
  SENDGRID,
  SES,
  startProvider,
} from "./provider-servers.ts";
import { AWKWARD_TITLE, attempt, EMAIL, UNVERIFIED } from "./sample.ts";
import { startSmtpServer } from "./smtp-server.ts";

const sandbox = new Sandbox();
let worker = null;
let mailpit = null;
beforeAll(async () => {
  const [key, certificate] = ["key", "crt"].map((name) => join(sandbox.folder(), name));
  await sandbox.run("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"],
    ...["-subj", "/CN=localhost", "-keyout", key, "-out", certificate],
  ]);
  [worker, mailpit] = await Promise.all([
    startWrangler(sandbox, join(ROOT, "tests/mail/worker"), {}),
    startMailpit(sandbox, {
      flags: ["--smtp-require-starttls", "--smtp-tls-key", key, "--smtp-tls-cert", certificate],
      env: { MP_SMTP_AUTH: "apikey:hunter2" },
    }),
  ]);
});
afterAll(() => sandbox.dispose());

async function attemptInWorkerd(url, email) {
  return (await fetch(worker.url, { method: "POST", body: JSON.stringify({ url, email }) })).json();
}

const [NOW, SOON] = ["Fri, 02 Jan 2026 03:04:05 GMT", "Fri, 02 Jan 2026 03:05:35 UTC"];
const resetIn = (seconds, unitsPerSecond) => ({
  date: NOW,
  "x-ratelimit-reset": (Date.parse(NOW) / 1000 + seconds) * unitsPerSecond,
});

// The provider, its reply, and what becomes of the email.
const FAILURES = [
  [RESEND, [429, "rate_limit_exceeded", "Too many requests"], "later"],
  [RESEND, [429, "daily_quota_exceeded", "Quota", { "retry-after": "1" }], "later", 900],
  [RESEND, [429, "monthly_quota_exceeded", "Quota"], "fix"],
  [RESEND, [409, "concurrent_idempotent_requests", "In progress"], "retry"],
  [RESEND, [500, "application_error", "Unexpected"], "retry"],
  [RESEND, [400, "validation_error", "API key is invalid"], "fix"],
  [RESEND, [403, "validation_error", "The acme.example domain is not verified"], "fix-sender"],
  [RESEND, [422, "validation_error", "Invalid `from` field"], "fix-sender"],
  [RESEND, [422, "validation_error", "Invalid `to` field"], "drop"],
  [POSTMARK, [429, 429, "Rate limit exceeded"], "later"],
  [POSTMARK, [422, 100, "Maintenance"], "retry"],
  [POSTMARK, [503, 0, "Unavailable"], "retry"],
  [POSTMARK, [422, 400, "Sender signature not found"], "fix-sender"],
  [POSTMARK, [422, 405, "Not allowed to send"], "fix"],
  [POSTMARK, [422, 412, "Account is pending"], "fix-recipient"],
  [POSTMARK, [422, 413, "Account may not send"], "fix"],
  [POSTMARK, [422, 300, "Invalid 'From' address"], "fix-sender"],
  [POSTMARK, [422, 300, "Invalid 'To' address"], "drop"],
  [POSTMARK, [422, 406, "Inactive recipient"], "drop"],
  [POSTMARK, [200, 406, "Inactive recipient"], "drop"],
  [SES, [429, "TooManyRequestsException", "Maximum sending rate exceeded."], "later"],
  [SES, [400, "ThrottlingException", "Rate exceeded"], "later"],
  [SES, [429, "TooManyRequestsException", "Daily message quota exceeded."], "later", 900],
  [SES, [500, "InternalFailure", "Unknown"], "retry"],
  [SES, [400, "SendingPausedException", "Paused"], "fix"],
  [SES, [400, "MailFromDomainNotVerifiedException", "No domain"], "fix-sender"],
  [SES, [404, "NotFoundException", "No such configuration set"], "fix"],
  [SES, [400, "MessageRejected", "Email address is not verified."], "fix-sender"],
  [SES, [400, "MessageRejected", "Message contains a virus."], "drop"],
  [SES, [400, "MessageRejected", `${UNVERIFIED} Ann@example.com`], "fix-recipient"],
  [SES, [400, "MessageRejected", `${UNVERIFIED} notify@acme.example`], "fix-sender"],
  [SES, [400, "BadRequestException", "Invalid domain name: 'example..com'."], "drop"],
  [SES, [400, "BadRequestException", "Missing domain"], "drop"],
  [
    RESEND,
    [403, "validation_error", "You can only send testing emails to your own address"],
    "fix-recipient",
  ],
  [MAILGUN, [403, "", "Please add the address to authorized recipients"], "fix-recipient"],
  [SES, [400, "BadRequestException", "Illegal address"], "drop"],
  [SENDGRID, [429, null, "too many requests"], "later"],
  [SENDGRID, [429, null, "too many requests", resetIn(40, 1)], "later", 40],
  [SENDGRID, [401, null, "Maximum credits exceeded"], "later", 900],
  [SENDGRID, [500, null, "Internal error", resetIn(40, 1)], "retry"],
  [
    SENDGRID,
    [403, "from", "The from address does not match a verified Sender Identity"],
    "fix-sender",
  ],
  [SENDGRID, [400, "from.email", "Does not contain a valid address."], "fix-sender"],
  [SENDGRID, [400, null, "Bad Request"], "fix"],
  [SENDGRID, [400, "personalizations.0.to.0.email", "Does not contain a valid address."], "drop"],
  [SENDGRID, [413, null, "Too large"], "drop"],
  [MAILGUN, [429, "", "Too many requests", resetIn(40, 1000)], "later", 40],
  [
    MAILGUN,
    [420, "", `recipient limit exceeded, try again after ${SOON}`, { date: NOW }],
    "later",
    90,
  ],
  [MAILGUN, [429, "", "daily request limit (100) exceeded"], "later", 900],
  [MAILGUN, [403, "", "Domains are limited to 100 messages / hour"], "later", 900],
  [MAILGUN, [500, "", "Internal Server Error"], "retry"],
  [MAILGUN, [403, "", "Sandbox subdomains are for test purposes only"], "fix"],
  [MAILGUN, [404, "", "Domain not found: mg.acme.example"], "fix"],
  [MAILGUN, [400, "", "from parameter is not a valid address"], "fix-sender"],
  [MAILGUN, [400, "", "to parameter is not a valid address"], "drop"],
  [MAILGUN, [400, "", "'to' parameter is not a valid address"], "drop"],
].map(([provider, reply, kind, seconds]) => ({ provider, reply, kind, seconds }));

describe.each([
  ["Node", attempt],
  ["workerd", attemptInWorkerd],
])("from %s", (runtime, send) => {
  describe.each(PROVIDERS)("$name", (provider) => {
    test("delivers every part, and gives the provider's id", async (t) => {
      const server = await startProvider(t, provider);
      const [from, text] = ["Café Ünï <notify@acme.example>", `Grüße\n.\n${"x".repeat(2000)}\n`];
      const headers = {
        "List-Unsubscribe": `<https://acme.example/u/${"a".repeat(200)}>`,
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
      };
      const outcome = await send(server.url, { ...EMAIL, from, text, headers });
      expect(outcome).toEqual({ kind: "sent", said: `${provider.name} id id-1` });
      const { to, subject, html } = EMAIL;
      expect(server.mail).toMatchObject([{ from, to, subject, text, html, headers }]);
    });

    test("replies go to the reply address, if there is one", async (t) => {
      const server = await startProvider(t, provider);
      const replyTo = "Café Help <help@acme.example>";
      await send(server.url, { ...EMAIL, replyTo });
      await send(server.url, { ...EMAIL, key: "another" });
      expect(server.mail.map((mail) => mail.replyTo)).toEqual([replyTo, undefined]);
    });

    test("a subject reads as it was written", async (t) => {
      const server = await startProvider(t, provider);
      const plain = [AWKWARD_TITLE, "Grüße, 你好 👩‍👩‍👧", "Is x=? or y=?"];
      const encoded = ["=?UTF-8?B?WW91ciBiYW5r?=", "é =?utf-8?q?a=0D=0Ab?= =?utf-8?Q?c?="];
      for (const subject of [...plain, ...encoded]) {
        await send(server.url, { ...EMAIL, subject, key: String(server.mail.length) });
      }
      const subjects = server.mail.map(({ subject }) => subject);
      expect(subjects.slice(0, plain.length)).toEqual(plain);
      expect(subjects.slice(plain.length).map((s) => s.replaceAll("\u2060", ""))).toEqual(encoded);
    });

    test("no provider's tags are filled in, and links stay as they are", async (t) => {
      const server = await startProvider(t, provider);
      const tags = "%recipient.a% %recipient% %tag_unsubscribe_url% <%asm_preferences_url%> {{a}}";
      const link = "https://acme.example/a%20unsubscribe_url%2Frecipient%ab";
      const content = { subject: tags, text: `${tags} ${link}\n`, html: `<p>${tags} ${link}</p>` };
      await send(server.url, { ...EMAIL, ...content });
      for (const [part, written] of Object.entries(content))
        expect(server.mail[0][part].replaceAll("\u2060", "")).toBe(written);
      expect(server.mail[0].html).toContain(link);
    });

    test("a wrong key holds the mail", async (t) => {
      const server = await startProvider(t, provider);
      expect(await send(provider.url(server.endpoint, "wrong"))).toMatchObject({ kind: "fix" });
      expect(server.mail).toEqual([]);
    });

    test("a reply that quotes the key is passed on without it", async (t) => {
      const server = await startProvider(t, provider);
      server.script.push(provider.error(401, 10, `Who is ${provider.secret}?`));
      const outcome = await send(server.url);
      expect(outcome.error).toContain("Who is ***?");
      expect(JSON.stringify(outcome)).not.toContain(provider.secret);
    });

    test("what is not the provider's own reply neither sends nor drops the mail", async (t) => {
      const server = await startProvider(t, provider);
      const replies = [
        [{ status: 200, text: "<h1>Sign in</h1>" }, "fix"],
        [{ status: 200, text: "null" }, "fix"],
        [{ status: 400, text: "Bad Request" }, "fix"],
        [{ status: 307, headers: { location: server.endpoint + provider.path } }, "fix"],
        [{ status: 502, text: "<h1>Bad Gateway</h1>" }, "retry"],
        ["hang up", "retry"],
      ];
      for (const [reply, kind] of replies) {
        server.script.push(reply);
        expect(await send(server.url), JSON.stringify(reply)).toMatchObject({ kind });
      }
      expect(server.requests).toHaveLength(replies.length);
      const down = provider.url(`http://127.0.0.1:${await freePort()}`);
      expect(await send(down)).toMatchObject({
        kind: "retry",
        error: expect.stringMatching(`^No answer from ${provider.name}: .`),
      });
    });
  });

  test.for(FAILURES)("$provider.name: $reply ends in $kind", async (failure, t) => {
    const server = await startProvider(t, failure.provider);
    server.script.push(failure.provider.error(...failure.reply));
    expect(await send(server.url)).toEqual({
      kind: failure.kind,
      error: expect.stringContaining(failure.reply[2]),
      retryAfterSeconds: failure.seconds,
    });
    expect(server.requests).toHaveLength(1);
  });

  test.for([
    [429, "7", 7],
    [503, "120", 120],
    [429, "Fri, 02 Jan 2026 03:05:35 GMT", 90],
    [429, "Friday, 02-Jan-26 03:05:35 GMT", 90],
    [429, "Fri Jan  2 03:05:35 2026", 90],
    [429, "Thu, 01 Jan 2026 00:00:00 GMT", 0],
    [429, "-5", undefined],
    [429, "soon", undefined],
  ])("a %d with Retry-After: %s asks for %s seconds", async ([status, value, seconds], t) => {
    const server = await startProvider(t, RESEND);
    const headers = { "retry-after": value, date: "Fri, 02 Jan 2026 03:04:05 GMT" };
    server.script.push({ status, headers });
    const { kind, retryAfterSeconds } = await send(server.url);
    expect([kind, retryAfterSeconds]).toEqual(["later", seconds]);
  });

  test("Resend delivers a repeated attempt once", async (t) => {
    const server = await startProvider(t, RESEND);
    expect(await send(server.url)).toEqual(await send(server.url));
    expect(server.mail).toHaveLength(1);
  });

  test("SendGrid takes a bare sender, a domain that is not ASCII and an empty part", async (t) => {
    const server = await startProvider(t, SENDGRID);
    await send(server.url, { ...EMAIL, from: "a@café.example", to: "b@bücher.example", text: "" });
    expect(server.mail).toMatchObject([
      { from: "a@xn--caf-dma.example", to: "b@xn--bcher-kva.example", text: undefined },
    ]);
  });

  test("SendGrid's 202 is a send even without an id", async (t) => {
    const server = await startProvider(t, SENDGRID);
    server.script.push({ status: 202, text: "" });
    expect(await send(server.url)).toMatchObject({ kind: "sent" });
  });

  test("options in the URL reach the provider", async (t) => {
    const [postmark, ses] = [await startProvider(t, POSTMARK), await startProvider(t, SES)];
    await send(`${postmark.url}&stream=alerts`);
    await send(`${ses.url}&configurationSet=alerts&sessionToken=a+b/c==`);
    expect(postmark.mail).toMatchObject([{ stream: "alerts" }]);
    expect(ses.mail).toMatchObject([{ configurationSet: "alerts", sessionToken: "a+b/c==" }]);
  });

  test.for([
    ["554 5.7.1 Rejected as spam", "drop"],
    ["451 4.3.0 Try later", "retry"],
    ["hang up", "retry"],
  ])("SMTP: %s after the message body is not a send", async ([message, kind], t) => {
    const server = await startSmtpServer(t, { message });
    expect(await send(server.url)).toMatchObject({ kind });
    expect(server.messages).toHaveLength(1);
  });

  test("SMTP: a certificate that nobody vouches for stops STARTTLS", async () => {
    const outcome = await send(`smtp://apikey:hunter2@localhost:${mailpit.port}`);
    // workerd says only "internal error".
    expect(outcome.kind).toBe(runtime === "Node" ? "fix" : "retry");
    expect(await mailpit.mailTo(EMAIL.to)).toEqual([]);
  });
});

test("SMTP: after STARTTLS, only the right password is let in", async () => {
  const url = (login) => `smtp://${login}localhost:${mailpit.port}?tls.rejectUnauthorized=false`;
  const email = { ...EMAIL, to: "bo@example.com", subject: AWKWARD_TITLE };
  expect(await attempt(url(""), email)).toMatchObject({ kind: "fix" });
  expect(await attempt(url("apikey:wrong@"), email)).toMatchObject({ kind: "fix" });
  expect((await attempt(url("apikey:hunter2@"), email)).said).toMatch(/^250 .*queued as \w+/);
  expect(await mailpit.received(email.to)).toMatchObject([
    { Username: "apikey", Subject: AWKWARD_TITLE },
  ]);
});

test("an attempt that is given up ends its request", async (t) => {
  const server = await startProvider(t, RESEND);
  server.script.push("silence");
  const timeout = new AbortController();
  const sending = mailerFor(new URL(server.url))(EMAIL, { attempt: 1, signal: timeout.signal });
  await eventually(() => expect(server.requests).toHaveLength(1));
  timeout.abort();
  await expect(sending).rejects.toThrow(/abort/i);
});

test.for([
  ["sendgrid://key", "https://api.sendgrid.com/v3/mail/send"],
  ["sendgrid://key?region=eu", "https://api.eu.sendgrid.com/v3/mail/send"],
  ["mailgun://key@mg.example", "https://api.mailgun.net/v3/mg.example/messages"],
  ["mailgun://key@mg.example?region=EU", "https://api.eu.mailgun.net/v3/mg.example/messages"],
])("%s posts to %s", async ([url, address], t) => {
  const stub = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("stubbed"));
  t.onTestFinished(() => stub.mockRestore());
  await attempt(url);
  expect(stub.mock.calls.map(([called]) => called)).toEqual([address]);
});

test.each([
  ["sendgrid://apikey:hunter2@sendgrid.example", "must read sendgrid://API_KEY"],
  ["sendgrid://a?region=hunter2", "region must be us or eu"],
  ["mailgun://hunter2", "must read mailgun://API_KEY@DOMAIN"],
  ["mailgun://api:hunter2@mg.example", "must read mailgun://API_KEY@DOMAIN"],
  ["pigeon://hunter2", "must begin with one of smtp://, smtps://, resend://"],
  ["resend://", "must read resend://API_KEY"],
  ["resend://hunter2@resend.example", "must read resend://API_KEY"],
  ["postmark:hunter2", "must read postmark://SERVER_TOKEN"],
  ["postmark://a?hunter2=1", "postmark:// takes no option but stream, endpoint"],
  ["resend://a?endpoint=hunter2", "endpoint must be an http or https address"],
  ["ses://id:hunter2@email.eu-west-1.example", "must read ses://ACCESS_KEY_ID:SECRET_KEY@REGION"],
  ["ses://id:/hunter2@eu-west-1", "with / in the key as %2F"],
])("%s is refused, and not quoted", (url, complaint) => {
  expect(() => mailerFor(new URL(url))).toThrow(complaint);
  expect(() => mailerFor(new URL(url))).not.toThrow("hunter2");
});
