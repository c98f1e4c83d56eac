// From a verified delivery to events on disk. One event that cannot be taken stops no other.

import type { AlertReportInput as AlertReport } from "../../core/generated/messages.ts";
import type { SumbucketEvent, TopicEvent } from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { formatCount } from "../../core/text.ts";
import { WorkBudget } from "../../core/work-budget.ts";
import type { Alerts } from "../../runtime/actor-client.ts";
import { forEachLimited } from "../../runtime/concurrency.ts";
import { log } from "../../runtime/log.ts";
import type { SumbucketApi } from "../api/api.ts";
import { tooLarge } from "../api/batch.ts";
import { ALERT, type AlertMark } from "../api/event-lines.ts";
import { NotStoredError } from "../api/not-stored.ts";
import { type Delivery, digestOf, type Item } from "./delivery.ts";
import type { Routed } from "./router.ts";
import type { EventSource } from "./source.ts";
import type { Tally } from "./tally.ts";

type Outgoing = Routed & { alert?: { report: AlertReport; mark: AlertMark } };

export async function takeEvents(
  source: EventSource,
  delivery: Delivery,
  { api, alerts }: { api: SumbucketApi; alerts: Alerts },
  tally: Tally,
): Promise<void> {
  const news = await withoutOldAlerts(mapEvents(source, delivery, tally), source, alerts, tally);
  const stored: Outgoing[] = [];
  await forEachLimited(byDestination(news, tally), async (share) => {
    for (const batch of inBatches(share)) stored.push(...(await store(api, batch, tally)));
  });

  const told = stored.flatMap(({ alert }) => (alert && !alert.mark.isRepeat ? alert.report : []));
  if (told.length === 0) return;
  const noted = await alerts.ask(source.name, "told", told).catch(carryOn(source));
  if (noted?.firingPushedOut) {
    tally.warn([`Over ${formatCount(noted.limit)} alerts are firing: the oldest may be repeated`]);
  }
}

function mapEvents(source: EventSource, delivery: Delivery, tally: Tally): Outgoing[] {
  const { root, payloads, describe, ignored = 0 } = source.read(delivery);
  tally.result.ignored += ignored;
  const events: Outgoing[] = [];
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
        continue;
      }
      tally.warn(routed.warnings);
      events.push(alert ? asAlert(routed, alert, source) : routed);
    } catch (error) {
      tally.refuse(1, error, item?.draft.title);
    }
  }
  const excess = payloads.length - LIMITS.eventsPerRequest;
  if (excess > 0) {
    tally.refuse(excess, tooLarge("A webhook", `${formatCount(LIMITS.eventsPerRequest)} events`));
  }
  return events;
}

function asAlert(routed: Routed, alert: NonNullable<Item["alert"]>, source: EventSource): Outgoing {
  // For each destination, so that whoever takes over the alerts hears of those still firing.
  const scoped = (text: string): string => digestOf(JSON.stringify([routed.to, text])).slice(0, 12);
  const { key, identity, isFiring, startedAtMs, endedAtMs } = alert;
  return {
    ...routed,
    alert: {
      report: { key: scoped(key), identity: scoped(identity), isFiring, startedAtMs, endedAtMs },
      mark: { ...alert, identity: `${source.name}/${digestOf(identity)}`, isRepeat: false },
    },
  };
}

/** An alert must get through even when its source's record cannot be had; ids still stop most repeats. */
const carryOn =
  (source: EventSource) =>
  (error: unknown): undefined => {
    log("error", "alerts-not-recorded", error, { source: source.name });
  };

async function withoutOldAlerts(
  events: Outgoing[],
  source: EventSource,
  alerts: Alerts,
  tally: Tally,
): Promise<Outgoing[]> {
  const reports = events.flatMap(({ alert }) => alert?.report ?? []);
  if (reports.length === 0) return events;
  const answers = await alerts.ask(source.name, "check", reports).catch(carryOn(source));
  let next = 0;
  return events.flatMap((outgoing) => {
    const { alert, event } = outgoing;
    const news = alert && answers?.[next++];
    if (news === null) tally.result.duplicates++;
    if (!alert || !news) return news === null ? [] : outgoing;
    const { episode, isRepeat } = news;
    return {
      ...outgoing,
      event: episode > 0 ? { ...event, id: `${event.id}/${episode}` } : event,
      alert: { report: { ...alert.report, episode }, mark: { ...alert.mark, isRepeat } },
    };
  });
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
  yield batch;
}

/** Gives those that are now on disk. All of `batch` has one destination. */
async function store(api: SumbucketApi, batch: Outgoing[], tally: Tally): Promise<Outgoing[]> {
  const { kind, name } = (batch[0] as Outgoing).to;
  const events = batch.map(({ event, alert }) =>
    alert ? { ...event, [ALERT]: alert.mark } : event,
  );
  try {
    tally.add(
      await (kind === "topic"
        ? api.publish(name, events as TopicEvent[])
        : api.push(events as SumbucketEvent[])),
    );
    return batch;
  } catch (error) {
    const isPartial = error instanceof NotStoredError;
    if (isPartial) tally.add(error.stored);
    const leftOut = new Set(isPartial ? error.notStored : batch.keys());
    const [first = 0] = leftOut;
    tally.refuse(leftOut.size, error, events[first]?.title, true);
    return batch.filter((_, index) => !leftOut.has(index));
  }
}
