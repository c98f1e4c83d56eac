// Posting events: to their accounts, or to a topic.
import { z } from "zod";
import { messageOf, SumbucketError } from "../../core/errors.ts";
import type { Addressee, IntakeResult } from "../../core/generated/messages.ts";
import { eventSchema, type PushResult, topicEventSchema } from "../../core/schemas/events.ts";
import type { Accounts, Topics } from "../../runtime/actor-client.ts";
import { log } from "../../runtime/log.ts";
import { type Batch, readBatch, type Share } from "./batch.ts";
import { NotStoredError, type Refusal } from "./not-stored.ts";

const MAX_NAMED = 5;
const RETRY_AFTER_SECONDS = { passing: 1, limit: 30 };

// Several times faster. A Worker may generate code only while it starts, which is now.
const compiled = { event: z.compile(eventSchema), topicEvent: z.compile(topicEventSchema) };

interface Destination {
  label: "Account" | "Topic";
  take(name: string, share: Share): Promise<IntakeResult>;
  warning(names: string): string;
}

const TO_ACCOUNT = {
  label: "Account",
  warning: (names: string) =>
    `No email address for ${names}: events are kept until an event or a PATCH gives one`,
} as const;

const TO_TOPIC = {
  label: "Topic",
  warning: (name: string) =>
    `${name} has no subscribers: its facts are kept, and its events reach nobody`,
} as const;

export async function push(accounts: Accounts, input: unknown, nowMs: number): Promise<PushResult> {
  return store(
    readBatch(input, compiled.event, (event) => event.account, nowMs),
    {
      ...TO_ACCOUNT,
      take: (account, { lines, lacksAnId }) => accounts.send(account, "ingest", lines, lacksAnId),
    },
  );
}

export async function publish(
  topics: Topics,
  topic: string,
  input: unknown,
  nowMs: number,
): Promise<PushResult> {
  return store(
    readBatch(input, compiled.topicEvent, () => topic, nowMs),
    {
      ...TO_TOPIC,
      take: (name, { lines, lacksAnId }) => topics.send(name, "publish", lines, lacksAnId),
    },
  );
}

/** What `push` or `publish` would answer, for `count` events that reach one actor by another way. */
export function resultOfOne(
  { isTopic, name }: Addressee,
  count: number,
  take: () => Promise<IntakeResult>,
): Promise<PushResult> {
  const share = { lines: "", indexes: [...Array(count).keys()], lacksAnId: false };
  const batch = { shares: new Map([[name, share]]), warnings: [] };
  return store(batch, { ...(isTopic ? TO_TOPIC : TO_ACCOUNT), take });
}

async function store({ shares, warnings }: Batch, destination: Destination): Promise<PushResult> {
  const result: PushResult = { accepted: 0, duplicates: 0, unchanged: 0 };
  const unreached: string[] = [];
  const addressed: string[] = [];
  const demoted: string[] = [];
  const suppressed: string[] = [];
  const notStored: number[][] = [];
  let refusal: Refusal | undefined;

  await Promise.all(
    Array.from(shares, async ([name, share]) => {
      const { indexes } = share;
      const owner = (): string => `${destination.label} ${JSON.stringify(name)}`;
      try {
        const reply = await destination.take(name, share);
        result.accepted += reply.accepted;
        result.duplicates += reply.duplicates;
        result.unchanged += reply.unchanged;
        if (!reply.reaches && reply.accepted > 0) unreached.push(name);
        if (reply.ignoredAddresses > 0) addressed.push(name);
        if (reply.demoted > 0) demoted.push(name);
        if (reply.suppressed > 0) {
          result.suppressed = (result.suppressed ?? 0) + reply.suppressed;
          suppressed.push(name);
        }
        if (reply.limit === null) return;
        notStored.push(reply.notStored.map((index) => indexes[index] as number));
        const message = `${owner()} is at its limit of ${reply.limit}`;
        refusal ??= { code: "overloaded", message, retryAfterSeconds: RETRY_AFTER_SECONDS.limit };
      } catch (error) {
        notStored.push(indexes);
        refusal ??= refusalOf(owner(), error);
      }
    }),
  );

  if (demoted.length > 0) {
    warnings.unshift(
      `urgentPerHour is spent for ${listOf(demoted)}: the urgent event leads the next recap instead`,
    );
  }
  if (addressed.length > 0) {
    warnings.unshift(
      `email was ignored for ${listOf(addressed)}, whose address is another or was removed: PATCH the account to change it`,
    );
  }
  if (suppressed.length > 0) {
    warnings.unshift(
      `Transactional mail was not sent to ${listOf(suppressed)}, whose address is suppressed, as after a bounce`,
    );
  }
  if (unreached.length > 0) warnings.unshift(destination.warning(listOf(unreached)));
  if (warnings.length > 0) result.warnings = warnings;
  if (refusal)
    throw new NotStoredError(
      refusal,
      notStored.flat().sort((a, b) => a - b),
      result,
    );
  return result;
}

function refusalOf(owner: string, error: unknown): Refusal {
  const message = `${owner} could not take events: ${messageOf(error)}`;
  const code = error instanceof SumbucketError ? error.code : undefined;
  if (code !== "overloaded") log("error", "events-not-stored", message);
  return {
    code: code ?? "overloaded",
    message,
    retryAfterSeconds: RETRY_AFTER_SECONDS.passing,
    cause: error,
  };
}

function listOf(names: string[]): string {
  const named = names
    .toSorted()
    .slice(0, MAX_NAMED)
    .map((name) => JSON.stringify(name));
  return (
    named.join(", ") +
    (names.length > named.length ? ` and ${names.length - named.length} more` : "")
  );
}
