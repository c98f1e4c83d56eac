// From a verified delivery to events on disk. One event that cannot be taken stops no other.

import type { SumbucketEvent, TopicEvent } from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { formatCount } from "../../core/text.ts";
import { WorkBudget } from "../../core/work-budget.ts";
import { forEachLimited } from "../../runtime/concurrency.ts";
import type { Messenger } from "../../runtime/ports.ts";
import type { SumbucketApi } from "../api/api.ts";
import { tooLarge } from "../api/batch.ts";
import { type Delivery, digestOf, type Item } from "./delivery.ts";
import type { Routed } from "./router.ts";
import type { EventSource } from "./source.ts";
import { type Report, reportOf, takeAlerts } from "./take-alerts.ts";
import type { Tally } from "./tally.ts";

type Outgoing = Routed & { report?: Report };

export async function takeEvents(
  source: EventSource,
  delivery: Delivery,
  { api, messenger }: { api: SumbucketApi; messenger: Messenger },
  tally: Tally,
): Promise<void> {
  const { events, unsentEnds } = mapEvents(source, delivery, tally);
  const shares = byDestination(events, tally);
  const reports = shares.flat().flatMap(({ report }) => report ?? []);
  await takeAlerts(source.name, [...unsentEnds, ...reports], messenger, tally);
  await forEachLimited(shares, async (share) => {
    for (const batch of inBatches(share.filter(({ report }) => !report)))
      await store(api, batch, tally);
  });
}

function mapEvents(source: EventSource, delivery: Delivery, tally: Tally) {
  const { root, payloads, describe, ignored = 0 } = source.read(delivery);
  tally.result.ignored += ignored;
  const events: Outgoing[] = [];
  const unsentEnds: Report[] = [];
  const work = new WorkBudget();
  let bodyDigest: string | undefined;
  for (const [index, given] of payloads.slice(0, LIMITS.eventsPerRequest).entries()) {
    const spareId = (): string => {
      bodyDigest ??= digestOf(delivery.body);
      return `${bodyDigest}/${index}`;
    };
    let item: Item | undefined;
    try {
      item = describe(given, index);
      const { draft, payload, alert } = item;
      const routed = source.route(
        draft,
        { payload, root, headers: delivery.headers, work },
        spareId,
      );
      if (!routed) {
        tally.result.ignored++;
        if (alert && !alert.isFiring) unsentEnds.push(reportOf(source.name, alert));
        continue;
      }
      tally.warn(routed.warnings);
      events.push(alert ? { ...routed, report: reportOf(source.name, alert, routed) } : routed);
    } catch (error) {
      tally.refuse(1, error, item?.draft.title);
    }
  }
  const excess = payloads.length - LIMITS.eventsPerRequest;
  if (excess > 0) {
    tally.refuse(excess, tooLarge("A webhook", `${formatCount(LIMITS.eventsPerRequest)} events`));
  }
  return { events, unsentEnds };
}

function byDestination(events: Outgoing[], tally: Tally): Outgoing[][] {
  const shares = new Map<string, Outgoing[]>();
  for (const outgoing of events) {
    const { kind, name } = outgoing.to;
    const share = shares.get(name);
    if (share) share.push(outgoing);
    else if (shares.size < LIMITS.accountsPerRequest) shares.set(name, [outgoing]);
    else {
      const error = tooLarge("A webhook", `${LIMITS.accountsPerRequest} ${kind}s`);
      tally.refuse(1, error, outgoing.event.title);
    }
  }
  return [...shares.values()];
}

function* inBatches(share: Outgoing[]): Generator<Outgoing[]> {
  let batch: Outgoing[] = [];
  let bytes = 0;
  for (const outgoing of share) {
    if (bytes + outgoing.bytes > LIMITS.requestBytes / 2) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(outgoing);
    bytes += outgoing.bytes;
  }
  if (batch.length > 0) yield batch;
}

/** All of `batch` has one destination. */
function store(api: SumbucketApi, batch: Routed[], tally: Tally): Promise<void> {
  const { kind, name } = (batch[0] as Routed).to;
  const events = batch.map(({ event }) => event);
  return tally.store(
    events.map(({ title }) => title),
    () =>
      kind === "topic"
        ? api.publish(name, events as TopicEvent[])
        : api.push(events as SumbucketEvent[]),
  );
}
