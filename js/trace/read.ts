import { invalid } from "../core/errors.ts";
import { EventCollector } from "./collector.ts";
import { Position } from "./complaint.ts";
import { jsonReaderFor } from "./json.ts";
import { findLayout } from "./layout.ts";
import { DATE_ORDERS, DECIMAL_MARKS, type ReadOptions, TIME_UNITS } from "./options.ts";
import { TableReader } from "./table.ts";
import { type BlockReader, type TraceSource, textBlocks } from "./text.ts";
import type { Trace } from "./trace.ts";

const CHOICES = [
  ["timeUnit", TIME_UNITS],
  ["dateOrder", DATE_ORDERS],
  ["decimalMark", DECIMAL_MARKS],
] as const;

/** Reads a table or JSON, whichever the first block shows it to be. */
export async function readTrace(source: TraceSource, options: ReadOptions = {}): Promise<Trace> {
  checkChoices(options);
  const position = new Position();
  const events = new EventCollector(options, position);
  let reader: BlockReader | undefined;
  for await (const block of textBlocks(source)) {
    if (reader) reader.push(block);
    else reader = startReading(block.replace(/^\uFEFF/, ""), options, events, position);
    options.onProgress?.(events.size);
  }
  reader?.finish();
  const trace = events.finish();
  if (options.timeUnit === undefined && looksLikeSpreadsheetDays(trace)) {
    options.onNote?.(
      "the times are taken as seconds; if they are a spreadsheet's day numbers, format them as dates and export again",
    );
  }
  return trace;
}

/** A spreadsheet holds a date between 2000 and 2050 as 36526 to 54789, the time as a fraction. */
function looksLikeSpreadsheetDays({ timesMs }: Trace): boolean {
  return (
    timesMs.every((timeMs) => timeMs >= 36_526_000 && timeMs < 54_789_000) &&
    timesMs.some((timeMs) => timeMs % 1000 !== 0)
  );
}

function startReading(
  head: string,
  options: ReadOptions,
  events: EventCollector,
  position: Position,
): BlockReader {
  const json = jsonReaderFor(head, options, events, position);
  if (json) {
    json.push(head);
    return json;
  }
  const layout = findLayout(head, options, position);
  const table = new TableReader(layout, options, events, position);
  table.push(head.split("\n").slice(layout.skippedLines).join("\n"));
  return table;
}

function checkChoices(options: ReadOptions): void {
  for (const [name, choices] of CHOICES) {
    const value = options[name];
    if (value !== undefined && !choices.some((choice) => choice === value)) {
      throw invalid(name, `must be one of ${choices.join(", ")}`);
    }
  }
}
