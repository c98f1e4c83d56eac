// Reads a file or standard input as it grows. An event's id is its place there, so that what is
// read again after a restart counts once.
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { SumbucketEvent } from "../../../core/schemas/events.ts";
import type { Outbox } from "./outbox.ts";
import { LogRecords } from "./records.ts";
import { MARK_BYTES, type Mark, markAt, markOf, openMarked, rotatedFiles } from "./rotation.ts";

const CHUNK_BYTES = 1 << 18;
const POLL_MS = 200;
/** After so many polls with nothing new, the last record is whole and a rotated file is done with. */
const QUIET_POLLS = 3;

export interface Following {
  account: string;
  stream: string;
  floor: string;
  outbox: Outbox;
  stop: AbortSignal;
  say(text: string): void;
}

/** Where a restart takes up. */
interface Place {
  /** Starts the ids of one file's events. */
  run: string;
  doneBytes: number;
  mark: Mark;
  /** Files that changed after this time have not been read. */
  afterMs: number;
}

const startAfter = (afterMs: number, mark = markOf(0, Buffer.alloc(0)), doneBytes = 0): Place => ({
  run: randomBytes(9).toString("base64url"),
  doneBytes,
  mark,
  afterMs,
});

function recordsFrom({ run, doneBytes }: Place, { account, stream, floor }: Following) {
  const events: SumbucketEvent[] = [];
  const records = new LogRecords(floor, doneBytes, ({ id, title, body, level }, _, offset) => {
    events.push({ id: id ?? `${run}:${offset}`, account, stream, title, body, level });
  });
  return { records, take: () => events.splice(0) };
}

export async function followInput(following: Following): Promise<void> {
  const { outbox, stop } = following;
  const { records, take } = recordsFrom(startAfter(0), following);
  const quiet = setTimeout(() => {
    // While the outbox is full, the rest of a record may be waiting unread.
    if (process.stdin.readableLength > 0) return;
    records.tellOpen();
    outbox.add(take()).catch(() => {});
  }, QUIET_POLLS * POLL_MS);
  stop.addEventListener("abort", () => process.stdin.destroy());
  try {
    for await (const chunk of stop.aborted ? [] : process.stdin) {
      records.push(chunk);
      quiet.refresh();
      await outbox.add(take());
    }
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    clearTimeout(quiet);
  }
  records.end();
  await outbox.add(take());
}

/** With no place in `placeFile`, it starts `skippedBytes` in. */
export async function followFile(
  path: string,
  placeFile: string,
  skippedBytes: number,
  following: Following,
): Promise<void> {
  const save = (place: Place) => {
    writeFileSync(`${placeFile}.new`, JSON.stringify(place), { flush: true });
    renameSync(`${placeFile}.new`, placeFile);
  };
  let place: Place = existsSync(placeFile)
    ? JSON.parse(readFileSync(placeFile, "utf8"))
    : await firstPlace(path, skippedBytes);
  while (!following.stop.aborted) {
    save(place);
    const file = await openAt(path, place, following);
    if (!file) {
      following.say(
        `${path} was rotated, and its old file is gone or compressed: any last lines in it are not read`,
      );
    }
    place = startAfter(file ? await readToItsEnd(file, path, place, save, following) : Date.now());
    await following.outbox.drain();
  }
}

async function firstPlace(path: string, skippedBytes: number): Promise<Place> {
  const file = await open(path);
  const mark = await markAt(file, skippedBytes).finally(() => file.close());
  return startAfter(Date.now(), mark, skippedBytes);
}

async function openAt(
  path: string,
  { mark, afterMs }: Place,
  { say, stop }: Following,
): Promise<FileHandle | undefined> {
  if (mark.offset > 0) return openMarked(path, mark);
  for (const rotated of await rotatedFiles(path)) {
    if (rotated.changedMs <= afterMs) continue;
    if (!rotated.isCompressed) return open(rotated.path);
    say(`${rotated.path} was compressed before it could be read`);
  }
  while (!existsSync(path) && !stop.aborted) await sleep(POLL_MS);
  return open(path);
}

/** Until another file has taken its place, or the command stops. Gives the time of its last change. */
async function readToItsEnd(
  opened: FileHandle,
  path: string,
  place: Place,
  save: (place: Place) => void,
  following: Following,
): Promise<number> {
  const { outbox, stop } = following;
  const { records, take } = recordsFrom(place, following);
  const buffer = Buffer.alloc(MARK_BYTES + CHUNK_BYTES);
  let file: FileHandle | undefined = opened;
  let mark = await markAt(file, place.doneBytes);
  const post = () => {
    const reached = { ...place, doneBytes: records.doneBytes, mark };
    return outbox.add(take(), () => save(reached));
  };
  try {
    for (let quietPolls = 0; file; ) {
      if (stop.aborted) return place.afterMs;
      const isReplaced = quietPolls > QUIET_POLLS && (await hasSuccessor(file, path));
      // One read gives the new bytes and proves that those before them are still the same.
      const known = Math.min(mark.offset, MARK_BYTES);
      const { bytesRead } = await file.read(buffer, 0, buffer.length, mark.offset - known);
      const bytes = buffer.subarray(0, bytesRead);
      if (markOf(mark.offset, bytes.subarray(0, known)).digest !== mark.digest) {
        // It was truncated, perhaps after a copy was made that has more of it.
        await file.close();
        file = await openMarked(path, mark);
      } else if (bytesRead > known) {
        quietPolls = 0;
        mark = markOf(mark.offset + bytesRead - known, bytes);
        records.push(bytes.subarray(known));
        await post();
      } else if (isReplaced) {
        break;
      } else {
        if (++quietPolls === QUIET_POLLS) {
          records.tellOpen();
          await post();
        }
        await sleep(POLL_MS);
      }
    }
    records.end();
    await outbox.add(take());
    return file ? (await file.stat()).mtimeMs : Date.now();
  } finally {
    await file?.close();
  }
}

/** Until the new file has a line, its writer may still have the old one open. */
async function hasSuccessor(file: FileHandle, path: string): Promise<boolean> {
  const [own, named] = [await file.stat(), await stat(path).catch(() => undefined)];
  if (named?.ino === own.ino) return false;
  return (
    !!named?.size ||
    (await rotatedFiles(path)).some(({ changedMs }) => changedMs > own.mtimeMs && named)
  );
}
