import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { type Command, Option } from "commander";
import { SumbucketError } from "../core/errors.ts";
import { type ReadOptions, readTrace, type Trace } from "../preview/index.ts";
import { DATE_ORDERS, DECIMAL_MARKS, TIME_UNITS } from "../trace/options.ts";
import { formatCount } from "./format.ts";
import { printable } from "./output.ts";
import type { Progress } from "./progress.ts";

export type TraceFlags = Omit<ReadOptions, "onNote" | "onProgress">;

export function addTraceInput(command: Command): Command {
  return command
    .argument("<trace>", "time,account[,type] as CSV, TSV, NDJSON or JSON; - for standard input")
    .optionsGroup("Reading the trace:")
    .option("--time-column <name>", "its name, or its position from 1")
    .option("--account-column <name>", "the recipient; with none, all is one account")
    .option("--type-column <name>", "the kind of event")
    .addOption(new Option("--time-unit <unit>", "of numeric times").choices(TIME_UNITS))
    .addOption(new Option("--date-order <order>", "settles 01/02/2024").choices(DATE_ORDERS))
    .addOption(new Option("--decimal-mark <mark>", "settles 1,234").choices(DECIMAL_MARKS));
}

export async function readTraceInput(
  path: string,
  flags: TraceFlags,
  progress: Progress,
): Promise<Trace> {
  const name = path === "-" ? "standard input" : path;
  // Held back, so that a trace that cannot be read gets its one line alone.
  const notes: string[] = [];
  try {
    const trace = await readTrace(path === "-" ? process.stdin : createReadStream(path), {
      ...flags,
      onNote: (note) => notes.push(note),
      onProgress: (events) => progress.update(() => `Reading: ${formatCount(events)} events`),
    });
    progress.clear();
    for (const note of notes) console.error(printable(`sumbucket: note: ${note}`));
    return trace;
  } catch (error) {
    const cause =
      error instanceof SumbucketError
        ? error.message
        : getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause === undefined ? error : new Error(`${name}: ${cause}`, { cause: error });
  }
}
