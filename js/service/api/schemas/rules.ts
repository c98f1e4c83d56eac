import { z } from "zod";
import {
  factKeySchema,
  jsonValueSchema,
  name,
  streamNameSchema,
  typeSchema,
} from "../../../core/schemas/common.ts";
import { isLevel } from "../../../core/schemas/events.ts";
import { spanSchema } from "./alerts.ts";

const OPERATORS = ["==", "!=", "<", "<=", ">", ">="] as const;

export type Condition =
  | { fact: string; op: (typeof OPERATORS)[number]; value: unknown }
  | { all: Condition[] }
  | { any: Condition[] }
  | { not: Condition };

export const absenceSchema = z.strictObject({ type: typeSchema.min(1), silentFor: spanSchema });

type When = Condition | z.input<typeof absenceSchema>;

export const comparisonSchema = z
  .strictObject({ fact: factKeySchema, op: z.enum(OPERATORS), value: jsonValueSchema })
  .refine(({ op, value }) => op === "==" || op === "!=" || typeof value === "number", {
    path: ["value"],
    message: "must be a number, as only numbers have an order",
  });

/** A name is also the type of the rule's events, so 42 characters keep within a type's bytes. */
export const ruleNameSchema = name(42);

export const ruleSchema = z
  .strictObject({
    // Checked where it is compiled, which can name the part at fault; a union could not.
    when: (z.record(z.string(), z.unknown()) as unknown as z.ZodType<When, When>).describe(
      "{fact, op, value}, {all: [...]}, {any: [...]}, {not: ...} or {type, silentFor}",
    ),
    title: z
      .string()
      .max(200)
      .optional()
      .describe("Default: the rule's name, or what has stopped."),
    body: z.string().max(2000).optional(),
    url: z.string().max(2000).optional(),
    stream: streamNameSchema.optional().describe("Default: rules."),
    level: z.string().refine(isLevel, "must be debug, info, warning, error or critical").optional(),
    urgent: z.boolean().optional(),
  })
  .meta({ id: "Rule" });

export const ruleListSchema = z.object({
  rules: z.record(z.string(), ruleSchema.extend({ holds: z.boolean() })),
});

export type Rule = z.output<typeof ruleSchema>;
export type RuleList = z.output<typeof ruleListSchema>;
