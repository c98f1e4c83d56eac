import { z } from "zod";
import { LEVEL_WORDS } from "../generated/messages.ts";
import {
  actorNameSchema,
  addressSchema,
  count,
  factKeySchema,
  jsonValueSchema,
  streamNameSchema,
  typeSchema,
} from "./common.ts";
import { LIMITS } from "./limits.ts";

const optionalText = z.string().nullish();
/** What the core calls the stream of an event that names none. */
export const DEFAULT_STREAM = "default";

export const isLevel = (word: unknown): word is string =>
  typeof word === "string" && LEVEL_WORDS.has(word.toLowerCase());

export const levelSchema = z.enum(["debug", "info", "warning", "error", "critical"]);

export const eventIdSchema = z.string().max(LIMITS.idCharacters);

const content = z.object({
  id: eventIdSchema.nullish().describe("A repeat of it is dropped."),
  type: typeSchema.nullish().describe("Recaps count by it. One of title and type is required."),
  title: optionalText,
  body: optionalText,
  // Any value, as it was taken before it had a meaning.
  level: z
    .unknown()
    .optional()
    .describe("debug, info, warning, error or critical. A recap puts the severe first."),
  url: optionalText.describe("Shown as a link if it is http or https."),
  actor: optionalText,
  group: optionalText.describe("A recap shows a group's like events as one row."),
  data: z.unknown().optional().describe("Any JSON, kept with the event."),
  stream: streamNameSchema.nullish().describe("Batched apart. Default: default."),
  urgent: z.boolean().nullish().describe("Goes at once, within the stream's urgentPerHour."),
  fact: z
    .object({ key: factKeySchema, value: jsonValueSchema })
    .nullish()
    .describe("If the key has this value already, the event is dropped as unchanged."),
  sendAt: z.iso
    .datetime({ offset: true, error: "must be a time with its zone, such as 2030-01-31T09:00:00Z" })
    .nullish()
    .describe("It waits until then, up to a year ahead. A time in the past means now."),
  delay: optionalText.describe("Instead of sendAt: a duration such as 90m or 3d."),
});

export type EventContent = z.output<typeof content>;

const hasSubject = (event: EventContent): boolean =>
  Boolean(event.title?.trim() || event.type?.trim());
const NO_SUBJECT = { path: ["title"], message: "or type is required" };

export const eventSchema = content
  .extend({
    account: actorNameSchema.describe("The recipient's id."),
    email: addressSchema.nullish().describe("Adopted while the account has no address."),
  })
  .refine(hasSubject, NO_SUBJECT)
  .meta({ id: "Event" });

const absent = z.null("must be left out: a topic's subscribers are its recipients").optional();

export const topicEventSchema = content
  .extend({ account: absent, email: absent })
  .refine(hasSubject, NO_SUBJECT)
  .meta({ id: "TopicEvent" });

export const storedEventSchema = content.extend({
  account: z.string().optional().describe("Absent when it came from a topic or a rule."),
  rule: z.string().optional().describe("The rule that raised it."),
  facts: z.record(z.string(), z.unknown()).optional().describe("That rule's facts at the time."),
});

export const pushResultSchema = z
  .object({
    accepted: count.describe("Includes the unchanged, and not the duplicates."),
    duplicates: count,
    unchanged: count,
    suppressed: count
      .optional()
      .describe("Accepted transactional events that are not sent, as their address is suppressed."),
    warnings: z.array(z.string()).optional(),
  })
  .meta({ id: "PushResult" });

export const selectionSchema = z
  .strictObject({
    ids: z.array(eventIdSchema).max(LIMITS.eventsPerRequest).optional(),
    groups: z.array(z.string()).max(LIMITS.eventsPerRequest).optional(),
  })
  .refine(({ ids, groups }) => ids || groups, { path: ["ids"], message: "or groups is required" });

export const cancelResultSchema = z.object({ cancelled: count });

export type SumbucketEvent = z.input<typeof eventSchema>;
export type TopicEvent = z.input<typeof topicEventSchema>;
export type StoredEvent = z.output<typeof storedEventSchema>;
export type PushResult = z.output<typeof pushResultSchema>;
export type Selection = z.input<typeof selectionSchema>;
export type CancelResult = z.output<typeof cancelResultSchema>;
