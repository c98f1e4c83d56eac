import { join } from "node:path";
import axe from "axe-core";
import { afterAll, expect } from "vitest";
import { eventually } from "../e2e/processes.ts";
import { launchChromium } from "./chromium.ts";

export { STATIC_PAGE, skipsBrowserTests } from "./chromium.ts";

export const HOSTILE = `<img src=x onerror=alert(1)><script>alert(2)</script>" style="color:red`;
const DESKTOP = { width: 1360, height: 900 };
const PHONE = { width: 360, height: 740 };

/**
 * One browser for a file of tests. A test fails if its page opens a dialog, or logs an error that
 * matches nothing in `page.expected`, as a breach of the Content-Security-Policy would.
 */
export function useBrowser() {
  let browser: ReturnType<typeof launchChromium> | undefined;
  afterAll(async () => (await browser)?.close());

  return async function open(t, url) {
    browser ??= launchChromium();
    const context = await (await browser).newContext({ viewport: DESKTOP });
    context.setDefaultTimeout(60_000);
    const page = Object.assign(await context.newPage(), {
      problems: [],
      expected: [],
      fetched: [],
    });
    page.on("console", (message) => {
      if (/error|warning/.test(message.type())) page.problems.push(message.text());
    });
    page.on("pageerror", (error) => page.problems.push(error.stack));
    page.on("dialog", (dialog) => page.problems.push(`dialog: ${dialog.message()}`));
    context.on("request", (request) => {
      if (/^https?:/.test(request.url())) page.fetched.push(request.url());
    });
    t.onTestFinished(async () => {
      const problems = page.problems.filter((text) => !page.expected.some((one) => one.test(text)));
      await context.close();
      expect(problems).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const main = (page) => page.getByRole("main");
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const emailBody = (page) => page.frameLocator("iframe").locator("body");

/** Waits until the element's text holds `wanted`, or matches it. */
export const shows = (locator, wanted) =>
  eventually(async () => expect(await locator.innerText()).toMatch(wanted));

export const hides = (locator, unwanted) =>
  eventually(async () => expect(await locator.innerText()).not.toMatch(unwanted));

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

/** Whether the page keeps this key press from the browser. */
export const takesKey = (locator, press) =>
  locator.evaluate(
    (element, press) =>
      !element.dispatchEvent(
        new KeyboardEvent("keydown", { ...press, bubbles: true, cancelable: true }),
      ),
    press,
  );

export const inAddress = (page, name) =>
  new URLSearchParams(new URL(page.url()).hash.split("?")[1]).get(name);

/** For each chart, how many solid pixels are clearly more red than blue, and the other way. */
export const inkOf = (page) =>
  page.$$eval("canvas", (charts) =>
    charts.map((chart) => {
      const copy = new OffscreenCanvas(chart.width, chart.height).getContext("2d");
      copy.drawImage(chart, 0, 0);
      const { data } = copy.getImageData(0, 0, chart.width, chart.height);
      const ink = { red: 0, blue: 0 };
      for (let at = 0; at < data.length; at += 4) {
        const redness = data[at + 3] > 200 ? data[at] - data[at + 2] : 0;
        if (Math.abs(redness) > 80) ink[redness > 0 ? "red" : "blue"]++;
      }
      return ink;
    }),
  );

export async function expectNoInjectedMarkup(page) {
  for (const frame of page.frames()) {
    expect(await frame.locator("img, [onerror], body * script").count()).toBe(0);
  }
}

export const dropFile = (page, name, text) => dropFiles(page, { [name]: text });

/** Their texts, by name. */
export async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  // As a browser does, again and again for as long as the file is held over the page.
  await eventually(async () => {
    await page.dispatchEvent("main", "dragover", { dataTransfer });
    expect(await page.getByText("It stays in this browser").count()).toBe(1);
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/**
 * Audits the page in light on a desktop and in dark on a phone, where it must not scroll sideways.
 * With SUMBUCKET_SCREENSHOTS set to a folder, also saves how it looks.
 */
export async function expectUsable(page, name) {
  const folder = process.env.SUMBUCKET_SCREENSHOTS;
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await page.evaluate(axe.source);
  for (const [colorScheme, viewport] of [
    ["dark", PHONE],
    ["light", DESKTOP],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    await eventually(async () =>
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(viewport.width),
    );
    const { violations } = await page.evaluate(
      "axe.run({ iframes: false, preload: false, resultTypes: ['violations'] })",
    );
    if (folder)
      await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
}
