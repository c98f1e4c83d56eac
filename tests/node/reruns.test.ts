// A step that needs something is run again from the start. Some of that work can be spared.
import { expect, test, vi } from "vitest";
import { step } from "../../js/runtime/engine.ts";
import { HOUR, likes, useWorld } from "../behaviour/world.ts";
import { startNodeRuntime } from "./virtual-runtime.ts";

vi.mock("../../js/runtime/engine.ts", { spy: true });

const world = useWorld(startNodeRuntime);

test("no step is run only to learn that a new actor has no records", async () => {
  step.mockClear();
  await world.push(likes(1));
  await world.advance(1000);
  expect(world.counts()).toEqual([1]);
  expect(step.mock.results.flatMap(({ value }) => value.needs?.reads ?? [])).toEqual([]);
});

test("a recap that is carried past its rendering is stored as one that is read again", async () => {
  await world.push(likes(300));
  await world.advance(HOUR);
  const isCarried = ({ to }) => to === 0;
  const last = step.mock.calls.findLastIndex(([, { pages }]) => pages?.some(isCarried));
  const [core, input, blobs] = step.mock.calls[last];
  const stepWith = (pages) => step(core, { ...input, pages }, blobs);
  const stepped = stepWith(input.pages);
  expect(stepped.commit).not.toBeNull();
  expect(stepWith(input.pages.filter((page) => !isCarried(page)))).toEqual(stepped);

  // It is not read again: its events can be left out.
  const isOfEvents = ({ from }) => from >= 64 * 2 ** 43;
  expect(input.pages.some(isOfEvents)).toBe(true);
  expect(stepWith(input.pages.filter((page) => !isOfEvents(page)))).toEqual(stepped);
});
