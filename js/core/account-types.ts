// What the account operations of bindings/embind return. Times are epoch milliseconds.
import type { FactsOperation, IntakeResult, Operation } from "./operations.ts";
import type { PolicyValues } from "./policy.ts";

/** What the core calls the stream of an event that names none. */
export const DEFAULT_STREAM = "default";

export interface CoreStreamStatus {
  name: string;
  pending: number;
  rate: number;
  bucketSize: number;
  nextSendAtMs: number | null;
  reason: string;
  error: string | null;
  series: { samples: number[]; current: number; speed: number; acceleration: number };
}

/** Settings for one stream, or with an empty name for all. A null value removes one. */
export interface CoreOverride {
  stream: string;
  policy: PolicyValues;
  handling: Record<string, number | null>;
  resetPolicy?: boolean;
  resetHandling?: boolean;
}

/** A condition is a list of these, operands first. */
export interface Step {
  op: string;
  fact?: string;
  json?: string;
  operands: number;
}

export interface CoreRule {
  name: string;
  steps: Step[];
  definition?: string;
  eventLine?: string;
}

export interface CoreStatus {
  address: string | null;
  policy: PolicyValues;
  overrides: CoreOverride[];
  pending: number;
  nextSendAtMs: number | null;
  counters: Record<
    | "accepted"
    | "emailed"
    | "pending"
    | "unchanged"
    | "cancelled"
    | "muted"
    | "failed"
    | "expired"
    | "duplicates"
    | "dropped"
    | "emails"
    | "deliveries"
    | "evaluations",
    number
  >;
  lastError: string | null;
  lastErrorAtMs: number | null;
  streams: CoreStreamStatus[];
}

export interface CoreEmail {
  number: number;
  stream: string;
  state: "pending" | "sent" | "failed";
  reason: string;
  count: number;
  dropped: number;
  /** Where its events' indexes end. Cancelled events leave gaps in them. */
  positions: number;
  types: { type: string; count: number }[];
  otherCount: number;
  oldestAtMs: number;
  newestAtMs: number;
  settledAtMs: number | null;
  address: string | null;
  edition: number;
  attempts: number;
  error: string | null;
}

export interface Excerpt {
  atMs: number;
  json: string;
}

export interface CoreEvent extends Excerpt {
  index: number;
}

/** All the events of one fact, or of one group. */
export interface Line {
  count: number;
  newest: Excerpt;
  actors: string[];
  actorCount: number;
  hasMoreActors: boolean;
}

/** Who an account's links are for. */
export interface Recipient {
  address: string | null;
  incarnation: number;
}

export interface Draft {
  recipient: Recipient;
  email: CoreEmail;
  facts: Line[];
  groups: Line[];
  first: Excerpt[];
  newest: Excerpt[];
}

export interface CoreEventPage {
  recipient: Recipient;
  email: CoreEmail;
  events: CoreEvent[];
  next: number | null;
}

export type Rendering = { number: number } & ({ frozen: string } | { error: string });

export interface Attempt {
  number: number;
  attempt: number;
}

export interface Claim extends Attempt {
  frozen: string;
}

export type SendOutcome = { kind: "sent" } | { kind: "retry" | "refused"; error: string };

export type IngestResult = IntakeResult & { hasAddress: boolean; isOverBound: boolean };

export interface AccountOperations {
  accountIngest: Operation<
    { lines: Uint8Array; ownAddress: string; offeredAddress?: string; topic?: number },
    IngestResult
  >;
  accountDrop: Operation<null, { isOverBound: boolean }>;
  accountCancel: Operation<
    { ids: string[]; groups: string[]; from: number },
    { cancelled: number; next: number | null }
  >;
  accountFacts: FactsOperation;
  accountRules: Operation<null, { name: string; definition: string; holds: boolean }[]>;
  accountWake: Operation<{ renderings: Rendering[] }, { drafts: Draft[]; claims: Claim[] }>;
  accountRenew: Operation<Attempt, null>;
  accountSettle: Operation<Attempt & SendOutcome, null>;
  accountFlush: Operation<null, { flushed: number }>;
  accountResend: Operation<{ number: number }, null>;
  accountConfigure: Operation<
    { address?: string | null | undefined; overrides: CoreOverride[]; rules: CoreRule[] },
    CoreStatus
  >;
  accountStatus: Operation<null, CoreStatus>;
  accountEmails: Operation<
    { before: number; limit: number; state?: CoreEmail["state"] | undefined },
    { emails: CoreEmail[]; before: number | null }
  >;
  accountEvents: Operation<{ number: number; from: number; limit: number }, CoreEventPage>;
  accountTrace: Operation<
    { number?: number | undefined; from: number },
    { rows: { atMs: number; stream: string; type: string }[]; next: number | null }
  >;
}
