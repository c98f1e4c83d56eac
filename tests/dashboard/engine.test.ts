// What the preview shows, against what the service does with the same events.
import { expect, test } from "vitest";
import { renderSend } from "../../js/apps/dashboard/engine/email.ts";
import { outcomeOf } from "../../js/apps/dashboard/engine/outcome.ts";
import { timelineOf } from "../../js/apps/dashboard/engine/timeline.ts";
import { readTraffic } from "../../js/apps/dashboard/engine/traffic.ts";
import { liveStreams } from "../../js/apps/dashboard/live/live-streams.ts";
import {
  eventsOf,
  generatedTraffic,
  SCENARIOS,
  START_TIME,
} from "../../js/apps/dashboard/preview/scenarios.ts";
import { outageEvent, sampleEvent, socialType } from "../../js/apps/dashboard/sample-events.ts";
import { compare, replaySeries } from "../../js/apps/preview/index.ts";
import { ANN, useWorld } from "../behaviour/world.ts";
import { startNodeRuntime } from "../node/virtual-runtime.ts";

const world = useWorld(startNodeRuntime);

const burstFrom = (startTime) =>
  Array.from({ length: 70 }, (_, index) => ({
    time: startTime + 2 * index + (index < 60 ? 0.5 : 2000),
    type: socialType(((index * 37) % 100) / 100),
  }));
const withoutLinks = (text) =>
  text.replace(/https:\/\/acme\.example\/(notify\/)?[rup]\b[^\s"]*/g, "");

test("a previewed email is the one that the service sends, at the same time", async () => {
  // With no name, which would head the email.
  await world.restart({ from: "notify@acme.example" });
  const events = burstFrom(Date.now() / 1000);
  for (const [index, { time, type }] of events.entries()) {
    await world.advance(1000 * time - Date.now());
    await world.push({ account: ANN, ...sampleEvent(type, index) });
  }
  await world.advance(3_600_000);

  const outcome = await outcomeOf(generatedTraffic(events.toReversed()), {});
  expect(outcome.marks.map(({ count }) => count)).toEqual([1, 59, 1, 9]);
  expect(world.mailbox.sent).toHaveLength(4);
  for (const sent of world.mailbox.sent) {
    const { mark, subject, html } = await renderSend(outcome, sent.number);
    expect([Math.round(1000 * mark.time), mark.reason]).toEqual([sent.sentAtMs, sent.reason]);
    expect([subject, withoutLinks(html)]).toEqual([sent.subject, withoutLinks(sent.html)]);
  }
});

test("so is each email of a storm with titles, in which a new kind comes", async () => {
  await world.restart({ from: "notify@acme.example" });
  const shift = Date.now() / 1000 - START_TIME;
  const storm = { ...SCENARIOS.outage, minutes: 15, eventsPerMinute: () => 30 };
  const events = Array.from(eventsOf(storm), (event) => ({ ...event, time: event.time + shift }));
  for (const { time, ...event } of events) {
    await world.advance(Math.round(1000 * time) - Date.now());
    await world.push({ account: ANN, ...event });
  }
  await world.advance(3_600_000);

  const outcome = await outcomeOf(generatedTraffic(events.toReversed()), {});
  expect(outcome.marks.map(({ reason }) => reason)).toContain("new-kind");
  expect(world.mailbox.sent).toHaveLength(outcome.marks.length);
  for (const sent of world.mailbox.sent) {
    const { mark, subject, html } = await renderSend(outcome, sent.number);
    expect([Math.round(1000 * mark.time), mark.reason]).toEqual([sent.sentAtMs, sent.reason]);
    expect([subject, withoutLinks(html)]).toEqual([sent.subject, withoutLinks(sent.html)]);
  }
});

const STORMS = {
  "titles and levels": (index) =>
    index === 300
      ? { title: "Replica db-3 is read-only", level: "critical" }
      : outageEvent(((index * 37) % 100) / 100),
  "actors and groups": (index) => sampleEvent(socialType(((index * 37) % 100) / 100), index),
};

test.for([
  ["titles and levels", "default"],
  ["actors and groups", "social"],
])(
  "an account's replay agrees with it in times, reasons and subjects: %s",
  async ([storm, stream]) => {
    await world.update({ streams: { [stream]: { policy: { maxWait: "20m" } } } });
    for (let index = 0; index < 400; index++) {
      await world.push({ account: ANN, stream, ...STORMS[storm](index) });
      await world.advance(2000);
    }
    await world.advance(3_600_000);

    const { text } = await world.http("GET", `/v1/accounts/${ANN}/trace`);
    const traffic = await readTraffic(new Blob([text]), {});
    const { name, policy } = liveStreams(await world.status())(traffic.accounts[0].name);
    const outcome = await outcomeOf(traffic, { policy });
    const replayed = await Promise.all(
      outcome.marks.map(({ number }) => renderSend(outcome, number, "email", name)),
    );
    expect(traffic.notes).toEqual([]);
    expect(replayed.length).toBeGreaterThan(1);
    expect(
      replayed.map(({ mark, subject }) => [Math.round(1000 * mark.time), mark.reason, subject]),
    ).toEqual(
      world.mailbox.sent.map(({ sentAtMs, reason, subject }) => [sentAtMs, reason, subject]),
    );
  },
);

test("a minute's bucket is what the service's status says as it ends", async () => {
  const startMs = Date.now();
  const events = burstFrom(startMs / 1000).slice(0, 30);
  for (const { time, type } of events) {
    await world.advance(1000 * time - Date.now());
    await world.push({ account: ANN, type });
  }
  await world.advance(startMs + 59_999 - Date.now());
  const { pending, bucketSize } = (await world.status()).streams.default;
  expect(bucketSize).toBeGreaterThan(pending);
  const [first] = await replaySeries(events);
  expect(first).toMatchObject({ count: 30, pending, bucketSize });
});

test("a long trace is cut down to a screenful that keeps its peak and the chosen email", async () => {
  const lone = Array.from({ length: 5000 }, (_, hour) => ({ time: 3600 * hour, type: "like" }));
  const events = [...lone, ...burstFrom(3600 * 2500 + 1200)];
  const outcome = await outcomeOf(generatedTraffic(events), {});
  const timeline = await timelineOf(outcome, { email: 4321 });
  expect(timeline.times.length).toBeLessThan(1010);
  expect(Math.max(...timeline.columns.events)).toBe(30);
  expect(timeline.marks.length).toBeLessThanOrEqual(300);
  expect(timeline.marks.map(({ count }) => count)).toContain(59);
  expect(timeline.marks.map(({ number }) => number)).toContain(4321);

  const { peers, optimum } = await compare(events);
  const countsOf = (rules) => rules.map(({ name, emails }) => [name, emails]);
  expect(countsOf(timeline.rivals)).toEqual(countsOf([...peers, optimum]));
});

test("an email of a clock that starts before zero has its own time", async () => {
  const outcome = await outcomeOf(generatedTraffic([{ time: -90, type: "like" }]), {});
  expect((await renderSend(outcome, 1)).text).toContain("31 Dec 1969, 23:58 UTC");
});
