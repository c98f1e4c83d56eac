// The public shapes: they validate input, type the package and describe the HTTP API.
import { z } from "zod";
import { isMailbox, withoutName } from "./address.ts";
import { LIMITS } from "./limits.ts";

const name = (maxCharacters: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(maxCharacters)
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), "must not hold control characters");

export const accountIdSchema = name(LIMITS.accountCharacters).refine(
  (id) => id !== "." && id !== "..",
  "must not be . or .., which no URL can name",
);

const addressSchema = z
  .string()
  .overwrite(withoutName)
  .refine((text) => text === "" || isMailbox(text), "must be one email address");

const optionalText = z.string().nullish();

export const eventSchema = z
  .object({
    account: accountIdSchema.describe("The recipient's id."),
    id: z.string().max(LIMITS.idCharacters).nullish().describe("A repeat of it is dropped."),
    email: addressSchema.nullish().describe("Adopted while the account has no address."),
    type: z
      .string()
      .refine(
        (type) =>
          type.length * 3 <= LIMITS.typeBytes ||
          new TextEncoder().encode(type).length <= LIMITS.typeBytes,
        `must be at most ${LIMITS.typeBytes} bytes`,
      )
      .nullish()
      .describe("Recaps count by it. One of title and type is required."),
    title: optionalText,
    body: optionalText,
    url: optionalText.describe("Shown as a link if it is http or https."),
    actor: optionalText,
    group: optionalText,
    data: z.unknown().optional().describe("Any JSON, kept with the event."),
    stream: name(LIMITS.streamCharacters).nullish().describe("Batched apart. Default: default."),
    urgent: z.boolean().nullish(),
    fact: z.object({ key: z.string().min(1), value: z.unknown() }).nullish(),
  })
  .refine((event) => event.title?.trim() || event.type?.trim(), {
    path: ["title"],
    message: "or type is required",
  })
  .meta({ id: "Event" });

const policySchema = z
  .record(
    z.string(),
    z.union([z.string(), z.number(), z.null()], "must be a duration, a number or null"),
  )
  .describe("emailCost, maxWait, minWait, and the numbers that `sumbucket tune` prints.");

export const accountSettingsSchema = z
  .strictObject({
    email: addressSchema.nullish().describe("null removes the address."),
    policy: policySchema
      .nullish()
      .describe("Merged into the account's own; null removes a setting, or all."),
  })
  .meta({ id: "AccountSettings" });

export const emailNumberSchema = z.coerce
  .number<number>()
  .int()
  .min(1)
  .max(2 ** 40);
const emailStateSchema = z.enum(["pending", "sent", "failed"]);

export const emailQuerySchema = z.strictObject({
  state: emailStateSchema.optional(),
  before: emailNumberSchema.optional().describe("From an earlier page."),
  limit: z.coerce.number<number>().int().min(1).max(200).default(50),
});

export const eventQuerySchema = z.strictObject({
  from: z.coerce
    .number<number>()
    .int()
    .min(0)
    .default(0)
    .describe("An index; `next` of an earlier page."),
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
});

const count = z.int().min(0);
const instant = z.iso.datetime();

export const pushResultSchema = z
  .object({
    accepted: count,
    duplicates: count,
    unchanged: count,
    warnings: z.array(z.string()).optional(),
  })
  .meta({ id: "PushResult" });

const streamStatusSchema = z.object({
  pending: count,
  rate: z.number().describe("Events per minute, now."),
  bucketSize: count.describe("How many events the open recap is expected to hold."),
  nextSendAt: instant.nullable(),
  reason: z.string().describe("Why the next email goes then, or what is holding it."),
  error: z.string().nullable().describe("Why the last attempt failed, while it is being retried."),
  series: z.object({
    samples: z.array(count).describe("Events in each of up to 15 closed minutes, oldest first."),
    current: count.describe("Events in the open minute."),
    speed: z.number(),
    acceleration: z.number(),
  }),
});

export const accountStatusSchema = z
  .object({
    account: z.string(),
    email: z.string().nullable(),
    policy: policySchema,
    pending: count,
    nextSendAt: instant.nullable(),
    counters: z
      .object({
        accepted: count,
        emailed: count,
        pending: count,
        failed: count,
        expired: count,
        duplicates: count,
        emails: count,
      })
      .describe("accepted = emailed + pending + failed + expired"),
    lastError: z.object({ at: instant, message: z.string() }).nullable(),
    streams: z.record(z.string(), streamStatusSchema),
  })
  .meta({ id: "AccountStatus" });

export const emailSummarySchema = z
  .object({
    number: count,
    stream: z.string(),
    state: emailStateSchema,
    reason: z.string(),
    to: z.string().nullable(),
    count,
    types: z.array(z.object({ type: z.string(), count })),
    other: count.describe("Events with no type, or of a type after the first 100."),
    oldestAt: instant,
    newestAt: instant,
    settledAt: instant.nullable(),
    attempts: count,
    error: z.string().nullable(),
  })
  .meta({ id: "EmailSummary" });

export const emailPageSchema = z.object({
  emails: z.array(emailSummarySchema),
  before: count.nullable().describe("Pass it on for older emails. A filtered page may be empty."),
});

export const eventPageSchema = z.object({
  email: emailSummarySchema,
  events: z.array(z.object({ index: count, receivedAt: instant, event: eventSchema })),
  next: count.nullable(),
});

export const flushResultSchema = z.object({ flushed: count.describe("Events now due.") });

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.string(),
    field: z.string().optional(),
    notStored: z.array(count).optional().describe("Indexes of the events to send again."),
  })
  .meta({ id: "Problem" });

export type SumbucketEvent = z.input<typeof eventSchema>;
export type AccountSettings = z.input<typeof accountSettingsSchema>;
export type EmailQuery = z.input<typeof emailQuerySchema>;
export type EventQuery = z.input<typeof eventQuerySchema>;
export type PushResult = z.output<typeof pushResultSchema>;
export type AccountStatus = z.output<typeof accountStatusSchema>;
export type StreamStatus = z.output<typeof streamStatusSchema>;
export type EmailSummary = z.output<typeof emailSummarySchema>;
export type EmailPage = z.output<typeof emailPageSchema>;
export type EventPage = z.output<typeof eventPageSchema>;
export type FlushResult = z.output<typeof flushResultSchema>;
