import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { mailerFor } from "../../js/channels/email/mailers.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { startWrangler } from "../e2e/wrangler.ts";
import { attempt, EMAIL } from "./sample.ts";

const through = (send, email = EMAIL) => attempt("cloudflare://EMAIL", email, { EMAIL: { send } });
const failingWith = (code) =>
  through(() => Promise.reject(Object.assign(new Error("no"), { code })));

test("a deployed Worker sends through workerd's binding, and has no inbox", async (t) => {
  const { url, process } = await startWrangler(sandboxOf(t), ROOT, {
    SUMBUCKET_TOKEN: "token",
    SUMBUCKET_SECRET: "secret",
    SUMBUCKET_URL: "https://acme.example",
    SUMBUCKET_MAILER: "cloudflare://EMAIL",
    SUMBUCKET_FROM: EMAIL.from,
  });
  const headers = { Authorization: "Bearer token" };
  const body = JSON.stringify({ account: EMAIL.to, title: "Through the binding" });
  expect((await fetch(`${url}/v1/events`, { method: "POST", headers, body })).status).toBe(202);

  // The local binding logs each email, and the files that it wrote its parts to.
  const [, textFile] = await process.printed(/Text: (\S+)/);
  expect(process.stdout).toContain(`To: ${EMAIL.to}`);
  expect(process.stdout).toContain("Subject: Through the binding");
  expect(readFileSync(textFile, "utf8")).toContain("View online: https://acme.example/r/");
  await eventually(async () => {
    const status = await (await fetch(`${url}/v1/accounts/${EMAIL.to}`, { headers })).json();
    expect(status.counters).toMatchObject({ emailed: 1, pending: 0 });
  });
  expect((await fetch(`${url}/inbox`)).status).toBe(404);
});

test.each([
  ["Acme <notify@acme.example>", { name: "Acme", email: "notify@acme.example" }],
  ["notify@acme.example", "notify@acme.example"],
])(
  "the binding is given the sender %s in its own form, and no other field",
  async (from, given) => {
    const send = vi.fn(async () => ({ messageId: "m1" }));
    expect((await through(send, { ...EMAIL, from })).said).toBe("Cloudflare id m1");
    const { to, subject, text, html, headers } = EMAIL;
    expect(send.mock.calls).toEqual([[{ from: given, to, subject, text, html, headers }]]);
  },
);

test.each([
  ["E_RATE_LIMIT_EXCEEDED", "later"],
  ["E_DAILY_LIMIT_EXCEEDED", "later"],
  ["E_INTERNAL_SERVER_ERROR", "retry"],
  ["E_SENDER_NOT_VERIFIED", "fix-sender"],
  ["E_SENDER_DOMAIN_NOT_AVAILABLE", "fix-sender"],
  ["E_RECIPIENT_NOT_ALLOWED", "fix-recipient"],
  ["E_DELIVERY_FAILED", "defer"],
  ["E_RECIPIENT_SUPPRESSED", "defer"],
  ["E_VALIDATION_ERROR", "fix"],
  ["E_FIELD_MISSING", "fix"],
  ["E_TOO_MANY_RECIPIENTS", "drop"],
  ["E_CONTENT_TOO_LARGE", "drop"],
  ["E_HEADER_NOT_ALLOWED", "fix"],
  ["E_HEADERS_TOO_LARGE", "fix"],
])("%s ends in %s", async (code, kind) => {
  expect(await failingWith(code)).toMatchObject({ kind, error: `${code} no` });
});

test("an http link is kept out of List-Unsubscribe, which Cloudflare would refuse", async () => {
  const send = vi.fn(async () => ({ messageId: "m1" }));
  for (const scheme of ["http", "https"])
    await through(send, { ...EMAIL, headers: { "List-Unsubscribe": `<${scheme}://a.example/u>` } });
  expect(send.mock.calls.map(([{ headers }]) => Object.keys(headers))).toEqual([
    [],
    ["List-Unsubscribe"],
  ]);
});

test("an error with no code is retried", async () => {
  expect(await failingWith(undefined)).toMatchObject({ kind: "retry", error: "no" });
});

test("a subject that looks encoded is not left for a mail program to decode", async () => {
  const send = vi.fn(async () => ({ messageId: "m1" }));
  await through(send, { ...EMAIL, subject: "=?UTF-8?Q?x?=" });
  expect(send.mock.calls[0][0].subject).toBe("=\u2060?UTF-8?Q?x?=");
});

test("a binding that is missing is named", () => {
  expect(() => mailerFor(new URL("cloudflare://POST"), { EMAIL: { send() {} } })).toThrow(
    "SUMBUCKET_MAILER: needs a Worker with a send_email binding named POST",
  );
});

test("the binding is given a reply address in its own field", async () => {
  const send = vi.fn(async (_message) => ({ messageId: "m1" }));
  await through(send, { ...EMAIL, replyTo: "Help <help@acme.example>" });
  expect(send.mock.calls[0][0].replyTo).toEqual({ name: "Help", email: "help@acme.example" });
});
