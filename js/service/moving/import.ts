// Loads an export, a part at a time. It holds sending, and leaves it held.
import { invalid, SumbucketError } from "../../core/errors.ts";
import { validate } from "../../core/schemas/validate.ts";
import {
  ActorClient,
  CONTROL,
  type Control,
  ROSTER,
  type Roster,
} from "../../runtime/actor-client.ts";
import { forEachLimited } from "../../runtime/concurrency.ts";
import type { Messenger } from "../../runtime/ports.ts";
import type { Piece, Transfers } from "../../runtime/transfer.ts";
import { forgetHold } from "../hold.ts";
import { verify } from "../links.ts";
import type { Platform } from "../platform.ts";
import type { Settings } from "../settings.ts";
import { enrolKnown } from "./objects.ts";
import {
  type Entry,
  type ImportResult,
  importPartSchema,
  KIND_ORDER,
  type Manifest,
  MOVED_KINDS,
} from "./schemas.ts";

export function createImporter(
  settings: Settings,
  messenger: Messenger,
  { directory, namespace }: Platform,
): (part: unknown) => Promise<ImportResult> {
  const control: Control = new ActorClient(CONTROL.kind, messenger);
  const roster: Roster = new ActorClient(ROSTER.kind, messenger);

  async function requireEmpty(): Promise<void> {
    if (namespace) await enrolKnown(namespace, settings, messenger);
    for (const kind of KIND_ORDER.filter((each) => MOVED_KINDS[each] !== "replace")) {
      const [name] = (await directory.list(kind, "", 1)).names;
      if (name === undefined) continue;
      const found = kind === "address" ? "an unsubscribe or a suppression" : `the ${kind} ${name}`;
      throw new SumbucketError(
        "conflict",
        `Only an empty deployment takes an import, and this one has ${found}`,
      );
    }
  }

  function warningsAbout({ secretCheck, url, isHeld, exportedAt }: Manifest): string[] {
    const warnings: string[] = [];
    if (!verify(settings, "export", secretCheck))
      warnings.push(
        "SUMBUCKET_SECRET lacks the key of the export, so links in earlier mail will not open",
      );
    if (url !== settings.url)
      warnings.push(`Links in earlier mail point to ${url}: send its requests to ${settings.url}`);
    if (!isHeld)
      warnings.push(
        `Sending went on after this file was taken, at ${exportedAt}. Whoever has since unsubscribed, bounced or been erased will be mailed again, unless you repeat those calls before you release the hold`,
      );
    return warnings;
  }

  async function load(entries: Entry[]): Promise<void> {
    for (const kind of KIND_ORDER) {
      const piecesByName = new Map<string, Piece[]>();
      for (const { kind: own, name, ...piece } of entries)
        if (own === kind) piecesByName.set(name, [...(piecesByName.get(name) ?? []), piece]);
      const actors = new ActorClient<Transfers>(kind, messenger);
      await forEachLimited([...piecesByName], async ([name, pieces]) => {
        if (await actors.ask(name, "restore", { pieces, ifFound: MOVED_KINDS[kind] })) return;
        const remedy = "Remove it, keep requests away, and import again";
        throw new SumbucketError(
          "conflict",
          `The ${kind} ${name} was made here during the import. ${remedy}`,
        );
      });
    }
    // One that was made after their list was copied would scale unseen.
    for (const { kind, name, head } of entries)
      if (kind === "schedule" && head) await roster.ask(ROSTER.name, "add", { name });
  }

  return async (part) => {
    const { file, manifest, entries, isLast } = validate(importPartSchema, part);
    let state = await control.ask(CONTROL.name, "read", null);
    if (manifest) {
      if (!state.isImporting) await requireEmpty();
      state = await control.ask(CONTROL.name, "beginImport", file);
    }
    // The last part may come twice, if its reply was lost.
    if (state.file !== file || (!state.isImporting && entries.length > 0))
      throw invalid("file", "is not that of an import that is under way");
    if (entries.length > 0 && settings.now() < (state.heldEverywhereAtMs ?? 0))
      throw new SumbucketError("overloaded", "The hold on sending has yet to reach every process");
    await load(entries);
    if (isLast) state = await control.ask(CONTROL.name, "endImport", null);
    forgetHold(settings);
    return {
      isHeld: state.heldSinceMs !== null,
      warnings: manifest ? warningsAbout(manifest) : [],
    };
  };
}
