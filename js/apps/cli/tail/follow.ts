// Reads a file or a pipe as it grows. An event's id is its place there, so that what is
// read again after a restart counts once.
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { SumbucketEvent } from "../../../core/schemas/events.ts";
import type { Outbox } from "./outbox.ts";
import { LogRecords, type RecordOptions } from "./records.ts";
import {
  digestOf,
  hasMark,
  layoutOf,
  MARK_BYTES,
  type Mark,
  markAt,
  openMarked,
  openNext,
  rotatedAfter,
  startMark,
  TIME_SLACK_MS,
} from "./rotation.ts";

const CHUNK_BYTES = 1 << 18;
const POLL_MS = 200;
/** After so many polls with nothing new, the last record is whole and a rotated file is done with. */
const QUIET_POLLS = 3;

export interface Following extends RecordOptions {
  account: string;
  stream: string;
  outbox: Outbox<SumbucketEvent>;
  stop: AbortSignal;
  say(text: string): void;
}

/** Where a restart takes up. */
interface Place {
  /** Starts the ids of one file's events. With none, `mark` is the end of the file before. */
  run?: string;
  doneBytes: number;
  mark: Mark;
}

const newRun = (): string => randomBytes(9).toString("base64url");

function recordsFrom(run: string, offset: number, following: Following) {
  const { account, stream } = following;
  const events: SumbucketEvent[] = [];
  const records = new LogRecords(following, offset, ({ id, title, body, level }, _, start) => {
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

/** With no place in `placeFile`, it starts where `learnt` is, or else at the start. */
export async function followFile(
  path: string,
  placeFile: string,
  learnt: Mark | undefined,
  following: Following,
): Promise<void> {
  const { outbox, say, stop } = following;
  const save = (place: Place) => {
    writeFileSync(`${placeFile}.new`, JSON.stringify(place), { flush: true });
    renameSync(`${placeFile}.new`, placeFile);
  };
  let place = existsSync(placeFile) ? savedPlace(placeFile) : await firstPlace(path, learnt);
  while (!stop.aborted) {
    save(place);
    const { run, doneBytes, mark } = place;
    const found = await (run ? openMarked(path, mark) : awaitNext(path, mark, following));
    if (found) {
      const start = { run: run ?? newRun(), doneBytes, mark: found.mark };
      save(start);
      place = { doneBytes: 0, mark: await readToItsEnd(found.file, path, start, save, following) };
      await outbox.drain();
    } else if (run) {
      say(`The file that was ${path} is gone: any last lines in it are not read`);
      // A copy of it may lack its last line, and must not pass for the next file.
      place = { doneBytes: 0, mark: startMark(mark.changedMs + TIME_SLACK_MS) };
    }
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

async function firstPlace(path: string, learnt: Mark | undefined): Promise<Place> {
  if (learnt?.offset) return { run: newRun(), doneBytes: learnt.offset, mark: learnt };
  // A wrong name should show now.
  await (await open(path)).close();
  return { doneBytes: 0, mark: startMark(Date.now()) };
}

/** Undefined if the command stops first. */
async function awaitNext(path: string, end: Mark, { say, stop }: Following) {
  for (let searched: string | undefined; !stop.aborted; await sleep(POLL_MS)) {
    const layout = await layoutOf(path);
    if (layout === searched) continue;
    searched = layout;
    const found = await openNext(path, end, (old) =>
      say(`${old} cannot be unpacked, and is not read`),
    );
    if (found) return found;
  }
  return undefined;
}

/** Until another file has taken its place, or the command stops. Gives how far it came. */
async function readToItsEnd(
  opened: FileHandle,
  path: string,
  place: Required<Place>,
  save: (place: Place) => void,
  following: Following,
): Promise<Mark> {
  const { outbox, stop } = following;
  const { records, take } = recordsFrom(place.run, place.doneBytes, following);
  const buffer = Buffer.alloc(MARK_BYTES + CHUNK_BYTES);
  let file: FileHandle | undefined = opened;
  let mark = await markAt(file, place.doneBytes);
  /** At first, the mark that the file was found by is further on. */
  const proof = () => (mark.offset > place.mark.offset ? mark : place.mark);
  const post = () => {
    const reached = { ...place, doneBytes: records.doneBytes, mark: proof() };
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
      const isIntact =
        digestOf(bytes.subarray(0, known)) === mark.digest &&
        (proof() === mark || (await hasMark(file, place.mark)));
      if (!isIntact) {
        // It was truncated, perhaps after a copy was made that has more of it.
        await file.close();
        file = (await openMarked(path, proof()))?.file;
        if (file && proof() !== mark) mark = await markAt(file, mark.offset);
      } else if (bytesRead > known) {
        quietPolls = 0;
        mark = { offset: mark.offset + bytesRead - known, digest: digestOf(bytes), changedMs };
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
    return file ? mark : startMark(Date.now());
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
