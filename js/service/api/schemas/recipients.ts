import { z } from "zod";
import { WEEKDAYS } from "../../../core/duration.ts";
import { addressSchema, instant, typeSchema } from "../../../core/schemas/common.ts";
import { levelSchema } from "../../../core/schemas/events.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { isTimeZone, TIME_ZONE_HINT } from "../../../core/time-zone.ts";
import { gridSchema } from "./categories.ts";

export const timeZoneSchema = z.string().refine(isTimeZone, TIME_ZONE_HINT);

const timeOfDaySchema = z
  .string()
  .trim()
  .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, "must be a time from 00:00 to 23:59");

const quietHoursSchema = z
  .strictObject({ from: timeOfDaySchema, to: timeOfDaySchema })
  .refine(({ from, to }) => from.padStart(5, "0") !== to.padStart(5, "0"), {
    path: ["to"],
    message: "must differ from the start",
  })
  .describe("Recaps wait until they end. Urgent events do not.");

const digestSchema = z
  .strictObject({
    at: timeOfDaySchema,
    on: z.enum(WEEKDAYS).optional().describe("Without it, every day."),
  })
  .describe("Email that would be batched goes in one digest, at this time.");

export const digestTimeSchema = digestSchema.describe(
  "When daily and weekly categories go, unless `digest` says. Default: 09:00, on Monday.",
);

export const pauseEndSchema = z
  .union(
    [z.iso.date(), z.iso.datetime({ offset: true })],
    "must be a date such as 2030-01-31, or a time with its zone",
  )
  .describe(
    "Until then all waits but transactional mail and the feed. A date is the account's own.",
  );

export const onlySchema = z
  .array(
    z.object({
      place: z.int().min(0).max(10_000),
      values: z.array(z.string().max(80)).min(1).max(5),
    }),
  )
  .max(7)
  .describe("The states that its titles had, such as a status. Muting it mutes only these.");

const mutedKindSchema = z
  .object({
    type: typeSchema.default("").describe("Empty for events with none."),
    pattern: z.string().min(1).max(LIMITS.patternCharacters),
    level: levelSchema
      .nullish()
      .describe("The highest that is muted. null is info; if left out, it is error."),
    only: onlySchema.optional(),
  })
  .describe("As a recap's kinds give them. Urgent events are never muted by kind.");

export const preferencesSchema = z
  .object({
    timeZone: timeZoneSchema.nullable().describe("null for the deployment's."),
    quietHours: quietHoursSchema.nullable(),
    digest: digestSchema.nullable(),
    mutedTypes: z.array(typeSchema.min(1)).max(LIMITS.mutedTypes),
    mutedKinds: z.array(mutedKindSchema).max(LIMITS.mutedKinds),
    deliver: gridSchema.describe("The modes that were chosen for this account."),
    digestTime: digestTimeSchema,
    pausedUntil: instant.nullable(),
  })
  .meta({ id: "Preferences" });

export const mailboxSchema = addressSchema.min(1);

const suppressionReasonSchema = z.enum(["bounce", "complaint", "manual"]);

export const suppressionInputSchema = z.strictObject({
  reason: suppressionReasonSchema.default("manual"),
  detail: z.string().nullish().describe("Its first 300 characters are kept."),
});

export const suppressionSchema = z
  .object({ reason: suppressionReasonSchema, detail: z.string().nullable(), since: instant })
  .meta({ id: "Suppression" });

export type Preferences = z.output<typeof preferencesSchema>;
export type SuppressionInput = z.input<typeof suppressionInputSchema>;
export type Suppression = z.output<typeof suppressionSchema>;

/** What `onRecipientChange` and `recipientWebhook` are given. */
export type RecipientChange = { id: string; timestamp: string } & (
  | {
      type: "recipient.unsubscribed" | "recipient.resubscribed";
      /** `email` is null if the account no longer has the address that the link was sent to. */
      data: { account: string; email: string | null };
    }
  | {
      type: "recipient.preferences";
      data: { account: string; email: string; preferences: Preferences };
    }
  | { type: "recipient.suppressed"; data: { email: string } & Omit<Suppression, "since"> }
);
