// Finds a log's older files, and knows a file by its bytes, which survive a rename, a copy and gzip.
import { createHash } from "node:crypto";
import { existsSync, type Stats } from "node:fs";
import { type FileHandle, readdir, stat } from "node:fs/promises";
import { join, parse } from "node:path";
import { openUnpacked } from "./spool.ts";

export const MARK_BYTES = 1024;
/** Some programs round a file's time to the second when they copy or compress it. */
export const TIME_SLACK_MS = 1000;
const COMPRESSED = /\.(?:gz|bz2|xz|zst|zip)$/;

/** How far a file has been read, a hash of the bytes just before, and when it had last changed. */
export interface Mark {
  offset: number;
  digest: string;
  changedMs: number;
}

export interface Found {
  file: FileHandle;
  mark: Mark;
}

interface OldFile {
  path: string;
  identity: string;
  changedMs: number;
  /** Such as `app.log.1` and `app-2024-03-01.log`, where `app.log.bak` may be anything. */
  isInSequence: boolean;
}

export const digestOf = (bytesBefore: Buffer): string =>
  createHash("sha256").update(bytesBefore.subarray(-MARK_BYTES)).digest("base64url");

export const startMark = (changedMs: number): Mark => ({
  offset: 0,
  digest: digestOf(Buffer.alloc(0)),
  changedMs,
});

export async function markAt(file: FileHandle, offset: number): Promise<Mark> {
  const { mtimeMs: changedMs } = await file.stat();
  const length = Math.min(offset, MARK_BYTES);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset - length);
  return { offset, digest: digestOf(buffer.subarray(0, bytesRead)), changedMs };
}

export const hasMark = async (file: FileHandle, { offset, digest }: Mark): Promise<boolean> =>
  (await markAt(file, offset)).digest === digest;

/** The file that has this mark: the log itself, or what it was renamed, copied or compressed to. */
export function openMarked(path: string, mark: Mark): Promise<Found | undefined> {
  return betweenRotations(path, async () => {
    const old = (await oldFiles(path)).filter(
      (file) => !COMPRESSED.test(file.path) || file.changedMs > mark.changedMs - TIME_SLACK_MS,
    );
    for (const candidate of [path, ...old.map((file) => file.path).reverse()]) {
      const file = await openWithMark(candidate, mark);
      if (file) return { file, mark };
    }
    return undefined;
  });
}

/** The first file with any bytes after the one that ends at `end`, marked near its start. */
export function openNext(
  path: string,
  end: Mark,
  onUnreadable: (path: string) => void,
): Promise<Found | undefined> {
  return betweenRotations(path, async () => {
    for (const candidate of [...(await rotatedAfter(path, end)), path]) {
      const file = await openLog(candidate);
      if (!file && candidate !== path && existsSync(candidate)) onUnreadable(candidate);
      const { size = 0 } = (await file?.stat()) ?? {};
      if (file && size > 0) return { file, mark: await markAt(file, Math.min(size, MARK_BYTES)) };
      await file?.close();
    }
    return undefined;
  });
}

/** It changes with each rotation, and when a file gets its first bytes. */
export async function layoutOf(path: string): Promise<string> {
  const own = await stat(path).catch(() => undefined);
  const old = (await oldFiles(path)).map(({ path, identity }) => `${path} ${identity}`);
  return [own && identityOf(own), ...old.sort()].join("\n");
}

const identityOf = ({ ino, size }: Stats) => `${ino} ${size > 0}`;

/** A rotation gives each name to another file, so a search that one has overtaken is made again. */
async function betweenRotations(path: string, search: () => Promise<Found | undefined>) {
  for (;;) {
    const layout = await layoutOf(path);
    const found = await search();
    if (layout === (await layoutOf(path))) return found;
    await found?.file.close();
  }
}

/** The rotated files that came after the one which ends at `mark`, oldest first. */
export async function rotatedAfter(path: string, mark: Mark): Promise<string[]> {
  const files = (await oldFiles(path)).filter(
    ({ changedMs, isInSequence }) => isInSequence && changedMs > mark.changedMs - TIME_SLACK_MS,
  );
  // Its bytes come first, since files may share a time, and compressing may renew it.
  for (const [index, candidate] of mark.offset > 0 ? files.entries() : []) {
    const file = await openWithMark(candidate.path, mark);
    await file?.close();
    if (file) return files.slice(index + 1).map((later) => later.path);
  }
  return files.filter(({ changedMs }) => changedMs > mark.changedMs).map((later) => later.path);
}

/** Undefined if there is no such file, or it cannot be unpacked. */
async function openLog(path: string): Promise<FileHandle | undefined> {
  try {
    return COMPRESSED.test(path) && !path.endsWith(".gz") ? undefined : await openUnpacked(path);
  } catch (error) {
    if (/^(?:ENOENT$|Z_)/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

async function openWithMark(path: string, mark: Mark): Promise<FileHandle | undefined> {
  const file = await openLog(path);
  if (file && (await hasMark(file, mark))) return file;
  await file?.close();
  return undefined;
}

/** Oldest first. */
async function oldFiles(path: string): Promise<OldFile[]> {
  const { dir, base, name, ext } = parse(path);
  const names = new Set(await readdir(dir || "."));
  const files = [];
  for (const file of names) {
    const plain = file.replace(COMPRESSED, "");
    // While both are there, the compressed one is being written.
    if (file === base || (plain !== file && names.has(plain))) continue;
    const isSuffixed = plain.startsWith(base);
    if (!isSuffixed && !(plain.startsWith(name) && plain.endsWith(ext))) continue;
    const added = isSuffixed
      ? plain.slice(base.length)
      : plain.slice(name.length, plain.length - ext.length);
    // `worker-2.log` is another program's.
    const isInSequence = /^\.\d+$|^[._-]\d{4}[\dT._-]{3,}$/.test(added);
    if (!isSuffixed && !isInSequence) continue;
    const stats = await stat(join(dir, file)).catch(() => undefined);
    // Among files of one time, a count rises with age and a date falls.
    const age = /^\.\d{1,4}$/.test(added) ? Number(added.slice(1)) : 0;
    if (stats?.isFile())
      files.push({
        path: join(dir, file),
        identity: identityOf(stats),
        changedMs: stats.mtimeMs,
        isInSequence,
        age,
      });
  }
  return files.sort(
    (a, b) => a.changedMs - b.changedMs || b.age - a.age || (a.path < b.path ? -1 : 1),
  );
}
