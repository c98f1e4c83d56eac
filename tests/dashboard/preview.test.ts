// The static build, opened from its file. Expected figures come from sumbucket/preview in Node.
import { describe, expect, test } from "vitest";
import { eventsOf, SCENARIOS } from "../../js/apps/dashboard/preview/scenarios.ts";
import { compare, replay, replaySends, tune } from "../../js/apps/preview/index.ts";
import { formatCount, plural } from "../../js/core/text.ts";
import { eventually } from "../e2e/processes.ts";
import { startApp } from "./app.ts";
import {
  button,
  dropFile,
  emailBody,
  expectNoInjectedMarkup,
  expectUsable,
  HOSTILE,
  hides,
  inAddress,
  inkOf,
  link,
  main,
  region,
  STATIC_PAGE,
  shows,
  skipsBrowserTests,
  useBrowser,
} from "./browser.ts";

const SPIKE = [...eventsOf(SCENARIOS.spike)];

const DEFAULTS = (await replay([])).policy;

const headline = (page) => page.getByRole("heading", { level: 1 });
const reader = (page) => page.getByRole("region", { name: "Email", exact: true });
const marks = (page) => page.getByRole("listbox", { name: "Emails" }).getByRole("option");

async function copySettings(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy settings").click();
  await page.getByText("Copied").waitFor();
  return JSON.parse(await page.evaluate("navigator.clipboard.readText()"));
}

async function showsReplayOf(page, traffic, options) {
  const { events, emails } = await replay(traffic, options);
  await shows(headline(page), `${plural(events, "event")} became ${plural(emails, "email")}`);
}

