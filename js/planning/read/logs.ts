// Tells a log from a table, and makes records of its lines.
import { SumbucketError } from "../../core/errors.ts";
import { isRoleName } from "./columns.ts";
import { isDecoration } from "./layout.ts";
import { levelOfWord } from "./levels.ts";
import { LogCalendar } from "./log-calendar.ts";
import { type Field, fieldsOf, plainLine, recordIn } from "./log-message.ts";
import type { Reading } from "./reading.ts";
import { type JsonObject, recordRows } from "./records.ts";
import type { LogLine, RowSink } from "./rows.ts";
import { type Stamped, splitAtStamp, wordsBefore } from "./stamps.ts";
import { type BlockReader, lineReader } from "./text.ts";
import { isCalendarTime, looksLikeTime } from "./times.ts";
import { parseAmount } from "./units.ts";

/** Enough to see past a banner or a stack trace. */
const HEAD_LINES = 500;

// 2024-01-05T12:30:00.123456+00:00 heroku[router]: at=info ... dyno=web.1 service=18ms status=200
const HEROKU = /\sservice=[\d.]+ms\b|^\S+ (?:heroku|app)\[[\w.-]+\]: /m;
const ROUTER =
  /^(?!\S+ app\[).*?(?:\bheroku\W{1,3}router\b|\sdyno=[\w-]+\.|\sconnect=\S*\s+service=)/;
// 192.0.2.1 - ann [05/Jan/2024:12:30:00 +0000] "GET / HTTP/1.1" 200 512 "-" "curl/8" rt=0.018
const ACCESS =
  /(?:^|\s)(?<remote_addr>\S+) \S+ (?<remote_user>\S+) \[(?<time_local>[^\]]{16,40})\] +"(?<request>(?:[^"\\]|\\.)*)" (?<status>\d{3}) (?<body_bytes_sent>\S+)/;

/** Undefined when `head`, the file's start, is a table's. */
export function logReaderFor(
  head: string,
  rows: RowSink,
  reading: Reading,
): BlockReader | undefined {
  const { timeFormat, wantsMessages } = reading;
  if (!wantsMessages && HEROKU.test(head)) return routerReader(rows, reading);
  const texts = head
    .split("\n", HEAD_LINES)
    .map(plainLine)
    .filter((text) => !isDecoration(text));
  if (texts.some((text, at) => isHeader(text, texts[at + 1] ?? "", reading))) return undefined;
  const split = texts.map((text) => splitAtStamp(text, timeFormat));
  const areRows = texts.map((text, at) => isRow(text, split[at], reading));
  const lines = split.filter((line, at): line is Stamped => line !== undefined && !areRows[at]);
  const rowCount = areRows.filter(Boolean).length;
  const isProse = texts.filter((text) => cellsOf(text).some(isSentence)).length > texts.length / 2;
  if (lines.length + rowCount === 0 && isProse) {
    const remedy = `no line has a time in ${timeFormat?.described ?? 'a known form; state it, as in --time-format "dd.MM.yyyy HH:mm:ss"'}`;
    throw new SumbucketError("invalid", remedy);
  }
  if (lines.length <= rowCount) return undefined;

  const addRecord = recordRows(rows, reading, "log");
  const calendar = new LogCalendar(reading);
  const form = median(lines.map((line) => line.form));
  // A time further in than usual is some words of a stack trace.
  const furthest = 1 + median(lines.map(wordsBefore));
  // A container's output mixes the error log in with the requests.
  const isAccessLog = texts.filter((text) => ACCESS.test(text)).length > lines.length / 10;
  return lineReader(reading, isAccessLog ? "not requests" : "having no time", (written) => {
    const text = plainLine(written);
    const line = isAccessLog && !wantsMessages ? undefined : splitAtStamp(text, timeFormat);
    const fits = line?.form === form && wordsBefore(line) <= furthest && !text.startsWith("#");
    const record = isAccessLog
      ? accessRecord(text)
      : fits && spacedRecord(line, calendar.timeOf(line), reading);
    if (record && (wantsMessages || record.status !== "101")) addRecord(record, line);
    return Boolean(record);
  });
}

const median = <Value>(values: Value[]) =>
  values.sort((a, b) => (a < b ? -1 : 1))[values.length >> 1] as Value;
const cellsOf = (text: string) =>
  text.split(/[,;|\t]/).map((cell) => cell.replaceAll('"', "").trim());
/** Three words, of which two have no capital, as a person's name hardly has. */
const isSentence = (cell = "") =>
  /^(?=.*\p{L})(?=\S+ +\S+ +\S)(?:.*?(?<!\S)[^\p{Lu}\s]){2}/u.test(cell.slice(0, 100));
const hasTime = (cells: string[]) => looksLikeTime(cells[0] ?? "") || cells.some(isCalendarTime);

