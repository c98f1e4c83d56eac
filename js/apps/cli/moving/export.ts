import { readFile } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import type { SumbucketApi } from "../../../service/api/api.ts";
import type { Manifest } from "../../../service/moving/schemas.ts";
import { type Progress, withProgress } from "../progress.ts";
import { listObjects } from "./cloudflare.ts";
import { Checksum, COVERAGE_WARNINGS, headerOf, lineOf } from "./file.ts";
import { describeUnnamed, nameObjects } from "./name-objects.ts";
import { Count, say, warn } from "./report.ts";

export interface ExportOptions {
  url: string;
  namespace?: string;
  names?: string;
  partial?: true;
}

/** The deployment is waiting for a send to end, or for its hold to take. */
const ASK_AGAIN_MS = 100;

export async function runExport(api: SumbucketApi, options: ExportOptions): Promise<void> {
  if (process.stdout.isTTY) throw new Error("Send the export to a file: add > backup.ndjson");
  const count = new Count();
  const manifest = await withProgress(async (progress) => {
    const { manifest, cursor } = await begin(api, options, progress);
    await pipeline(linesOf(api, manifest, cursor, count, progress), process.stdout, { end: false });
    return manifest;
  });
  say(`Exported ${count}.`);
  if (manifest.coverage !== "complete") warn(COVERAGE_WARNINGS[manifest.coverage]);
}

async function begin(
  api: SumbucketApi,
  { namespace, names, partial }: ExportOptions,
  progress: Progress,
): Promise<{ manifest: Manifest; cursor: string | null }> {
  if (names && !namespace) throw new Error("--names goes with --namespace");
  const first = await api.exportPart();
  const manifest = first.manifest as Manifest;
  if (namespace) {
    const guesses = names ? await namesIn(names) : [];
    const unnamed = await nameObjects(api, listObjects(namespace), guesses, (step) =>
      progress.update(() => step),
    );
    manifest.coverage = unnamed.length > 0 ? "incomplete" : "complete";
    progress.clear();
    for (const object of unnamed) say(describeUnnamed(object));
    if (unnamed.length > 0 && !partial)
      throw new Error(
        "The objects above have no known name. Give their accounts, topics or addresses with --names, or leave them out with --partial",
      );
  }
  if (manifest.coverage === "incomplete" && !partial)
    throw new Error(
      "Release 0.1.0 has run here, and did not list its objects. Find them with --namespace, or leave them out with --partial",
    );
  return { manifest, cursor: first.cursor };
}

async function namesIn(path: string): Promise<string[]> {
  return (await readFile(path, "utf8")).split(/[\r\n]+/).map((line) => line.trim());
}

async function* linesOf(
  api: SumbucketApi,
  manifest: Manifest,
  firstCursor: string | null,
  count: Count,
  progress: Progress,
): AsyncGenerator<string> {
  const checksum = new Checksum();
  yield checksum.add(headerOf(manifest));
  for (let cursor = firstCursor; cursor !== null; ) {
    const part = await api.exportPart({ cursor });
    if (part.entries.length === 0 && part.cursor === cursor) await setTimeout(ASK_AGAIN_MS);
    count.add(part.entries);
    progress.update(() => `Exporting: ${count}`);
    yield part.entries.map((entry) => checksum.add(lineOf(entry))).join("");
    cursor = part.cursor;
  }
  yield `${checksum.trailer}\n`;
}
