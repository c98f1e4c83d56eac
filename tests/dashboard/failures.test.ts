// Last night's failures and the hold, in the live view.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PermanentSendError } from "../../js/channels/email/email.ts";
import { eventually } from "../e2e/processes.ts";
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

test.skipIf(skipsBrowserTests)(
  "failures are narrowed and retried, and sending is held and released",
  async (t) => {
    const { sumbucket, mailbox, url } = await startApp(t);
    mailbox.respond = () => Promise.reject(new PermanentSendError(HOSTILE));
    await sumbucket.update("bo@example.com", { tenant: "rye" });
    await sumbucket.push(
      ["ann@example.com", "bo@example.com", "nobody"].map((account) => ({
        account,
        title: "Hello",
      })),
    );
    await eventually(async () =>
      expect((await sumbucket.failures({ cause: "refused" })).failures).toHaveLength(2),
    );
    mailbox.respond = () => {};

    const page = await open(t, `${url}#live?part=failures`);
    await signIn(page, "full");
    const list = region(page, "Failures");
    await shows(list, "2 refused, 1 no-address");
    await expectNoInjectedMarkup(page);
    await expectUsable(page, "failures");

    await page.getByLabel("Only this tenant").fill("none");
    await shows(list, "Nothing matches these filters");
    await hides(list, "Nothing has failed");
    await button(list, "Show all").click();
    await shows(list, "2 refused, 1 no-address");

    await page.getByLabel("Only this tenant").fill("rye");
    await shows(list, "1 refused");
    await hides(list, "ann@example.com");
    await page.getByLabel("Choose all").check();
    await button(page, "Retry 1 chosen").click();
    await shows(list, "Retried 1.");
    await eventually(() => expect(mailbox.sent.map(({ to }) => to)).toEqual(["bo@example.com"]));

    await button(page, "Hold all sending").click();
    await shows(main(page), "All sending has been held");
    // The second half of a double click, on a service that was quick to answer the first.
    const calls = () => page.fetched.filter((address) => address.endsWith("/hold")).length;
    await button(page, "Release the hold").hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.waitForResponse(/v1\/mailer$/);
    expect(calls()).toBe(1);
    await button(page, "Release the hold").click();
    await shows(main(page), "Sending is on.");

    await page.goto(`${url}#live?account=ann@example.com`);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Export its data").click(),
    ]);
    expect(JSON.parse(readFileSync(await download.path(), "utf8")).events).toHaveLength(1);
  },
);
