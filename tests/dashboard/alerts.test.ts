// What is firing, in the live view, and the page that a message's link opens on a phone.
import { expect, test } from "vitest";
import { eventually } from "../e2e/processes.ts";
import { alert, alertGroup, SECRET, withToken } from "../sources/deliveries.ts";
import { startApp } from "./app.ts";
import {
  button,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  hides,
  main,
  region,
  shows,
  signIn,
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

const open = useBrowser();

async function startFiring(t) {
  const hook = { kind: "alertmanager", secret: SECRET, account: "ann@example.com" };
  const app = await startApp(t, { sources: { hook } });
  const group = alertGroup(alert("db-1"), alert("web-1", { alertname: HOSTILE }));
  await fetch(`${app.url}/v1/webhooks/hook`, { method: "POST", ...withToken(group) });
  return app;
}

test.skipIf(skipsBrowserTests)("alerts are listed, acknowledged and silenced", async (t) => {
  const { url } = await startFiring(t);
  const page = await open(t, `${url}#live?part=alerts`);
  await signIn(page, "full");
  const firing = region(page, "Firing at hook");
  await shows(firing, "ann@example.com");
  await expectNoInjectedMarkup(page);

  await page.getByLabel("Your name").fill("Bo");
  await button(firing.getByRole("row", { name: "db-1" }), "Acknowledge").click();
  await shows(firing, "Acknowledged by Bo");
  await page.getByLabel("Labels to silence").fill("instance=web-*");
  await page.getByLabel("Comment").fill("Deploying");
  await button(page, "Add a silence").click();
  await shows(region(page, "Silences of hook"), "Deploying");
  await shows(firing, "Silenced until");
  await expectUsable(page, "alerts");
  await button(page, "End now").click();
  await hides(main(page), "Silenced until");
});

test.skipIf(skipsBrowserTests)("a message's alerts are acknowledged from a phone", async (t) => {
  const { url, mailbox, sumbucket } = await startFiring(t);
  await eventually(() => expect(mailbox.sent).toHaveLength(1));
  const [path] = /\/r\/alerts\/\S+/.exec(mailbox.sent[0].text);
  const page = await open(t, url + path);
  await page.setViewportSize({ width: 320, height: 640 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.getByLabel("web-1").uncheck();
  await page.getByLabel("Your name").fill("Bo");
  await button(page, "Acknowledge").click();
  await shows(main(page), "Acknowledged by Bo");
  const { alerts } = await sumbucket.alerts("hook");
  expect(alerts.filter(({ acknowledged }) => acknowledged)).toMatchObject([{ id: "f-db-1" }]);
});

test.skipIf(skipsBrowserTests)("an account is silenced, and its silence ended", async (t) => {
  const { url, sumbucket } = await startFiring(t);
  const page = await open(t, `${url}#live?account=ann@example.com`);
  await signIn(page, "full");
  await page.getByLabel("Types or streams to silence").fill("type=Disk*, stream=hook");
  await button(page, "Add a silence").click();
  await shows(main(page), "types: Disk*; streams: hook");
  await button(page, "End now").click();
  await hides(main(page), "types: Disk*");
  expect(await sumbucket.accountSilences("ann@example.com")).toEqual({ silences: [] });
});
