import { expect, test } from "vitest";
import { ANN, DAY, useWorld } from "../behaviour/world.ts";
import { startNodeRuntime } from "./virtual-runtime.ts";

const world = useWorld(startNodeRuntime);

const publish = (key, value) =>
  world.ok("POST", "/v1/topics/plant/events", { type: "reading", fact: { key, value } });

test("a subscriber's rule still sees a fact that its topic has only heard repeated", async () => {
  const when = {
    all: [
      { fact: "mode", op: "==", value: "run" },
      { fact: "pressure", op: ">", value: 5 },
    ],
  };
  await world.update({ rules: { overpressure: { when } } });
  await world.ok("POST", "/v1/topics/plant/subscribers", { account: ANN });
  for (let report = 0; report < 80; report++) {
    await publish("mode", "run");
    await world.advance(DAY / 4);
  }
  expect(world.counts()).toEqual([1]);
  // The first report, and then one for each quarter of the 7 days' retention.
  expect((await world.status()).counters).toMatchObject({ deliveries: 12, unchanged: 11 });

  await publish("pressure", 6);
  expect(world.mailbox.sent.map(({ stream }) => stream)).toContain("rules");
});
