import { z } from "zod";
import { actorNameSchema, count, instant } from "../../../core/schemas/common.ts";
import { levelSchema, pushResultSchema } from "../../../core/schemas/events.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { secretSchema } from "../../../runtime/secrets.ts";
import { spanSchema } from "./alerts.ts";

/** A name is part of a URL, and is the source's stream unless it names another. */
export const sourceNameSchema = z
  .string()
  .max(LIMITS.streamCharacters)
  .regex(/^[a-z0-9][\w-]*$/i, "must hold only letters, digits, - and _");

const text = z.string().min(1);
const headerName = z.string().regex(/^[\w-]+$/, "must be the name of a header");

export const choiceSchema = z
  .strictObject({
    field: text.describe("A path into the payload, such as labels.team."),
    allow: z.array(text).min(1).optional().describe("Values that may be used. * stops at an @."),
    map: z.record(z.string(), text).optional().describe("From a value to what it stands for."),
    prefix: z.string().optional().describe("Put before an allowed value."),
    default: text.optional().describe("For any other value, and for none."),
  })
  .refine(({ allow, map }) => allow || map, {
    path: ["allow"],
    message: "or map is required, so that a payload cannot pick what it likes",
  });

export type Choice = z.input<typeof choiceSchema>;

// The object is checked where it is compiled, which can name the part at fault; a union could not.
const fixedOrChosen = z.union(
  [text, z.looseObject({}) as unknown as z.ZodType<Choice, Choice>],
  'must be a name, or such as {"field": "labels.team", "allow": ["db"]}',
);

const pattern = z.union([z.string(), z.number(), z.boolean()]);
const matchesSchema = z.array(
  z.union(
    [text, z.record(z.string(), z.union([pattern, z.array(pattern)]))],
    'must be a type such as "issues.*", or fields such as {"labels.severity": "page"}',
  ),
);

const template = z.union(
  [z.string(), z.array(z.string()).min(1)],
  'must be a template such as "{{user.name}} signed up", or a list of them',
);

const fieldsSchema = z
  .strictObject({
    id: template,
    type: template,
    title: template,
    body: template,
    level: template,
    url: template,
    actor: template,
    group: template,
    data: template,
    fact: z.strictObject({ key: template, value: template }),
  })
  .partial();

const verified = z.strictObject({
  secret: z.union(
    [secretSchema, z.array(secretSchema).min(1).max(5)],
    'must be a reference such as {"env": "GITHUB_SECRET"}, or a list of up to 5',
  ),
});

const routed = verified.extend({
  account: fixedOrChosen.optional(),
  topic: fixedOrChosen.optional(),
  email: fixedOrChosen.optional().describe("Adopted while the account has no address."),
  stream: fixedOrChosen.optional().describe("Default: the source's name, or logs for otlp."),
  fields: fieldsSchema.optional().describe("Replace what the kind would say."),
  only: matchesSchema.min(1).optional(),
  ignore: matchesSchema.optional(),
  urgent: matchesSchema.optional().describe("Default: critical alerts."),
});

const alerting = routed.extend({
  remind: spanSchema.optional().describe("Tells an unacknowledged alert again this often."),
  escalate: z
    .strictObject({
      after: spanSchema,
      account: actorNameSchema.optional(),
      topic: actorNameSchema.optional(),
    })
    .refine(({ account, topic }) => !account !== !topic, {
      path: ["account"],
      message: "or topic is required, and not both",
    })
    .optional()
    .describe("Who is told, once, of an alert that nobody has acknowledged by then."),
});

export const sendsAlerts = (kind: string): boolean => kind === "alertmanager" || kind === "grafana";

const each = text.optional().describe("The path of a list; each item is an event.");
const tokenHeader = headerName.optional().describe("Holds the secret, instead of Authorization.");

const hmacSchema = z.strictObject({
  header: headerName,
  prefix: z.string().optional(),
  encoding: z.enum(["hex", "base64"]).optional(),
});

const topicArn = z
  .string()
  .regex(
    /^arn:aws(-[a-z]+)*:sns:[a-z]+(-[a-z]+)+-\d+:\d{12}:[\w-]+$/,
    "must be such as arn:aws:sns:eu-west-1:123456789012:bounces",
  );

