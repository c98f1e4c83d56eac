import { z } from "zod";
import { actorNameSchema, count, instant, wholeNumber } from "../../../core/schemas/common.ts";
import { levelSchema, storedEventSchema } from "../../../core/schemas/events.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { gridSchema } from "./categories.ts";
import { newsSchema } from "./kinds.ts";
import { onlySchema, preferencesSchema } from "./recipients.ts";
import { choicesSchema, overridesSchema, policySchema } from "./settings.ts";

const STANDINGS = ["subscribed", "unsubscribed", "suppressed"] as const;
export type Standing = (typeof STANDINGS)[number];
const EMAIL_STATES = [
  "pending",
  "sent",
  "failed",
  "muted",
  "unsubscribed",
  "suppressed",
  "cancelled",
  "seen",
] as const;

export const accountListSchema = z.array(actorNameSchema).min(1).max(LIMITS.accountsPerRequest);

const streamStatusSchema = z.object({
  pending: count,
  rate: z.number().describe("Events per minute, now."),
  bucketSize: count.describe("How many events the open recap is expected to hold."),
  nextSendAt: instant.nullable(),
  reason: z.string().describe("Why the next email goes then, or what is holding it."),
  error: z.string().nullable().describe("Why the last attempt failed, while it is being retried."),
  policy: policySchema.describe("In force for this stream."),
  series: z.object({
    samples: z.array(count).describe("Events in each of up to 15 closed minutes, oldest first."),
    current: count.describe("Events in the open minute."),
    speed: z.number(),
    acceleration: z.number(),
  }),
});

const countersSchema = z
  .object({
    accepted: count,
    emailed: count,
    pending: count,
    scheduled: count.describe(
      "Waiting for their sendAt. Until then they count only at email, or else at the first.",
    ),
    unchanged: count,
    cancelled: count,
    muted: count,
    unsubscribed: count,
    suppressed: count,
    failed: count,
    expired: count,
    seen: count.describe("In the app, and so not emailed."),
    duplicates: count,
    dropped: count.describe("Events whose details were dropped. They still count in a recap."),
    emails: count,
    deliveries: count.describe("From topics."),
    evaluations: count.describe("Of rules."),
  })
  .describe(
    "accepted = emailed + pending + scheduled + unchanged + cancelled + muted + unsubscribed + suppressed + failed + expired + seen",
  );

const progressSchema = z.object({
  pending: count,
  nextSendAt: instant.nullable(),
  counters: countersSchema,
  lastError: z.object({ at: instant, message: z.string() }).nullable(),
  streams: z.record(z.string(), streamStatusSchema),
});

const destinationStatusSchema = z
  .object({
    channel: z.string(),
    to: z
      .string()
      .nullable()
      .describe("An address; or a URL's host, with a mark in place of the rest."),
    state: z.enum(["active", "failing", "stopped", "no-address", "unsubscribed", "suppressed"]),
    settings: choicesSchema,
    ...progressSchema.shape,
  })
  .meta({ id: "DestinationStatus" });

export const testResultSchema = z.object({ sent: z.boolean(), error: z.string().nullable() });

export const accountStatusSchema = z
  .object({
    account: z.string(),
    email: z.string().nullable(),
    tenant: z.string().nullable(),
    locale: z.string().nullable(),
    data: z.unknown(),
    staging: z.string().optional().describe("Where its mail goes instead, if that is set."),
    standing: z.enum(STANDINGS).describe("Of its address, as the account last heard."),
    preferences: preferencesSchema,
    deliver: gridSchema.describe("The modes in force, by category and destination."),
    policy: policySchema.describe("In force, for streams with none of their own."),
    settings: overridesSchema.describe("Those that were set for this account."),
    ...progressSchema.shape,
    destinations: z
      .record(z.string(), destinationStatusSchema)
      .describe("The fields above are those of email, or else of the first."),
  })
  .meta({ id: "AccountStatus" });

export const statusListSchema = z.object({
  accounts: z
    .record(z.string(), accountStatusSchema.nullable())
    .describe("null for an unknown one."),
});

export const flushResultSchema = z.object({ flushed: count.describe("Events now due.") });

export const emailNumberSchema = wholeNumber.min(1).max(2 ** 40);
const emailStateSchema = z.enum(EMAIL_STATES);

export const emailQuerySchema = z.strictObject({
  state: emailStateSchema.optional(),
  before: emailNumberSchema.optional().describe("From an earlier page."),
  limit: wholeNumber.min(1).max(200).default(50),
});

