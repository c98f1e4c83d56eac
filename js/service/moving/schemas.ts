// What passes between `sumbucket export` or `import` and a deployment.
import { z } from "zod";
import type { Kinds } from "../../core/generated/messages.ts";
import { actorNameSchema, instant } from "../../core/schemas/common.ts";
import { type IfFound, pieceSchema } from "../../runtime/transfer.ts";

/**
 * In the order of an export. Whoever passes events on is read before whoever takes them, so that
 * a restore may pass one on twice, which is noticed, but never skips one. A tenant is read after
 * the accounts that name it, and unsubscribes last. What order cannot settle, "restored" does.
 * With each is what an import does on finding one of the same name. The pacers are left behind.
 */
export const MOVED_KINDS = {
  alerts: "replace",
  memberships: "replace",
  topic: "refuse",
  refusals: "replace",
  nonce: "replace",
  inbox: "replace",
  schedules: "replace",
  schedule: "refuse",
  index: "replace",
  account: "refuse",
  tenant: "refuse",
  address: "merge",
} satisfies Record<Exclude<keyof Kinds, "pacer" | "control">, IfFound>;

export type MovedKind = keyof typeof MOVED_KINDS;
export const KIND_ORDER = Object.keys(MOVED_KINDS) as [MovedKind, ...MovedKind[]];

/**
 * An import goes over a file once for each: accounts ask their tenants, and topics and alerts
 * deliver at once.
 */
export const IMPORT_PASSES: MovedKind[][] = [
  ["tenant"],
  KIND_ORDER.filter((kind) => !["tenant", "topic", "alerts"].includes(kind)),
  ["topic"],
  ["alerts"],
];

/** A Worker on the Free plan may make 1,000 calls in a request, and each of these may take a few. */
export const MOST_PER_PART = { entries: 400, names: 125, ids: 200 };

const entrySchema = z.object({
  kind: z.enum(KIND_ORDER),
  name: actorNameSchema,
  ...pieceSchema.shape,
});

export const manifestSchema = z.object({
  exportedAt: instant,
  version: z.string(),
  store: z.string(),
  url: z.string(),
  secretCheck: z.string().describe("Shows whether another deployment takes its links."),
  isHeld: z.boolean(),
  coverage: z
    .enum(["complete", "unchecked", "incomplete"])
    .describe("Whether the deployment can list all that it stores."),
});

export const exportRequestSchema = z.strictObject({
  cursor: z.string().optional().describe("From the last part."),
});

export const exportPartSchema = z.object({
  manifest: manifestSchema.optional().describe("In the first part, which has no entries."),
  entries: z.array(entrySchema).describe("Stored records, which only sumbucket reads."),
  cursor: z.string().nullable().describe("null after the last part."),
});

export const importPartSchema = z.strictObject({
  file: z.string().min(1).max(100).describe("Its checksum."),
  manifest: manifestSchema.optional().describe("In the first part, which has no entries."),
  entries: z.array(entrySchema).max(MOST_PER_PART.entries).default([]),
  isLast: z.boolean().default(false),
});

export const importResultSchema = z.object({ isHeld: z.boolean(), warnings: z.array(z.string()) });

export const objectSearchSchema = z.strictObject({
  names: z
    .array(actorNameSchema)
    .max(MOST_PER_PART.names)
    .optional()
    .describe("Accounts, topics and addresses to try."),
  ids: z
    .array(z.string().regex(/^[\da-f]{64}$/))
    .max(MOST_PER_PART.ids)
    .optional()
    .describe("From Cloudflare's listing."),
  isComplete: z.literal(true).optional().describe("Says that no listed object is left unnamed."),
});

export const objectSearchResultSchema = z.object({
  unnamed: z.array(
    z.object({ id: z.string(), isAccount: z.boolean(), email: z.string().nullable() }),
  ),
});

export type Entry = z.output<typeof entrySchema>;
export type Manifest = z.output<typeof manifestSchema>;
export type ExportPart = z.output<typeof exportPartSchema>;
export type ImportResult = z.output<typeof importResultSchema>;
export type ObjectSearchResult = z.output<typeof objectSearchResultSchema>;
