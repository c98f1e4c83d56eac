// Reads a file or a pipe as it grows. An event's id is its place there, so that what is
// read again after a restart counts once.
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { SumbucketEvent } from "../../../core/schemas/events.ts";
import type { Outbox } from "./outbox.ts";
import { LogRecords } from "./records.ts";
import {
  digestOf,
  MARK_BYTES,
  type Mark,
  markAt,
  openLog,
  openMarked,
  rotatedAfter,
  startMark,
  TIME_SLACK_MS,
} from "./rotation.ts";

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
  /** In the file that is being read; or with `isEnd`, at the end of the one before. */
  mark: Mark;
  isEnd: boolean;
}

const newRun = (): string => randomBytes(9).toString("base64url");
const after = (mark: Mark): Place => ({ run: newRun(), doneBytes: 0, mark, isEnd: true });

function recordsFrom(run: string, offset: number, { account, stream, floor }: Following) {
  const events: SumbucketEvent[] = [];
  const records = new LogRecords(floor, offset, ({ id, title, body, level }, _, start) => {
    events.push({ id: id ?? `${run}:${start}`, account, stream, title, body, level });
  });
  return { records, take: () => events.splice(0) };
}

export async function followPipe(input: Readable, following: Following): Promise<void> {
  const { outbox, stop } = following;
  const { records, take } = recordsFrom(newRun(), 0, following);
  const quiet = setTimeout(() => {
    // While the outbox is full, the rest of a record may be waiting unread.
    if (input.readableLength > 0) return;
    records.tellOpen();
    outbox.add(take()).catch(() => {});
  }, QUIET_POLLS * POLL_MS);
  stop.addEventListener("abort", () => input.destroy());
  try {
    for await (const chunk of stop.aborted ? [] : input) {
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
  const { outbox, say, stop } = following;
  const save = (place: Place) => {
    writeFileSync(`${placeFile}.new`, JSON.stringify(place), { flush: true });
    renameSync(`${placeFile}.new`, placeFile);
  };
  let place = existsSync(placeFile) ? savedPlace(placeFile) : await firstPlace(path, skippedBytes);
  while (!stop.aborted) {
    save(place);
    const { mark, isEnd } = place;
    const file = await (isEnd ? openNext(path, mark, following) : openMarked(path, mark));
    if (stop.aborted) return file?.close();
    if (!file) say(`The file that was ${path} is gone: any last lines in it are not read`);
    // A copy of a file that is gone may lack its last line, and must not pass for the next.
    const end = file
      ? await readToItsEnd(file, path, place, save, following)
      : startMark(mark.changedMs + TIME_SLACK_MS);
    place = after(end);
    await outbox.drain();
  }
}

function savedPlace(placeFile: string): Place {
  try {
    return JSON.parse(readFileSync(placeFile, "utf8"));
  } catch (cause) {
    throw new Error(`${placeFile} is damaged. Delete it, to read the log from its start`, {
      cause,
    });
  }
}

async function firstPlace(path: string, skippedBytes: number): Promise<Place> {
  const file = await open(path);
  const mark = await markAt(file, skippedBytes).finally(() => file.close());
  if (skippedBytes === 0) return after(startMark(Date.now()));
  return { run: newRun(), doneBytes: skippedBytes, mark, isEnd: false };
}

/** Undefined if the command stops first. */
async function openNext(
  path: string,
  end: Mark,
  { say, stop }: Following,
): Promise<FileHandle | undefined> {
  while (!stop.aborted) {
    // Opened first, so that a rotation meanwhile cannot hide a file.
    const newest = await openLog(path);
    for (const rotated of await rotatedAfter(path, end)) {
      const file = await openLog(rotated);
      if (!file) say(`${rotated} cannot be unpacked, so its lines are not read`);
      else if (await isEmpty(file)) await file.close();
      else return newest ? newest.close().then(() => file) : file;
    }
    if (newest) return newest;
    while (!existsSync(path) && !stop.aborted) await sleep(POLL_MS);
  }
  return undefined;
}

const isEmpty = async (file: FileHandle) => (await file.stat()).size === 0;

/** Until another file has taken its place, or the command stops. Gives how far it came. */
async function readToItsEnd(
  opened: FileHandle,
  path: string,
  place: Place,
  save: (place: Place) => void,
  following: Following,
): Promise<Mark> {
  const { outbox, stop } = following;
  const { records, take } = recordsFrom(place.run, place.doneBytes, following);
  const buffer = Buffer.alloc(MARK_BYTES + CHUNK_BYTES);
  let file: FileHandle | undefined = opened;
  let mark = await markAt(file, place.doneBytes);
  const post = () => {
    const reached = { run: place.run, doneBytes: records.doneBytes, mark, isEnd: false };
    return outbox.add(take(), () => save(reached));
  };
  try {
    for (let quietPolls = 0; file; ) {
      if (stop.aborted) return mark;
      const isReplaced = quietPolls > QUIET_POLLS && (await hasSuccessor(file, path, mark));
      const { mtimeMs: changedMs } = await file.stat();
      // One read gives the new bytes and proves that those before them are still the same.
      const known = Math.min(mark.offset, MARK_BYTES);
      const { bytesRead } = await file.read(buffer, 0, buffer.length, mark.offset - known);
      const bytes = buffer.subarray(0, bytesRead);
      if (digestOf(bytes.subarray(0, known)) !== mark.digest) {
        // It was truncated, perhaps after a copy was made that has more of it.
        await file.close();
        file = await openMarked(path, mark);
      } else if (bytesRead > known) {
        quietPolls = 0;
        mark = { offset: mark.offset + bytesRead - known, digest: digestOf(bytes), changedMs };
        records.push(bytes.subarray(known));
        await post();
      } else if (isReplaced) {
        break;
      } else {
        if (++quietPolls === QUIET_POLLS && mark.offset > 0) {
          records.tellOpen();
          await post();
        }
        await sleep(POLL_MS);
      }
    }
    records.end();
    await outbox.add(take());
    if (!file) return startMark(Date.now());
    return mark.offset > 0 ? mark : place.mark;
  } finally {
    await file?.close();
  }
}

/** Until the new file has a line, its writer may still have the old one open. */
async function hasSuccessor(file: FileHandle, path: string, mark: Mark): Promise<boolean> {
  const [own, named] = [await file.stat(), await stat(path).catch(() => undefined)];
  if (!named || named.ino === own.ino) return false;
  return named.size > 0 || (await rotatedAfter(path, mark)).length > 0;
}
