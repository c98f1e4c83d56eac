import { invalid, messageOf, SumbucketError } from "../core/errors.ts";
import { eventLine } from "../core/event-lines.ts";
import { webUrl } from "../mail/text.ts";
import { LIMITS } from "./limits.ts";
import { eventSchema } from "./schemas.ts";
import { validate } from "./validate.ts";

/** One account's share of a request. */
export interface AccountBatch {
  lines: string;
  /** Where each of its events stood in the request. */
  indexes: number[];
}

export interface Batch {
  byAccount: Map<string, AccountBatch>;
  warnings: string[];
}

const KNOWN_FIELDS = new Set(Object.keys(eventSchema.shape));
const MAX_UNKNOWN_FIELDS_NAMED = 5;

export function tooManyEvents(): SumbucketError {
  return tooLarge("A request", `${LIMITS.eventsPerRequest.toLocaleString("en")} events`);
}

export function tooManyBytes(): SumbucketError {
  return tooLarge("A request", `${LIMITS.requestBytes / 1024 / 1024} MB`);
}

/** Checks a whole request before any of it is stored, and groups it by account. */
export function readBatch(input: unknown): Batch {
  const isList = Array.isArray(input);
  const events: unknown[] = isList ? input : [input];
  if (events.length > LIMITS.eventsPerRequest) throw tooManyEvents();

  const byAccount = new Map<string, AccountBatch>();
  const unknownFields = new Set<string>();
  let unlinkedUrl: string | undefined;
  let requestBytes = 0;
  for (const [index, given] of events.entries()) {
    const path = isList ? `[${index}]` : "";
    const json = serialize(given, path);
    const event = validate(eventSchema, given, path);
    const eventBytes = Buffer.byteLength(json);
    if (eventBytes > LIMITS.eventBytes) {
      throw tooLarge(`An event${path && ` (${path})`}`, `${LIMITS.eventBytes / 1024} KB`, path);
    }
    requestBytes += eventBytes;
    if (requestBytes > LIMITS.requestBytes) throw tooManyBytes();

    let batch = byAccount.get(event.account);
    if (!batch) {
      if (byAccount.size === LIMITS.accountsPerRequest) {
        throw tooLarge("A request", `${LIMITS.accountsPerRequest} accounts`, `${path}.account`);
      }
      batch = { lines: "", indexes: [] };
      byAccount.set(event.account, batch);
    }
    batch.lines += eventLine(event, json);
    batch.indexes.push(index);

    for (const field in given as object) {
      if (!KNOWN_FIELDS.has(field) && unknownFields.size < MAX_UNKNOWN_FIELDS_NAMED)
        unknownFields.add(field);
    }
    if (event.url && !unlinkedUrl && !webUrl(event.url)) unlinkedUrl = `${path && `${path}.`}url`;
  }

  const warnings = [...unknownFields].map(
    (field) =>
      `${JSON.stringify(field.slice(0, 64))} is not a field of an event: it is kept, and has no effect`,
  );
  if (unlinkedUrl)
    warnings.push(`${unlinkedUrl} is not an http or https address, so it will not be a link`);
  return { byAccount, warnings };
}

function tooLarge(what: string, limit: string, field = ""): SumbucketError {
  return new SumbucketError(
    "too-large",
    `${what} may hold at most ${limit}`,
    field ? { field } : {},
  );
}

function serialize(event: unknown, path: string): string {
  if (typeof event !== "object" || event === null || Array.isArray(event)) {
    throw invalid(path || "body", "must be an event, which is a JSON object");
  }
  for (const [field, value] of Object.entries(event)) {
    if (isDeeperThan(value, LIMITS.nesting - 1)) {
      throw invalid(
        `${path && `${path}.`}${field}`,
        `is nested more than ${LIMITS.nesting} levels deep`,
      );
    }
  }
  try {
    return JSON.stringify(event);
  } catch (error) {
    throw invalid(path || "event", `is not JSON: ${messageOf(error)}`);
  }
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}
