// Stored schedules, from the API to the platforms. The clock starts on a Sunday at 00:00 UTC.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createPlatforms, herokuError, SLACK_PATH, scalingConfig } from "../scaling/platforms.ts";
import { DAY, HOUR, likes, MINUTE, SECOND } from "./world.ts";

const PATH = "/v1/schedules/shop";
const HEROKU = { type: "heroku", app: "acme" };
const RUSH = { UTC: [{ duration: "0010-0020", web: 40 }] };
const SLOT = 30 * MINUTE;

export function scalingTests(world) {
  const config = { scaling: scalingConfig("http://127.0.0.1:1") };
  let platforms = null;
  beforeEach(async () => {
    platforms = createPlatforms();
    vi.stubGlobal("fetch", (url, init) => platforms.fetch(new Request(url, init)));
    await world.restart({ config });
  });
  afterEach(() => vi.unstubAllGlobals());

  const update = (settings) => world.ok("PATCH", PATH, settings);
  const status = () => world.ok("GET", PATH);
  const target = async () => (await world.ok("GET", `${PATH}/target`)).target;
  const goLive = (settings) =>
    update({ windows: RUSH, floor: { web: 10 }, destination: HEROKU, dryRun: false, ...settings });
  const written = () => platforms.patches.map(({ web }) => web);
  const isPatch = ({ method }) => method === "PATCH";
  /** Half hours up to now, with a service time of 1 s: so a rate is also its servers. */
  const samples = (slots, rateAt) =>
    Array.from({ length: slots }, (_, index) => {
      const time = new Date(Date.now() - (slots - index) * SLOT);
      return {
        time: time.toISOString(),
        interval: "30m",
        count: rateAt(time) * 1800,
        serviceTime: "1s",
      };
    });

  test("a schedule starts as a dry run, which says once what it would do", async () => {
    await update({ windows: RUSH, floor: { web: 10 }, destination: HEROKU });
    await world.advance(15 * MINUTE);
    expect(await status()).toMatchObject({ state: "dry-run", target: { web: 40 } });
    expect(platforms.patches).toEqual([]);
    expect(platforms.said).toEqual([
      "shop: dry run: would scale web from 10 to 40 (UTC 0010-0020)",
    ]);
  });

  test("it rises on time, steps down, announces each change and leaves other types alone", async () => {
    await goLive();
    await world.advance(10 * MINUTE - 1);
    expect(written()).toEqual([]);
    await world.advance(1);
    expect(written()).toEqual([40]);
    await world.restart({ config });
    await world.advance(HOUR);
    expect(platforms.patches).toEqual([40, 30, 23, 18, 14, 11, 10].map((web) => ({ web })));
    expect(platforms.said).toHaveLength(7);
    expect(platforms.said[1]).toBe("shop: scaled web from 40 to 30 on the way to 10 (the floor)");
    expect((await status()).log).toHaveLength(7);
  });

  test("a person's emergency count is held, and said so once, until it is released", async () => {
    await goLive();
    platforms.formation.web = 80;
    await world.advance(HOUR);
    expect(written()).toEqual([]);
    expect((await status()).state).toBe("holding");
    expect(platforms.said).toEqual([expect.stringContaining("holding web at 80")]);
    expect((await world.ok("POST", `${PATH}/step`, { release: true })).state).toBe("live");
    expect(written()).toEqual([60]);
  });

  test("a failed call is shown and retried, and a write that landed unseen is still ours", async () => {
    await goLive();
    platforms.intercept = async (request, answer) => {
      const response = await answer();
      return /apps/.test(request.url) && written().length > 0
        ? herokuError(503, "unavailable", "<!channel> down")
        : response;
    };
    await world.advance(10 * MINUTE + 10 * SECOND);
    const { state, error } = await status();
    expect(state).toBe("failing");
    expect(error.message).toBe("Heroku answered 503: <!channel> down (unavailable)");
    expect(error.failures).toBeGreaterThan(2);
    expect(platforms.said).toEqual([expect.stringContaining("&lt;!channel&gt; down")]);

    await world.advance(12 * MINUTE);
    platforms.intercept = (_, answer) => answer();
    await world.advance(5 * MINUTE);
    expect(written().slice(0, 2)).toEqual([40, 30]);
    expect(await status()).toMatchObject({ state: "live", error: null });
  });

  test("a refusal is tried again only with each step", async () => {
    await goLive({ floor: { web: 101 } });
    await world.advance(9 * MINUTE);
    expect((await status()).error).toMatchObject({
      failures: 2,
      message: expect.stringContaining("cannot_update_above"),
    });
  });

  test("a process type that the app lacks is shown, and does not hold up the others", async () => {
    await goLive({ floor: { web: 12, mailer: 2 } });
    expect(platforms.patches).toEqual([{ web: 12 }]);
    expect((await status()).state).toBe("failing");
    expect(platforms.said).toContain("shop: cannot scale mailer: the app has no such process type");
  });

  test("Slack's failure delays no scaling, loses no line and shows no address", async () => {
    platforms.intercept = (request, answer) =>
      request.url.endsWith(SLACK_PATH) ? new Response("oops", { status: 500 }) : answer();
    await goLive({ floor: { web: 12 } });
    await world.advance(10 * MINUTE);
    expect(written()).toEqual([12, 40]);
    expect((await status()).slackError.message).toBe("Slack answered 500: oops");
    platforms.intercept = (_, answer) => answer();
    await world.advance(5 * MINUTE);
    expect(platforms.said).toHaveLength(2);
    expect((await status()).slackError).toBeNull();
  });

  test.each([
    ["its own", () => update({ paused: true }), () => update({ paused: false })],
    [
      "that of all",
      () => world.ok("PUT", "/v1/scaling/pause"),
      () => world.ok("DELETE", "/v1/scaling/pause"),
    ],
  ])("a pause, %s, stops steps and freezes the served target", async (_, pause, resume) => {
    await goLive();
    await pause();
    await world.advance(10 * MINUTE);
    await world.ok("POST", `${PATH}/step`);
    expect([written(), await target()]).toEqual([[], { web: 10 }]);
    expect((await world.ok("GET", "/v1/schedules")).schedules).toMatchObject([{ state: "paused" }]);
    await resume();
    await world.advance(5 * MINUTE);
    expect([written(), await target()]).toEqual([[40], { web: 40 }]);
  });

  test("a pause that comes while the formation is being read stops that step", async () => {
    await goLive();
    platforms.intercept = async (request, answer) => {
      if (!isPatch(request)) await world.http("PATCH", PATH, { paused: true });
      return answer();
    };
    platforms.formation.web = 3;
    await world.ok("POST", `${PATH}/step`);
    expect(written()).toEqual([]);
  });

  test("a webhook gets each new target, signed, under one id however often it is retried", async () => {
    platforms.intercept = async (_, answer) => {
      const response = await answer();
      return platforms.hooks.length === 1 && response.status === 204
        ? new Response("", { status: 502 })
        : response;
    };
    await goLive({ destination: { type: "webhook" }, floor: { web: 10, worker: 2 }, stepDown: 1 });
    await world.advance(HOUR);
    expect(platforms.hooks.map(({ data }) => data.target.web)).toEqual([10, 10, 40, 10]);
    expect(new Set(platforms.hooks.map(({ id }) => id)).size).toBe(3);
    expect(platforms.hooks[2]).toMatchObject({
      type: "scaling.target",
      data: { schedule: "shop", target: { web: 40, worker: 2 }, changed: ["web"] },
    });
  });

  test("a schedule file is served for KEDA as it is, and erasing leaves nothing", async () => {
    expect((await world.ok("PUT", `${PATH}/windows`, RUSH)).state).toBe("serving");
    expect(await target()).toEqual({ web: 1 });
    await world.advance(10 * MINUTE);
    expect(await target()).toEqual({ web: 40 });
    await world.ok(
      "POST",
      `${PATH}/load`,
      samples(3, () => 1),
    );
    await world.ok("DELETE", PATH);
    await world.advance(10 * MINUTE);
    expect((await world.http("GET", `${PATH}/target`)).status).toBe(404);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a plan setting for a process type with no load is pointed out", async () => {
    const warnings = async () => (await world.ok("GET", PATH)).warnings;
    await update({ plan: { threads: { wbe: 5 } } });
    expect(await warnings()).toEqual([]);
    await world.ok(
      "POST",
      `${PATH}/load`,
      samples(1, () => 5),
    );
    expect(await warnings()).toEqual(['plan.threads names "wbe", but the load has "web"']);
    await update({ plan: { threads: { web: 5 } } });
    expect(await warnings()).toEqual([]);
  });

  test("posted load is planned at once, and again each day", async () => {
    const rush = (time) => (time.getUTCHours() === 0 ? 30 : 5);
    await update({ plan: { threads: 5 } });
    await world.ok("POST", `${PATH}/load`, samples(48, rush));
    expect((await world.ok("POST", `${PATH}/step`)).load[0].problem).toMatch(/too little history/);
    expect(await world.ok("POST", `${PATH}/load`, samples(28 * 48, rush))).toEqual({
      stored: 1344,
      tooOld: 0,
    });
    expect(await target()).toEqual({ web: 6 });
    expect((await world.ok("GET", `${PATH}/plan`)).processes[0].peakServers).toBe(6);

    const { plannedAt } = (await status()).load[0];
    await update({ paused: true });
    await world.advance(DAY - 10 * MINUTE);
    await update({ paused: false });
    expect((await status()).load[0].plannedAt).toBe(plannedAt);
    await world.advance(10 * MINUTE);
    expect((await status()).load[0].plannedAt).toBe(new Date().toISOString());

    await world.ok("DELETE", `${PATH}/load`);
    expect(await target()).toEqual({});
  });

  test("following the trend meets a surge, and the plan stands in when samples stop", async () => {
    await update({ plan: { follow: true } });
    await world.ok(
      "POST",
      `${PATH}/load`,
      samples(21 * 48, (time) => (Date.now() - time < 3 * HOUR ? 50 : 10)),
    );
    const { target: surge, causes } = await world.ok("GET", `${PATH}/target`);
    expect(surge.web).toBeGreaterThanOrEqual(40);
    expect(causes).toMatchObject([{ source: "trend" }]);
    await world.advance(SLOT);
    expect(await target()).toEqual({ web: 10 });
  });

  test("only eight weeks of samples are kept", async () => {
    await update({});
    const days = samples(70 * 48, () => 1).filter((_, index) => index % 48 === 0);
    await world.ok("POST", `${PATH}/load`, days.slice(0, 30));
    expect(await world.ok("POST", `${PATH}/load`, days)).toEqual({ stored: 57, tooOld: 13 });
    expect(await world.storedRecords()).toBe(57 + 2); // With the two heads.
  });

  test.each([
    [{ windows: { "Mars/Olympus": [] } }, "windows.Mars/Olympus"],
    [{ windows: { UTC: [{ duration: "0900-2500", web: 1 }] } }, "windows.UTC[0].duration"],
    [{ windows: { UTC: [{ duration: "0900-1000", web: -1 }] } }, "windows.UTC[0].web"],
    [{ floor: { web: 1.5 } }, "floor.web"],
    [{ destination: { type: "heroku", app: "../x" } }, "destination.app"],
    [{ plan: { serviceTime: "100" } }, "plan.serviceTime"],
    [{ plan: { planFor: { UTC: 5 } } }, "plan.customers"],
    [{ dryrun: false }, "dryrun"],
  ])("%j is refused, naming %s, and nothing is stored", async (settings, field) => {
    expect(await world.http("PATCH", PATH, settings)).toMatchObject({
      status: 400,
      body: { field },
    });
    expect(await world.storedRecords()).toBe(0);
  });

  test("a sample from the future, a second schedule for an app and an unset destination are refused", async () => {
    await goLive();
    const future = { time: "2041-01-01T00:00:00Z", interval: "5m", count: 1 };
    expect((await world.http("POST", `${PATH}/load`, [future])).body.field).toBe("[0].time");
    expect((await world.http("PATCH", "/v1/schedules/other", { destination: HEROKU })).status).toBe(
      409,
    );
    await world.restart({});
    expect((await world.http("PATCH", PATH, { destination: HEROKU })).body.detail).toMatch(
      /scaling.heroku/,
    );
  });

  test("the service plans its own senders, and warns where the rate limit will be passed", async () => {
    expect(await world.ok("GET", "/v1/capacity")).toMatchObject({
      slots: [],
      problem: expect.stringContaining("7 days"),
    });
    for (let day = 0; day < 8; day++) {
      await world.push(likes(90, {}, day * 90));
      await world.advance(DAY);
    }
    const { usage, slots, warnings } = await world.ok("GET", "/v1/capacity?sendsPerSecond=0.0005");
    expect(usage.map(({ events, emails }) => [events, emails])).toEqual(Array(8).fill([90, 1]));
    expect(slots[0]).toMatchObject({
      time: "00:00",
      eventsPerSecond: 0.05,
      senders: 1,
      isOverLimit: true,
    });
    expect(warnings).toHaveLength(7);
    expect((await world.ok("GET", "/v1/capacity?sendsPerSecond=1")).warnings).toEqual([]);
  });
}
