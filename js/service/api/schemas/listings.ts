import { z } from "zod";
import { wholeNumber } from "../../../core/schemas/common.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { suppressionSchema } from "./recipients.ts";

export const listQuerySchema = z.strictObject({
  after: z
    .string()
    .max(2 * LIMITS.nameCharacters)
    .default("")
    .describe("From an earlier page."),
  limit: wholeNumber.min(1).max(LIMITS.accountsPerRequest).default(LIMITS.accountsPerRequest),
});

const after = z
  .string()
  .nullable()
  .describe("Pass it on for more. A page may be empty before the last.");

export const accountPageSchema = z.object({ accounts: z.array(z.string()), after });
export const topicPageSchema = z.object({ topics: z.array(z.string()), after });
export const suppressionPageSchema = z.object({
  suppressions: z.array(
    suppressionSchema.extend({
      emailHash: z
        .string()
        .describe(
          "The first 22 characters of the SHA-256, in base64url, of the address in lower case.",
        ),
    }),
  ),
  after,
});

export const accountTopicsSchema = z.object({
  topics: z.array(
    z.object({ topic: z.string(), keys: z.array(z.string()), types: z.array(z.string()) }),
  ),
});

export type SuppressionPage = z.output<typeof suppressionPageSchema>;
export type AccountTopics = z.output<typeof accountTopicsSchema>;