function isHeader(text: string, next: string, { timeFormat }: Reading): boolean {
  const names = cellsOf(text);
  if (names.length < 2 || splitAtStamp(text, timeFormat)) return false;
  const cells = cellsOf(next);
  if (!names.some(isRoleName)) {
    const areWords = names.every((name) => /^\p{L}+$/u.test(name)) && !/:\d\d,\d{3} /.test(next);
    return areWords && cells.length === names.length && cells.some(isCalendarTime);
  }
  return (
    cells.length >= names.length &&
    (hasTime(cells) || cells.slice(1).some(looksLikeTime) || !!timeFormat?.pattern.test(next))
  );
}

/** In a table a time is a cell of its own, and the next is neither a level nor a sentence. */
function isRow(text: string, line: Stamped | undefined, reading: Reading): boolean {
  if (!line) return hasTime(cellsOf(text));
  const before = cellsOf(line.before);
  if (before.pop() !== "") return hasTime(before);
  const [rest = "", ...cells] = cellsOf(line.after);
  // In 12:00:00,400 ms the comma ends a cell.
  const isAmount = /,\d+$/.test(line.stamp) && parseAmount(`1 ${rest}`) !== undefined;
  if (
    rest !== "" &&
    !isAmount &&
    !looksLikeTime(`${line.stamp}${line.after[0] === " " ? " " : ""}${rest}`)
  )
    return hasTime(before);
  if (reading.namesColumns || hasTime(before) || parseAmount(cells.at(-1) ?? "1")) return true;
  const [next = ""] = cells;
  const words = [next.split(" ", 1)[0] ?? "", ...before.map((cell) => cell.replace(/\W/g, ""))];
  if (cells.join().length > 10 && words.some(levelOfWord)) return false;
  const isTableTime = reading.timeFormat !== undefined || looksLikeTime(line.stamp);
  return !(isSentence(next) || (!isTableTime && cells.join().includes(" ")));
}

/** Heroku's router lines, as `heroku logs`, a drain or a log service's archive has them. */
function routerReader(rows: RowSink, reading: Reading): BlockReader {
  const addRecord = recordRows(rows, reading, "router log");
  const calendar = new LogCalendar(reading);
  return lineReader(reading, "not the router's", (text) => {
    const service = /\sservice=(?:([\d.]+)ms)?(?=[\s"]|$)/.exec(text);
    if (!service || !ROUTER.test(text)) return false;
    // Its service time is the life of the connection, which holds no thread.
    if (/\sstatus=101\b/.test(text)) return true;
    const line = splitAtStamp(text.slice(Math.max(0, text.search(/\d{4}-\d\d-/))));
    if (line?.form !== "date") {
      throw reading.complain("the router line has no time such as 2024-01-05T12:30:00Z");
    }
    const dyno = /\sdyno=([\w-]+)\./.exec(text)?.[1];
    addRecord({
      time: calendar.timeOf(line),
      dyno,
      service_ms: service[1] && Number(service[1]),
    });
    return true;
  });
}

/** The common and combined formats of nginx and Apache, under nginx's names, with any fields after. */
function accessRecord(text: string): JsonObject | undefined {
  const match = ACCESS.exec(text);
  const fields = match && fieldsOf(text.slice(match.index + match[0].length));
  return fields ? withFields({ ...match.groups }, withRequestTime(fields)) : undefined;
}

function spacedRecord(line: LogLine, time: string, reading: Reading): JsonObject {
  const record = recordIn(line.after);
  // A field for each word would take most of a message's time to read, and only a flag can use it.
  const hasNames = line.before.includes("=") || line.after.includes("=");
  if (record || (reading.wantsMessages && !reading.namesColumns && !hasNames))
    return { ...record, time };
  const fields = [
    ...fieldsOf(line.before.replace(/(?<!\S)\S+$/, "")),
    { name: "time", value: time },
    ...fieldsOf(line.after.replace(/^\S+/, "")),
  ];
  const isServer = /\/\d{4}:/.test(line.stamp);
  return { ...withFields({}, isServer ? withRequestTime(fields) : fields), time };
}

/** Where nginx's time spans, which have three decimals, have no names, the request's comes first. */
function withRequestTime(fields: Field[]): Field[] {
  const span = fields.find(({ name, value }) => !name && /^\d+\.\d{3}$/.test(value));
  const isNamed = fields.some(({ name }) => name === "rt" || name === "request_time");
  if (span && !isNamed) span.name = "request_time";
  return fields;
}

/** A bare word goes by its place. */
function withFields(record: JsonObject, fields: Field[]): JsonObject {
  const before = Object.keys(record).length;
  fields.forEach(({ name, value }, index) => {
    record[name ?? `field ${before + index + 1}`] ??= value;
  });
  return record;
}
