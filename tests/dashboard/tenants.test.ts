// Tenants, staging and the feed in the live view, and its preview of a message.
import { expect, test } from "vitest";
import { startApp } from "./app.ts";
import {
  button,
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

const open = useBrowser();

test.skipIf(skipsBrowserTests)("a tenant's account is found, and its mail previewed", async (t) => {
  const { sumbucket, mailbox, url } = await startApp(t, { staging: { to: "qa@acme.example" } });
  await sumbucket.putTenant("rye", { from: "Rye <hi@rye.example>" });
  await sumbucket.putTenant("oat", { from: "Oat <hi@oat.example>" });
  const destinations = { bell: { channel: "feed" }, email: { policy: { minWait: "20m" } } };
  await sumbucket.update("ann", {
    email: "ann@example.com",
    tenant: "rye",
    locale: "de",
    destinations,
  });
  await sumbucket.update("bo", {
    email: "bo@example.com",
    tenant: "oat",
    policy: { minWait: "20m" },
  });
  await sumbucket.push([
    { account: "ann", id: "read", title: "Already read" },
    { account: "ann", title: HOSTILE },
    { account: "bo", id: "read", title: "Hello" },
  ]);
  for (const account of ["ann", "bo"]) await sumbucket.markSeen(account, { ids: ["read"] });

  const page = await open(t, `${url}#live?event=read&account=bo`);
  const enter = async (name, text) => {
    await page.getByRole("textbox", { name, exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  await signIn(page, "full");
  await shows(region(page, "Accounts"), "bo@example.com · tenant oat");
  await shows(main(page), /read seen .*It was seen in the app/);
  await page.getByLabel("Only this tenant").fill("rye");
  await hides(region(page, "Accounts"), "bo@");
  await shows(region(page, "Accounts"), "ann@example.com · tenant rye");
  await page.goto(`${url}#live?event=read&account=ann`);
  await shows(main(page), "In message #1 to bell");
  await shows(main(page), /all mail goes to qa@acme.example.*Tenant rye · Language de.*seen\s+1/is);
  const testsOf = (name) =>
    button(region(page, "Destinations").getByRole("row", { name }), "Send a test").count();
  expect([await testsOf(/^email/), await testsOf(/^bell/)]).toEqual([1, 0]);

  await link(page, "Messages").press("Enter");
  const message = region(page, "Rendered message");
  await shows(message, "From Rye <hi@rye.example>");
  await shows(emailBody(page), "Benachrichtigungen");
  await enter("tenant", "oat");
  await enter("locale", "fr");
  await shows(message, "From Oat <hi@oat.example>");
  await shows(emailBody(page), "Voir les 50");
  await page.getByLabel("Events", { exact: true }).selectOption("pending");
  await shows(emailBody(page), HOSTILE);
  await hides(emailBody(page), "Already read");
  await expectNoInjectedMarkup(page);
  await expectUsable(page, "message");

  await page.getByLabel("Subject template").fill("For {{ account.id }} at {{ tenant.id }}");
  await button(page, "Try the templates").press("Enter");
  await shows(message, "Subject For ann at oat");
  page.expected.push(/status of 4\d\d/);
  await page.getByLabel("HTML template").fill("<p>\n{% if %}");
  await button(page, "Try the templates").press("Enter");
  await shows(message.getByRole("alert"), /templates\.html.*line:2/);

  await page.getByLabel("Events", { exact: true }).selectOption("storm");
  await button(page, "Slack").press("Enter");
  await shows(message.locator(".drawing.slack"), /50 notifications.*Voir les 50/s);
  await button(page, "Feed").press("Enter");
  await shows(message, '"total": 50');
  expect(mailbox.sent).toEqual([]);
});
