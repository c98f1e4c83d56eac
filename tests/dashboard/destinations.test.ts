// Destinations, providers and kinds in the live view, and each channel in the preview.
import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createClient } from "../../js/apps/client/index.ts";
import { startMock, TOKEN } from "../channels/mocks.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { NODE, startService } from "../e2e/service.ts";
import { startSmtpServer } from "../mail/smtp-server.ts";
import {
  button,
  dropFile,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  main,
  region,
  STATIC_PAGE,
  shows,
  signIn,
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

describe.skipIf(skipsBrowserTests)("destinations", () => {
  const open = useBrowser();

  test("each shows its state and takes a test; the log has providers and kinds", async (t) => {
    const [room, gone] = await Promise.all([startMock("slack"), startMock("discord")]);
    t.onTestFinished(room.close);
    t.onTestFinished(gone.close);
    gone.isRevoked = true;
    const down = await startSmtpServer(t, { greeting: "421 closed for repairs" });
    const spare = await startSmtpServer(t);
    const { url, token } = await startService(sandboxOf(t), NODE, {
      env: {
        SUMBUCKET_MAILER: `${down.url} ${spare.url}`,
        SUMBUCKET_CONFIG: JSON.stringify({ allowHosts: ["127.0.0.1"] }),
      },
    });
    const client = createClient({ url, token });
    const destinations = { room: room.settings, gone: gone.settings };
    await client.update("ops", { email: "ops@example.com", destinations });
    const titles = Array.from({ length: 60 }, (_, index) => `Timed out after ${index} ms`);
    await client.push([...titles, HOSTILE].map((title) => ({ account: "ops", title })));
    await client.flush("ops");

    const page = await open(t, `${url}#live?account=ops`);
    await signIn(page, token);
    const row = (name: RegExp) => region(page, "Destinations").getByRole("row", { name });
    await shows(row(/^gone/), /stopped.*[1-9]\d* waiting.*Unknown Webhook.*set again/s);
    await shows(row(/^room/), /active\s+0 waiting/);
    const before = room.accepted.length;
    await button(row(/^room/), "Send a test").press("Enter");
    await shows(row(/^room/), "The test was sent");
    expect(room.accepted).toHaveLength(before + 1);
    room.script.push([500, HOSTILE]);
    await button(row(/^room/), "Send a test").click();
    await shows(row(/^room/), /The test failed.*500/);
    expect(await button(row(/^gone/), "Send a test").isDisabled()).toBe(true);
    // A provider is passed over for only seconds at first, so on a slow machine it must fail again.
    await eventually(async () => {
      const { providers } = await client.mailerStatus();
      if (providers[0].inUse)
        await client.push({ account: `${randomUUID()}@example.com`, type: "ping" });
      const shown = await main(page).innerText();
      expect(await region(page, "Mail providers").innerText()).toMatch(
        /passed over.*closed for repairs.*in use/s,
      );
      expect(shown).toContain("On a spare provider");
    });

    const { number, history } = await eventually(async () => {
      const { emails } = await client.emails("ops");
      const mail = emails.filter(({ destination }) => destination === "email");
      expect(mail[0]?.state).toBe("sent");
      return mail[0];
    });
    const log = region(page, "Delivery log");
    const list = (name: string) => log.getByRole("list", { name });
    await shows(log, /events\s+room.*slack/s);
    await log.getByRole("button", { name: `#${number} ·` }).click();
    await shows(list("Attempts"), `${history.at(-1).provider} sent`);
    await list("Kinds").getByRole("button", { name: "<img" }).press("Enter");
    await shows(list("Events"), /^[^\n]*<img[^\n]*$/);
    await expectNoInjectedMarkup(page);
    await expectUsable(page, "destinations");
    await page.getByLabel("Text in its events").fill("after 42");
    await page.keyboard.press("Enter");
    await shows(log, "No event matches");
    await list("Kinds").getByRole("button", { pressed: true }).click();
    await shows(list("Events"), /^[^\n]*Timed out after 42 ms$/);
    expect(await main(page).innerText()).not.toContain(TOKEN);
  });

  test("a stopped room is listed as stopped, and no word of that stays once it is mended", async (t) => {
    const room = await startMock("slack");
    t.onTestFinished(room.close);
    room.isRevoked = true;
    const { url, token } = await startService(sandboxOf(t), NODE, {
      env: { SUMBUCKET_CONFIG: JSON.stringify({ allowHosts: ["127.0.0.1"] }) },
    });
    const client = createClient({ url, token });
    const setRoom = () => client.update("ops", { destinations: { room: room.settings } });
    await setRoom();
    await client.push({ account: "ops", title: "Disk full" });

    const page = await open(t, `${url}#live?account=ops`);
    await signIn(page, token);
    await shows(main(page).getByRole("link", { name: /^ops/ }), /1 pending\s+stopped$/);
    await shows(region(page, "Destinations"), "stopped");
    page.expected.push(/status of 409/);
    await button(page, "Flush now").click();
    await shows(main(page), "has stopped");
    room.isRevoked = false;
    await setRoom();
    await shows(region(page, "Destinations"), /active\s+0 waiting/);
    expect(await main(page).innerText()).not.toContain("has stopped");
  });

  test("the preview draws a recap in each channel, with a title's markup as text", async (t) => {
    const title = "<img src=x> **a** [b](c) &amp; `d` \\";
    const rows = Array.from({ length: 40 }, (_, time) => `${time},${title}`);
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=outage&channel=slack`);
    const message = region(page, "The message");
    await shows(message, / and [\d,]+ like it/);
    await expectUsable(page, "channel");

    await dropFile(page, "mine.csv", ["time,title", ...rows].join("\n"));
    await shows(main(page), "40 events became");
    for (const [channel, field] of [
      ["Slack", "blocks"],
      ["Discord", "embeds"],
      ["Teams", "attachments"],
      ["Telegram", "parse_mode"],
    ]) {
      await button(page, channel).press("Enter");
      const drawing = message.locator(`.drawing.${channel.toLowerCase()}`);
      await shows(drawing, `${title}, 39 times`);
      expect(await drawing.locator(".link, .button").last().innerText()).toBe("See all 39 events");
      expect(await message.locator("pre").textContent()).toContain(`"${field}":`);
      await expectNoInjectedMarkup(page);
    }
    await message.getByText("JSON", { exact: true }).press("Enter");
    await shows(message, '"parse_mode": "HTML"');
    await button(page, "Webhook").click();
    await shows(message, '"total": 39');
  });
});