const SOURCE_KINDS = [
  "github",
  "stripe",
  "sentry",
  "alertmanager",
  "grafana",
  "standard-webhooks",
  "svix",
  "cloudevents",
  "otlp",
  "json",
  "resend",
  "postmark",
  "sendgrid",
  "mailgun",
  "ses",
] as const;

const sourceSchema = z.discriminatedUnion(
  "kind",
  [
    routed.extend({ kind: z.literal(["github", "stripe", "sentry"]) }),
    alerting.extend({ kind: z.literal("alertmanager") }),
    alerting.extend({ kind: z.literal("grafana"), timestampHeader: headerName.optional() }),
    routed.extend({ kind: z.literal(["standard-webhooks", "svix"]), each }),
    routed.extend({ kind: z.literal("cloudevents"), tokenHeader }),
    routed.extend({
      kind: z.literal("otlp"),
      tokenHeader,
      level: levelSchema.optional().describe("Records below it are ignored. Default warning."),
    }),
    routed.extend({ kind: z.literal("json"), each, tokenHeader, signature: hmacSchema.optional() }),
    verified.extend({ kind: z.literal("resend") }),
    verified.extend({ kind: z.literal("postmark"), tokenHeader }),
    verified.extend({ kind: z.literal("sendgrid") }),
    verified.extend({ kind: z.literal("mailgun") }),
    z.strictObject({ kind: z.literal("ses"), topicArn }),
  ],
  `must be one of ${SOURCE_KINDS.join(", ")}`,
);

export const sourcesSchema = z.record(sourceNameSchema, sourceSchema);

export const webhookResultSchema = pushResultSchema
  .extend({
    ignored: count.describe("Left out by only or ignore, or of no consequence."),
    refused: count.describe("Events that could not be taken. They are listed as refusals."),
  })
  .meta({ id: "WebhookResult" });

export const sourceListSchema = z.object({
  sources: z.array(
    z.object({
      name: z.string(),
      kind: z.enum(SOURCE_KINDS),
      url: z.string().describe("Where the sender posts."),
    }),
  ),
});

/** The calls that are noted, for each cause. */
export const UNVERIFIED_PER_MINUTE = 20;

const deliverySchema = z
  .string()
  .nullable()
  .describe("The sender's id for it, to have it sent again.");
const callSchema = z.object({ at: instant, delivery: deliverySchema });

const refusalSchema = z.object({
  firstAt: instant,
  lastAt: instant,
  attempts: count,
  code: z.string(),
  detail: z.string(),
  delivery: deliverySchema,
});

export const refusalListSchema = z
  .object({
    refusals: z
      .array(
        refusalSchema.extend({
          events: count.describe("How many were refused; 0 if the body could not be read."),
          title: z.string().nullable().describe("Of the first of them."),
          excerpt: z.string().describe("The start of the body."),
        }),
      )
      .describe("Of deliveries that proved their sender, newest first."),
    dropped: count.describe("Older refusals that gave way to newer ones."),
    unverified: z
      .array(refusalSchema.extend({ calls: z.array(callSchema).describe("The newest 20.") }))
      .describe("Of calls that did not: one for each cause, which counts up to 20 a minute."),
    lastAccepted: callSchema
      .extend(webhookResultSchema.pick({ accepted: true, duplicates: true, ignored: true }).shape)
      .optional()
      .describe("The last delivery that was taken whole. At a busy source it can lag by a minute."),
  })
  .meta({ id: "RefusalList" });

export type SourceSettings = z.input<typeof sourceSchema>;
export type RoutedSettings = z.input<typeof routed>;
export type FieldTemplates = z.input<typeof fieldsSchema>;
export type Matches = z.input<typeof matchesSchema>;
export type HmacSettings = z.input<typeof hmacSchema>;
export type WebhookResult = z.output<typeof webhookResultSchema>;
export type SourceList = z.output<typeof sourceListSchema>;
export type RefusalList = z.output<typeof refusalListSchema>;
