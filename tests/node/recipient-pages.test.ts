// The recipient's pages in a browser that runs no script.
import { once } from "node:events";
import express from "express";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { ANN, SETTINGS } from "../behaviour/world.ts";
import { button } from "../dashboard/browser.ts";
import { launchChromium, skipsBrowserTests } from "../dashboard/chromium.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";

const NIGHT = { from: "22:00", to: "08:00" };

describe.skipIf(skipsBrowserTests)("with no script", () => {
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  /** Ann has had an email about likes and comments. */
  async function start(t, settings = {}) {
    const app = express();
    const server = app.listen(0, "127.0.0.1");
    await once(server, "listening");
    const sent = [];
    const sumbucket = await createSumbucket({
      ...SETTINGS,
      url: `http://127.0.0.1:${server.address().port}/notify`,
      data: sandboxOf(t).folder(),
      send: (email) => void sent.push(email),
    });
    app.use("/notify", sumbucket.middleware);
    const context = await browser.newContext({ javaScriptEnabled: false });
    t.onTestFinished(async () => {
      await context.close();
      server.close().closeAllConnections();
      await sumbucket.close();
    });
    await sumbucket.push(["like", "comment"].map((type) => ({ account: ANN, type, stream: type })));
    await eventually(async () => expect((await sumbucket.status(ANN)).counters.emailed).toBe(2));
    await sumbucket.update(ANN, settings);
    return {
      sumbucket,
      stored: async () => (await sumbucket.status(ANN)).preferences,
      standing: async () => (await sumbucket.status(ANN)).standing,
      async open(link) {
        const page = await context.newPage();
        await page.goto(new RegExp(`${link}: (\\S+)`).exec(sent[0].text)[1]);
        return page;
      },
    };
  }

  /** Gives the text of the page that follows. */
  async function press(page, name) {
    await Promise.all([page.waitForEvent("load"), button(page, name).click()]);
    return textOf(page);
  }
  const textOf = (page) => page.locator("main").innerText();

  test.for(["Preferences", "Unsubscribe"])(
    "the %s link goes both ways, and a reload repeats neither",
    async (link, t) => {
      const { open, sumbucket, standing } = await start(t);
      const page = await open(link);
      expect(await textOf(page)).toContain("other mail to this address carries on");
      expect(await press(page, "Unsubscribe")).toContain("You are unsubscribed");
      expect(await textOf(await open(link))).toContain("You are unsubscribed");
      expect(await press(page, "Subscribe again")).toContain("You are subscribed again");
      expect(await standing()).not.toBe("unsubscribed");

      await sumbucket.optOut(ANN);
      await page.reload();
      expect(await standing()).toBe("unsubscribed");
      expect(await textOf(page)).not.toContain("subscribed again");

      await press(page, "Subscribe again");
      await press(page, "Unsubscribe");
      await sumbucket.optIn(ANN);
      await page.reload();
      expect(await standing()).not.toBe("unsubscribed");
    },
  );

  test("Unmute also saves what was chosen beside it, and Enter unmutes nothing", async (t) => {
    const mutedKinds = ["Disk * full", "Job * failed"].map((pattern) => ({ type: "", pattern }));
    const { open, stored } = await start(t, { mutedKinds });
    const page = await open("Preferences");
    await page.getByLabel("A daily digest").check();
    await Promise.all([page.waitForEvent("load"), button(page, "Unmute").first().click()]);
    expect(await textOf(page)).toContain("Saved.");
    const expected = { digest: { at: "09:00" }, mutedKinds: mutedKinds.slice(1) };
    expect(await stored()).toMatchObject(expected);

    await page.getByLabel("comment").check();
    await Promise.all([page.waitForEvent("load"), page.getByLabel("comment").press("Enter")]);
    expect(await stored()).toMatchObject({ ...expected, mutedTypes: ["comment"] });
  });

  test("a stale tab changes only what its user changed", async (t) => {
    const { open, sumbucket, stored } = await start(t, { mutedTypes: ["old", "gone"] });
    const page = await open("Preferences");
    const elsewhere = { timeZone: "Asia/Tokyo", quietHours: NIGHT };
    await sumbucket.update(ANN, { ...elsewhere, mutedTypes: ["old", "like"] });

    await page.getByLabel("comment").check();
    await page.getByLabel("Old", { exact: true }).uncheck();
    await page.getByLabel("A daily digest").check();
    expect(await press(page, "Save")).toContain("Saved.");
    const expected = {
      ...{ mutedKinds: [], deliver: {}, pausedUntil: null },
      digestTime: { at: "09:00", on: "monday" },
      ...elsewhere,
      digest: { at: "09:00" },
      mutedTypes: ["like", "comment"],
    };
    expect(await stored()).toEqual(expected);

    await sumbucket.update(ANN, { digest: null });
    await page.reload();
    expect(await stored()).toEqual({ ...expected, digest: null });
  });

  test.for([
    ["From", "Hold all but urgent email", { quietHours: { from: "21:30", to: "08:00" } }],
    ["Send digests at", "A daily digest", { digest: { at: "21:30" } }],
  ])("an edit of “%s” without “%s” is pointed out, and kept", async ([time, choice, saved], t) => {
    const { open, stored } = await start(t);
    const page = await open("Preferences");
    await page.getByLabel(time).fill("21:30");
    expect(await press(page, "Save")).toContain("Not saved: to use");
    await page.getByLabel(choice).check();
    expect(await press(page, "Save")).toContain("Saved.");
    expect(await stored()).toMatchObject({ timeZone: null, ...saved });
  });

  test("a second save lets such an edit go, and stores the rest", async (t) => {
    const { open, stored } = await start(t);
    const page = await open("Preferences");
    await page.getByLabel("Day of the week").selectOption("friday");
    await page.getByLabel("like").check();
    expect(await press(page, "Save")).toContain("to use this day, choose a weekly digest");
    expect(await press(page, "Save")).toContain("Saved.");
    expect(await stored()).toMatchObject({ digest: null, mutedTypes: ["like"] });
  });

  test("a digest inside quiet hours is warned of", async (t) => {
    const { open, sumbucket } = await start(t);
    const page = await open("Preferences");
    const noon = { from: "12:00", to: "14:00" };
    for (const [quietHours, at, isInside] of [
      [NIGHT, "22:00", true],
      [NIGHT, "7:59", true],
      [NIGHT, "08:00", false],
      [noon, "13:00", true],
      [noon, "23:00", false],
      [null, "23:00", false],
    ]) {
      await sumbucket.update(ANN, { quietHours, digest: { at } });
      await page.reload();
      expect((await textOf(page)).includes("is inside your quiet hours"), at).toBe(isInside);
    }
  });

  test("zones go by their present names, once each", async (t) => {
    const { open, stored } = await start(t, { timeZone: "asia/calcutta" });
    const page = await open("Preferences");
    const zone = page.getByLabel("Time zone");
    expect(await zone.inputValue()).toBe("Asia/Kolkata");
    const names = await zone.locator("option").allInnerTexts();
    expect(names.filter((name) => /Kolkata|Calcutta|Kyiv|Kiev|Minh|Saigon/i.test(name))).toEqual([
      "Asia/Kolkata",
      "Asia/Ho Chi Minh",
      "Europe/Kyiv",
    ]);
    await zone.selectOption("Europe/Kyiv");
    await press(page, "Save");
    expect((await stored()).timeZone).toBe("Europe/Kyiv");
    expect(await zone.inputValue()).toBe("Europe/Kyiv");
  });
});
