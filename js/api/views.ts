// Between the core's values and the public shapes.
import type { CoreEmail, CoreEventPage, CoreStatus } from "../core/account-types.ts";
import type { Core } from "../core/module.ts";
import type { FactsOperation } from "../core/operations.ts";
import { formatPolicy } from "../core/policy.ts";
import { publicOverrides } from "./overrides.ts";
import type { AccountStatus, EmailSummary, EventPage } from "./schemas/accounts.ts";
import { type FactPage, factQuerySchema } from "./schemas/facts.ts";
import { validate } from "./validate.ts";

const iso = (atMs: number): string => new Date(atMs).toISOString();
const isoOrNull = (atMs: number | null): string | null => (atMs === null ? null : iso(atMs));

export function accountStatus(core: Core, account: string, status: CoreStatus): AccountStatus {
  const { lastError, lastErrorAtMs } = status;
  return {
    account,
    email: status.address,
    policy: formatPolicy(core, status.policy),
    settings: publicOverrides(core, status.overrides),
    pending: status.pending,
    nextSendAt: isoOrNull(status.nextSendAtMs),
    counters: status.counters,
    lastError:
      lastError && lastErrorAtMs !== null ? { at: iso(lastErrorAtMs), message: lastError } : null,
    streams: Object.fromEntries(
      status.streams.map(({ name, nextSendAtMs, ...stream }) => [
        name,
        { ...stream, nextSendAt: isoOrNull(nextSendAtMs) },
      ]),
    ),
  };
}

export function emailSummary(email: CoreEmail): EmailSummary {
  return {
    number: email.number,
    stream: email.stream,
    state: email.state,
    reason: email.reason,
    to: email.address,
    count: email.count,
    dropped: email.dropped,
    types: email.types,
    other: email.otherCount,
    oldestAt: iso(email.oldestAtMs),
    newestAt: iso(email.newestAtMs),
    settledAt: isoOrNull(email.settledAtMs),
    attempts: email.attempts,
    error: email.error,
  };
}

export function eventPage({ email, events, next }: CoreEventPage): EventPage {
  return {
    email: emailSummary(email),
    events: events.map(({ index, atMs, json }) => ({
      index,
      receivedAt: iso(atMs),
      event: JSON.parse(json),
    })),
    next,
  };
}

export function factArguments(query: unknown): FactsOperation["args"] {
  const { key, ...rest } = validate(factQuerySchema, query);
  return { keys: key, ...rest };
}

export function factPage({ facts, hasMore }: FactsOperation["value"]): FactPage {
  return {
    facts: facts.map(({ key, json, changedAtMs }) => ({
      key,
      value: JSON.parse(json),
      changedAt: iso(changedAtMs),
    })),
    after: (hasMore && facts.at(-1)?.key) || null,
  };
}
