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

async function start(t) {
  // So long a wait that only "Skip the wait" ends it.
  const env = { PORT: "0", EMAIL_WAIT: "20m", REMINDER_DELAY: "2s" };
  const server = sandboxOf(t).launch(process.execPath, ["examples/bell/server.ts"], { env });
  const [url] = await server.printed(/http:\S+(?=\n)/);
  const page = await open(t, url);
  const mail = page.getByRole("list", { name: "Outbox" }).getByRole("listitem");
  const newest = mail.first().frameLocator("iframe").locator("body");
  async function press(name) {
    await button(page, name).press("Enter");
    await shows(page.locator("output"), `${name}: done`);
  }
  return { url, page, mail, newest, press };
}

test.skipIf(skipsBrowserTests)("the example mails only what the bell did not show", async (t) => {
  const { url, page, mail, newest, press } = await start(t);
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

test.skipIf(skipsBrowserTests)("the example follows a person's choices", async (t) => {
  const { page, mail, newest, press } = await start(t);
  const settings = page.locator("sumbucket-preferences");
  async function change(edit) {
    await button(page, "Notification settings").click();
    const saved = page.waitForResponse((response) => response.request().method() === "PATCH");
    await edit();
    await saved;
    await shows(settings.getByRole("status"), "Saved.");
    await expectUsable(page, "example-settings");
    await page.keyboard.press("Escape");
  }

  await press("Mention");
  await shows(newest, "Bo mentioned you");
  const unsubscribe = await newest.getByRole("link", { name: "Unsubscribe" }).getAttribute("href");
  const preferences = await newest.getByRole("link", { name: "Preferences" }).getAttribute("href");
  await press("Storm of likes");
  await press("Follow");
  await press("Skip the wait");
  await shows(newest, /Likes \(50\).*New followers \(1\)/s);

  await press("Follow");
  await change(() => settings.getByLabel("New followers: Email").selectOption("At once"));
  await shows(mail.first().getByRole("heading"), /^Bo follows you$/);
  const nextWeek = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);
  await change(() => settings.getByLabel("Pause until").fill(nextWeek));
  await press("Mention");
  await press("Reset password");
  await shows(newest, /\d{6}.*whatever your preferences/s);
  expect(await mail.count()).toBe(4);

  await press("Remind me");
  await press("Cancel reminders");
  await page.getByLabel("You are").selectOption("mia");
  await press("Remind me");
  await page.getByRole("button", { name: /^Benachrichtigungen.*1/ }).click();
  await shows(page.locator("[part~=item]"), "Hol das Brot aus dem Ofen");
  await page.keyboard.press("Escape");
  await page.getByLabel("You are").selectOption("ann");
  await page.getByRole("button", { name: /^Notifications, / }).click();
  await page.locator("[part~=item]").first().waitFor();
  const items = await page.locator("[part~=item]").allTextContents();
  expect(items.join()).not.toMatch(/bread|password/);

  await page.goto(unsubscribe);
  await button(page, "Stop emails about “Mentions”").click();
  await shows(page.getByRole("status"), "Emails about “Mentions” are no longer sent.");
  await page.goto(preferences);
  expect(await page.getByLabel("Mentions: Email").inputValue()).toBe("mentions email off");
  expect(await page.getByLabel("Pause until").inputValue()).toBe(nextWeek);
  await page.getByLabel("Likes: In the app").selectOption("Off");
  await button(page, "Save").click();
  await shows(page.getByRole("status"), "Saved.");
  expect(await page.getByLabel("Likes: In the app").inputValue()).toBe("likes bell off");
});
