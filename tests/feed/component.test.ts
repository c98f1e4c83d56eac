// <sumbucket-feed> in Chromium, in a page of another origin than the real service's.
import { build } from "esbuild";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { describe, expect, test } from "vitest";
import { ROOT } from "../../js/scripts/run.ts";
import { ANN, likes, MINUTE } from "../behaviour/world.ts";
import { startApp } from "../dashboard/app.ts";
import {
  button,
  expectUsable,
  HOSTILE,
  shows,
  skipsBrowserTests,
  useBrowser,
} from "../dashboard/browser.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { range, startService, WORKER } from "../e2e/service.ts";
import { startSite } from "./site.ts";
import { BELL } from "./stream.ts";

const open = useBrowser();
const bellSays = (page, unseen) =>
  button(page, unseen ? `Notifications, ${unseen} unseen` : "Notifications").waitFor();
const itemsOf = (page) => page.locator("[part~=item]");

async function startBoth(t) {
  const site = await startSite(t);
  const app = await startApp(t, { feedOrigins: [site.url] });
  // With a policy of its own, an item does not take in the next.
  const bell = { channel: "feed", policy: { maxWait: "1m" } };
  await app.sumbucket.update(ANN, { destinations: { bell } });
  Object.assign(site, { service: app.url, issue: () => app.sumbucket.feedToken(ANN) });
  async function read() {
    const headers = { Authorization: `Bearer ${(await site.issue()).token}` };
    return (await app.sumbucket.fetch(new Request(`${app.url}/v1/feed`, { headers }))).json();
  }
  /** As one item. */
  async function add(events) {
    const { unseen } = await read();
    await app.sumbucket.push(events);
    await eventually(async () => {
      await app.sumbucket.flush(ANN);
      expect((await read()).unseen).toBe(unseen + 1);
    });
  }
  return { site, app, read, add };
}

test("it can be imported and rendered on a server", async () => {
  await import("../../js/apps/feed/index.ts");
  const html = renderToString(createElement("sumbucket-feed", { "token-url": "/token" }));
  expect(html).toBe('<sumbucket-feed token-url="/token"></sumbucket-feed>');
});