const emailSummarySchema = z
  .object({
    number: count,
    destination: z.string(),
    stream: z.string(),
    state: emailStateSchema,
    reason: z.string(),
    to: z.string().nullable(),
    count,
    dropped: count.describe("Of them, those whose details were dropped."),
    types: z.array(z.object({ type: z.string(), count })).describe("Empty until it is rendered."),
    other: count.describe("Events with no type, or of a type beyond the largest 100."),
    oldestAt: instant,
    newestAt: instant,
    closedAt: instant.describe("When it stopped taking events."),
    settledAt: instant.nullable(),
    attempts: count,
    history: z
      .array(z.object({ at: instant, provider: z.string(), outcome: z.string() }))
      .describe("The last ten attempts that have ended, each with its mailer or channel."),
    error: z.string().nullable(),
    response: z.string().nullable().describe("What the provider said on taking it."),
    warning: z.string().nullable().describe("Such as a template that failed."),
  })
  .meta({ id: "EmailSummary" });

export const emailPageSchema = z.object({
  emails: z.array(emailSummarySchema),
  before: count.nullable().describe("Pass it on for older emails. A filtered page may be empty."),
});

export const eventQuerySchema = z.strictObject({
  from: wholeNumber.min(0).default(0).describe("An index; `next` of an earlier page."),
  limit: wholeNumber.min(1).max(1000).default(100),
  kind: wholeNumber
    .min(0)
    .max(2 ** 31)
    .optional()
    .describe("Only those of this kind, by its number; 0 for those of none."),
  level: levelSchema.optional().describe("Only those that gave this level, or a synonym of it."),
  value: z
    .string()
    .max(LIMITS.searchCharacters)
    .optional()
    .describe("Only those with this value, as a kind's `values` give it."),
  search: z
    .string()
    .trim()
    .max(LIMITS.searchCharacters)
    .optional()
    .describe("Only those with this in their title, body, actor or type, in any letter case."),
});

const variationSchema = z.object({
  sort: z.enum(["state", "quantity", "identifier"]),
  top: z.array(z.object({ value: z.string(), count })).describe("The commonest, counted exactly."),
  distinct: count,
  hasMore: z.boolean().describe("There are more different values than `distinct`."),
  min: z.string().nullable().describe("If all are numbers of one unit."),
  max: z.string().nullable(),
  isActor: z.boolean(),
});

const kindSchema = z
  .object({
    number: count,
    count,
    type: z.string(),
    title: z.string().describe("That of one of its events."),
    pattern: z.string().describe("What its titles share. Empty if they share nothing."),
    level: z.string().nullable().describe("That of all its events."),
    isUniform: z.boolean().describe("All its events have that title."),
    isOdd: z.boolean().describe("It was set apart from the rest of its kind."),
    values: z.array(variationSchema).describe("How its events differ, in up to four places."),
    only: onlySchema,
    isNew: z.boolean().describe("Its stream had not had it before."),
    news: newsSchema.nullable(),
    isRoutine: z.boolean(),
    firstAt: instant,
    lastAt: instant,
  })
  .meta({ id: "Kind" });

export const eventPageSchema = z.object({
  email: emailSummarySchema,
  kinds: z
    .array(kindSchema)
    .describe("Of a rendered recap, most important first. Only with from=0."),
  events: z.array(z.object({ index: count, receivedAt: instant, event: storedEventSchema })),
  next: count.nullable(),
});

const eventProgressSchema = z.object({
  state: emailStateSchema,
  reason: z.string().nullable().describe("Why it went when it did, or what it is waiting for."),
  nextSendAt: instant.nullable(),
  email: emailSummarySchema.nullable(),
});

export const eventHistorySchema = z
  .object({
    id: z.string(),
    ...eventProgressSchema.shape,
    state: z
      .enum([...EMAIL_STATES, "scheduled", "unchanged", "cancelled", "forgotten"])
      .describe("forgotten: it was taken in, and its details have been dropped or have expired."),
    at: instant.describe("When it arrived; if `event` is null, when it was last heard of."),
    stream: z.string().nullable(),
    event: storedEventSchema.nullable(),
    destinations: z
      .record(z.string(), eventProgressSchema)
      .describe(
        "Each that it is kept for. The fields above are those of email, or else of the first.",
      ),
  })
  .meta({ id: "EventHistory" });

export type EventHistory = z.output<typeof eventHistorySchema>;
export type EventProgress = z.output<typeof eventProgressSchema>;
export type Counters = z.output<typeof countersSchema>;
export type AccountStatus = z.output<typeof accountStatusSchema>;
export type DestinationStatus = z.output<typeof destinationStatusSchema>;
export type StreamStatus = z.output<typeof streamStatusSchema>;
export type StatusList = z.output<typeof statusListSchema>;
export type FlushResult = z.output<typeof flushResultSchema>;
export type EmailQuery = z.input<typeof emailQuerySchema>;
export type EmailSummary = z.output<typeof emailSummarySchema>;
export type EmailPage = z.output<typeof emailPageSchema>;
export type EventQuery = z.input<typeof eventQuerySchema>;
export type EventPage = z.output<typeof eventPageSchema>;
