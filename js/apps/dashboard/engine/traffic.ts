import { type ReadOptions, readTrace, type Trace } from "../../preview/index.ts";

export interface Traffic {
  trace: Trace;
  /** Generated events with no title are given one, and an actor. */
  isGenerated: boolean;
}

export interface ReadTraffic extends Traffic {
  /** Busiest first. */
  accounts: { name: string; events: number }[];
  /** What the reader assumed. */
  notes: string[];
}

/** Not `for await` on the stream itself, which Safari lacks. */
export async function* piecesOf(file: Blob): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  const read = () =>
    reader.read().catch(() => {
      // Chromium calls it a network error.
      throw new Error(
        "it has changed on disk, or is not a plain file. Choose it again, or a copy of it",
      );
    });
  for (let piece = await read(); !piece.done; piece = await read()) yield piece.value;
}

export async function readTraffic(file: Blob, options: ReadOptions): Promise<ReadTraffic> {
  const notes: string[] = [];
  const trace = await readTrace(piecesOf(file), { ...options, onNote: (note) => notes.push(note) });
  if (trace.timesMs.length === 0) throw new Error("it holds no events");
  const accounts = trace.accounts.map((name) => ({ name, events: 0 }));
  for (const index of trace.accountIndexes) (accounts[index] as { events: number }).events++;
  accounts.sort((a, b) => b.events - a.events);
  return { trace, isGenerated: false, accounts, notes };
}
