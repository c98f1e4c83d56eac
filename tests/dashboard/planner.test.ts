import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { sampleLoad } from "../../js/apps/dashboard/planner/sample-load.ts";
import { backtest, plan, readLoad } from "../../js/apps/preview/index.ts";
import { formatCount } from "../../js/core/text.ts";
import { eventually } from "../e2e/processes.ts";
import {
  button,
  dropFile,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  hides,
  inAddress,
  inkOf,
  main,
  STATIC_PAGE,
  shows,
  skipsBrowserTests,
  takesKey,
  useBrowser,
} from "./browser.ts";
import { loadText } from "./load-text.ts";

async function download(page) {
  const downloading = page.waitForEvent("download");
  await button(page, "Download the schedule").click();
  return json(await (await downloading).createReadStream());
}

/** The pixels of the chart in the colour of a short slot. */
const redPixels = async (page) => (await inkOf(page))[0].red;

describe.skipIf(skipsBrowserTests)("the planner", () => {
  const open = useBrowser();

  test("the heat map has what the schedule runs, lead included, and leaves Alt+Left alone", async (t) => {
    const load = await readLoad(await sampleLoad().text());
    const [{ slots }] = (await plan(load, { lead: "1h" })).processes;
    const at = slots.findIndex(({ running, servers }) => running > servers + 1);
    const page = await open(t, `${STATIC_PAGE}#planner?lead=1h`);
    const cell = page.locator(`#slot-${at}`);
    expect(await cell.getAttribute("title")).toContain(`: ${slots[at].running} servers`);
    await cell.click();
    await shows(main(page), new RegExp(`Why ${slots[at].running} servers.*started early`, "s"));
    expect(await takesKey(page.getByRole("grid"), { key: "ArrowLeft", altKey: true })).toBe(false);
    expect(await takesKey(page.getByRole("grid"), { key: "ArrowLeft" })).toBe(true);
  });

  test("opens on a sample week, and marks the slots that fell short", async (t) => {
    const load = await readLoad(await sampleLoad().text());
    const [{ serverHours }] = (await plan(load)).processes;
    const [{ scores, slots }] = (await backtest(load)).processes;
    const page = await open(t, `${STATIC_PAGE}#planner`);
    await shows(main(page), `${formatCount(Math.round(serverHours))} server-hours`);
    await shows(main(page), `Weekly fell short in ${scores.weekly.shortSlots} of`);
    expect(await redPixels(page)).toBeGreaterThan(0);
    await expectUsable(page, "planner");

    await button(page, "Zoom to the worst").click();
    const worst = slots.find(({ need, weekly }) => need - weekly === scores.weekly.worstShortfall);
    await eventually(() =>
      expect(Number(inAddress(page, "from"))).toBe(Date.parse(worst.time) / 1000 - 86_400),
    );
    await page.getByRole("radio", { name: /^Peak/ }).check();
    await shows(main(page), `Peak fell short in ${scores.peak.shortSlots} of`);
    await eventually(async () => expect(await redPixels(page)).toBe(0));
  });

  test("a dropped load becomes a heat map and a schedule to download", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#planner?load=file`);
    await page.getByText("Drop a load file anywhere").waitFor();
    await dropFile(
      page,
      "bad.csv",
      `time,count\n2026-01-05 12:00,5\n2026-01-05 12:30,<img src=x>\n`,
    );
    await shows(page.getByRole("alert"), /line 3.*<img src=x>/);
    await expectNoInjectedMarkup(page);

    await dropFile(page, `${HOSTILE}.csv`, loadText(14));
    await shows(page.getByRole("alert"), /service.?time/i);
    await page.getByLabel("serviceTime").fill("400ms");
    await page.getByLabel("threads").fill("2");
    await page.keyboard.press("Enter");
    const options = { serviceTime: "400ms", threads: 2 };
    const { schedule, processes } = await plan(await readLoad(loadText(14)), options);
    await shows(main(page), `Why ${processes[0].peakServers} servers on Tue 12:00`);
    await shows(main(page), /Requests a second\s+50\s.*busy threads\s+20\s/s);
    await shows(main(page), "a back-test needs 15 days");
    await page.getByRole("grid").press("ArrowDown");
    await shows(main(page), /on Wed 12:00\s+Requests a second\s+10\s/);

    expect(await download(page)).toEqual(schedule);
  });

  test("the download has what was just typed, read as the command reads it", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#planner?load=file&serviceTime=400ms&lead=0`);
    await dropFile(page, "load.csv", loadText(14));
    await page.getByRole("grid").waitFor();
    const load = await readLoad(loadText(14));
    const options = { serviceTime: "400ms" };
    for (const [name, typed, value] of [
      ["floor", "9", 9],
      ["risk", "5%", 0.05],
      ["timeZone", "Asia/Tokyo", "Asia/Tokyo"],
    ]) {
      await page.getByLabel(name).fill(typed);
      options[name] = value;
      expect(await download(page)).toEqual((await plan(load, options)).schedule);
    }

    await page.getByLabel("timeZone").fill("Mars");
    await button(page, "Download the schedule").click();
    await shows(page.getByRole("alert"), /^No plan yet: timeZone must be a time zone/);
    await hides(main(page), /cannot be read|server-hours/);
    // The click that came to nothing does not go off once the plan is mended.
    await page.getByLabel("timeZone").fill("Asia/Tokyo");
    await page.keyboard.press("Enter");
    await page.getByRole("grid").waitFor();
    await page.getByLabel("floor").fill("11");
    expect(await download(page)).toEqual((await plan(load, { ...options, floor: 11 })).schedule);
  });

  test("a reloaded address has its process type, half hour and zoom once the file is back", async (t) => {
    const [, ...rows] = loadText(21).split("\n");
    const text = [
      "time,count,role",
      ...rows.flatMap((row) => [`${row},web`, `${row},worker`]),
    ].join("\n");
    const page = await open(t, `${STATIC_PAGE}#planner?load=file&serviceTime=400ms`);
    await dropFile(page, "load.csv", text);
    await page.getByLabel("--process-column").fill("role");
    await page.keyboard.press("Enter");
    await page.getByLabel("Process type").selectOption("worker");
    await button(page, "Zoom in").click();
    await page.getByTitle("Fri 09:30").click();
    const address = page.url();

    await page.reload();
    await dropFile(page, "load (1).csv", text);
    await shows(main(page), "on Fri 09:30");
    expect(await page.getByLabel("Process type").inputValue()).toBe("worker");
    expect([page.url(), inAddress(page, "from")]).toEqual([address, expect.any(String)]);

    await dropFile(page, "other.csv", loadText(14));
    await shows(main(page), "on Tue 12:00");
    expect(inAddress(page, "from")).toBeNull();
  });
});
