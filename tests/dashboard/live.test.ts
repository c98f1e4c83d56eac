import { describe, expect, test } from "vitest";
import { MailerSetupError, PermanentSendError } from "../../js/apps/node/index.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { launchService, NODE, RUNTIMES } from "../e2e/service.ts";
import { startApp } from "./app.ts";
import {
  button,
  dropFile,
  emailBody,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  hides,
  link,
  main,
  region,
  shows,
  signIn,
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

const PUMPS = {
  sources: { pumps: { kind: "json", secret: "a-long-enough-secret", account: "u1" } },
};

test("the page is served under a policy that allows no inline code and no other host", async (t) => {
  const { url } = await startApp(t);
  const { headers } = await fetch(url);
  const policy = headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-\S+' 'wasm-unsafe-eval';/);
  expect(policy).toContain("connect-src 'self'; frame-ancestors 'none'");
  expect(policy).not.toMatch(/'unsafe-|\*|https?:/);
  const again = await fetch(`${url}/`, { headers: { "If-None-Match": headers.get("etag") } });
  expect(again.status).toBe(304);
});

describe.skipIf(skipsBrowserTests)("the live view", () => {
  const open = useBrowser();

  test.for(RUNTIMES)(
    "on $name, the printed link leads to a storm in the inbox",
    async (runtime, t) => {
      // Held until it is flushed, however slow the machine.
      const env = { SUMBUCKET_CONFIG: JSON.stringify({ policy: { minWait: "10m" } }) };
      const launched = launchService(sandboxOf(t), runtime, { flags: [], env });
      const page = await open(t, (await launched.printed(/^Dashboard: (\S+)$/m))[1]);
      await shows(emailBody(page), /\d notifications/);
      await eventually(() => expect(page.url()).not.toContain("token"));

      await link(page, "Live").click();
      await shows(main(page), "No accounts yet");
      await button(page, "Send a storm").click();
      await page.getByText("Sent 2,001 events").waitFor();
      await shows(region(page, "Stream default"), /2,001 events waiting.*Next email in.*min-wait/s);
      if (runtime === NODE) await expectUsable(page, "account");
      await button(page, "Flush now").click();
      await shows(region(page, "Delivery log"), /sent\s+flush/);

      await button(page, "Send one event").click();
      await page.getByText("Sent", { exact: true }).waitFor();
      await link(page, "Inbox").click();
      await link(page, /, and [\d,]+ more/)
        .first()
        .click();
      await shows(emailBody(page), /See all [\d,]+$/m);
      if (runtime === NODE) await expectUsable(page, "inbox");
      await page.goBack();
      await page.goBack();
      await button(page, "Replay in the preview").click();
      await shows(main(page), "2,002 events became");
    },
  );

  test("under a prefix: signing in, finding an account, and resending what failed", async (t) => {
    const { sumbucket, mailbox, url } = await startApp(t);
    mailbox.respond = ({ account }) => {
      if (account === HOSTILE) throw new PermanentSendError(`550 ${HOSTILE}`);
    };
    const fact = { key: HOSTILE, value: HOSTILE };
    await sumbucket.push([
      {
        account: HOSTILE,
        email: "bo@example.com",
        id: "e1",
        title: HOSTILE,
        stream: HOSTILE.slice(0, 28),
        fact,
      },
      ...Array.from({ length: 30 }, () => ({ account: "busy@example.com", type: "like" })),
    ]);
    await eventually(async () => expect((await sumbucket.accounts()).matches).toBe(2));

    const page = await open(t, `${url}#live`);
    page.expected.push(/401/);
    await signIn(page, "wrong");
    await shows(page.getByRole("alert"), "wrong token");
    await expectUsable(page, "sign-in");
    await signIn(page, "full");
    await shows(region(page, "Accounts"), /busy@example.com.*bo@example.com.*1 failed/s);
    expect(await button(page, "Send a storm").count()).toBe(0);

    await page.getByLabel("Search accounts").fill("bo@");
    await link(page, "busy@").waitFor({ state: "detached" });
    await link(page, "bo@").press("Enter");
    await button(page, "#1 · 1 event").click();
    await shows(page.getByRole("list", { name: "Events" }), HOSTILE);
    await shows(region(page, "Delivery log"), `550 ${HOSTILE}`);
    await shows(region(page, "Latest values"), HOSTILE);
    await page.getByLabel("An event's id").fill("e1");
    await page.keyboard.press("Enter");
    await page.getByText("In email #1").waitFor();
    await expectNoInjectedMarkup(page);
    await expectUsable(page, "failed");

    mailbox.respond = () => "queued as 7";
    await button(page, "Resend").click();
    await shows(region(page, "Delivery log"), "queued as 7");
    expect(mailbox.sent.map(({ to }) => to)).toContain("bo@example.com");

    await button(page, "Sign out").click();
    await page.reload();
    await page.getByLabel("Token").waitFor();

    await link(page, "Preview").click();
    await emailBody(page).waitFor();
    page.fetched.length = 0;
    await dropFile(page, "mine.csv", "time\n1\n2\n");
    await shows(main(page), "2 events became");
    expect(page.fetched).toEqual([]);
  });

  test("a read-only token sees trouble and refusals, and can change nothing", async (t) => {
    const { sumbucket, mailbox, url } = await startApp(t, PUMPS);
    mailbox.respond = () => {
      throw new MailerSetupError(`401 ${HOSTILE}`);
    };
    await sumbucket.push({ account: "ann@example.com", title: "Hello" });
    for (const secret of ["a-long-enough-secret", "wrong"]) {
      const headers = { Authorization: `Bearer ${secret}` };
      await fetch(`${url}/v1/webhooks/pumps`, { method: "POST", headers, body: HOSTILE });
    }

    const page = await open(t, `${url}/#live?account=ann@example.com`);
    await signIn(page, "read");
    await shows(page.getByRole("alert"), /Mail is held.*401 <img/s);
    await shows(region(page, "Stream default"), "mailer-setup");
    expect(await button(page, "Flush now").isDisabled()).toBe(true);
    await shows(main(page), "2 at pumps");
    await link(page, "See why").click();
    await page.getByText("The start of the body").click();
    await shows(region(page, "Refused at pumps"), HOSTILE);
    await shows(region(page, "Refused at pumps"), "unverified");
    expect(await button(page, "Clear").isDisabled()).toBe(true);
    await expectNoInjectedMarkup(page);
    await expectUsable(page, "refusals");

    await button(page, "Sign out").click();
    await signIn(page, "full");
    await button(page, "Clear").click();
    await page.getByText("Nothing refused").waitFor();
  });

  test("the inbox shows a hostile title as text, and no other mail under its link", async (t) => {
    const launched = launchService(sandboxOf(t), NODE);
    const { url, token } = JSON.parse((await launched.printed(/^\{.*\}$/m))[0]);
    const page = await open(t, `${url}/#live?part=inbox&token=${token}`);
    await shows(main(page), "No mail yet");
    const event = { account: "ann@example.com", title: HOSTILE, body: `<!-- <style>${HOSTILE}` };
    const headers = { Authorization: `Bearer ${token}` };
    const push = (events) =>
      fetch(`${url}/v1/events`, { method: "POST", headers, body: JSON.stringify(events) });
    await push(event);
    await shows(emailBody(page), event.body);
    await shows(region(page, "Inbox"), HOSTILE);
    await expectNoInjectedMarkup(page);

    const opening = page.waitForEvent("popup");
    await emailBody(page).getByRole("link", { name: "View online" }).click();
    await shows(main(await opening), HOSTILE);
    await (await opening).close();

    await link(page, "ann@example.com").click();
    await push(
      Array.from({ length: 200 }, (_, index) => ({
        account: `u${index}@example.com`,
        title: "Private",
      })),
    );
    await shows(main(page), "That email is not in the inbox");
    await page.reload();
    await shows(main(page), "That email is not in the inbox");
    expect(await region(page, "Email").count()).toBe(0);
    for (const accept of ["text/html", "application/json"]) {
      const response = await fetch(`${url}/inbox/1`, { headers: { accept } });
      expect([response.status, await response.text()]).toEqual([
        404,
        expect.stringContaining("No such email"),
      ]);
    }

    await page.getByLabel("Try it on").fill("u42");
    await button(page, "Send a storm").click();
    await page.getByText("Sent 2,001 events").waitFor();
    await shows(main(page), "No email goes to “u42”. It has no address");
    const body = JSON.stringify({ email: "u42@example.com" });
    await fetch(`${url}/v1/accounts/u42`, { method: "PATCH", headers, body });
    await hides(main(page), "No email goes");
    await page.getByLabel("Try it on").fill("u0@example.com");
    await fetch(`${url}/v1/accounts/u0@example.com/opt-out`, { method: "PUT", headers });
    await button(page, "Send one event").click();
    await shows(main(page), "No email goes to “u0@example.com”. Its address is unsubscribed");
  });
});
