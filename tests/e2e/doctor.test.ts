import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { answer, relay, startProxy } from "../client/proxy.ts";
import { startSmtpServer } from "../mail/smtp-server.ts";
import { startMailpit } from "./mailpit.ts";
import { Sandbox, sandboxOf } from "./processes.ts";
import { NODE, startService, WORKER } from "./service.ts";

async function doctor(t, { url, token }, ...flags) {
  const args = ["js/apps/cli/main.ts", "doctor", url, ...flags];
  return sandboxOf(t).run(process.execPath, args, { env: { SUMBUCKET_TOKEN: token } });
}

test.concurrent("doctor passes the Worker, and mails its sender", async (t) => {
  const service = await startService(sandboxOf(t), WORKER);
  const { code, stdout, stderr } = await doctor(t, service);
  expect(stdout).toMatch(/^ok +settings +Store durable-objects, mailer inbox/m);
  expect(stdout).toMatch(/^warning +settings +SUMBUCKET_MAILER is not set/m);
  expect(stdout).toMatch(/^ok +email +Sent to sumbucket@localhost/m);
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^warning +email +The built-in inbox dropped it/m);
  expect(await (await fetch(service.inbox)).text()).toContain("No mail yet");
});

test.concurrent("doctor does not say that its mail is gone when erasing fails", async (t) => {
  const service = await startService(sandboxOf(t), NODE);
  const { url } = await startProxy(t, service.url, (response, forward) =>
    (response.req.method === "DELETE" ? answer(405) : relay())(response, forward),
  );
  const { code, stdout } = await doctor(t, { url, token: service.token });
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/^warning +clean-up +Erase the account doctor-/m);
  expect(stdout).not.toContain("dropped it");
  expect(await (await fetch(service.inbox)).text()).toContain("A test email");
});

describe.concurrent("doctor, on a Node service that would hold mail back", () => {
  const sandbox = new Sandbox();
  let [service, mailpit] = [null, null];
  const call = (method, path) =>
    fetch(service.url + path, { method, headers: { authorization: `Bearer ${service.token}` } });
  beforeAll(async () => {
    mailpit = await startMailpit(sandbox);
    const env = {
      SUMBUCKET_MAILER: mailpit.url,
      SUMBUCKET_URL: "https://acme.example",
      SUMBUCKET_READ_TOKEN: "reader",
      SUMBUCKET_CONFIG: JSON.stringify({ muted: true, policy: { minWait: "10m" } }),
    };
    service = await startService(sandbox, NODE, { env });
  });
  afterAll(() => sandbox.dispose());

  test("sends one email, and leaves no account", async (t) => {
    const { code, stdout } = await doctor(t, service, "--to", "ann@example.com", "--json");
    expect(code, stdout).toBe(0);
    const { ok, findings } = JSON.parse(stdout);
    expect(ok).toBe(true);
    expect(findings.filter(({ result }) => result !== "ok")).toMatchObject([
      { result: "warning", detail: expect.stringContaining("Links point to https://acme.example") },
    ]);
    await mailpit.received("ann@example.com", 1);
    expect(await (await call("GET", "/v1/accounts?search=ann")).json()).toMatchObject({
      matches: 0,
    });
    const metrics = await (await call("GET", "/metrics")).text();
    expect(metrics).toContain('sumbucket_send_attempts_total{outcome="sent"} 1\n');
    expect(metrics).toMatch(/^sumbucket_http_requests_total{code="202"} [1-9]/m);
  });

  test.for([
    ["wrong", /^failed +token +.*wrong token/m],
    ["reader", /^failed +email +.*can only read/m],
    ["", /Set SUMBUCKET_TOKEN/],
  ])("fails with the token %j", async ([token, line], t) => {
    const { code, stdout, stderr } = await doctor(t, { url: service.url, token });
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(line)]);
  });

  test("says that an address is suppressed", async (t) => {
    await call("PUT", "/v1/suppressions/gone@example.com");
    const { code, stdout } = await doctor(t, service, "--to", "gone@example.com");
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^failed +email +.*suppressed/m)]);
  });
});

test.concurrent.for([
  ["refuses the email", "550 No such sender", [], /^failed +email +.*550 No such sender/m],
  ["never answers", "silence", ["--wait", "1"], /^failed +email +Not sent within 1 s/m],
])("doctor says when the mail server %s", async ([, message, flags, line], t) => {
  const { url } = await startSmtpServer(t, { message });
  const service = await startService(sandboxOf(t), NODE, { env: { SUMBUCKET_MAILER: url } });
  const { code, stdout } = await doctor(t, service, ...flags);
  expect([code, stdout]).toEqual([1, expect.stringMatching(line)]);
});

test.concurrent("doctor names a first provider that is down, and a short secret, and passes", async (t) => {
  const down = await startSmtpServer(t, { greeting: "421 Closed for repairs" });
  const spare = await startSmtpServer(t);
  const recipientWebhook = { url: "http://127.0.0.1:1/", secret: "whsec_abcd" };
  const env = {
    SUMBUCKET_MAILER: `${down.url} ${spare.url}`,
    SUMBUCKET_CONFIG: JSON.stringify({ recipientWebhook }),
  };
  const service = await startService(sandboxOf(t), NODE, { env });
  // The second time, it is already being passed over.
  for (const _ of [1, 2]) {
    const { code, stdout } = await doctor(t, service);
    expect(code, stdout).toBe(0);
    expect(stdout.match(/^warning +mailer +smtp has been failing.*for repairs/gm)).toHaveLength(1);
    expect(stdout).toMatch(/^warning +settings +recipientWebhook.secret has under 24 bytes/m);
  }
});

test.concurrent("doctor says when something else is at the address", async (t) => {
  const other = createServer((_, response) => response.end("Welcome")).listen(0, "127.0.0.1");
  await once(other, "listening");
  t.onTestFinished(() => void other.close());
  const url = `http://127.0.0.1:${other.address().port}`;
  const { code, stdout } = await doctor(t, { url, token: "token" });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/^failed +health +.*no reply of sumbucket's\n$/),
  ]);
});
