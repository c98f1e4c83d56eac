import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { mailerFor } from "../../js/mail/mailers.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { startWrangler } from "../e2e/wrangler.ts";
import { EMAIL, outcomeOf } from "./sample.ts";

const mailerWith = (send) => mailerFor(new URL("cloudflare://EMAIL"), { EMAIL: { send } });
const failingWith = (code) =>
  mailerWith(() => Promise.reject(Object.assign(new Error("no"), { code })));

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
    const send = vi.fn();
    await outcomeOf(mailerWith(send), { ...EMAIL, from });
    const { to, subject, text, html, headers } = EMAIL;
    expect(send.mock.calls).toEqual([[{ from: given, to, subject, text, html, headers }]]);
  },
);

test.each([
  ["E_RATE_LIMIT_EXCEEDED", "retry"],
  ["E_DAILY_LIMIT_EXCEEDED", "retry"],
  ["E_INTERNAL_SERVER_ERROR", "retry"],
  ["E_SENDER_NOT_VERIFIED", "retry"],
  ["E_SENDER_DOMAIN_NOT_AVAILABLE", "retry"],
  ["E_RECIPIENT_NOT_ALLOWED", "retry"],
  ["E_DELIVERY_FAILED", "retry"],
  ["E_RECIPIENT_SUPPRESSED", "refused"],
  ["E_VALIDATION_ERROR", "refused"],
  ["E_FIELD_MISSING", "refused"],
  ["E_TOO_MANY_RECIPIENTS", "refused"],
  ["E_CONTENT_TOO_LARGE", "refused"],
  ["E_HEADER_NOT_ALLOWED", "refused"],
  ["E_HEADERS_TOO_LARGE", "refused"],
])("%s ends in %s", async (code, kind) => {
  expect(await outcomeOf(failingWith(code))).toEqual({ kind, error: `${code} no` });
});

test("an error with no code is retried", async () => {
  expect(await outcomeOf(failingWith(undefined))).toEqual({ kind: "retry", error: "no" });
});

test("a binding that is missing is named", () => {
  expect(() => mailerFor(new URL("cloudflare://POST"), { EMAIL: { send() {} } })).toThrow(
    "SUMBUCKET_MAILER: needs a Worker with a send_email binding named POST",
  );
});
