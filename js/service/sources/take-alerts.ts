// Hands a delivery's alerts to their source's actor, which decides what is told, and tells it.
import { SumbucketError } from "../../core/errors.ts";
import type { AlertReportInput, IntakeResult } from "../../core/generated/messages.ts";
import { groupBy } from "../../core/lists.ts";
import { formatCount, shortened } from "../../core/text.ts";
import { ActorClient, ALERTS, type Alerts } from "../../runtime/actor-client.ts";
import { log } from "../../runtime/log.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { readReply } from "../../runtime/replies.ts";
import { resultOfOne } from "../api/intake.ts";
import { type ReportedEvent, reportedLine } from "./alert-events.ts";
import { digestOf, type ReportedAlert } from "./delivery.ts";
import type { Routed } from "./router.ts";
import type { Tally } from "./tally.ts";

/** Of one call, which is one turn of the actor. */
const MOST = { reports: 2000, characters: 2_000_000 };
/** Of one alert's labels as they are kept. */
const LABEL_CHARACTERS = { each: 256, all: 2000 };

export type Report = Required<AlertReportInput>;

/** With no `routed`, the source's settings leave it out, but it still ends the alert. */
export function reportOf(source: string, alert: ReportedAlert, routed?: Routed): Report {
  const { identity, key, labels, isFiring, startedAtMs = null, endedAtMs = null } = alert;
  const { account: _, email = "", ...event } = routed?.event ?? {};
  const { name, state, runbook } = alert;
  const reported: ReportedEvent = {
    event,
    summary: { name, state, isFiring, runbook },
    identity: `${source}/${digestOf(identity)}`,
  };
  return {
    id: /^[\w-]{1,40}$/.test(identity) ? identity : digestOf(identity),
    ...{ isFiring, startedAtMs, endedAtMs },
    labels: keptLabels(labels),
    title: event.title ?? "",
    event: routed ? JSON.stringify(reported) : "",
    to: { isTopic: routed?.to.kind === "topic", name: routed?.to.name ?? "" },
    address: email,
    oldKey: digestOf(JSON.stringify([routed?.to, key])).slice(0, 12),
  };
}

/** The longest give way, as they are the least likely to be silenced by. */
function keptLabels(labels: Record<string, string>): Record<string, string> {
  const entries = Object.entries(labels).map(
    ([name, value]) => [name, shortened(value, LABEL_CHARACTERS.each)] as const,
  );
  const sizeOf = ([name, value]: readonly [string, string]) => name.length + value.length + 8;
  let room = LABEL_CHARACTERS.all;
  const kept = new Set(
    entries
      .toSorted((a, b) => sizeOf(a) - sizeOf(b))
      .filter((entry) => {
        room -= sizeOf(entry);
        return room >= 0;
      }),
  );
  return Object.fromEntries(entries.filter((entry) => kept.has(entry)));
}

export async function takeAlerts(
  source: string,
  reports: Report[],
  messenger: Messenger,
  tally: Tally,
): Promise<void> {
  const alerts: Alerts = new ActorClient(ALERTS, messenger);
  for (const batch of inBatches(reports)) {
    try {
      const round = await alerts.ask(source, "report", batch);
      tally.add({ accepted: round.accepted, duplicates: round.duplicates, unchanged: 0 });
      const titles = new Map(batch.map(({ id, title }) => [id, title]));
      for (const { to, ids, reply } of round.parcels) {
        await tally.store(
          ids.map((id) => titles.get(id)),
          () => resultOfOne(to, ids.length, async () => readReply<IntakeResult>(reply)),
        );
      }
      if (round.firingPushedOut > 0) {
        const limit = formatCount(round.limit);
        tally.warn([`Over ${limit} alerts are firing: the oldest may be repeated`]);
      }
    } catch (error) {
      if (error instanceof SumbucketError && error.code === "damaged") {
        log("error", "alerts-not-recorded", error, { source });
        await passOn(batch, messenger, tally);
      } else {
        tally.refuse(batch.length, error, batch[0]?.title, true);
      }
    }
  }
}

/** An alert must get through even when its source's record is damaged. Ids stop most repeats. */
async function passOn(reports: Report[], messenger: Messenger, tally: Tally): Promise<void> {
  const told = reports.filter(({ event }) => event);
  for (const [name, share] of groupBy(told, ({ to }) => to.name)) {
    const { to } = share[0] as Report;
    const lines = share.map(({ event, address }) => reportedLine(JSON.parse(event), to, address));
    const [kind, operation] = to.isTopic ? ["topic", "publish"] : ["account", "ingest"];
    const take = async () =>
      readReply<IntakeResult>(await messenger.call({ kind, name }, operation, lines.join("")));
    await tally.store(
      share.map(({ title }) => title),
      () => resultOfOne(to, share.length, take),
    );
  }
}

function* inBatches(reports: Report[]): Generator<Report[]> {
  let batch: Report[] = [];
  let characters = 0;
  for (const report of reports) {
    if (batch.length === MOST.reports || characters >= MOST.characters) {
      yield batch;
      [batch, characters] = [[], 0];
    }
    batch.push(report);
    characters += report.event.length;
  }
  if (batch.length > 0) yield batch;
}
