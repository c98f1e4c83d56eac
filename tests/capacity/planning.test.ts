import { describe, expect, test } from "vitest";
import { loadPreviewCore } from "../../js/apps/preview/core.ts";
import { backtest, plan, readLoad, scale } from "../../js/apps/preview/index.ts";
import { senderPlan } from "../../js/service/api/sender-plan.ts";
import { counts, csv, DAY, MINUTE, MONDAY_MS, rush } from "./loads.ts";

const load = await readLoad(csv(counts(28, rush)));
const serviceTime = "1s";
const targetAt = async (schedule, time, floor = {}) =>
  (await scale(schedule, { at: new Date(time), floor })).target;

describe("plan", () => {
  test("shows its working, its hot spots, and a schedule to read", async () => {
    const { processes, schedule } = await plan(load, {
      serviceTime: "500ms",
      threads: 5,
      lead: "5m",
    });
    expect(processes[0].hotSpots[0]).toMatchObject({
      ...{ day: "mon", time: "17:00", rate: 60, serviceSeconds: 0.5, busyThreads: 30 },
      ...{ servers: 6, rise: 5 },
    });
    expect(processes[0].slots.slice(32, 36)).toMatchObject([
      { time: "16:00", servers: 1, running: 1 },
      { time: "16:30", servers: 1, running: 6 },
      { time: "17:00", servers: 6, running: 6 },
      { time: "17:30", servers: 1, running: 1 },
    ]);
    expect(schedule).toEqual({
      UTC: [
        { duration: "0000-1655", days: "mon-fri", web: 1 },
        { duration: "1655-1730", days: "mon-fri", web: 6 },
        { duration: "1730-2359", days: "mon-fri", web: 1 },
        { duration: "0000-2359", days: "sat-sun", web: 1 },
      ],
    });
  });

  test("the schedule asks for the plan's servers in every slot, for every process type", async () => {
    const rows = counts(21, (_, n) => `${900 + ((n * 7919) % 5000)},${(n * 104_729) % 9000}`);
    const two = await readLoad(csv(rows, "time,web,worker"), { countColumn: "web,worker" });
    const options = { serviceTime: { web: "3s", worker: "9s" }, timeZone: "Asia/Kolkata" };
    const { processes, schedule } = await plan(two, options);
    const [web, worker] = processes.map(({ slots }) => slots.map(({ servers }) => servers));
    for (let slot = 0; slot < 336; slot += 5) {
      const time = MONDAY_MS - 330 * MINUTE + slot * 30 * MINUTE;
      expect(await targetAt(schedule, time)).toEqual({ web: web[slot], worker: worker[slot] });
    }
  });

  test("a wait target adds Erlang C's headroom", async () => {
    const calls = await readLoad(csv(counts(7, () => 100)));
    const { schedule } = await plan(calls, { serviceTime: "180s", wait: "20s" });
    expect(schedule).toEqual({ UTC: [{ duration: "0000-2359", web: 14 }] });
  });

  test("a new city gets the profile on its own clocks, in proportion to its customers", async () => {
    const { schedule } = await plan(load, {
      serviceTime,
      customers: 1000,
      planFor: { "Asia/Tokyo": 500 },
    });
    expect(await targetAt(schedule, "2024-06-03T17:00+09:00")).toEqual({ web: 30 });
    const planFor = { UTC: 2000, "Asia/Tokyo": 500 };
    const both = await plan(load, { serviceTime, customers: 1000, planFor });
    expect(await targetAt(both.schedule, "2024-06-03T17:00+09:00")).toEqual({ web: 20 + 30 });
  });

  test("the baseline spikes at the weekend too, which the back-test counts", async () => {
    const { schedule } = await plan(load, { serviceTime, method: "baseline" });
    expect(await targetAt(schedule, "2024-06-02T16:45Z")).toEqual({ web: 35 });
    const [{ scores, slots }] = (await backtest(load, { serviceTime })).processes;
    const needed = 336 * 10 + 5 * 50;
    expect(scores.weekly).toMatchObject({ ratio: 1, shortSlots: 0 });
    expect(scores.baseline.ratio).toBeCloseTo((336 * 10 + 7 * 75) / needed);
    expect(scores.peak.ratio).toBeCloseTo((336 * 60) / needed);
    expect(slots[0]).toMatchObject({ time: "2024-02-19T00:00:00Z", need: 10 });
  });

  test("too little history says how much is needed, and how to get it", async () => {
    const [short, week] = await Promise.all(
      [3, 7].map((days) => readLoad(csv(counts(days, rush)))),
    );
    await expect(plan(short, { serviceTime })).rejects.toThrow(
      /spans 3 days, .*needs 7 days.*Export/,
    );
    await expect(backtest(week, { serviceTime })).rejects.toThrow(/needs 15 days/);
    const mistyped = await readLoad(`${csv(counts(7, rush))}\n2025-02-05T00:00:00Z,1`);
    await expect(plan(mistyped, { serviceTime })).rejects.toThrow(/from 2024-02-05 to 2025-02-05/);
  });

  test.for([
    [{}, "serviceTime"],
    [{ serviceTime: "100" }, "serviceTime"],
    [{ serviceTime, threads: 0 }, "threads"],
    [{ serviceTime, threads: { worker: 2 } }, "threads"],
    [{ serviceTime, floor: 5, ceiling: 4 }, "floor"],
    [{ serviceTime, timeZone: "EST5" }, "timeZone"],
    [{ serviceTime, planFor: { UTC: 1 } }, "customers"],
  ])("refuses %j, naming %s", async ([options, field]) => {
    await expect(plan(load, options)).rejects.toMatchObject({ field });
  });
});

