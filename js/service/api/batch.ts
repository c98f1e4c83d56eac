import type { z } from "zod";
import { invalid, messageOf, SumbucketError } from "../../core/errors.ts";
import { type EventContent, eventSchema, isLevel } from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { validate } from "../../core/schemas/validate.ts";
import { isWebUrl } from "../../core/text.ts";
import { eventLine } from "./event-lines.ts";
import { checkNesting } from "./json-depth.ts";
import { sendTimeMs } from "./later.ts";

/** One account's, or a topic's, share of a request. */
export interface Share {
  lines: string;
  /** Where each of its events stood in the request. */
  indexes: number[];
  /** Such an event would count twice if its call were repeated. */
  lacksAnId: boolean;
}

export interface Batch {
  shares: Map<string, Share>;
  warnings: string[];
}

const KNOWN_FIELDS = new Set(Object.keys(eventSchema.shape));
const MAX_UNKNOWN_FIELDS_NAMED = 5;

export function tooManyEvents(): SumbucketError {
  return tooLarge("A request", `${LIMITS.eventsPerRequest.toLocaleString("en")} events`);
}

function tooManyBytes(): SumbucketError {
  return tooLarge("A request", `${LIMITS.requestBytes / 1024 / 1024} MB`);
}

export function tooLarge(what: string, limit: string, field = ""): SumbucketError {
  return new SumbucketError(
    "too-large",
    `${what} may hold at most ${limit}`,
    field ? { field } : {},
  );
}

/** Checks a whole request before any of it is stored, and groups it by `ownerOf` each event. */
export function readBatch<Event extends EventContent>(
  input: unknown,
  schema: z.ZodType<Event>,
  ownerOf: (event: Event) => string,
  nowMs = Date.now(),
): Batch {
  const isList = Array.isArray(input);
  const events: unknown[] = isList ? input : [input];
  if (events.length > LIMITS.eventsPerRequest) throw tooManyEvents();

  const shares = new Map<string, Share>();
  const unknownFields = new Set<string>();
  let unlinkedUrl: string | undefined;
  let unknownLevel: string | undefined;
  let roundedFact: string | undefined;
  let requestBytes = 0;
  for (const [index, given] of events.entries()) {
    const path = isList ? `[${index}]` : "";
    const json = serialize(given, path);
    const event = validate(schema, given, path);
    const eventBytes = Buffer.byteLength(json);
    if (eventBytes > LIMITS.eventBytes) {
      throw tooLarge(`An event${path && ` (${path})`}`, `${LIMITS.eventBytes / 1024} KB`, path);
    }
    requestBytes += eventBytes;
    if (requestBytes > LIMITS.requestBytes) throw tooManyBytes();

    let share = shares.get(ownerOf(event));
    if (!share) {
      if (shares.size === LIMITS.accountsPerRequest) {
        throw tooLarge("A request", `${LIMITS.accountsPerRequest} accounts`, `${path}.account`);
      }
      share = { lines: "", indexes: [], lacksAnId: false };
      shares.set(ownerOf(event), share);
    }
    share.lines += eventLine(event, json, path, undefined, sendTimeMs(event, nowMs, path));
    share.indexes.push(index);
    share.lacksAnId ||= !event.id;

    for (const field in given as object) {
      if (!KNOWN_FIELDS.has(field) && unknownFields.size < MAX_UNKNOWN_FIELDS_NAMED)
        unknownFields.add(field);
    }
    if (event.url && !unlinkedUrl && !isWebUrl(event.url)) unlinkedUrl = `${path && `${path}.`}url`;
    if (event.level != null && !isLevel(event.level)) unknownLevel ??= `${path && `${path}.`}level`;
    if (!roundedFact && holdsHugeNumber(event.fact?.value))
      roundedFact = `${path && `${path}.`}fact.value`;
  }

  const warnings = [...unknownFields].map(
    (field) =>
      `${JSON.stringify(field.slice(0, 64))} is not a field of an event: it is kept, and has no effect`,
  );
  if (unlinkedUrl)
    warnings.push(`${unlinkedUrl} is not an http or https address, so it will not be a link`);
  if (unknownLevel)
    warnings.push(
      `${unknownLevel} is not debug, info, warning, error or critical, so it has no effect`,
    );
  if (roundedFact)
    warnings.push(
      `${roundedFact} holds a number above 2^53, which is rounded: send it as a string`,
    );
  return { shares, warnings };
}

/** Neighbouring integers this large parse to one double, so a change could pass for none. */
function holdsHugeNumber(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsHugeNumber);
}

function serialize(event: unknown, path: string): string {
  if (typeof event !== "object" || event === null || Array.isArray(event)) {
    throw invalid(path || "body", "must be an event, which is a JSON object");
  }
  checkNesting(event, path);
  try {
    return JSON.stringify(event);
  } catch (error) {
    throw invalid(path || "event", `is not JSON: ${messageOf(error)}`);
  }
}
