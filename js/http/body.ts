import { tooManyEvents } from "../api/batch.ts";
import { LIMITS } from "../api/limits.ts";
import { invalid, messageOf } from "../core/errors.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });
const LOST_LINE_BREAKS =
  "NDJSON needs a line break between events, which curl keeps only with --data-binary";

function textOf(bytes: ArrayBuffer | Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw invalid("body", "is not UTF-8 text");
  }
}

function parseJson(text: string, where = ""): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(
      "body",
      text.trim() ? `is not valid JSON${where}: ${messageOf(error)}` : "is empty",
    );
  }
}

export function parseJsonBody(bytes: ArrayBuffer | Uint8Array): unknown {
  return parseJson(textOf(bytes));
}

/** JSON or NDJSON. The text itself tells which, as curl and many senders mislabel it. */
export function parseEventsBody(bytes: ArrayBuffer | Uint8Array): unknown {
  const text = textOf(bytes);
  try {
    return parseJson(text);
  } catch (error) {
    if (text.includes("}{") && !/[\r\n]/.test(text))
      throw invalid("body", `is not valid JSON: ${LOST_LINE_BREAKS}`);
    if (!startsWithWholeObject(text.trim())) throw error;
  }
  const events: unknown[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.trim() === "") continue;
    if (events.length === LIMITS.eventsPerRequest) throw tooManyEvents();
    events.push(parseJson(line, ` on line ${index + 1}`));
  }
  return events;
}

function startsWithWholeObject(text: string): boolean {
  const firstLine = text.slice(0, Math.max(text.search(/[\r\n]/), 0)).trimEnd();
  return firstLine.startsWith("{") && firstLine.endsWith("}");
}
