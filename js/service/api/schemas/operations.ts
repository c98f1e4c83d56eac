// What an operator asks of the service as a whole.
import { z } from "zod";
import { count, instant, wholeNumber } from "../../../core/schemas/common.ts";

const paceSchema = z.object({
  sendsPerSecond: z.number().describe("0 when sends are not paced."),
  inFlight: count,
  inFlightLimit: count.nullable(),
  latencyMs: z.number().nullable().describe("A moving average over paced sends."),
  pausedUntil: instant.nullable().describe("At the provider's request."),
  queuedUntil: instant.nullable().describe("When the last account in the queue has its turn."),
  trouble: z
    .object({
      kind: z.enum(["retrying", "rate-limit", "mailer-setup"]),
      message: z.string(),
      since: instant,
      at: instant,
    })
    .nullable()
    .describe("The last failure, until a send gets through."),
});

export const mailerStatusSchema = paceSchema
  .extend({
    heldSince: instant.nullable().describe("When all sending was put on hold, if it is."),
    providers: z
      .array(paceSchema.extend({ name: z.string(), inUse: z.boolean() }))
      .describe("In order of preference. The fields above are those of the one in use."),
  })
  .meta({ id: "MailerStatus" });

export const accountQuerySchema = z.strictObject({
  search: z.string().max(256).default("").describe("Part of an id or an address."),
  tenant: z.string().max(256).optional(),
  state: z.enum(["failing"]).optional().describe("Only those with failed or failing mail."),
  limit: wholeNumber.min(1).max(500).default(50),
});

export const accountListingSchema = z
  .object({
    accounts: z.array(
      z.object({
        account: z.string(),
        email: z.string().nullable(),
        tenant: z.string().nullable(),
        recentEvents: z.number().describe("Roughly, those of the last hour."),
        accepted: count,
        pending: count,
        failed: count,
        emails: count,
        error: z.string().nullable().describe("Of a message that is being retried."),
        stopped: z.boolean().describe("Events wait for a destination whose URL was revoked."),
        reportedAt: instant.describe("The figures are as of then."),
      }),
    ),
    matches: count.describe("Including those past the limit."),
  })
  .meta({ id: "AccountListing" });

export type MailerStatus = z.output<typeof mailerStatusSchema>;
export type AccountQuery = z.input<typeof accountQuerySchema>;
export type AccountListing = z.output<typeof accountListingSchema>;
