import { z } from "zod";
import { localeSchema } from "../../../channels/words/words.ts";
import { name, typeSchema } from "../../../core/schemas/common.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";

/** Of a destination or a category. */
export const shortNameSchema = z
  .string()
  .regex(/^[a-z\d][\w-]{0,39}$/i, "must be up to 40 letters, digits, - and _");

export const MODES = ["now", "batched", "daily", "weekly", "off"] as const;
export const modeSchema = z.enum(MODES);

const labelSchema = name(LIMITS.labelCharacters);

const categorySchema = z
  .strictObject({
    label: z
      .union(
        [
          labelSchema,
          z.record(localeSchema, labelSchema).meta({ maxProperties: LIMITS.labelLanguages }),
        ],
        `must be up to ${LIMITS.labelCharacters} characters, or such a text for each language tag`,
      )
      .optional()
      .describe("What people call it: one text, or one for each language. Default: its name."),
    types: z
      .array(typeSchema.min(1))
      .min(1)
      .max(LIMITS.categoryTypes)
      .describe("* stands for any text."),
    deliver: z
      .record(shortNameSchema, modeSchema)
      .meta({ maxProperties: LIMITS.changed.destinations })
      .optional()
      .describe("The default mode, by the name of a destination. Otherwise it is batched."),
    transactional: z
      .boolean()
      .optional()
      .describe("Each event is emailed at once and alone, whatever the person has chosen."),
  })
  .refine(({ deliver, transactional }) => !(deliver && transactional), {
    path: ["deliver"],
    message: "must be left out: a transactional category goes at once, and by email alone",
  })
  .meta({ id: "Category" });

export const categoriesSchema = z
  .record(shortNameSchema, categorySchema)
  .meta({ maxProperties: LIMITS.categories })
  .superRefine((categories, context) => {
    if (JSON.stringify(categories).length > LIMITS.categoryCharacters)
      return context.addIssue(`must be at most ${LIMITS.categoryCharacters} characters as JSON`);
    const owners = new Map<string, string>();
    for (const [category, { types }] of Object.entries(categories)) {
      for (const [index, type] of types.entries()) {
        const owner = owners.get(type) ?? category;
        owners.set(type, owner);
        if (owner === category) continue;
        const message = `is already in the category ${owner}`;
        context.addIssue({ code: "custom", path: [category, "types", index], message });
      }
    }
  });

/** By category, and then by destination. */
export const gridSchema = z.record(z.string(), z.record(z.string(), modeSchema));

export const gridChangeSchema = z
  .record(
    shortNameSchema,
    z
      .record(shortNameSchema, modeSchema.nullable())
      .meta({ maxProperties: LIMITS.changed.destinations })
      .nullable(),
  )
  .meta({ maxProperties: 2 * LIMITS.categories })
  .describe("Modes by category and destination, merged cell by cell. null restores the default.");

export interface Cell {
  category: string;
  destination: string;
  mode: Mode;
}

/** Of two cells in one place, the later counts. */
export function gridOfCells(cells: Cell[]): Grid {
  const rows = new Map<string, Record<string, Mode>>();
  for (const { category, destination, mode } of cells)
    rows.set(category, { ...rows.get(category), [destination]: mode });
  return Object.fromEntries(rows);
}

export type Mode = z.output<typeof modeSchema>;
export type Categories = z.output<typeof categoriesSchema>;
export type Grid = z.output<typeof gridSchema>;
export type GridChange = z.output<typeof gridChangeSchema>;
