// examples/bell in Chromium. It runs on the built package, which `npm test` builds first.
import { expect, test } from "vitest";
import {
  button,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  shows,
  skipsBrowserTests,
  useBrowser,
} from "../dashboard/browser.ts";
import { sandboxOf } from "../e2e/processes.ts";

const open = useBrowser();

test.skipIf(skipsBrowserTests)("the example mails only what the bell did not show", async (t) => {
  // So long a wait that only "Skip the wait" ends it.
  const env = { PORT: "0", EMAIL_WAIT: "20m" };
  const server = sandboxOf(t).launch(process.execPath, ["examples/bell/server.ts"], { env });
  const [url] = await server.printed(/http:\S+(?=\n)/);
  const page = await open(t, url);
  const mail = page.getByRole("list", { name: "Outbox" }).getByRole("listitem");
  const newest = mail.first().frameLocator("iframe").locator("body");
  async function press(name) {
    await button(page, name).press("Enter");
    await shows(page.locator("output"), `${name}: done`);
  }

  await press("Comment");
  const marked = page.waitForResponse(/feed\/seen$/);
  await button(page, "Notifications, 1 unseen").click();
  await shows(page.locator("[part~=item]"), /Bo commented on your post\s+That crust!/);
  await marked;
  await page.keyboard.press("Escape");
  await press("Storm of likes");
  await press("Skip the wait");
  await shows(mail.first(), "Crumb <hello@crumb.example> → ann@example.com");
  await shows(newest, "50 notifications");
  expect(await newest.innerText()).not.toContain("comment");

  await page.getByLabel("You are").selectOption("jonas");
  await page.getByLabel("Bo says").fill(HOSTILE);
  await press("Comment");
  await page.getByRole("button", { name: /^Benachrichtigungen.*1/ }).waitFor();
  await press("Skip the wait");
  await shows(mail.first(), "Gipfel <hallo@gipfel.example> → jonas@example.com");
  await shows(newest, "Abbestellen");
  await shows(newest, HOSTILE);
  expect(await mail.count()).toBe(2);
  await expectNoInjectedMarkup(page);
  await expectUsable(page, "example");

  await page.goto(`${url}/outbox`);
  await page.goBack();
  await page.getByRole("button", { name: /^Benachrichtigungen/ }).waitFor();
  expect(await page.getByLabel("You are").inputValue()).toBe("jonas");
});
