// A deployment's actors, a part at a time. All that an export has to remember is in its cursor.
import { z } from "zod";
import { iso } from "../../core/duration.ts";
import { invalid, SumbucketError } from "../../core/errors.ts";
import { validate } from "../../core/schemas/validate.ts";
import { VERSION } from "../../core/version.ts";
import { type Accounts, ActorClient, CONTROL, type Control } from "../../runtime/actor-client.ts";
import { forEachLimited } from "../../runtime/concurrency.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { passOverDamage } from "../../runtime/replies.ts";
import { dumpProgressSchema, type Transfers } from "../../runtime/transfer.ts";
import { sign } from "../links.ts";
import type { Platform } from "../platform.ts";
import type { Settings } from "../settings.ts";
import { enrolKnown } from "./objects.ts";
import {
  type Entry,
  type ExportPart,
  exportRequestSchema,
  KIND_ORDER,
  MOST_PER_PART,
  type MovedKind,
} from "./schemas.ts";

const NAMES_PER_LISTING = 2000;
const FULL_PART_BYTES = 2 * 1024 * 1024;
/** Over an actor that changes by megabytes between one part and the next. */
const MOST_PASSES = 50;

const cursorSchema = z.object({
  kind: z.enum(KIND_ORDER),
  after: z.string().nullable(),
  waiting: z.array(z.tuple([z.string(), dumpProgressSchema.nullable()])),
});
type Cursor = z.output<typeof cursorSchema>;

function readCursor(text: string): Cursor {
  try {
    return cursorSchema.parse(JSON.parse(text));
  } catch {
    throw invalid("cursor", "must be that of the last part");
  }
}

const startOf = (kind: MovedKind | undefined): string | null =>
  kind ? JSON.stringify({ kind, after: "", waiting: [] } satisfies Cursor) : null;

const charactersOf = ({ head, records = [] }: Entry): number =>
  records.reduce((sum, [, base64]) => sum + base64.length, head?.length ?? 0);

export function createExporter(
  settings: Settings,
  messenger: Messenger,
  { store, directory, namespace }: Platform,
): (request?: unknown) => Promise<ExportPart> {
  const control: Control = new ActorClient(CONTROL.kind, messenger);
  const accounts: Accounts = new ActorClient("account", messenger);

  async function firstPart(isHeld: boolean): Promise<ExportPart> {
    if (namespace) await enrolKnown(namespace, settings, messenger);
    const manifest = {
      ...{ exportedAt: iso(settings.now()), version: VERSION, store, url: settings.url, isHeld },
      secretCheck: sign(settings, "export", []),
      coverage: (await namespace?.coverage()) ?? "complete",
    };
    return { manifest, entries: [], cursor: startOf(KIND_ORDER[0]) };
  }

  /** Takes actors off the front of `waiting`, and puts back those that need another call. */
  async function dumpSome({ kind, waiting }: Cursor, isHeld: boolean): Promise<Entry[]> {
    const actors = new ActorClient<Transfers>(kind, messenger);
    const entries: Entry[] = [];
    const unfinished: Cursor["waiting"] = [];
    let characters = 0;
    await forEachLimited(waiting.splice(0, MOST_PER_PART.entries), async ([name, before]) => {
      // Under the hold, a send that had begun is let finish: the copy would make it again.
      const mustWait =
        characters >= FULL_PART_BYTES ||
        (isHeld &&
          kind === "account" &&
          (await accounts.ask(name, "isSending", null).catch(passOverDamage)));
      if (mustWait) return void unfinished.push([name, before]);
      const { pieces, progress } = await actors.ask(name, "dump", before);
      if (progress && progress.passes > MOST_PASSES)
        throw new SumbucketError(
          "conflict",
          `The ${kind} ${name} changes faster than it can be exported`,
        );
      if (progress) unfinished.push([name, progress]);
      for (const piece of pieces) characters += charactersOf({ kind, name, ...piece });
      entries.push(...pieces.map((piece) => ({ kind, name, ...piece })));
    });
    // Those that are begun come first, so that they have little time to change.
    waiting.unshift(...unfinished.sort((a, b) => Number(!a[1]) - Number(!b[1])));
    return entries;
  }

  return async (request = {}) => {
    const { cursor: text } = validate(exportRequestSchema, request);
    const { isImporting, heldEverywhereAtMs, allListedAtMs } = await control.ask(
      CONTROL.name,
      "read",
      null,
    );
    if (isImporting) throw new SumbucketError("conflict", "An import is unfinished here");
    if (text === undefined) return firstPart(heldEverywhereAtMs !== null);
    const cursor = readCursor(text);
    const readyAtMs = namespace ? allListedAtMs : heldEverywhereAtMs;
    if (settings.now() < (readyAtMs ?? 0)) return { entries: [], cursor: text };

    if (cursor.waiting.length === 0) {
      const { names, after } = await directory.list(
        cursor.kind,
        cursor.after ?? "",
        NAMES_PER_LISTING,
      );
      Object.assign(cursor, { after, waiting: names.map((name) => [name, null]) });
    }
    const entries = await dumpSome(cursor, heldEverywhereAtMs !== null);
    const hasMore = cursor.waiting.length > 0 || cursor.after !== null;
    const nextKind = KIND_ORDER[KIND_ORDER.indexOf(cursor.kind) + 1];
    return { entries, cursor: hasMore ? JSON.stringify(cursor) : startOf(nextKind) };
  };
}
