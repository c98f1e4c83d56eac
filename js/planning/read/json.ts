// Parses JSON: a record on each line, or documents that hold lists of them.
import { messageOf, SumbucketError } from "../../core/errors.ts";
import { hasTime, recordsOf, unwrapped } from "./json-shapes.ts";
import { plainLine, recordIn } from "./log-message.ts";
import type { Reading } from "./reading.ts";
import { recordRows } from "./records.ts";
import type { RowSink } from "./rows.ts";
import { splitAtStamp } from "./stamps.ts";
import { type BlockReader, countLineFeeds, lineReader } from "./text.ts";

/** A document is parsed whole, in several times its own size. */
const MAX_DOCUMENT_MB = 256;
/** Comments and code fences. No line of valid JSON starts this way. */
const REMARKS = /(?<![^\n])[ \t]*(?:#|\/\/|```)[^\n]*/g;
/** Within one document a comma would come between. */
const BETWEEN_DOCUMENTS = /(?<=[}\]])(?=[ \t]*\n\s*[{[])/;

/** The reader for a file that starts with `firstBlock`; undefined when it is not JSON. */
export function jsonReaderFor(
  firstBlock: string,
  rows: RowSink,
  reading: Reading,
): BlockReader | undefined {
  const head = firstBlock.replace(REMARKS, "");
  // "[Draft] events" is a title, and "[12.5] text" the line of a log.
  const isArray = /^\s*\[\s*(?:[{[\]"]|-?[\d.]+\s*(?:,|\](?! +\S)))/.test(head);
  const addRecord = recordRows(rows, reading, "json");
  if (!isArray && !/^\s*\{/.test(head)) {
    const lines = head.split("\n", 100).map(plainLine).filter(Boolean);
    // With a time before the record, it is a log like any other.
    const prefixed = lines.filter(
      (line) => recordIn(line) && !splitAtStamp(line.split("{", 1)[0] ?? ""),
    );
    if (prefixed.length <= lines.length / 2) return undefined;
    return lineReader(reading, "not JSON", (line) => {
      const record = recordIn(plainLine(line));
      if (record) addRecord(record);
      return record !== undefined;
    });
  }
  const add = (item: unknown) => {
    const record = unwrapped(item);
    if (record !== undefined) addRecord(record);
  };
  if (isArray || !/^\s*\{[^\n]*\}[ \t]*\n\s*[^\s,}\]]/.test(head))
    return documentReader(add, reading);
  let areWrappers: boolean | undefined;
  return lineReader(reading, "not JSON", (line) => {
    if (!/^\s*\{/.test(line)) return line.replace(REMARKS, "").trim() === "";
    const value = parseJson(line, reading);
    areWrappers ??= !hasTime(value, reading);
    if (areWrappers) recordsOf(value, reading).forEach(add);
    else add(value);
    return true;
  });
}

/** There may be several documents, as where the pages of one answer were joined. */
function documentReader(add: (item: unknown) => void, reading: Reading): BlockReader {
  let text = "";
  return {
    push(block) {
      text += block;
      if (text.length <= MAX_DOCUMENT_MB * 2 ** 20) return;
      throw new SumbucketError(
        "too-large",
        `a JSON array holds at most ${MAX_DOCUMENT_MB} MB; write one event a line (NDJSON)`,
      );
    },
    finish() {
      const parts = text.replace(REMARKS, "").split(BETWEEN_DOCUMENTS);
      const documents = parts.map((part) => {
        const document = parseJson(part, reading);
        reading.place += countLineFeeds(part);
        return document;
      });
      text = "";
      reading.place = 1;
      for (const document of documents) {
        const isRow =
          parts.length > 1 &&
          Array.isArray(document) &&
          typeof document[0] !== "object" &&
          document.length > 0;
        const items = isRow ? [document] : recordsOf(document, reading);
        if (items[0] !== document || isRow) reading.placeKind = "item";
        for (const item of items) {
          add(item);
          reading.place++;
        }
      }
    },
  };
}

function parseJson(text: string, reading: Reading): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [problem = "", offset = "0"] = messageOf(error).split(/ (?:in JSON )?at position /);
    throw reading.complain(
      `broken JSON: ${problem.replace(/\s+/g, " ")}; expected one array, or one event a line`,
      reading.place + countLineFeeds(text.slice(0, Number.parseInt(offset, 10))),
    );
  }
}
