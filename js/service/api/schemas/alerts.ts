import { z } from "zod";
import { DAY_MS, DURATION_HINT, parseDuration } from "../../../core/duration.ts";
import { count, instant, name, typeSchema, wholeNumber } from "../../../core/schemas/common.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { preferencesSchema } from "./recipients.ts";

export const LONGEST_SPAN_MS = 366 * DAY_MS;

/** How long a silence, a reminder or a rule waits. */
export const spanSchema = z
  .string(DURATION_HINT)
  .refine((text) => parseDuration(text) !== undefined, { message: DURATION_HINT, abort: true })
  .refine((text) => {
    const spanMs = parseDuration(text) ?? 0;
    return spanMs >= 1000 && spanMs <= LONGEST_SPAN_MS;
  }, "must be from 1s to 366d");

/** Of an alert or a silence. */
export const shortIdSchema = z.string().regex(/^[\w-]{1,40}$/, "must be an id from the list");

const person = name(200);

export const alertQuerySchema = z.strictObject({
  from: z
    .string()
    .regex(/^\d{1,15}-\d{1,15}$/, "must be the next of an earlier page")
    .optional(),
  limit: wholeNumber.min(1).max(500).default(100),
});

export const acknowledgementSchema = z.strictObject({
  by: person.optional().describe("Whoever was told of the alert is told this name."),
});

export const alertSchema = z
  .object({
    id: z.string().describe("The sender's fingerprint."),
    title: z.string(),
    labels: z.record(z.string(), z.string()),
    state: z.enum(["firing", "flapping"]),
    since: instant,
    acknowledged: z.object({ at: instant, by: z.string().nullable() }).nullable(),
    silencedUntil: instant.nullable(),
    told: z
      .array(
        z.object({
          account: z.string().optional(),
          topic: z.string().optional(),
          at: instant.describe("When it last took an event of this alert."),
          isEscalation: z.boolean(),
        }),
      )
      .describe("An account's own mutes and hours still apply."),
  })
  .meta({ id: "Alert" });

export const alertPageSchema = z.object({
  alerts: z.array(alertSchema).describe("Newest first."),
  total: count,
  next: z.string().nullable().describe("Pass it as from."),
});

const exactTime = z.iso.datetime({
  offset: true,
  message: "must be a time with its zone, such as 2026-12-28T22:00:00Z",
});

const silenceOf = <Match extends z.ZodType>(match: Match) =>
  z
    .strictObject({
      match,
      from: exactTime.optional().describe("Default: now."),
      until: exactTime.optional(),
      for: spanSchema.optional().describe("In place of until."),
      author: person.optional(),
      comment: z.string().max(1000).optional(),
    })
    .refine((given) => (given.for === undefined) !== (given.until === undefined), {
      path: ["for"],
      message: "or until is required, and not both",
    });

const listedOf = <Match extends z.ZodType>(match: Match) =>
  z.object({
    id: z.string(),
    match,
    from: instant,
    until: instant,
    author: z.string().nullable(),
    comment: z.string().nullable(),
  });

const sourceMatchSchema = z
  .strictObject({
    labels: z
      .record(name(256), z.string().max(256))
      .refine((labels) => Object.keys(labels).length > 0, "must name a label")
      .optional()
      .describe("An alert must have each. * stands for any text."),
    alerts: z.array(shortIdSchema).min(1).max(LIMITS.eventsPerRequest).optional().describe("Ids."),
  })
  .refine(({ labels, alerts }) => labels || alerts, {
    path: ["labels"],
    message: "or alerts is required",
  });

export const sourceSilenceInputSchema = silenceOf(sourceMatchSchema);
export const sourceSilenceSchema = listedOf(sourceMatchSchema).meta({ id: "SourceSilence" });
export const sourceSilenceListSchema = z.object({ silences: z.array(sourceSilenceSchema) });

const accountMatchSchema = z
  .strictObject({
    types: z.array(typeSchema.min(1)).min(1).max(LIMITS.mutedTypes).optional(),
    kinds: preferencesSchema.shape.mutedKinds.min(1).optional(),
    streams: z.array(name(LIMITS.streamCharacters)).min(1).max(100).optional(),
  })
  .refine(({ types, kinds, streams }) => types || kinds || streams, {
    path: ["types"],
    message: "or kinds or streams is required",
  })
  .describe("An event must fit one item of each list. * stands for any text in a type or stream.");

export const accountSilenceInputSchema = silenceOf(accountMatchSchema);
export const accountSilenceSchema = listedOf(accountMatchSchema).meta({ id: "AccountSilence" });
export const accountSilenceListSchema = z.object({ silences: z.array(accountSilenceSchema) });

export type Alert = z.output<typeof alertSchema>;
export type AlertPage = z.output<typeof alertPageSchema>;
export type SourceSilenceInput = z.input<typeof sourceSilenceInputSchema>;
export type SourceSilence = z.output<typeof sourceSilenceSchema>;
