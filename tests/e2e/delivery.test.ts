import { get } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startMailpit } from "./mailpit.ts";
import { eventually, Sandbox, sandboxOf } from "./processes.ts";
import {
  ascending,
  eventsBehind,
  launchService,
  numberedEvents,
  RUNTIMES,
  range,
  startService,
} from "./service.ts";

// A storm is then over after a few seconds of silence, still long beside a busy machine's pauses.
const SUMBUCKET_CONFIG = JSON.stringify({ policy: { emailCost: "60s" } });

/** `fetch` does not let a caller set Host. */
const statusWithHost = (url, host) =>
  new Promise((resolve, reject) => {
    get(url, { headers: { host } }, (response) => resolve(response.resume().statusCode)).on(
      "error",
      reject,
    );
  });

describe.each(RUNTIMES)("$name, sending to Mailpit", (runtime) => {
  const sandbox = new Sandbox();
  let mailpit = null;
  let service = null;
  beforeAll(async () => {
    mailpit = await startMailpit(sandbox);
    const env = {
      SUMBUCKET_MAILER: mailpit.url,
      SUMBUCKET_FROM: "Café Ünï <notify@acme.example>",
      SUMBUCKET_CONFIG,
    };
    service = await startService(sandbox, runtime, { env });
  });
  afterAll(() => sandbox.dispose());

  let recipients = 0;
  async function emailFor(event) {
    const account = `reader${++recipients}@example.com`;
    await service.push({ account, ...event });
    const [email] = await mailpit.received(account);
    return { account, email };
  }

  test("one event goes at once, and 5,000 more become one recap", async () => {
    const account = "ann@example.com";
    await service.push({ account, title: "Bo liked your post" });
    const [first] = await mailpit.received(account);
    expect(first.Subject).toBe("Bo liked your post");

    for (let from = 0; from < 5000; from += 100) {
      await service.push(numberedEvents(account, from, 100));
    }
    await eventually(async () => expect((await service.status(account)).pending).toBe(0));
    const [, recap] = await mailpit.received(account, 2);
    expect(recap.Subject).toMatch(/, and 4,999 more$/);
    expect(recap.headers["X-Sumbucket-Reason"]).toEqual(["rate-fell"]);
    expect(recap.Text).toMatch(/Like: 4,000\s+Comment: 1,000/);
    expect(recap.HTML).toContain(`href="${recap.link}"`);
    expect(recap.Size).toBeLessThan(80_000);
    expect(ascending(await eventsBehind(recap.link))).toEqual(range(0, 5000));
  });

  test("line breaks in a title add no header and no recipient", async () => {
    const title = "Hi\r\nBcc: eve@example.com\r\nX-Injected: yes\r\n\r\nBody";
    const { account, email } = await emailFor({ title });
    expect(email.Subject).toBe("Hi Bcc: eve@example.com X-Injected: yes Body");
    expect(email.To.map(({ Address }) => Address)).toEqual([account]);
    expect(email.headers).not.toHaveProperty("X-Injected");
    expect(await mailpit.mailTo("eve@example.com")).toEqual([]);
  });

  test("a lone dot in a body does not end the message", async () => {
    const { email } = await emailFor({ title: "Dots", body: "before\r\n.\r\nQUIT\r\nafter" });
    expect(email.Text).toMatch(/before\r?\n\.\r?\nQUIT\r?\nafter/);
  });

  test.each([
    ["an encoded word", "=?UTF-8?B?WW91ciBiYW5r?="],
    ["an encoded line break", "Re: =?utf-8?Q?a=0D=0ABcc:_eve@example.com?= and more"],
    ["a long encoded word beside non-ASCII", `${"é😀".repeat(40)} =?UTF-8?Q?x?=`],
    ["non-ASCII", "Grüße, 你好, مرحبا 👩‍👩‍👧"],
    ["one long word", "x".repeat(200)],
  ])("a subject of %s reads as it was written", async (_, title) => {
    const { email } = await emailFor({ title });
    expect(email.Subject).toBe(title);
    expect(email.Text).toContain(title);
    expect(email.From).toEqual({ Name: "Café Ünï", Address: "notify@acme.example" });
  });

  test("markup and script addresses stay text, in the email and on its page", async () => {
    const markup = `"><script>alert(1)</script><img src=x onerror=alert(1)>`;
    const fields = { title: markup, body: markup, actor: markup, type: markup };
    const { email } = await emailFor({ ...fields, url: "javascript:alert(1)" });
    expect(email.Subject).toBe(markup);
    for (const html of [email.HTML, await (await fetch(email.link)).text()]) {
      expect(html).toContain("&lt;script&gt;alert(1)");
      expect(html).not.toMatch(/<script|<img|javascript:/);
    }
  });

  test("there is no inbox while mail goes to a mailer", async () => {
    expect(service.inbox).toBeNull();
    expect((await fetch(`${service.url}/inbox`)).status).toBe(404);
  });
});

describe.concurrent.each(RUNTIMES)("$name", (runtime) => {
  test("the printed curl line puts mail in the inbox, for loopback names alone", async (t) => {
    const sandbox = sandboxOf(t);
    const launched = launchService(sandbox, runtime, { flags: [] });
    const [, curl, inbox] = await launched.printed(/^ *(curl .*)$[\s\S]*^Inbox: (\S+)$/m);
    const posted = await sandbox.run("sh", ["-c", curl], { env: { no_proxy: "*" } });
    expect(JSON.parse(posted.stdout)).toMatchObject({ accepted: 1 });

    const [, path] = await eventually(async () => {
      const list = await (await fetch(inbox)).text();
      expect(list).toContain("Hello from sumbucket");
      return /href="(inbox\/\d+)"/.exec(list);
    });
    const email = new URL(path, inbox).href;
    expect(await (await fetch(email)).text()).toContain("ann@example.com");
    expect(await (await fetch(`${inbox}/99`)).text()).toContain(">No such email</h1>");
    for (const url of [inbox, email]) {
      expect(await statusWithHost(url, "localhost:8787")).toBe(200);
      expect(await statusWithHost(url, "acme.example")).toBe(404);
      expect(await statusWithHost(url, "127.0.0.1.acme.example")).toBe(404);
    }
  });

  test.for([
    ["smtp", "--smtp-require-starttls"],
    ["smtps", "--smtp-require-tls"],
  ])("%s:// reaches a server by name, over TLS and with a password", async ([scheme, flag], t) => {
    const sandbox = sandboxOf(t);
    const [key, certificate] = ["key", "crt"].map((name) => join(sandbox.folder(), name));
    await sandbox.run("openssl", [
      ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"],
      ...["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"],
      ...["-keyout", key, "-out", certificate],
    ]);
    const mailpit = await startMailpit(sandbox, {
      flags: [flag, "--smtp-tls-key", key, "--smtp-tls-cert", certificate],
      env: { MP_SMTP_AUTH: "ann@acme.example:p@ss/word" },
    });
    const env = {
      SUMBUCKET_MAILER: `${scheme}://ann%40acme.example:p%40ss%2Fword@localhost:${mailpit.port}`,
      NODE_EXTRA_CA_CERTS: certificate,
    };
    const service = await startService(sandbox, runtime, { env });
    await service.push({ account: "bo@example.com", title: "Sealed" });
    const [email] = await mailpit.received("bo@example.com");
    expect(email.Username).toBe("ann@acme.example");
    expect(service.process.stderr).toBe("");
  });
});
