import { type ErrorCode, messageOf, SumbucketError } from "../core/errors.ts";
import type { Accounts } from "../host/accounts.ts";
import { readBatch } from "./batch.ts";
import type { PushResult } from "./schemas.ts";

const MAX_ACCOUNTS_NAMED = 5;
const RETRY_AFTER_SECONDS = { passing: 1, limit: 60 };

/** Part of a request was left out. The other events are on disk, and counted in `stored`. */
export class NotStoredError extends SumbucketError {
  override readonly name = "NotStoredError";
  /** Indexes of the events to send again. */
  readonly notStored: number[];
  readonly stored: PushResult;
  readonly retryAfterSeconds: number;

  constructor(refusal: Refusal, notStored: number[], stored: PushResult) {
    super(refusal.code, refusal.message, { cause: refusal.cause });
    this.notStored = notStored;
    this.stored = stored;
    this.retryAfterSeconds = refusal.retryAfterSeconds;
  }
}

interface Refusal {
  code: ErrorCode;
  message: string;
  retryAfterSeconds: number;
  cause?: unknown;
}

export async function push(accounts: Accounts, input: unknown): Promise<PushResult> {
  const { byAccount, warnings } = readBatch(input);
  const result: PushResult = { accepted: 0, duplicates: 0, unchanged: 0 };
  const unaddressed: string[] = [];
  const notStored: number[][] = [];
  let refusal: Refusal | undefined;

  await Promise.all(
    Array.from(byAccount, async ([account, { lines, indexes }]) => {
      try {
        const reply = await accounts.ingest(account, lines);
        result.accepted += reply.accepted;
        result.duplicates += reply.duplicates;
        if (!reply.hasAddress) unaddressed.push(account);
        if (reply.limit === null) return;
        notStored.push(reply.notStored.map((index) => indexes[index] as number));
        refusal ??= {
          code: "overloaded",
          message: `Account ${JSON.stringify(account)} is at its limit of ${reply.limit}`,
          retryAfterSeconds: RETRY_AFTER_SECONDS.limit,
        };
      } catch (error) {
        notStored.push(indexes);
        refusal ??= refusalOf(account, error);
      }
    }),
  );

  if (unaddressed.length > 0) warnings.unshift(noAddressWarning(unaddressed.sort()));
  if (warnings.length > 0) result.warnings = warnings;
  if (refusal)
    throw new NotStoredError(
      refusal,
      notStored.flat().sort((a, b) => a - b),
      result,
    );
  return result;
}

function refusalOf(account: string, error: unknown): Refusal {
  const message = `Account ${JSON.stringify(account)} could not take events: ${messageOf(error)}`;
  console.error(`sumbucket: ${message}`);
  const code = error instanceof SumbucketError ? error.code : "overloaded";
  return { code, message, retryAfterSeconds: RETRY_AFTER_SECONDS.passing, cause: error };
}

function noAddressWarning(accounts: string[]): string {
  const named = accounts.slice(0, MAX_ACCOUNTS_NAMED).map((account) => JSON.stringify(account));
  const more = accounts.length > named.length ? ` and ${accounts.length - named.length} more` : "";
  return `No email address for ${named.join(", ")}${more}: events are kept until an event or a PATCH gives one`;
}
