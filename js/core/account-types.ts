// What the account operations of bindings/embind return. Times are epoch milliseconds.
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

export interface CoreStatus {
  address: string | null;
  policy: PolicyValues;
  pending: number;
  nextSendAtMs: number | null;
  counters: Record<
    "accepted" | "emailed" | "pending" | "failed" | "expired" | "duplicates" | "emails",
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

export interface CoreEvent {
  index: number;
  atMs: number;
  json: string;
}

/** Who an account's links are for. */
export interface Recipient {
  address: string | null;
  incarnation: number;
}

export interface Draft {
  recipient: Recipient;
  email: CoreEmail;
  first: CoreEvent[];
  newest: CoreEvent[];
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

export interface IngestResult {
  accepted: number;
  duplicates: number;
  hasAddress: boolean;
  notStored: number[];
  limit: string | null;
}

type Operation<Args, Value> = { args: Args; value: Value };

export interface AccountOperations {
  accountIngest: Operation<{ lines: Uint8Array; ownAddress: string }, IngestResult>;
  accountWake: Operation<{ renderings: Rendering[] }, { drafts: Draft[]; claims: Claim[] }>;
  accountRenew: Operation<Attempt, null>;
  accountSettle: Operation<Attempt & SendOutcome, null>;
  accountFlush: Operation<null, { flushed: number }>;
  accountResend: Operation<{ number: number }, null>;
  accountConfigure: Operation<
    { address?: string | null | undefined; policy?: PolicyValues | null | undefined },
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
