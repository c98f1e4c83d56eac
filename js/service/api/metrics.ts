// Prometheus's text format. Its client library needs Node, and no text here comes from a user.
import type { PacerStatus, ShardTotals } from "../../core/generated/messages.ts";

export const METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

export interface Metric {
  name: string;
  type: "counter" | "gauge" | "histogram";
  help: string;
  /** `tail` follows the name: a histogram's suffix, and labels. */
  samples: [tail: string, value: number][];
}

export function gauge(name: string, help: string, value: number): Metric {
  return { name, type: "gauge", help, samples: [["", value]] };
}

export function counter(
  name: string,
  help: string,
  label: string,
  values: Iterable<[string | number, number]>,
): Metric {
  const samples: Metric["samples"] = Array.from(values, ([key, value]) => [
    `{${label}="${key}"}`,
    value,
  ]);
  return { name, type: "counter", help, samples };
}

export function exposition(metrics: Metric[]): string {
  const lines = metrics.flatMap(({ name, type, help, samples }) => [
    `# HELP ${name} ${help}`,
    `# TYPE ${name} ${type}`,
    ...samples.map(([tail, value]) => `${name}${tail} ${value}`),
  ]);
  return `${lines.join("\n")}\n`;
}

/** From storage, and so the same on every replica and isolate. */
export function serviceMetrics(
  shards: ShardTotals[],
  { inFlight, trouble, pausedUntilMs, queuedUntilMs }: PacerStatus,
  heldSinceMs: number | null,
  nowMs: number,
): Metric[] {
  // An idle shard starts again from 0, which in a sum would look like a reset of them all.
  const byShard = (name: string, help: string, read: (usage: ShardTotals["usage"]) => number) =>
    counter(name, help, "shard", shards.map(({ usage }) => read(usage)).entries());
  const sum = (field: Exclude<keyof ShardTotals, "usage">): number =>
    shards.reduce((total, shard) => total + shard[field], 0);
  const secondsUntil = (atMs: number | null): number => Math.max((atMs ?? 0) - nowMs, 0) / 1000;
  const secondsSince = (atMs: number | null): number =>
    atMs === null ? 0 : Math.max(nowMs - atMs, 1) / 1000;
  return [
    byShard("sumbucket_events_total", "Events accepted.", (usage) => usage.events),
    byShard("sumbucket_emails_total", "Emails sent.", (usage) => usage.emails),
    byShard(
      "sumbucket_sending_seconds_total",
      "Time that the provider took over them.",
      (usage) => usage.sendingMs / 1000,
    ),
    gauge("sumbucket_accounts", "Accounts active within retention.", sum("accounts")),
    gauge(
      "sumbucket_retrying_accounts",
      "Accounts whose mail is being retried.",
      sum("retryingAccounts"),
    ),
    gauge(
      "sumbucket_unreachable_accounts",
      "Accounts whose events wait for an address, or for a stopped destination.",
      sum("unreachableAccounts"),
    ),
    gauge(
      "sumbucket_hold_seconds",
      "Since all sending was put on hold; 0 when it is not.",
      secondsSince(heldSinceMs),
    ),
    gauge("sumbucket_pending_events", "Events not yet emailed.", sum("pending")),
    gauge(
      "sumbucket_failed_events",
      "Events of active accounts whose email failed for good.",
      sum("failed"),
    ),
    gauge("sumbucket_mailer_in_flight", "Paced sends under way.", inFlight),
    gauge(
      "sumbucket_mailer_queue_seconds",
      "Until the last queued account has its turn.",
      secondsUntil(queuedUntilMs),
    ),
    gauge(
      "sumbucket_mailer_pause_seconds",
      "Left of a pause that the provider asked for.",
      secondsUntil(pausedUntilMs),
    ),
    gauge(
      "sumbucket_mailer_trouble_seconds",
      "Since the provider in use, or one that it stands in for, began to fail; otherwise 0.",
      secondsSince(trouble?.sinceMs ?? null),
    ),
  ];
}
