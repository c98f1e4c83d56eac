import { setTimeout } from "node:timers/promises";
import { HOLD_STALE_MS } from "../../../core/generated/messages.ts";
import { formatCount } from "../../../core/text.ts";
import type { SumbucketApi } from "../../../service/api/api.ts";
import { type Entry, IMPORT_PASSES, MOST_PER_PART } from "../../../service/moving/schemas.ts";
import { withProgress } from "../progress.ts";
import { COVERAGE_WARNINGS, readExport } from "./file.ts";
import { Count, say, warn } from "./report.ts";

/** With one more entry, a part still fits a request. */
const FULL_PART_CHARACTERS = 1_500_000;

export async function runImport(api: SumbucketApi, path: string): Promise<void> {
  let [lines, loaded] = [0, 0];
  const { manifest, sha256: file } = await withProgress((progress) =>
    readExport(path, () => {
      lines++;
      progress.update(() => `Checking: ${formatCount(lines)} lines`);
    }),
  );
  if (manifest.coverage !== "complete") warn(COVERAGE_WARNINGS[manifest.coverage]);
  for (const warning of (await api.importPart({ file, manifest })).warnings) warn(warning);
  await setTimeout(HOLD_STALE_MS);

  const count = new Count();
  await withProgress(async (progress) => {
    let part = { entries: [] as Entry[], characters: 0 };
    async function send(): Promise<void> {
      await api.importPart({ file, entries: part.entries });
      count.add(part.entries);
      loaded += part.entries.length;
      progress.update(() => `Importing: ${Math.floor((100 * loaded) / (lines || 1))}%, ${count}`);
      part = { entries: [], characters: 0 };
    }
    for (const kinds of IMPORT_PASSES) {
      const { sha256 } = await readExport(path, async (line) => {
        const entry: Entry = JSON.parse(line);
        // A kind that is in no pass goes too, for the deployment to take or refuse.
        if (IMPORT_PASSES.some((other) => other !== kinds && other.includes(entry.kind))) return;
        part.entries.push(entry);
        part.characters += line.length;
        if (
          part.entries.length === MOST_PER_PART.entries ||
          part.characters >= FULL_PART_CHARACTERS
        )
          await send();
      });
      if (sha256 !== file) throw new Error(`${path} changed while it was being imported`);
      await send();
    }
  });
  await api.importPart({ file, isLast: true });
  say(`Imported ${count}, as of ${manifest.exportedAt}.`);
  say("Sending is held. Nothing goes until you run: sumbucket hold off");
}
