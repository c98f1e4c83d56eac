// An account with a chat room beside its address, in the live view.
import { describe, expect, test } from "vitest";
import { createClient } from "../../js/apps/client/index.ts";
import { startMock } from "../channels/mocks.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { NODE, startService } from "../e2e/service.ts";
import {
  button,
  expectUsable,
  main,
  region,
  shows,
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

describe.skipIf(skipsBrowserTests)("an account with a chat room", () => {
  const open = useBrowser();

  async function start(t, settings) {
    const room = await startMock("slack");
    t.onTestFinished(room.close);
    const env = { SUMBUCKET_CONFIG: JSON.stringify({ allowHosts: ["127.0.0.1"] }) };
    const { url, token } = await startService(sandboxOf(t), NODE, { env });
    const client = createClient({ url, token });
    const destinations = { ...settings, room: { ...room.settings, ...settings.room } };
    await client.update("ops", { email: "ops@example.com", destinations });
    return { room, client, page: await open(t, `${url}#live?account=ops&token=${token}`) };
  }

  test("a stream that goes only there is counted, looked up and replayed as the room's", async (t) => {
    const { room, client, page } = await start(t, {
      email: { streams: ["billing"] },
      room: { policy: { maxWait: "3m" } },
    });
    await client.push({ account: "ops", id: "e1", stream: "ci", title: "Build failed" });
    await eventually(() => expect(room.accepted).toHaveLength(1));
    await shows(region(page, "Counters of room"), /accepted\s+1/i);
    await shows(region(page, "Stream ci"), /to room.*maxWait 3m/s);
    await page.getByLabel("An event's id").fill("e1");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("form", { name: "Look up an event" }), /room sent.*kept for email/s);
    await expectUsable(page, "chat-account");

    await button(page, "Replay in the preview").click();
    await shows(main(page), /on their way to room.*"maxWait": "3m"/s);
    await shows(page.locator(".drawing.slack"), "Build failed");
    await button(page, "Email").click();
    await shows(page.locator(".subject"), "Build failed");
  });

  test("Try it posts nothing there, and a flush under a hold says that nothing went", async (t) => {
    const { client, page } = await start(t, {});
    await page.getByLabel("Try it on").fill("ops");
    for (const name of ["Send one event", "Send a storm"]) await button(page, name).click();
    await shows(region(page, "Try it"), /really go to room.*really go to room/s);
    expect((await client.status("ops")).counters.accepted).toBe(0);

    await client.holdSending();
    await client.push({ account: "ops", title: "Build failed" });
    await button(page, "Flush now").click();
    await shows(main(page), "Nothing went, as sending was on hold");
  });
});
