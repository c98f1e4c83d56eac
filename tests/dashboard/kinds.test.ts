// What is remembered, live and in the preview.
import { describe, expect, test } from "vitest";
import { ANN } from "../behaviour/world.ts";
import { startApp } from "./app.ts";
import {
  button,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  hides,
  STATIC_PAGE,
  shows,
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

describe.skipIf(skipsBrowserTests)("what is normal", () => {
  const open = useBrowser();
  const table = (page) =>
    page.locator("section", { has: page.getByRole("heading", { name: "What is normal" }) });

  test("an account's kinds have charts, and can be muted and forgotten", async (t) => {
    const { sumbucket, ...app } = await startApp(t);
    const events = Array.from({ length: 60 }, (_, minute) => ({
      title: `Request ${minute} timed out`,
      at: new Date(Date.now() - minute * 60_000).toISOString(),
    }));
    await sumbucket.learn(ANN, { events: [...events, { title: HOSTILE }] });
    const page = await open(t, `${app.url}#live?account=${ANN}&token=full`);
    const row = table(page).getByRole("row", { name: /timed out/ });
    await shows(row, /Request \* timed out.*routine.*60 events.*1 a minute/s);
    expect(await row.getByRole("img").count()).toBe(2);
    await expectNoInjectedMarkup(page);
    await expectUsable(page, "kinds");

    await button(row, "Mute").click();
    await shows(row, "Unmute");
    expect((await sumbucket.status(ANN)).preferences.mutedKinds).toHaveLength(1);
    await button(row, "Forget").click();
    await hides(table(page), "timed out");
  });

  test("the preview marks news on its timeline, and lists the kinds", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=outage`);
    await shows(table(page), /Disk failed on \*.*new/s);
    const marks = page.getByRole("list", { name: "News" });
    expect(await marks.getByRole("listitem", { name: /new: Disk failed/ }).count()).toBe(1);
  });
});
