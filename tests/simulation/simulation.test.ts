import { setImmediate } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { loadCore } from "../../js/apps/node/core.ts";
import { DEFECTS } from "./defects.ts";
import { FAULTS } from "./faults.ts";
import { simulate } from "./simulate.ts";

const SEEDS = 200;
const CRASHED_SEEDS = [1, 3];
const SEEDS_TO_FIND_A_DEFECT = 2000;

const core = await loadCore();

// A run never yields to the event loop, which the test runner needs now and then.
beforeEach(() => setImmediate());

test("every promise holds under every fault", async () => {
  const struck = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const outcome = await simulate(core, seed);
    expect(outcome.violation, `npm run simulate -- --trace ${seed}`).toBeUndefined();
    for (const fault of outcome.struck.keys()) struck.add(fault);
  }
  expect(FAULTS.filter((fault) => !struck.has(fault))).toEqual([]);
});

test.for(CRASHED_SEEDS)("seed %i survives a crash around each commit and send", async (seed) => {
  const { crashPoints } = await simulate(core, seed, { crashAt: 0 });
  expect(crashPoints).toBeGreaterThan(20);
  for (let crashAt = 1; crashAt <= crashPoints; crashAt++) {
    const { violation, struck } = await simulate(core, seed, { crashAt });
    expect(violation, `npm run simulate -- --trace ${seed} --crash-at ${crashAt}`).toBeUndefined();
    expect(struck.size).toBe(1);
  }
});

test("a seed replays exactly", async () => {
  const storyOf = async (seed) => {
    const lines = [];
    await simulate(core, seed, { onNote: (line) => lines.push(line) });
    return lines;
  };
  const first = await storyOf(7);
  expect(await storyOf(8)).not.toEqual(first);
  expect(await storyOf(7)).toEqual(first);
});

test.for(DEFECTS)("it finds that $what", async ({ breaks, seed: pinned, ...defect }) => {
  const isFoundBy = async (seed) =>
    (await simulate(core, seed, { defect })).violation?.startsWith(`${breaks}:`);
  if (await isFoundBy(pinned)) return;

  // Any change to the order of messages gives each seed another story.
  let seed = 1;
  while (seed <= SEEDS_TO_FIND_A_DEFECT && !(await isFoundBy(seed))) seed++;
  expect(seed, `No seed breaks "${breaks}"`).toBeLessThanOrEqual(SEEDS_TO_FIND_A_DEFECT);
  // Not console, which is silent unless a test fails.
  process.stderr.write(`Pin seed ${seed} in defects.ts for "${defect.what}"\n`);
});
