// Of the routes that take a feed token.
import { z } from "zod";
import { gridChangeSchema, gridSchema, MODES, modeSchema } from "./categories.ts";
import { pauseEndSchema } from "./recipients.ts";

const unseen = z.number().int().describe("How many items of the whole feed are not seen yet.");
const url = z.string().nullable();

const itemSchema = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  seen: z.boolean(),
  total: z.number().int().describe("How many events it stands for."),
  stream: z.string(),
  title: z.string(),
  body: z.string(),
  url: url.describe("A lone event's own."),
  summary: z.string().describe("The small print."),
  link: z.string().describe("The page with all its events. Empty once they are no longer kept."),
  kinds: z.array(
    z.object({
      count: z.number().int(),
      title: z.string().describe("That of one of its events."),
      tally: z.string().optional().describe("To show after it, such as 'and 11 like it'."),
      note: z.string().optional().describe("How its events differ."),
      body: z.string().optional(),
      url: url.optional(),
      byline: z.string(),
      level: z.string(),
      link: z.string(),
    }),
  ),
  otherKinds: z.string().describe("A line about the kinds that are not listed, or empty."),
  events: z
    .array(
      z.object({
        title: z.string(),
        body: z.string(),
        url,
        byline: z.string(),
        at: z.string().describe("Empty for a fact."),
        section: z.string().optional().describe("A heading that goes above it."),
      }),
    )
    .describe("Urgent events and facts; and the other events, unless the kinds tell them."),
  data: z.unknown().optional(),
});

export const feedPageSchema = z.object({
  items: z.array(itemSchema),
  unseen,
  next: z.string().nullable().describe("Give it as `after` for the next page."),
  locale: z.string(),
  direction: z.enum(["ltr", "rtl"]),
  words: z
    .record(
      z.enum(["label", "bell", "empty", "more", "markAll", "unseen", "failed", "retry"]),
      z.string(),
    )
    .describe("Labels for a bell, in that language."),
  live: z.enum(["websocket", "sse"]).nullable().describe("What /v1/feed/live speaks here."),
});

export const feedSeenSchema = z.union([
  z.object({ ids: z.array(z.string()) }),
  z.object({ all: z.literal(true) }),
]);

export const unseenSchema = z.object({ unseen });

const named = z.object({ name: z.string(), label: z.string() });

const labelledGridSchema = z.object({
  categories: z.array(named),
  destinations: z.array(named.extend({ modes: z.array(modeSchema).describe("Those to offer.") })),
  deliver: gridSchema.describe("The modes in force, by category and destination."),
});

export const feedPreferencesSchema = labelledGridSchema.extend({
  pausedUntil: z.iso.datetime().nullable(),
  timeZone: z.string(),
  notice: z.string().describe("Why no email comes whatever is chosen, or empty."),
  locale: z.string(),
  direction: z.enum(["ltr", "rtl"]),
  words: z
    .record(
      z.enum([
        ...MODES,
        "label",
        "hint",
        "pause",
        "pauseHint",
        "saved",
        "unsaved",
        "failed",
        "retry",
      ]),
      z.string(),
    )
    .describe("Labels for a settings screen, in that language."),
});

export const feedPreferencesChangeSchema = z.strictObject({
  deliver: gridChangeSchema.nullish(),
  pausedUntil: pauseEndSchema.nullish(),
});

export type LabelledGrid = z.infer<typeof labelledGridSchema>;
export type FeedPreferences = z.infer<typeof feedPreferencesSchema>;
export type FeedPreferencesChange = z.infer<typeof feedPreferencesChangeSchema>;
export type FeedPage = z.infer<typeof feedPageSchema>;
