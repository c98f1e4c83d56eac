// The planner on the service's own load: how many sends must be under way at once, and when the
// provider's rate will not be enough.

import { iso, SLOT_MS } from "../../core/duration.ts";
import type { Usage } from "../../core/generated/messages.ts";
import type { Analysis } from "../../core/module.ts";
import { jobOf } from "../../planning/capacity/jobs.ts";
import { describePlan, planJob } from "../../planning/capacity/plan.ts";
import type { PlannedSlot } from "../../planning/capacity/plan-schema.ts";
import type { SenderPlan } from "../../planning/scaling/schemas.ts";

/** The pacer holds sends to the limit, so demand above it shows as a slot that is nearly full. */
const FULL_SHARE = 0.95;
/** With no time at all there would be no margin to turn back into a rate. */
const LEAST_LATENCY_MS = 1;

interface Limits {
  timeZone: string;
  sendsPerSecond: number;
}

export function senderPlan(
  core: Analysis,
  parts: { startMs: number; usage: Usage }[],
  limits: Limits,
  nowMs = Date.now(),
): SenderPlan {
  const { timeZone, sendsPerSecond } = limits;
  const totals = totalsOf(parts);
  const isOver = (rate: number) => sendsPerSecond > 0 && rate >= FULL_SHARE * sendsPerSecond;
  const weekOf = (read: (usage: Usage) => [count: number, serviceMs: number]): PlannedSlot[] => {
    const cells: number[] = [];
    // A slot with no record was idle. The present one is left out, as it is not over.
    for (let atMs = Math.min(...totals.keys()); atMs + SLOT_MS <= nowMs; atMs += SLOT_MS) {
      cells.push(
        atMs,
        SLOT_MS,
        ...read(totals.get(atMs) ?? { events: 0, emails: 0, sendingMs: 0 }),
      );
    }
    if (cells.length === 0) return [];
    const job = jobOf({ process: "senders", samples: Float64Array.from(cells) }, { timeZone });
    const planned = planJob(core, job, { timeZone });
    return planned.coverage.isEnough ? describePlan(job, planned).slots : [];
  };
  const events = weekOf((usage) => [usage.events, 1000]);
  const slots = weekOf((usage) => [
    usage.emails,
    Math.max(latencyOf(usage) ?? 0, LEAST_LATENCY_MS),
  ]).map(({ day, time, rate, serviceSeconds, marginThreads, servers }, index) => ({
    day,
    time,
    eventsPerSecond: events[index]?.rate ?? 0,
    emailsPerSecond: rate,
    latencyMs: serviceSeconds * 1000,
    senders: servers,
    isOverLimit: isOver(rate + (marginThreads / serviceSeconds || 0)),
  }));
  return {
    ...limits,
    warnings: warningsOf(slots, sendsPerSecond),
    problem: slots.length > 0 ? null : "A plan needs 7 days of the service's own traffic",
    slots,
    usage: [...totals].map(([startMs, usage]) => {
      return {
        time: iso(startMs),
        events: usage.events,
        emails: usage.emails,
        latencyMs: latencyOf(usage),
      };
    }),
  };
}

/** The shards' parts by the start of their slot, oldest first. */
function totalsOf(parts: { startMs: number; usage: Usage }[]): Map<number, Usage> {
  const totals = new Map<number, Usage>();
  for (const { startMs, usage } of parts.toSorted((a, b) => a.startMs - b.startMs)) {
    if (usage.events + usage.emails === 0) continue;
    const { events = 0, emails = 0, sendingMs = 0 } = totals.get(startMs) ?? {};
    totals.set(startMs, {
      events: events + usage.events,
      emails: emails + usage.emails,
      sendingMs: sendingMs + usage.sendingMs,
    });
  }
  return totals;
}

function latencyOf({ emails, sendingMs }: Usage): number | null {
  return emails > 0 ? sendingMs / emails : null;
}

/** One for each run of slots within a day. */
function warningsOf(slots: SenderPlan["slots"], sendsPerSecond: number): string[] {
  const runs: SenderPlan["slots"][] = [];
  slots.forEach((slot, index) => {
    if (!slot.isOverLimit) return;
    if (!slots[index - 1]?.isOverLimit || slot.time === "00:00") runs.push([]);
    runs.at(-1)?.push(slot);
  });
  return runs.map((run) => {
    const most = Number(Math.max(...run.map((slot) => slot.emailsPerSecond)).toPrecision(3));
    const span = `${run[0]?.day} ${run[0]?.time}, for ${run.length / 2} h`;
    return `From ${span}: ${most} emails a second are expected, against a limit of ${sendsPerSecond}. Mail may wait, and recaps grow`;
  });
}
