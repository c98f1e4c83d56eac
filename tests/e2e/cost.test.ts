import { expect, test } from "vitest";
import { ROOT } from "../../js/scripts/run.ts";
import { loneEvents, meter } from "../bench/targets/billing.ts";
import { bundle } from "../bench/targets/workerd.ts";
import { sandboxOf } from "./processes.ts";

const EVENTS = 400;

test("a lone event costs few rows and calls on Durable Objects, until it has expired", async (t) => {
  const sandbox = sandboxOf(t);
  const script = await bundle(sandbox, { name: "", root: ROOT }, "metered.ts");
  const { emails, rowsWritten, objectRequests } = await meter(sandbox, script, loneEvents(EVENTS));
  expect(emails).toBe(EVENTS);
  expect(rowsWritten / EVENTS).toBeLessThanOrEqual(8);
  expect(objectRequests / EVENTS).toBeLessThanOrEqual(5.8);
});