describe("scale", () => {
  const schedule = {
    "America/New_York": [
      { duration: "1645-1715", web: 60, worker: 10 },
      { duration: "1700-1710", worker: 50 },
      { duration: "2200-0200", days: "fri-sat", web: 25 },
    ],
    "Australia/Sydney": [{ duration: "0900-0930", days: ["Monday", "tue"], web: 20 }],
    UTC: [{ duration: "2330-2359", web: 30 }],
  };

  test.for([
    ["2024-01-08T16:44:59-05:00", 15, 5],
    ["2024-01-08T16:45:00-05:00", 60, 10],
    ["2024-07-08T17:05:00-04:00", 60, 50],
    ["2024-01-08T17:15:00-05:00", 20, 5],
    ["2024-01-10T17:15:00-05:00", 15, 5],
    ["2024-01-07T01:59:00-05:00", 25, 5],
    ["2024-01-05T01:59:00-05:00", 15, 5],
    ["2024-01-08T23:59:59Z", 30, 5],
    ["2024-01-09T00:00:00Z", 15, 5],
  ])("at %s: web %i, worker %i", async ([time, web, worker]) => {
    expect(await targetAt(schedule, time, { web: 15, worker: 5 })).toEqual({ web, worker });
  });

  test("names every window in force, and the one that decides", async () => {
    const { causes, unclaimed } = await scale(schedule, { at: new Date("2024-01-08T22:16Z") });
    expect(unclaimed).toEqual(["worker"]);
    expect(causes).toEqual([
      {
        process: "web",
        source: "window",
        servers: 20,
        timeZone: "Australia/Sydney",
        duration: "0900-0930",
        days: "mon-tue",
        decides: true,
      },
    ]);
  });

  test.for([
    [{ duration: "0960-1000", web: 1 }, "UTC[0].duration"],
    [{ duration: "0900-0900", web: 1 }, "UTC[0].duration"],
    [{ web: 1 }, "UTC[0].duration"],
    [{ duration: "0900-1000", web: "20" }, "UTC[0].web"],
    [{ duration: "0900-1000", web: 1.5 }, "UTC[0].web"],
    [{ duration: "0900-1000", days: "mon-fry", web: 1 }, "UTC[0].days"],
    [{ duration: "0900-1000", days: [], web: 1 }, "UTC[0].days"],
    [{ duration: "0900-1000" }, "UTC[0]"],
  ])("refuses %j, naming %s", async ([window, field]) => {
    await expect(scale({ UTC: [window] })).rejects.toMatchObject({ field });
  });
});

test("senders are emails a second times the provider's latency, over all shards", async () => {
  const fromMs = Math.floor(Date.now() / DAY - 28) * DAY;
  const shard = counts(29, rush, 30 * MINUTE, fromMs).map(([time, count]) => ({
    startMs: time.getTime(),
    usage: { events: count, emails: count / 20, sendingMs: (count / 20) * 500 },
  }));
  const limits = { timeZone: "UTC", sendsPerSecond: 5 };
  const { slots, warnings } = senderPlan(await loadPreviewCore(), [...shard, ...shard], limits);
  expect(slots[33]).toMatchObject({ senders: 1, isOverLimit: false });
  expect(slots[34]).toMatchObject({
    emailsPerSecond: 6,
    latencyMs: 500,
    senders: 3,
    isOverLimit: true,
  });
  expect(warnings).toHaveLength(5);
});