describe.skipIf(skipsBrowserTests)("<sumbucket-feed>", () => {
  test("an item that is clicked at once is seen, though its link takes the page away", async (t) => {
    const { site, read, add } = await startBoth(t);
    await add([{ account: ANN, title: "Bo commented", url: `${site.url}/site.css` }]);
    const page = await open(t, site.url);
    page.expected.push(/404/);
    await bellSays(page, 1);
    await page.evaluate(() => {
      const root = document.querySelector("sumbucket-feed").shadowRoot;
      for (const selector of ["[part=bell]", "[part~=item] a"])
        root.querySelector(selector).click();
    });
    await page.waitForURL(/site\.css$/);
    await eventually(async () => expect((await read()).unseen).toBe(0));
  });

  test("by keyboard: a storm opens into kinds, and only what was shown is seen", async (t) => {
    const { site, read, add } = await startBoth(t);
    for (const number of range(0, 23)) await add(likes(1, {}, number));
    await add([{ account: ANN, title: HOSTILE, body: HOSTILE, url: "https://acme.example/p/1" }]);
    await add([
      ...likes(1200, { type: "error", level: "error", title: "Disk full on db-3" }, 100),
      ...likes(40, { type: "comment", title: "Bo commented on your post" }, 2000),
    ]);
    const page = await open(t, site.url);
    await bellSays(page, 25);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.locator("[part=panel]:focus").waitFor();
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await shows(itemsOf(page).first(), /Disk full on db-3 1,200 times/);
    await shows(itemsOf(page).nth(1), HOSTILE);
    await expectUsable(page, "feed");

    await eventually(async () => expect((await read()).items[1].seen).toBe(true));
    const { items, unseen } = await read();
    expect(items.at(-1).seen).toBe(false);
    await bellSays(page, unseen);
    await shows(itemsOf(page).first(), /Disk full on db-3 1,200 times/);

    await page.locator(".more").press("Enter");
    await shows(itemsOf(page).last(), "Like 0");
    await shows(page.locator("[part~=item]:focus"), `Like ${24 - items.length}`);
    await button(page, "Mark all as seen").press("Enter");
    await bellSays(page, 0);
    await page.keyboard.press("Escape");
    await page.locator("[part=bell]:focus").waitFor();
    expect(await page.getByRole("dialog").count()).toBe(0);
  });

  test("it runs right to left in Arabic, and links to no script", async (t) => {
    const { site, app, add } = await startBoth(t);
    await app.sumbucket.update(ANN, { locale: "ar" });
    await add(likes(1, { title: "أعجب بو بمنشورك", body: "Q3 report (draft)" }));
    const page = await open(t, "about:blank");
    // The service takes no such URL, so it is put in on the way.
    await page.route("**/v1/feed", async (route) => {
      const response = await route.fetch();
      const json = await response.json();
      json.items[0].url = "javascript:alert(1)";
      await route.fulfill({ response, json });
    });
    await page.goto(site.url);
    await page.locator("[part=badge]").click();
    const [title, row] = [page.getByText("أعجب"), itemsOf(page)];
    expect((await title.boundingBox()).x - (await row.boundingBox()).x).toBeGreaterThan(200);
    expect(await page.locator("a[href^=javascript]").count()).toBe(0);
    await expectUsable(page, "feed-rtl");
    await page.unrouteAll({ behavior: "ignoreErrors" });
  });

  test("it catches up after an outage, and renews a token that is refused or old", async (t) => {
    const { site, app, add } = await startBoth(t);
    const page = await open(t, "about:blank");
    page.expected.push(/Failed to load resource|CORS/);
    await page.clock.install();
    await page.goto(site.url);
    await add(likes(1));
    await bellSays(page, 1);

    await app.restart({ secret: "another" });
    app.isDown = true;
    await page.locator("[role=alert]:not(:empty)").waitFor({ state: "attached" });
    await add(likes(1, {}, 1));
    app.isDown = false;
    const reconnected = page.waitForResponse(/\/live$/);
    await page.clock.runFor(MINUTE);
    await reconnected;
    await bellSays(page, 2);

    const renewed = page.waitForRequest(/\/token$/);
    await page.clock.fastForward(55 * MINUTE);
    await renewed;
    await add(likes(1, {}, 2));
    await bellSays(page, 3);
  });

  test("in React, it follows its token from one person to another", async (t) => {
    const { site, app, add } = await startBoth(t);
    await add(likes(1));
    await app.sumbucket.update("bo", BELL);
    const contents = `
      import "./js/apps/feed/index.ts";
      import { StrictMode } from "react";
      import { createRoot } from "react-dom/client";
      const root = createRoot(document.getElementById("root"));
      window.show = (token) =>
        root.render(<StrictMode><sumbucket-feed url="${app.url}" token={token} /></StrictMode>);`;
    const stdin = { contents, loader: "jsx", resolveDir: ROOT };
    const built = await build({ stdin, bundle: true, write: false, jsx: "automatic" });
    site.script = built.outputFiles[0].text;
    const page = await open(t, site.url);
    const showFor = async (account) =>
      page.evaluate((token) => window.show(token), (await app.sumbucket.feedToken(account)).token);

    await showFor(ANN);
    await bellSays(page, 1);
    await showFor("bo");
    await button(page, "Notifications").click();
    await shows(page.getByRole("dialog"), "Nothing yet");
    await app.sumbucket.push({ account: "bo", title: "For Bo" });
    await shows(itemsOf(page), "For Bo");
  });

  test("on Workers, it hears of an item through its WebSocket", async (t) => {
    const site = await startSite(t);
    const env = { SUMBUCKET_CONFIG: JSON.stringify({ feedOrigins: [site.url] }) };
    const service = await startService(sandboxOf(t), WORKER, { env });
    const headers = { Authorization: `Bearer ${service.token}` };
    const account = `${service.url}/v1/accounts/${ANN}`;
    await fetch(account, { method: "PATCH", headers, body: JSON.stringify(BELL) });
    site.service = service.url;
    site.issue = async () =>
      (await fetch(`${account}/feed-token`, { method: "POST", headers })).json();

    const page = await open(t, "about:blank");
    const frames = [];
    page.on("websocket", (socket) => socket.on("framereceived", (one) => frames.push(one.payload)));
    await page.goto(site.url);
    await eventually(() => expect(frames).toEqual(["changed"]));
    await service.push(likes(1));
    await eventually(() => expect(frames).toEqual(["changed", "changed"]));
    await bellSays(page, 1);
  });
});
