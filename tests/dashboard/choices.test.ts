import { test } from "vitest";
import { ANN } from "../behaviour/world.ts";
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
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

const open = useBrowser();

test.skipIf(skipsBrowserTests)("an account shows its modes and its events for later", async (t) => {
  const { sumbucket, url } = await startApp(t, {
    categories: {
      likes: { types: ["like"], deliver: { email: "weekly" } },
      comments: { types: ["comment"] },
    },
  });
  await sumbucket.push([
    { account: ANN, id: "trial", title: "Your trial ends tomorrow", delay: "2h" },
    { account: ANN, title: HOSTILE, delay: "3h" },
  ]);
  const page = await open(t, `${url}#live?account=${ANN}&token=full`);
  await shows(region(page, "Modes in force"), /likes\s+weekly/);
  const later = region(page, "Events for later");
  await shows(later, "Your trial ends tomorrow");
  await shows(later, HOSTILE);
  await expectNoInjectedMarkup(page);
  await expectUsable(page, "choices");

  await button(later, "Cancel").click();
  await hides(main(page), "Your trial ends tomorrow");
  await shows(later, HOSTILE);
});
