import { z } from "zod";
import { parseDuration } from "../../../core/duration.ts";
import { actorNameSchema, count, instant, wholeNumber } from "../../../core/schemas/common.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { emailNumberSchema } from "./accounts.ts";

export const FAILURE_CAUSES = [
  "refused",
  "deferred",
  "retrying",
  "rate-limit",
  "mailer-setup",
  "stopped",
  "no-address",
  "hold",
  "damaged",
] as const;

const exactTime = z.iso.datetime({ offset: true });
const timeSchema = z
  .string()
  .refine(
    (text) => parseDuration(text) !== undefined || exactTime.safeParse(text).success,
    "must be how long ago, such as 12h, or a time with its zone, such as 2026-12-28T22:00:00Z",
  );

export const failureQuerySchema = z.strictObject({
  since: timeSchema
    .optional()
    .describe("A time, or how long ago. What is held now is listed however long it has been."),
  until: timeSchema.optional(),
  cause: z.enum(FAILURE_CAUSES).optional(),
  provider: z.string().max(256).optional().describe("A mailer's name, or a channel's."),
  tenant: actorNameSchema.optional(),
  after: z.string().default("").describe("From an earlier page."),
  limit: wholeNumber.min(1).max(LIMITS.accountsPerRequest).default(200).describe("Of accounts."),
});

const failureSchema = z
  .object({
    account: z.string(),
    tenant: z.string().nullable(),
    destination: z.string(),
    stream: z.string().nullable(),
    number: count.nullable().describe("Of the email. null for events that are in none yet."),
    state: z.enum(["failed", "held"]),
    cause: z.enum(FAILURE_CAUSES),
    provider: z.string().nullable().describe("Of the last attempt."),
    at: instant.describe("When it failed, or began to wait."),
    count: count.describe("Of events."),
    error: z.string().nullable(),
  })
  .meta({ id: "Failure" });

export const failurePageSchema = z.object({
  failures: z.array(failureSchema).describe("Newest first within the page."),
  after: z
    .string()
    .nullable()
    .describe("Pass it on for more accounts. A filtered page may be empty."),
});

const deliverySchema = z.object({ account: actorNameSchema, number: emailNumberSchema.nullable() });

export const retrySelectionSchema = z.array(deliverySchema).max(LIMITS.accountsPerRequest);

export const retryResultSchema = z.object({
  retried: count,
  skipped: z.array(deliverySchema.extend({ reason: z.string() })),
});

export type Failure = z.output<typeof failureSchema>;
export type FailureQuery = z.input<typeof failureQuerySchema>;
export type RetryResult = z.output<typeof retryResultSchema>;