describe.skipIf(skipsBrowserTests)("the preview", () => {
  const open = useBrowser();

  test("opens on a storm, with a mark for each email that opens it", async (t) => {
    const page = await open(t, STATIC_PAGE);
    const sends = [...(await replaySends(SPIKE))];
    await showsReplayOf(page, SPIKE);
    expect(await marks(page).count()).toBe(sends.length);
    await shows(
      emailBody(page),
      `${formatCount(Math.max(...sends.map((s) => s.count)))} notifications`,
    );
    // The email's own styles are in force, although the policy allows none inline.
    const size = emailBody(page)
      .locator("h1")
      .evaluate((h1) => getComputedStyle(h1).fontSize);
    expect(await size).toBe("22px");

    // Each chart has ink in its own colour, which its grey axes and grid lack.
    expect((await inkOf(page)).map(({ red, blue }) => red + blue > 100)).toEqual([
      true,
      true,
      true,
      true,
    ]);
    await shows(page.getByRole("region", { name: "Comparison" }), "Optimum");
    await expectUsable(page, "preview");

    await marks(page).first().click();
    await shows(reader(page), /Email 1 of.*at once.*a first event never waits/s);
    await shows(emailBody(page), "baker10");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await shows(
      reader(page),
      new RegExp(`Email ${sends.length - 1} of.*${sends.at(-2).reason}`, "s"),
    );

    for (const scenario of Object.values(SCENARIOS).reverse()) {
      await button(page, scenario.label).click();
      await showsReplayOf(page, [...eventsOf(scenario)]);
    }
    await page.getByRole("link", { name: "Live" }).click();
    await shows(page.getByRole("main"), "no service behind it");
  });

  test("sliders and zoom redraw, and the address brings it all back", async (t) => {
    const page = await open(t, STATIC_PAGE);
    await page.getByRole("slider", { name: "maxWait" }).press("Home");
    await page.getByRole("slider", { name: "emailCost" }).press("ArrowRight");
    const policy = { emailCost: "7m", maxWait: "1m" };
    await showsReplayOf(page, SPIKE, { policy });
    const { ours, peers, optimum } = await compare(SPIKE, { policy });
    for (const { name, costRatio, emails } of [ours, optimum, peers[2]]) {
      const row = page.getByRole("row", { name: new RegExp(`^${name}\\b(?!,)`) });
      await shows(row, new RegExp(`${costRatio.toFixed(2)}×\\s+${emails}\\s`));
    }
    await shows(region(page, "Comparison"), "Cheaper by waiting longer than maxWait (1m)");

    const box = await page.locator(".u-over").first().boundingBox();
    await page.mouse.move(box.x + 0.4 * box.width, box.y + 20);
    await page.mouse.down();
    await page.mouse.move(box.x + 0.5 * box.width, box.y + 20, { steps: 3 });
    await page.mouse.up();
    await eventually(() => expect(inAddress(page, "from")).not.toBeNull());
    const [from, to] = ["from", "to"].map((name) => Number(inAddress(page, name)));
    const inView = [...(await replaySends(SPIKE, { policy }))].filter(
      ({ time }) => time >= from && time <= to,
    );
    expect(inView.length).toBeLessThan(ours.emails / 2);

    await page.reload();
    await showsReplayOf(page, SPIKE, { policy });
    expect(await marks(page).count()).toBe(inView.length);
    await button(page, "Show all").press("Enter");
    await eventually(async () => expect(await marks(page).count()).toBeGreaterThan(inView.length));

    expect(await copySettings(page)).toEqual({ policy: { ...DEFAULTS, ...policy } });

    await page.goto(`${STATIC_PAGE}#preview?maxWait=soon&email=-3&from=1e99&to=x`);
    await shows(page.getByRole("alert"), "policy.maxWait must be a duration");
    await button(page, "Ramp").click();
    await shows(main(page), SCENARIOS.ramp.story);
    await hides(main(page), /became|Optimum/);
    await expectUsable(page, "bad-settings");
    await button(page, "Spike").click();
    await button(page, "Use the defaults").click();
    await showsReplayOf(page, SPIKE);
  });

  test("tuning puts what it fits into the settings, and its verdict goes with them", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=daily&patience=0.5&learning=0.5`);
    const tuning = await tune([...eventsOf(SCENARIOS.daily)], {
      policy: { patience: 0.5, learning: 0.5 },
    });
    expect(tuning.outcome).toBe("improved");
    await button(page, "Tune").click();
    await page.getByText(`to ${tuning.heldBack.costRatioAfter.toFixed(3)} times`).waitFor();
    await eventually(() =>
      expect(Number(inAddress(page, "patience") ?? 1)).toBe(tuning.policy.patience),
    );
    const { sumbucket } = await startApp(t);
    const patch = async () => (await sumbucket.update("ann", await copySettings(page))).policy;
    expect(await patch()).toMatchObject(tuning.policy);

    await page.getByRole("slider", { name: "emailCost" }).press("ArrowRight");
    await hides(main(page), "Tuned.");
    await button(page, "Reset").click();
    expect(await patch()).toEqual(DEFAULTS);
  });

  test("Back undoes one step at a time, and a slider's run is one step", async (t) => {
    const page = await open(t, STATIC_PAGE);
    const [ramp, flapping] = [SCENARIOS.ramp, SCENARIOS.flapping].map((one) => [...eventsOf(one)]);
    await button(page, "Ramp").click();
    await button(page, "Flapping").click();
    for (const _ of [1, 2, 3])
      await page.getByRole("slider", { name: "maxWait" }).press("ArrowLeft");
    await link(page, "Planner").click();

    await page.goBack();
    await shows(main(page), '"maxWait": "15m"');
    await page.goBack();
    await shows(main(page), '"maxWait": "30m"');
    await showsReplayOf(page, flapping);
    await page.goBack();
    await showsReplayOf(page, ramp);
    await page.goBack();
    await showsReplayOf(page, SPIKE);
  });

  test("a reloaded address has its account, email and zoom once the file is back", async (t) => {
    // Tight bursts an hour apart, on which a fixed window beats the optimum.
    const rows = ["busy", "busy", "calm"].flatMap((account) =>
      Array.from(
        { length: 20 },
        (_, index) => `01/02/2024 ${10 + (index >> 1)}:00:0${index % 2},${account}`,
      ),
    );
    const text = ["time,account", ...rows].join("\n");
    const comparison = (page) => main(page).locator(".card", { hasText: "Beside other batchers" });
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=file&emailCost=1h`);
    await dropFile(page, "trace.csv", text);
    await page.getByLabel("--date-order").selectOption("dmy");
    await page.getByRole("combobox", { name: "Account", exact: true }).selectOption("calm");
    await shows(comparison(page), "For one account of 2: calm");
    await shows(
      page.getByRole("row", { name: /^Fixed window(?!,)/ }),
      /Cheaper by holding an event that ends a quiet spell.*0\.\d\d×/s,
    );
    await hides(page.getByRole("row", { name: /^sumbucket/ }), "Cheaper");
    await expectUsable(page, "below-optimum");
    await marks(page).last().click();
    await button(page, "Zoom in").dblclick();
    await page.getByLabel("All accounts").check();
    const address = page.url();
    expect(inAddress(page, "to") - inAddress(page, "from")).toBeLessThan(3 * 3600);

    await page.reload();
    await dropFile(page, "trace.csv", text);
    await shows(headline(page), "20 events became 20 emails");
    await shows(reader(page), "Email 20 of 20");
    await shows(comparison(page), "For all 2 accounts");
    expect(await marks(page).count()).toBeLessThan(5);
    expect(page.url()).toBe(address);

    await page.reload();
    await dropFile(page, "other.csv", "time\n1\n2\n");
    await shows(main(page), "This file has no account “calm”");
    await eventually(async () => expect(await marks(page).count()).toBe(2));
  });

  test("events fired on the fast clock gather, and go as one recap", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=fire&maxWait=1m`);
    await shows(reader(page), "No email yet");
    await button(page, "One event").click();
    await shows(headline(page), "1 event became 1 email");
    await button(page, "A burst of 200").click();
    await shows(headline(page), /201 events became \d emails/);
    await shows(emailBody(page), /\b(19\d|200) notifications/);
    await link(page, "Planner").click();
    await link(page, "Preview").click();
    await shows(headline(page), /201 events became/);
    await button(page, "Start over").click();
    await shows(reader(page), "No email yet");
  });

  test("the outage opens on the email that its failed disk caused", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=outage`);
    await shows(reader(page), /new-kind.*An event of a new kind.*Subject.*Disk failed on db-3/s);
    await shows(emailBody(page), /Disk failed on db-3.*Connection to .* timed out/s);
    await expectUsable(page, "outage");

    await page.goto(`${STATIC_PAGE}#preview?traffic=outage&newKindsPerHour=0`);
    await shows(main(page), '"newKindsPerHour": 0');
    await hides(reader(page), "new-kind");
  });

  test("a dropped log becomes recaps of its own lines, long or hostile", async (t) => {
    const lines = Array.from({ length: 50 }, (_, second) => {
      const stamp = `Mar  1 12:00:${10 + second} web-1 shop[7]:`;
      if (second === 20) return `${stamp} WARN ${"Très long. ".repeat(200)}`;
      if (second === 25) return `${stamp} FATAL Lost ${HOSTILE}\n\tat Store.open(Store.java:12)`;
      return `${stamp} INFO Served order ${second}`;
    });
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=file`);
    await dropFile(page, "shop.log", lines.join("\n"));
    await shows(headline(page), "50 events became 2 emails");
    await shows(main(page), "the log has no years");
    await shows(page.locator(".subject"), `Lost ${HOSTILE.slice(0, 20)}`);
    await shows(emailBody(page), "Très long.");
    await shows(emailBody(page), /Served order \d+/);
    await hides(emailBody(page), "Store.java");
    await expectNoInjectedMarkup(page);
  });

  test("a dropped trace is read, account by account, and its text stays text", async (t) => {
    const page = await open(t, `${STATIC_PAGE}#preview?traffic=file`);
    await page.getByText("Drop a trace or a log anywhere").waitFor();
    await dropFile(page, "empty.csv", "time,account\n");
    await shows(page.getByRole("alert"), "no events");

    await dropFile(page, "dates.csv", "time\n01/02/2024 10:00\n01/03/2024 10:00\n");
    await shows(page.getByRole("alert"), "--date-order");
    await expectUsable(page, "unreadable");
    await page.getByLabel("--date-order").selectOption("dmy");
    await shows(emailBody(page), "1 Feb 2024");

    const events = Array.from({ length: 90 }, (_, index) => ({
      time: 1_700_000_000 - 7 * index,
      account: index % 3 === 0 ? HOSTILE : "busy",
      type: HOSTILE,
    }));
    await dropFile(page, `${HOSTILE}.json`, JSON.stringify(events));
    await showsReplayOf(page, events, { account: "busy" });
    await page.getByRole("combobox", { name: "Account", exact: true }).selectOption(HOSTILE);
    await showsReplayOf(page, events, { account: HOSTILE });
    // A type is shown as words.
    await shows(emailBody(page), HOSTILE.replace("color:red", "color red"));
    await page.getByLabel("All accounts").check();
    const { emails } = await replay(events);
    await shows(page.getByRole("row", { name: /^sumbucket/ }), new RegExp(`×\\s+${emails}\\s`));
    await expectNoInjectedMarkup(page);
  });
});
