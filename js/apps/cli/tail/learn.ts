// Reads an old log into a stream's memory, worded as it would have been had it been followed.
import type { FileHandle } from "node:fs/promises";
import type { SumbucketEvent } from "../../../core/schemas/events.ts";
import { LineTimes } from "../../../service/logs/line-times.ts";
import type { Outbox } from "./outbox.ts";
import { LogRecords, type RecordOptions } from "./records.ts";

export type OldEvent = Pick<SumbucketEvent, "title" | "level"> & { at: string | undefined };

/** Gives how many events it held, and where its last whole line ends. */
export async function learnFile(
  file: FileHandle,
  options: RecordOptions,
  outbox: Outbox<OldEvent>,
  stop: AbortSignal,
): Promise<{ count: number; doneBytes: number }> {
  const { size, mtimeMs } = await file.stat();
  if (size === 0) return { count: 0, doneBytes: 0 };
  const range = { start: 0, end: size - 1, autoClose: false };
  const endMs = Math.min(mtimeMs, Date.now());

  // A log may lack its zone, year or date, but its last line was written when the file last changed.
  const allTimes = new LineTimes(endMs, options.timeFormat);
  let first: string | undefined;
  let lastMs = endMs;
  for await (const line of file.readLines(range)) {
    stop.throwIfAborted();
    const timeMs = allTimes.of(line);
    if (timeMs === undefined) continue;
    first ??= line;
    lastMs = timeMs;
  }

  const times = new LineTimes(endMs, options.timeFormat);
  times.of(first ?? "");
  const events: OldEvent[] = [];
  let count = 0;
  const records = new LogRecords(options, 0, ({ title, level }, written) => {
    const atMs = (times.of(written) ?? Number.NaN) + endMs - lastMs;
    const at = atMs > 0 ? new Date(Math.min(atMs, endMs)).toISOString() : undefined;
    events.push({ title, level, at });
    count++;
  });
  for await (const chunk of file.createReadStream(range)) {
    stop.throwIfAborted();
    records.push(chunk);
    await outbox.add(events.splice(0));
  }
  records.tellOpen();
  const { doneBytes } = records;
  records.end();
  await outbox.add(events);
  await outbox.drain();
  return { count, doneBytes };
}
