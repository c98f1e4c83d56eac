import { SumbucketError } from "../../core/errors.ts";
import type { Reading } from "./reading.ts";

/** Text or UTF-8 bytes: whole, or in pieces such as those of a Node or web stream. */
export type TraceSource = string | Uint8Array | AsyncIterable<string | Uint8Array>;

export const NOT_UTF8 = "is not UTF-8 text; save or export the file as CSV UTF-8";

/** Bounds what is held back while the end of a line or of a quoted cell is awaited. */
export const MAX_ROW_LENGTH = 1 << 20;

const BLOCK_LENGTH = 1 << 16;

/** The text in blocks of about 64 KB (the last may be less), with `\n` for every line ending. */
export async function* textBlocks(source: TraceSource): AsyncGenerator<string, void> {
  const decoder = new TextDecoder();
  const pieces = typeof source === "string" || source instanceof Uint8Array ? [source] : source;
  let block = "";
  for await (const piece of pieces) {
    for (let start = 0; start < piece.length; start += BLOCK_LENGTH) {
      const part = piece.slice(start, start + BLOCK_LENGTH);
      block += typeof part === "string" ? part : decoder.decode(part, { stream: true });
      if (block.length < BLOCK_LENGTH) continue;
      // The next block may start with this one's line feed.
      const end = block.endsWith("\r") ? block.length - 1 : block.length;
      yield withLineFeeds(block.slice(0, end));
      block = block.slice(end);
    }
  }
  yield withLineFeeds(block + decoder.decode());
}

/** Reads one format, from blocks that may end anywhere. */
export interface BlockReader {
  push(block: string): void;
  finish(): void;
}

/** `read` says whether the line is one of the file's own. The rest are counted for a note. */
export function lineReader(
  reading: Reading,
  cause: string,
  read: (line: string) => boolean,
): BlockReader {
  let unread = "";
  let skipped = 0;
  const readLine = (line: string) => {
    if (line.trim() !== "" && !read(line)) skipped++;
    reading.place++;
  };
  return {
    push(block) {
      const lines = (unread + block).split("\n");
      unread = lines.pop() ?? "";
      lines.forEach(readLine);
      if (unread.length > MAX_ROW_LENGTH) throw reading.complain("the line is longer than 1 MB");
    },
    finish() {
      readLine(unread);
      if (skipped > 0) reading.note(`lines skipped as ${cause}: ${skipped.toLocaleString("en")}`);
    },
  };
}

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function withLineFeeds(block: string): string {
  // A crash or a truncation leaves a run of zeros in a log.
  const text = block.includes("\0") ? block.replace(/\0{8,}|^\0+|\0+$/g, "") : block;
  if (text.includes("\0")) {
    const what = "the file (UTF-16, a workbook or an archive?)";
    throw new SumbucketError("invalid", `${what} ${NOT_UTF8}`);
  }
  // Where files were joined, each may bring its byte order mark.
  return text.replace(/\r\n?/g, "\n").replaceAll("\uFEFF", "");
}
