// The main paths, through what differs between browsers: workers, frames, files, focus and history.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventsOf, SCENARIOS } from "../../js/apps/dashboard/preview/scenarios.ts";
import { plan, readLoad, replay } from "../../js/apps/preview/index.ts";
import { FIREFOX } from "../../js/scripts/browsers.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { launchService, NODE } from "../e2e/service.ts";
import { HOSTILE, inAddress, inkOf, STATIC_PAGE } from "./browser.ts";
import {
  chooseFile,
  click,
  EMAIL_BODY,
  emailShows,
  pageShows,
  typeInto,
  useFirefox,
} from "./firefox.ts";
import { loadText } from "./load-text.ts";

async function savedFile(t, text) {
  const path = join(sandboxOf(t).folder(), "mine.csv");
  await writeFile(path, text);
  return path;
}

async function showsScenario(page, scenario, policy = {}) {
  const { emails } = await replay([...eventsOf(scenario)], { policy });
  await pageShows(page, new RegExp(`became ${emails} emails\\s+${scenario.story}`));
}

describe.skipIf(FIREFOX.isSkipped)("in Firefox", () => {
  const open = useFirefox();

  test("the preview draws a scenario, follows a slider, and goes back", async (t) => {
    const page = await open(t, STATIC_PAGE);
    await showsScenario(page, SCENARIOS.spike);
    await emailShows(page, /\d notifications/);
    const size = `getComputedStyle(${EMAIL_BODY}.querySelector("h1")).fontSize`;
    await eventually(async () => expect(await page.evaluate(size)).toBe("22px"));
    await eventually(async () =>
      expect((await inkOf(page)).filter(({ red, blue }) => red + blue > 100)).toHaveLength(4),
    );
    await pageShows(page, "Optimum");

    await click(page, "Ramp");
    await page.focus("input[type=range]");
    await page.keyboard.press("End");
    await eventually(() => expect(inAddress(page, "emailCost")).not.toBeNull());
    await showsScenario(page, SCENARIOS.ramp, { emailCost: inAddress(page, "emailCost") });
    await click(page, "Copy settings");
    await pageShows(page, "Copied");
    await page.goBack();
    await showsScenario(page, SCENARIOS.ramp);

    await page.setViewport({ width: 360, height: 740 });
    await eventually(async () =>
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(360),
    );
  });

  test("a trace is read, and a reloaded address has its account once the file is back", async (t) => {
    const type = HOSTILE.replaceAll('"', "");
    const file = await savedFile(t, `time,account,type\n1,ann,like\n2,ann,like\n3,bo,${type}\n`);
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=file`);
    await chooseFile(page, file);
    await pageShows(page, "2 events became");
    await page.locator("::-p-aria(Account[role='combobox'])").fill("bo");
    await page.reload();
    await chooseFile(page, file);
    await pageShows(page, "1 event became");
    // A type is shown as words.
    await emailShows(page, type.replace("color:red", "color red"));
  });

  test("the planner saves the schedule for what was just typed", async (t) => {
    const downloads = sandboxOf(t).folder();
    const page = await open(t, `${STATIC_PAGE}#planner?load=file&serviceTime=400ms`, downloads);
    await chooseFile(page, await savedFile(t, loadText(14)));
    await pageShows(page, "on Tue 12:00");
    await typeInto(page, "floor", "9");
    await click(page, "Download the schedule");
    const { schedule } = await plan(await readLoad(loadText(14)), {
      serviceTime: "400ms",
      floor: 9,
    });
    await eventually(async () =>
      expect(JSON.parse(await readFile(join(downloads, "schedule.json"), "utf8"))).toEqual(
        schedule,
      ),
    );
  });

  test("the live view signs in, sends a storm, shows its mail and replays it", async (t) => {
    // Held until it is flushed, however slow the machine.
    const env = { SUMBUCKET_CONFIG: JSON.stringify({ policy: { minWait: "10m" } }) };
    const { url, token } = JSON.parse(
      (await launchService(sandboxOf(t), NODE, { env }).printed(/^\{.*\}$/m))[0],
    );
    const page = await open(t, `${url}/#live`);
    await typeInto(page, "Token", `${token}\n`);
    await click(page, "Send a storm");
    await pageShows(page, /Sent 2,001 events.*2,001 events waiting/s);
    await click(page, "Flush now");
    await click(page, "Inbox");
    await emailShows(page, /See all 2,001$/m);
    await page.goBack();
    await page.reload();
    await click(page, "Replay in the preview");
    await pageShows(page, /2,001 events became 1 email.*"minWait": "10m"/s);
  });
});
