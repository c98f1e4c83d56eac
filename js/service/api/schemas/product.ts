// Tenants, an app's bell, and previews.
import { z } from "zod";
import { lookSchema } from "../../../channels/email/look-settings.ts";
import { senderSchema } from "../../../channels/email/sender.ts";
import { localeSchema } from "../../../channels/words/words.ts";
import {
  actorNameSchema,
  count,
  instant,
  streamNameSchema,
  typeSchema,
  wholeNumber,
} from "../../../core/schemas/common.ts";
import { eventIdSchema, storedEventSchema } from "../../../core/schemas/events.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { defaultsSchema, policySchema } from "./settings.ts";

export const tenantSchema = z
  .strictObject({
    from: senderSchema.optional(),
    replyTo: senderSchema.optional(),
    ...lookSchema.shape,
    policy: policySchema.optional(),
    ...defaultsSchema.shape,
  })
  .meta({ id: "Tenant", description: "Each part outranks the deployment's." });

export const feedTokenSchema = z.object({ token: z.string(), expiresAt: instant });

export const feedQuerySchema = z.strictObject({
  after: wholeNumber.min(1).optional(),
  limit: wholeNumber.min(1).max(50).default(20),
});

export const feedMarksSchema = z
  .strictObject({
    ids: z.array(wholeNumber).max(LIMITS.marks).optional(),
    all: z.literal(true).optional(),
  })
  .refine(({ ids, all }) => ids || all, { path: ["ids"], message: "or all is required" });

export const pendingQuerySchema = z.strictObject({
  from: wholeNumber.min(0).default(0).describe("`next` of an earlier page."),
  limit: wholeNumber.min(1).max(1000).default(100),
});

export const pendingPageSchema = z.object({
  events: z.array(z.object({ receivedAt: instant, event: storedEventSchema })),
  next: count.nullable(),
});

export const scheduledPageSchema = z.object({
  events: z.array(z.object({ receivedAt: instant, sendAt: instant, event: storedEventSchema })),
  next: count.nullable(),
});

export const seenMarksSchema = z
  .strictObject({
    ids: z
      .array(eventIdSchema)
      .max(LIMITS.marks)
      .optional()
      .describe("Also of events that come in the next ten minutes."),
    groups: z.array(z.string()).max(LIMITS.marks).optional(),
    types: z.array(typeSchema).max(LIMITS.mutedTypes).optional(),
    all: z.literal(true).optional(),
    until: z.iso
      .datetime({ offset: true })
      .optional()
      .describe("Groups, types and all count for events received by then. Default: now."),
  })
  .refine(({ ids, groups, types, all, until }) => ids || groups || types || all || until, {
    path: ["ids"],
    message: "or groups, types or all is required",
  });

export const seenResultSchema = z.object({
  seen: count.describe("Pending events that will now not be emailed."),
});

export const previewRequestSchema = z
  .strictObject({
    channel: z.string().default("email"),
    account: actorNameSchema
      .optional()
      .describe("Gives the tenant, the locale and the data; and the events, if none are given."),
    stream: streamNameSchema.optional().describe("Of the account's pending events."),
    events: z
      .array(z.unknown())
      .min(1)
      .max(LIMITS.eventsPerRequest)
      .optional()
      .describe("With no account."),
    tenant: actorNameSchema.optional(),
    locale: localeSchema.optional(),
    templates: lookSchema.shape.templates.describe("To try before they are stored."),
  })
  .refine(({ account, events }) => account || events, {
    path: ["events"],
    message: "or account is required",
  })
  .meta({ id: "PreviewRequest" });

export const previewSchema = z
  .object({
    email: z
      .object({
        from: z.string(),
        replyTo: z.string().nullable(),
        subject: z.string(),
        text: z.string(),
        html: z.string(),
        warning: z.string().nullable().describe("Such as a template that failed."),
      })
      .nullable(),
    payload: z.unknown().describe("For any other channel, its JSON."),
  })
  .meta({ id: "Preview" });

export type Tenant = z.input<typeof tenantSchema>;
export type PendingPage = z.output<typeof pendingPageSchema>;
export type ScheduledPage = z.output<typeof scheduledPageSchema>;
export type SeenMarks = z.input<typeof seenMarksSchema>;
export type PreviewRequest = z.input<typeof previewRequestSchema>;
export type Preview = z.output<typeof previewSchema>;
