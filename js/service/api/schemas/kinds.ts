import { z } from "zod";
import {
  count,
  instant,
  name,
  streamNameSchema,
  typeSchema,
} from "../../../core/schemas/common.ts";
import { levelSchema } from "../../../core/schemas/events.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";

export const newsSchema = z
  .enum(["new", "worse", "back", "surge"])
  .describe("worse is a higher level than before, and back a failure after a week without it.");

export const kindIdSchema = name(LIMITS.streamCharacters + 11).regex(
  /^\d{1,9}:./,
  "must be an id from the list of kinds",
);

export const kindQuerySchema = z.strictObject({
  stream: streamNameSchema.optional().describe("Only this one's."),
  after: z
    .string()
    .regex(/^\d{1,15}$/, "must be from an earlier page")
    .optional(),
});

export const rememberedKindSchema = z
  .object({
    id: z.string().describe("It stays the same as the pattern widens."),
    stream: z.string(),
    type: z
      .string()
      .nullable()
      .describe("null once its text has gone, as at the end of retention."),
    pattern: z.string().nullable().describe("Likewise. Empty for events with no title."),
    level: levelSchema.nullable().describe("The highest."),
    count,
    firstAt: instant,
    lastAt: instant,
    isRoutine: z.boolean(),
    isMuted: z.boolean(),
    news: newsSchema.nullable().describe("The latest."),
    newsAt: instant.nullable(),
    usualPerHour: z.number().nullable().describe("Surges aside. null in its first ten minutes."),
    peakPerFiveMinutes: count,
    peakPerHour: count,
    days: z.array(count).describe("Events on each of 30 days in UTC, ending today."),
    recent: z.array(count).describe("Events in each five minutes of two hours, ending now."),
  })
  .meta({ id: "RememberedKind" });

export const kindPageSchema = z.object({
  kinds: z
    .array(rememberedKindSchema)
    .describe("By stream: those with news in the last day, and then the latest seen."),
  after: z.string().nullable().describe("Pass it on for more streams."),
});

const optionalText = z.string().nullish();

const oldEventSchema = z
  .object({
    at: z.iso
      .datetime({ offset: true, error: "must be a time such as 2026-01-05T12:30:00Z" })
      .nullish()
      .describe("Without it, the event counts in no rate."),
    type: typeSchema.nullish(),
    title: optionalText,
    level: z.unknown().optional(),
    actor: optionalText,
    group: optionalText,
  })
  .refine(({ title, type }) => title?.trim() || type?.trim(), {
    path: ["title"],
    message: "or type is required",
  });

export const lessonSchema = z.strictObject({
  stream: streamNameSchema.nullish().describe("Default: default."),
  events: z.array(oldEventSchema).max(LIMITS.eventsPerRequest),
});

export const learnResultSchema = z.object({
  learned: count.describe("Events."),
  kinds: count.describe("How many the stream now remembers."),
});

export type KindQuery = z.input<typeof kindQuerySchema>;
export type RememberedKind = z.output<typeof rememberedKindSchema>;
export type KindPage = z.output<typeof kindPageSchema>;
export type Lesson = z.input<typeof lessonSchema>;
export type LearnResult = z.output<typeof learnResultSchema>;
