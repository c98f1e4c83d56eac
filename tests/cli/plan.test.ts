import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { counts, csv, MINUTE, routerLine, rush } from "../capacity/loads.ts";
import { sandboxOf } from "../e2e/processes.ts";
import { sumbucket } from "./run.ts";

const LOAD = csv(counts(16, rush));

test("plans a router log beside a table, draws the week, and writes what scale reads", (t) => {
  const path = (
    (folder) => (name) =>
      join(folder, name)
  )(sandboxOf(t).folder());
  const lines = counts(7, () => 0, 5 * MINUTE).map(([time]) => routerLine(time, 900_000));
  writeFileSync(path("router.log"), lines.join("\n"));
  const { stdout, stderr } = sumbucket(
    [
      ...["plan", path("router.log"), "worker=-", "--service-time", "worker=1s"],
      ...["--threads", "worker=2", "--out", path("s.json"), "--svg", path("week.svg")],
    ],
    LOAD,
  );
  expect(stderr).toBe("");
  expect(stdout).toMatch(/Mon 17:00 +60\/s +1s +60 +0 +2 +30 +\+25/);
  expect(stdout).toContain(`Fri  ${"▂".repeat(34)}█${"▂".repeat(13)}    30`);
  expect(readFileSync(path("week.svg"), "utf8")).toContain("<title>Mon 17:00: 30 for 60/s x 1s");

  const due = sumbucket([
    "scale",
    path("s.json"),
    "--at",
    "2025-03-04 18:10",
    "--tz",
    "Europe/Paris",
    "--json",
  ]);
  expect(JSON.parse(due.stdout).target).toEqual({ web: 3, worker: 30 });
});

test("--backtest --slots prints time,servers from day 15 on", () => {
  const { stdout } = sumbucket(
    ["plan", "-", "--service-time", "1s", "--backtest", "--slots"],
    LOAD,
  );
  const lines = stdout.trimEnd().split("\n");
  expect(lines.slice(0, 2)).toEqual(["time,servers", "2024-02-19T00:00:00Z,10"]);
  expect(lines).toHaveLength(1 + 2 * 48);
});

test("a zone that a schedule has twice is refused, and not half lost", () => {
  const zone = (web) => `"Europe/Paris": [{"duration": "0900-1000", "web": ${web}}]`;
  expect(sumbucket(["scale", "-"], `{${zone(60)}, ${zone(5)}}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Europe/Paris comes twice"),
  });
});

test.for([
  [["plan", "-"], "--service-time is required"],
  [["plan", "-", "--service-time", "1s", "--threads", "web=x"], "--threads must be a number"],
  [["plan", "-", "--tz", "Paris"], "--tz must be a time zone"],
  [["scale", "-"], "standard input: not JSON"],
])("%j gives one line", ([args, message]) => {
  const { status, stdout, stderr } = sumbucket(args, LOAD);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(message)]);
});
