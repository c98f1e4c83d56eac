// Between the core's values and the public shapes.

import { isRoutine, newsOf } from "../../channels/email/news.ts";
import { iso, isoOrNull } from "../../core/duration.ts";
import type {
  DestinationStatus as CoreDestinationStatus,
  EventHistory as CoreEventHistory,
  EventPage as CoreEventPage,
  EventProgress as CoreEventProgress,
  FactPage as CoreFactPage,
  AccountStatus as CoreStatus,
  Suppression as CoreSuppression,
  FactQueryInput,
  NumberedEmail,
} from "../../core/generated/messages.ts";
import type { Core } from "../../core/module.ts";
import { formatPolicy } from "../../core/policy.ts";
import { validate } from "../../core/schemas/validate.ts";
import { publicOverrides } from "./overrides.ts";
import { publicHours, publicPreferences } from "./preferences.ts";
import type {
  AccountStatus,
  DestinationStatus,
  EmailSummary,
  EventHistory,
  EventPage,
  EventProgress,
} from "./schemas/accounts.ts";
import { type FactPage, factQuerySchema } from "./schemas/facts.ts";
import type { Suppression } from "./schemas/recipients.ts";

export function accountStatus(core: Core, account: string, status: CoreStatus): AccountStatus {
  const destinations = Object.fromEntries(
    status.destinations.map((each) => [each.name, destinationStatus(core, each)]),
  );
  const { pending, nextSendAt, counters, lastError, streams } = destinations[
    status.main
  ] as DestinationStatus;
  return {
    account,
    email: status.address,
    tenant: status.tenant,
    locale: status.locale,
    data: status.data && JSON.parse(status.data),
    standing: status.standing,
    preferences: publicPreferences(status.preferences),
    deliver: modesInForce(status),
    policy: formatPolicy(core, status.policy),
    settings: publicOverrides(core, status.overrides),
    ...{ pending, nextSendAt, counters, lastError, streams, destinations },
  };
}

export const modesInForce = ({ grid }: CoreStatus): AccountStatus["deliver"] =>
  Object.fromEntries(grid.map(({ name, modes }) => [name, modes]));

function destinationStatus(core: Core, status: CoreDestinationStatus): DestinationStatus {
  const { lastError, lastErrorAtMs, choices } = status;
  return {
    channel: status.channel,
    to: status.address,
    state: status.state as DestinationStatus["state"],
    settings: {
      ...(choices.streams.length > 0 && { streams: choices.streams }),
      ...(choices.urgentOnly && { urgentOnly: true }),
      ...(Object.keys(choices.policy).length > 0 && { policy: formatPolicy(core, choices.policy) }),
      ...(choices.quietHours && { quietHours: publicHours(choices.quietHours) }),
    },
    pending: status.pending,
    nextSendAt: isoOrNull(status.nextSendAtMs),
    counters: { ...status.counters, pending: status.pending, scheduled: status.scheduled },
    lastError:
      lastError && lastErrorAtMs !== null ? { at: iso(lastErrorAtMs), message: lastError } : null,
    streams: Object.fromEntries(
      status.streams.map(({ name, nextSendAtMs, policy, ...stream }) => [
        name,
        { ...stream, nextSendAt: isoOrNull(nextSendAtMs), policy: formatPolicy(core, policy) },
      ]),
    ),
  };
}

export function emailSummary(email: NumberedEmail): EmailSummary {
  return {
    number: email.number,
    destination: email.destination,
    stream: email.stream,
    // One that has expired is never listed.
    state: email.state as EmailSummary["state"],
    reason: email.reason,
    to: email.address,
    count: email.count,
    dropped: email.dropped,
    types: email.types,
    other: email.otherCount,
    oldestAt: iso(email.oldestAtMs),
    newestAt: iso(email.newestAtMs),
    closedAt: iso(email.closedAtMs),
    settledAt: isoOrNull(email.settledAtMs),
    attempts: email.attempts,
    history: email.tries.map(({ atMs, ...attempt }) => ({ at: iso(atMs), ...attempt })),
    error: email.error,
    response: email.response,
    warning: email.warning,
  };
}

export function eventPage({ email, kinds, events, next }: CoreEventPage): EventPage {
  return {
    email: emailSummary(email),
    kinds: kinds.map((kind) => ({
      number: kind.number,
      count: kind.count,
      type: kind.type,
      pattern: kind.pattern,
      level: kind.level,
      isNew: kind.isNew,
      news: newsOf(kind),
      isRoutine: isRoutine(kind),
      isUniform: kind.isUniform,
      isOdd: kind.oddity !== null,
      values: kind.values,
      only: kind.only,
      title: String(JSON.parse(kind.example.json).title ?? ""),
      firstAt: iso(kind.firstAtMs),
      lastAt: iso(kind.lastAtMs),
    })),
    events: events.map(({ index, atMs, json }) => ({
      index,
      receivedAt: iso(atMs),
      event: JSON.parse(json),
    })),
    next,
  };
}

export function eventHistory(id: string, history: CoreEventHistory): EventHistory {
  const { state, atMs, json, stream, destinations } = history;
  const [first] = destinations;
  return {
    id,
    ...(first
      ? eventProgress(first)
      : { reason: null, nextSendAt: isoOrNull(history.sendAtMs), email: null }),
    state: state as EventHistory["state"],
    at: iso(atMs),
    stream,
    event: json ? JSON.parse(json) : null,
    destinations: Object.fromEntries(
      destinations.map((each) => [each.destination, eventProgress(each)]),
    ),
  };
}

function eventProgress({
  state,
  nextSendAtMs,
  waitReason,
  email,
}: CoreEventProgress): EventProgress {
  return {
    state: state as EventProgress["state"],
    reason: waitReason ?? (state === "sent" || state === "failed" ? (email?.reason ?? null) : null),
    nextSendAt: isoOrNull(nextSendAtMs),
    email: email && emailSummary(email),
  };
}

export function factArguments(query: unknown): FactQueryInput {
  const { key, ...rest } = validate(factQuerySchema, query);
  return { keys: key, ...rest };
}

export function factPage({ facts, hasMore }: CoreFactPage): FactPage {
  return {
    facts: facts.map(({ key, json, changedAtMs }) => ({
      key,
      value: JSON.parse(json),
      changedAt: iso(changedAtMs),
    })),
    after: (hasMore && facts.at(-1)?.key) || null,
  };
}

export function publicSuppression({ reason, detail, atMs }: CoreSuppression): Suppression {
  return { reason: reason as Suppression["reason"], detail, since: iso(atMs) };
}
