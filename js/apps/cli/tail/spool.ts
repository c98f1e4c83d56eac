// Makes a file that can be read at any place out of gzip or a pipe.
import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, open, stat, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";

/** The copy has no name, so it goes when it is closed. */
export async function spooled(chunks: AsyncIterable<Uint8Array>): Promise<FileHandle> {
  const name = join(tmpdir(), `sumbucket-${randomUUID()}`);
  const copy = await open(name, "wx+", 0o600);
  try {
    await unlink(name);
    for await (const chunk of chunks) await copy.appendFile(chunk);
    return copy;
  } catch (error) {
    await copy.close();
    throw error;
  }
}

/** The file itself, unless its name ends in `.gz`. */
export async function openUnpacked(path: string): Promise<FileHandle> {
  if (!path.endsWith(".gz")) return open(path);
  const { atimeMs, mtimeMs } = await stat(path);
  const copy = await pipeline(createReadStream(path), createGunzip(), spooled);
  await copy.utimes(atimeMs / 1000, mtimeMs / 1000);
  return copy;
}
