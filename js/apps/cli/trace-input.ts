import { createReadStream } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { type Command, Option } from "commander";
import { SumbucketError } from "../../core/errors.ts";
import { formatCount } from "../../core/text.ts";
import { DATE_ORDERS, DECIMAL_MARKS, TIME_UNITS } from "../../planning/read/options.ts";
import { type ReadOptions, readTrace, type Trace } from "../preview/index.ts";
import { printable } from "./output.ts";
import type { Progress } from "./progress.ts";

export type TraceFlags = Omit<ReadOptions, "onNote" | "onProgress">;

export function addTraceInput(command: Command): Command {
  command
    .argument("<trace>", "events as CSV, TSV, NDJSON, JSON or a log; - for standard input")
    .optionsGroup("Reading the trace:")
    .option("--time-column <name>", "its name, or its position from 1")
    .option("--account-column <name>", "the recipient; with none, all is one account")
    .option("--type-column <name>", "the sender's own grouping, such as like")
    .option("--title-column <name>", "what happened, in words")
    .option("--level-column <name>", "how bad it is, such as error");
  return addConventionFlags(command);
}

export function addConventionFlags(command: Command): Command {
  return command
    .option("--where <name=value>", "only the rows, or series, that have this value")
    .option("--time-format <format>", 'such as "dd.MM.yyyy HH:mm:ss", if the times are not read')
    .addOption(new Option("--time-unit <unit>", "of numeric times").choices(TIME_UNITS))
    .addOption(new Option("--date-order <order>", "settles 01/02/2024").choices(DATE_ORDERS))
    .addOption(new Option("--decimal-mark <mark>", "settles 1,234").choices(DECIMAL_MARKS));
}

export function readTraceInput(
  path: string,
  flags: TraceFlags,
  progress: Progress,
): Promise<Trace> {
  return readInput([path], progress, "events", (source, listeners) =>
    readTrace(source, { ...flags, ...listeners }),
  );
}

/** Reads files as one, and names them in any complaint. `unit` is what the progress counts. */
export async function readInput<Result>(
  paths: string[],
  progress: Progress,
  unit: string,
  read: (source: AsyncIterable<Uint8Array>, listeners: ReadOptions) => Promise<Result>,
): Promise<Result> {
  // Held back, so that a file that cannot be read gets its one line alone.
  const notes = new Set<string>();
  try {
    const result = await read(joined(paths), {
      onNote: (note) => notes.add(note),
      onProgress: (count) => progress.update(() => `Reading: ${formatCount(count)} ${unit}`),
    });
    progress.clear();
    for (const note of notes) printNote(note);
    return result;
  } catch (error) {
    throw aboutFile(
      paths.map((path) => (path === "-" ? "standard input" : path)).join(" + "),
      error,
    );
  }
}

export function printNote(note: string): void {
  console.error(printable(`sumbucket: note: ${note}`));
}

export function aboutFile(name: string, error: unknown): unknown {
  const cause =
    error instanceof SumbucketError
      ? error.message
      : getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return cause === undefined ? error : new Error(`${name}: ${cause}`, { cause: error });
}

async function* joined(paths: string[]): AsyncGenerator<Uint8Array> {
  for (const [index, path] of paths.entries()) {
    if (index > 0) yield Buffer.from("\n");
    yield* path === "-" ? process.stdin : createReadStream(path);
  }
}
