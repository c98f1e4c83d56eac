// Copies one actor's records out of storage and into it, as they are, in pieces of bounded size.
import { createHash } from "node:crypto";
import { z } from "zod";
import type { DurableState } from "./durable-state.ts";
import type { Storage, StoredRecord } from "./ports.ts";

const END_KEY = 2 ** 53;
/** In base64, a piece with its last record still fits a request. */
const PAGE = { limit: 5000, maxBytes: 1024 * 1024 };
const BYTES_PER_CALL = 2 * 1024 * 1024;
/** The head until the last piece is in. It reads as damaged, so the actor does nothing meanwhile. */
const UNFINISHED = Uint8Array.of(0);

const key = z.number().min(1).max(END_KEY).refine(Number.isInteger);

/** It replaces a range of records; or it is the head, which comes last. */
export const pieceSchema = z.object({
  isFirst: z.literal(true).optional(),
  range: z.tuple([key, key]).optional(),
  records: z
    .array(z.tuple([key, z.base64()]))
    .max(PAGE.limit)
    .optional(),
  head: z.base64().nullish(),
});

export const dumpProgressSchema = z.object({
  /** All keys, in order: where each span ends, and a digest of what was given out for it. */
  spans: z.array(z.tuple([z.number(), z.string()])),
  next: z.int().min(0),
  passes: z.int().min(0),
});

export type Piece = z.output<typeof pieceSchema>;
export type DumpProgress = z.output<typeof dumpProgressSchema>;

/** For another actor under the same name. "merge" is for one that is all head, and can "absorb". */
export type IfFound = "refuse" | "replace" | "merge";

export interface Transfers {
  /** Call again with `progress` until there is none. */
  dump: { args: DumpProgress | null; value: { pieces: Piece[]; progress: DumpProgress | null } };
  /** False if it was refused. Safe to repeat. */
  restore: { args: { pieces: Piece[]; ifFound: IfFound }; value: boolean };
}

const base64Of = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
export const bytesOf = (base64: string): Uint8Array =>
  new Uint8Array(Buffer.from(base64, "base64"));

function digestOf(records: StoredRecord[]): string {
  const hash = createHash("sha256");
  for (const { key, bytes } of records) hash.update(`${key} ${bytes.length} `).update(bytes);
  return hash.digest("base64url").slice(0, 22);
}

/**
 * Within a turn. A large actor takes many, and may change between them. So its head is given only
 * by a turn that has gone over every span, and has given again those that changed.
 */
export async function dump(
  storage: Storage,
  head: Uint8Array | null,
  before: DumpProgress | null,
): Promise<Transfers["dump"]["value"]> {
  if (!head) return { pieces: before ? [{ head: null }] : [], progress: null };
  const { spans, next, passes } = before ?? {
    spans: [[END_KEY, digestOf([])]],
    next: 0,
    passes: 0,
  };
  const pieces: Piece[] = [];
  const give = (piece: Piece): unknown =>
    pieces.push(before || pieces.length > 0 ? piece : { isFirst: true, ...piece });
  let givenBytes = 0;
  for (let index = next; index < spans.length; index++) {
    if (givenBytes >= BYTES_PER_CALL) return { pieces, progress: { spans, next: index, passes } };
    const from = spans[index - 1]?.[0] ?? 1;
    const [end, digestGiven] = spans[index] as [number, string];
    const records = await storage.read({ from, to: end, ...PAGE });
    const bytes = records.reduce((sum, record) => sum + record.bytes.length, 0);
    const isFull = records.length === PAGE.limit || bytes >= PAGE.maxBytes;
    const to = isFull ? (records.at(-1) as StoredRecord).key + 1 : end;
    const digest = digestOf(records);
    if (to === end && digest === digestGiven) continue;
    spans[index] = [to, digest];
    if (to < end) spans.splice(index + 1, 0, [end, ""]);
    give({ range: [from, to], records: records.map((each) => [each.key, base64Of(each.bytes)]) });
    givenBytes += bytes;
  }
  if (next > 0) return { pieces, progress: { spans, next: 0, passes: passes + 1 } };
  give({ head: base64Of(head) });
  return { pieces, progress: null };
}

/** Within a turn. An actor that is whole is left as it is, since it may have gone on since. */
export async function restore(
  state: DurableState,
  stored: Uint8Array | null,
  { pieces, ifFound }: Transfers["restore"]["args"],
  wakeAtMs: number,
  isSameActor: (stored: Uint8Array, given: Uint8Array) => Promise<boolean>,
): Promise<boolean> {
  const replaces = ifFound === "replace";
  const givenHead = pieces.at(-1)?.head;
  const isWhole = stored !== null && stored.length > UNFINISHED.length;
  if (isWhole && !(replaces && pieces[0]?.isFirst))
    return replaces || !givenHead || isSameActor(stored, bytesOf(givenHead));
  if (isWhole) await state.commit({ head: null, deletes: [], puts: [] }, null);
  for (const { range, records = [], head } of pieces) {
    await state.commit(
      {
        head: head === undefined ? UNFINISHED : head === null ? null : bytesOf(head),
        deletes: range ? [{ from: range[0], to: range[1] }] : [],
        puts: records.map(([key, base64]) => ({ key, bytes: bytesOf(base64) })),
      },
      head ? wakeAtMs : null,
    );
  }
  return true;
}
