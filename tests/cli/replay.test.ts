import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { csvOf, MAIN, sumbucket } from "./run.ts";

const TRACE = "time,account\n0.25,ann\n0.25,ann\n-3,bo\n4000,ann\n";
const LONE_EVENTS = csvOf(
  Array.from({ length: 5000 }, (_, index) => ({ time: index * 3600, account: "ann", type: "" })),
);

test("summarises a file and checks the promises", ({ onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), "sumbucket-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "trace.csv"), TRACE);
  const { status, stdout, stderr } = sumbucket(["replay", join(folder, "trace.csv")]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("4 events for 2 accounts over 1h 7m: 3 emails");
  expect(stdout.match(/^Kept: /gm)).toHaveLength(3);
});

test("--sends prints a row per email, as CSV or JSON", () => {
  expect(sumbucket(["replay", "-", "--sends"], TRACE).stdout).toBe(
    "time,account,count,reason\n-3,bo,1,first\n0.25,ann,2,first\n4000,ann,1,quiet\n",
  );
  const { stdout } = sumbucket(["replay", "-", "--sends", "--json", "--account", "ann"], TRACE);
  expect(JSON.parse(stdout)).toEqual([
    { time: 0.25, account: "ann", count: 2, reason: "first" },
    { time: 4000, account: "ann", count: 1, reason: "quiet" },
  ]);
});

test("--kinds prints each row's kind, in the rows' order and under their own numbers", () => {
  const rows = [
    "9,bo,Connection to 10.0.0.1 timed out",
    "5,ann,Connection to 10.0.0.2 timed out",
    "7,ann,Disk failed on db-3",
    "1,ann,Connection to 10.0.0.3 timed out",
  ];
  const kinds = (...flags) =>
    sumbucket(["replay", "-", "--kinds", ...flags], ["time,account,message", ...rows].join("\n"));
  const [, ...all] = /^row,kind\n1,(\d+)\n2,(\d+)\n3,(\d+)\n4,\2\n$/.exec(kinds().stdout);
  expect(new Set(all).size).toBe(3);
  const own = JSON.parse(kinds("--account", "ann", "--json").stdout);
  expect(own.map(({ row, kind }) => [row, kind === own[0].kind])).toEqual([
    [2, true],
    [3, false],
    [4, true],
  ]);
  expect(kinds("--sends")).toMatchObject({ status: 1, stderr: expect.stringContaining("--kinds") });
});

test("a new kind in a log's storm is sent early", () => {
  const lines = Array.from({ length: 1200 }, (_, second) => {
    const message = second === 700 ? "ERROR Disk failed on db-3" : `WARN Job ${second} timed out`;
    return `${new Date(Date.UTC(2024, 2, 1, 12, 0, second)).toISOString()} ${message}`;
  });
  const sends = (...flags) => sumbucket(["replay", "-", "--sends", ...flags], lines.join("\n"));
  expect(sends().stdout.match(/,new-kind$/gm)).toHaveLength(1);
  expect(sends("--policy", '{"newKindsPerHour":0}').stdout).toMatch(/^time(?!.*new-kind)/s);
  expect(sumbucket(["replay", "-", "--news"], lines.join("\n")).stdout).toBe(
    "time,account,news,title\n1709295121,default,new,Disk failed on db-3\n",
  );
});

test("--series writes all of a long output", () => {
  const lines = sumbucket(["replay", "-", "--series"], LONE_EVENTS).stdout.trimEnd().split("\n");
  expect(lines.slice(0, 3)).toEqual([
    "time,account,count,speed,acceleration",
    "0,ann,1,0,0",
    "60,ann,0,-0.5,-0.25",
  ]);
  expect(lines).toHaveLength(1 + 5000 * 16);
});

test("a reader that leaves early is no error", async () => {
  const child = spawn(process.execPath, [MAIN, "replay", "-", "--series"]);
  child.stdin.end(LONE_EVENTS);
  child.stdout.once("data", () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect([status, stderr]).toEqual([0, ""]);
});

test("--compare says that the peers are models", () => {
  const { stdout } = sumbucket(["replay", "-", "--compare"], TRACE);
  expect(stdout).toMatch(/^sumbucket +3 +1\.000 /m);
  expect(stdout).toContain("Peers are models");
  const json = JSON.parse(sumbucket(["replay", "-", "--compare", "--json"], TRACE).stdout);
  expect(json).toMatchObject({ optimum: { emails: 3 }, note: expect.stringContaining("models") });
});

test("says on standard error when it found no account column", () => {
  const { stdout, stderr } = sumbucket(["replay", "-", "--json"], "time,device\n1,a\n2,b\n");
  expect(stderr).toContain("--account-column");
  expect(JSON.parse(stdout).accounts).toBe(1);
});

test("flags override --policy", () => {
  const policy = '{"policy":{"maxWait":"9m","minWait":"1s"}}';
  const args = ["replay", "-", "--json", "--policy", policy, "--min-wait", "2s"];
  expect(JSON.parse(sumbucket(args, TRACE).stdout)).toMatchObject({
    longestWaitSeconds: 2,
    policy: { maxWait: "9m", minWait: "2s" },
  });
});

test("accounts stay text in a spreadsheet, and numbers stay numbers", () => {
  const accounts = ["=1+1", "@ann", "-5", "-5+1", "+1", "a,b", "=x\ny"];
  const trace = JSON.stringify(accounts.map((account, index) => ({ time: index - 1, account })));
  expect(sumbucket(["replay", "-", "--sends"], trace).stdout.split(",1,first\n")).toEqual([
    `time,account,count,reason\n-1,"'=1+1"`,
    `0,"'@ann"`,
    "1,-5",
    `2,"'-5+1"`,
    `3,"'+1"`,
    '4,"a,b"',
    `5,"'=x\ny"`,
    "",
  ]);
});

test("text from the trace cannot drive the terminal", () => {
  const trace = "time,account\n1,\x1b[2J\x9b1m\n";
  const { stderr } = sumbucket(["replay", "-", "--account", "ann"], trace);
  expect(stderr).toContain('it has "\\u001b[2J\\u009b1m"');
});

test.for([
  [["-"], "time,device\n1,a\nsoon,a\n", 'standard input: line 3: cannot read the time "soon"'],
  [["missing.csv"], "", "missing.csv: no such file or directory"],
  [["-", "--max-wait", "10"], "", "--max-wait must be a duration"],
  [["-", "--policy", "{"], "", "--policy must be a JSON object"],
  [["-", "--policy", '{"wait":"1m"}'], "", "--policy: wait is not a setting"],
  [["-", "--sends", "--series"], "", "cannot be used with"],
] as const)("refuses %j in one line", ([args, input, message]) => {
  const { status, stdout, stderr } = sumbucket(["replay", ...args], input);
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringContaining(message)]);
  expect([status, stdout]).toEqual([1, ""]);
});
