import type { Reading } from "./reading.ts";
import type { Cell, Header, LogLine, RowSink } from "./rows.ts";

export type JsonObject = Record<string, unknown>;

/** Records may use ids as keys, and so have no end of fields. */
const MAX_FIELDS = 1000;
const MAX_DEPTH = 8;

/** Visits each value that is no object under its path, such as `user.id`. */
export function eachField(
  record: JsonObject,
  visit: (path: string, value: unknown) => void,
  prefix = "",
  depth = 1,
): void {
  for (const key in record) {
    const value = record[key];
    if (!isObject(value)) visit(prefix + key, value);
    else if (depth < MAX_DEPTH) eachField(value, visit, `${prefix}${key}.`, depth + 1);
  }
}

/** Makes rows of records. A list is a row with no names, and any other value a bare time. */
export function recordRows(rows: RowSink, reading: Reading, format: Header["format"]) {
  const names: string[] = [];
  const indexes = new Map<string, number>();
  const chosen: unknown[] = Object.values(reading.options);
  let areLists: boolean | undefined;
  let cells: Cell[];
  const fill = (path: string, value: unknown) => {
    if (!indexes.has(path)) {
      if (names.length >= MAX_FIELDS && !chosen.includes(path)) {
        return reading.note("fields after the first 1,000 are read only if a flag names them");
      }
      indexes.set(path, names.push(path) - 1);
    }
    // Elasticsearch and Splunk wrap a single value in a list.
    cells[indexes.get(path) as number] =
      (Array.isArray(value) && value.length === 1 ? value[0] : value) ?? "";
  };
  return (record: unknown, line?: LogLine): void => {
    const isList = Array.isArray(record);
    if (areLists === undefined)
      rows.start({ names: isList ? undefined : names, place: reading.place, format });
    areLists ??= isList;
    if (areLists !== isList)
      throw reading.complain("lists and objects are mixed; write all rows the same way");
    cells = isList ? record.map((value) => value ?? "") : [];
    if (!isList) eachField(isObject(record) ? record : { time: record }, fill);
    rows.add(cells, line);
  };
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
