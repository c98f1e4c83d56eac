import { expect, test } from "vitest";
import { csvOf, sumbucket } from "./run.ts";

// Triples on the hour: holding the third event for a fourth never pays.
const TRIPLES = csvOf(
  Array.from({ length: 900 }, (_, index) => ({
    time: Math.floor(index / 3) * 3600 + (index % 3) * 2,
    account: "ann/1",
    type: "",
  })),
);

function replayedCost(...args: string[]): number {
  return JSON.parse(sumbucket(["replay", "-", "--json", ...args], TRIPLES).stdout).cost;
}

test("prints settings for all accounts that lower the cost", () => {
  const { stdout } = sumbucket(["tune", "-"], TRIPLES);
  expect(stdout).toMatch(/lowers the cost of the held-back part by \d/);
  const config = /SUMBUCKET_CONFIG='(.*)'/.exec(stdout)?.[1] ?? "";
  expect(replayedCost("--policy", config)).toBeLessThan(replayedCost());
});

test("prints the request body for one account, and the same settings as JSON", () => {
  const args = ["tune", "-", "--account", "ann/1", "--max-wait", "10m"];
  const lines = sumbucket(args, TRIPLES).stdout.trimEnd().split("\n");
  const { policy } = JSON.parse(sumbucket([...args, "--json"], TRIPLES).stdout);
  expect(lines.at(-2)).toContain("PATCH /v1/accounts/ann%2F1");
  expect(JSON.parse(lines.at(-1) ?? "")).toEqual({ policy });
  expect(policy.maxWait).toBe("10m");
});

test("says when there is too little to tune on", () => {
  const { status, stdout } = sumbucket(["tune", "-"], "1\n2\n3\n");
  expect(stdout).toContain("Too little traffic");
  expect(status).toBe(0);
});
