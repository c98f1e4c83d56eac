// Finds a log's older files, and knows a file by its bytes, which survive a rename and a copy.
import { createHash } from "node:crypto";
import { type FileHandle, open, readdir, stat } from "node:fs/promises";
import { join, parse } from "node:path";

export const MARK_BYTES = 1024;

/** How far a file has been read, and a hash of the bytes just before. */
export interface Mark {
  offset: number;
  digest: string;
}

export function markOf(offset: number, bytesBefore: Buffer): Mark {
  return {
    offset,
    digest: createHash("sha256").update(bytesBefore.subarray(-MARK_BYTES)).digest("base64url"),
  };
}

export async function markAt(file: FileHandle, offset: number): Promise<Mark> {
  const length = Math.min(offset, MARK_BYTES);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset - length);
  return markOf(offset, buffer.subarray(0, bytesRead));
}

/** Undefined if there is no such file. */
export const openIfThere = (path: string): Promise<FileHandle | undefined> =>
  open(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });

/** Such as `app.log.1`, `app.log-20240301` and `app-2024-03-01.log.gz`; oldest first. */
export async function rotatedFiles(path: string) {
  const { dir, name, ext } = parse(path);
  const hasDigits = (file: string, start: string, end: string) =>
    file.startsWith(start) &&
    file.endsWith(end) &&
    /^[._-]\d[\dT._-]*$/.test(file.slice(start.length, file.length - end.length));
  const files = [];
  for (const file of await readdir(dir || ".")) {
    const plain = file.replace(/\.(?:gz|bz2|xz|zst|zip)$/, "");
    if (!hasDigits(plain, name + ext, "") && !hasDigits(plain, name, ext)) continue;
    const stats = await stat(join(dir, file)).catch(() => undefined);
    if (stats)
      files.push({ path: join(dir, file), changedMs: stats.mtimeMs, isCompressed: plain !== file });
  }
  return files.sort((a, b) => a.changedMs - b.changedMs);
}

/** The file that has this mark: the log itself, or what it was renamed or copied to. */
export async function openMarked(
  path: string,
  { offset, digest }: Mark,
): Promise<FileHandle | undefined> {
  for (const candidate of [
    path,
    ...(await rotatedFiles(path)).map((file) => file.path).reverse(),
  ]) {
    const file = await openIfThere(candidate);
    if (file && (await markAt(file, offset)).digest === digest) return file;
    await file?.close();
  }
  return undefined;
}
