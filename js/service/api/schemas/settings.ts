import { z } from "zod";
import { lookSchema } from "../../../channels/email/look-settings.ts";
import { signedWebhookSchema } from "../../../channels/webhook/signed-webhook.ts";
import { localeSchema } from "../../../channels/words/words.ts";
import { actorNameSchema, addressSchema, streamNameSchema } from "../../../core/schemas/common.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { scalingSchema } from "../../../planning/scaling/settings.ts";
import { categoriesSchema, gridChangeSchema, shortNameSchema } from "./categories.ts";
import {
  digestTimeSchema,
  pauseEndSchema,
  preferencesSchema,
  timeZoneSchema,
} from "./recipients.ts";
import { ruleNameSchema, ruleSchema } from "./rules.ts";
import { sourcesSchema } from "./sources.ts";

export const policySchema = z
  .record(
    z.string(),
    z.union([z.string(), z.number(), z.null()], "must be a duration, a number or null").optional(),
  )
  .meta({ maxProperties: LIMITS.policySettings })
  .describe(
    "emailCost, maxWait, minWait, emailsPerHour, emailsPerDay, newKindsPerHour, repeats, repeatWait, and what `sumbucket tune` prints.",
  );

/** For one stream, or for all. */
const streamSettingsSchema = z.strictObject({
  policy: policySchema.nullish(),
  urgentPerHour: z
    .int()
    .min(0)
    .max(500)
    .nullish()
    .describe("Urgent emails in any hour. Default 10."),
  headsUp: z.boolean().nullish().describe("Tell at once of a storm, and of a new type in it."),
  threads: z
    .boolean()
    .nullish()
    .describe("Mail about one group, or one alert, is one conversation."),
  muted: z
    .boolean()
    .nullish()
    .describe("Keep the facts and evaluate the rules, but mail no event."),
});

const streamsSchema = z.record(streamNameSchema, streamSettingsSchema.nullable());

/** What both a deployment and an account can set. */
export const overridesSchema = streamSettingsSchema.extend({
  maxPending: z
    .int()
    .min(1)
    .max(10_000_000)
    .nullish()
    .describe("Pending events with details. Default 2,000,000."),
  overflow: z.enum(["reject", "drop-oldest"]).nullish().describe("At maxPending. Default reject."),
  allowUnsubscribe: z
    .boolean()
    .nullish()
    .describe("false leaves out the links, as for a team alias. Default true."),
  transactionalPerHour: z
    .int()
    .min(1)
    .max(100)
    .nullish()
    .describe("Transactional emails to one account in any hour. Default 20."),
  streams: streamsSchema.optional(),
});

export const destinationNameSchema = shortNameSchema;

/** Which events a destination takes, and when. */
export const choicesSchema = z.object({
  streams: z.array(streamNameSchema).min(1).max(LIMITS.streams).nullish().describe("Default: all."),
  urgentOnly: z.boolean().nullish(),
  policy: policySchema.nullish().describe("Laid over the account's and the stream's."),
  quietHours: preferencesSchema.shape.quietHours.optional(),
});

const destinationSchema = z
  .looseObject({
    channel: z
      .string()
      .optional()
      .describe("slack, discord, teams, telegram, webhook, feed, or your own."),
    url: z.string().optional().describe("It is never shown again."),
    ...choicesSchema.shape,
  })
  .meta({
    id: "Destination",
    description: "With its channel's own settings, such as secret or chatId.",
  });

/** What a deployment, or a tenant, gives its accounts. */
export const defaultsSchema = z.object({
  categories: categoriesSchema.optional(),
  destinations: z
    .record(destinationNameSchema, destinationSchema.nullable())
    .meta({ maxProperties: LIMITS.defaultDestinations })
    .optional()
    .describe(
      "Each account has these until it changes them. null takes one of the deployment's away.",
    ),
});

export const accountSettingsSchema = overridesSchema
  .extend({
    email: addressSchema.nullish(),
    tenant: actorNameSchema.nullish(),
    locale: localeSchema.nullish(),
    data: z
      .unknown()
      .optional()
      .describe("JSON of your own, up to 4 KB, for templates. It is replaced whole."),
    ...preferencesSchema.partial().shape,
    mutedTypes: preferencesSchema.shape.mutedTypes.nullish(),
    mutedKinds: preferencesSchema.shape.mutedKinds.nullish(),
    deliver: gridChangeSchema.nullish(),
    digestTime: digestTimeSchema.nullish(),
    pausedUntil: pauseEndSchema.nullish(),
    streams: streamsSchema.meta({ maxProperties: LIMITS.changed.streams }).optional(),
    destinations: z
      .record(destinationNameSchema, destinationSchema.nullable())
      .meta({ maxProperties: LIMITS.changed.destinations })
      .optional(),
    rules: z
      .record(ruleNameSchema, ruleSchema.nullable())
      .meta({ maxProperties: LIMITS.changed.rules })
      .optional(),
  })
  .meta({ id: "AccountSettings", description: "Merged into the account's own. null removes." });

export const stagingSchema = z
  .strictObject({
    to: addressSchema
      .min(1)
      .optional()
      .describe("Mail that may not go to its recipient goes here instead."),
    domains: z
      .array(
        z
          .string()
          .toLowerCase()
          .regex(/^[^\s@]+$/, "must be a domain, with no @"),
      )
      .optional()
      .describe("Mail to these goes as usual."),
  })
  .refine(({ to, domains }) => to || domains, { path: ["to"], message: "or domains is required" });

const originSchema = z
  .string()
  .refine(
    (text) => URL.canParse(text) && new URL(text).origin === text,
    "must be an origin, such as https://app.acme.example",
  );

export const configSchema = overridesSchema.extend({
  retention: z.string().optional(),
  timeZone: timeZoneSchema.optional(),
  sendsPerSecond: z
    .number()
    .max(LIMITS.sendsPerSecond.max)
    .refine(
      (rate) => rate === 0 || rate >= LIMITS.sendsPerSecond.min,
      "must be at least 0.001, or 0 for no pacing",
    )
    .optional(),
  recipientWebhook: signedWebhookSchema.optional(),
  deliveryWebhook: signedWebhookSchema.optional(),
  feedOrigins: z.array(originSchema).optional(),
  staging: stagingSchema.optional(),
  readOnly: z.boolean().optional(),
  allowHosts: z.array(z.string().min(1)).optional(),
  scaling: scalingSchema.optional(),
  sources: sourcesSchema.optional(),
  ...defaultsSchema.shape,
  ...lookSchema.shape,
});

export type Defaults = z.output<typeof defaultsSchema>;
export type Staging = z.output<typeof stagingSchema>;
export type StreamSettings = z.input<typeof streamSettingsSchema>;
export type Overrides = z.input<typeof overridesSchema>;
export type AccountSettings = z.input<typeof accountSettingsSchema>;
/** What `SUMBUCKET_CONFIG` holds. */
export type Config = z.input<typeof configSchema>;
