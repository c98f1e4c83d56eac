// Finds the message and the level in a log's line, past its host, process, thread and logger.
import { withoutColours } from "../../core/text.ts";
import { indexesOfMessage } from "./columns.ts";
import { levelOfLetter, levelOfPriority, levelOfValue, levelOfWord } from "./levels.ts";
import { eachField, type JsonObject } from "./records.ts";
import type { LogLine } from "./rows.ts";
import { LONGEST_LINE, splitAtStamp } from "./stamps.ts";

/** Each is empty where the line has none. */
export interface LogMessage {
  title: string;
  level: string;
}

/** `name=value`, or a bare word. */
export interface Field<Value = string> {
  name: string | undefined;
  value: Value;
}

/** A level, a second time or a record comes within so many words of the stamp. */
const HEADER_WORDS = 7;

const FIELD = /(?:([a-z_][\w.-]{0,40})=)?(?:"((?:[^"\\]|\\.)*)"|(\S+))/gi;
const REQUEST = /^\] +"((?:[^"\\]|\\.)*)" (\d{3}) /;
/** Flags, ids and hosts, which have digits or marks in them, and no words of a message. */
const NO_WORDS = /^(?:std(?:out|err) [FP] )?(?:[^\s\d#-]*[\d#-]\S* +){0,3}[[IWEF]?$/;
const RFC_5424 = /^(?:\S+ ){4}(?:-|(?:\[[^\]]*\])+)(?: |$)/;
/** Without a process's number, `host program:` could be a message's first words. */
const PROCESS = /^(?:\S+ )?(?:[^\s[]+\[[\w.-]+\]|kernel): +/;
const SYSLOG_TAG = /^\S+ +(?:[^:[]{1,60}\[\d+\](?: \(.*?\))?|[^\s:]+(?: [\d.]+)?): +/;
const ANDROID = /^(?:\d+ +\d+ ([VDIWEF]) |([VDIWEF])\/)[^:]{1,60}: +/;

const BRACKETED = String.raw`\[(?:[^[\]]|\[[^[\]]*\])*\]`;
const WORD = new RegExp(String.raw`\s*(${BRACKETED}:?|[^\s|,;]+|[|,;])`, "y");
/** Such as `[error]`, `[core:error]`, `<warn>`, `error:`, `production.ERROR:` and `ERROR:root:`. */
const MARKED_LEVEL = /^[[<(] *(?:\w*:)?([a-z]+)\d? *[\]>)]:?$|^(?:\w+\.)?([a-z]+):(?:[\w.]+:|$)/i;
const ONLY_LEVELS = /^(?:info|warn|debug)$/i;
const NOT_MESSAGE = new RegExp(
  `^(?:${[
    // Cells with no spaces in them, and a column that is padded to its width.
    String.raw`(?:\|[^\s|]*)*\||[A-Z]+ {2,}|[\s,;]+|[-:*#]{1,3}(?=\s)`,
    `${BRACKETED}(?=[\\s:[])`,
    // A process, as Spring and nginx write it.
    String.raw`\d+ ---|\d+#\d+:(?: \*\d+)?`,
    // A logger or a place in the source, with the mark that ends it. A file or a host is neither.
    String.raw`[a-z]\w*(?:\.\w+)*\.[A-Z][\w$]*(?<!Exception|Error)(?::\d+)? *[:-](?=\s)`,
    String.raw`(?:\d+ )?[\w./-]+\.(?:go|py|rs|rb|js|ts|java|cc|cpp|c):\d+[:\]]?(?=\s)`,
    String.raw`[\w.]+:[\w<>]+:\d+ -(?=\s)|[a-z]\w*(?:\.\w+)+(?= \[(?:-|req-))`,
  ].join("|")})+`,
);

/** A log may have been copied from a terminal, or from a web page with its no-break spaces. */
export const plainLine = (text: string): string =>
  /[^ -~]/.test(text) ? withoutColours(text).replace(/[\u00a0\u202f]/g, " ") : text;

export function fieldsOf(text: string): Field[] {
  return Array.from(text.matchAll(FIELD), ([, name, quoted, bare]) => ({
    name,
    value: quoted ?? bare ?? "",
  }));
}

/** The JSON object that ends `text`, after no more than a container's or a process's name. */
export function recordIn(text: string): JsonObject | undefined {
  const start = text.search(/\{\s*"/);
  if (
    start < 0 ||
    !/^(?:\s*(?:std(?:out|err) [FP]|\S+ +\||(?:\S+ )?(?:\S*[:\]]|[A-Z]{4,8} ?)|\S*\d\S*) )?\s*$/.test(
      text.slice(0, Math.min(start, 200)),
    )
  )
    return undefined;
  try {
    return JSON.parse(text.slice(start));
  } catch {
    // It only looked like JSON, and is read as text.
    return undefined;
  }
}

export function fieldsOfRecord(record: JsonObject): Field<unknown>[] {
  const fields: Field<unknown>[] = [];
  eachField(record, (name, value) => fields.push({ name, value }));
  return fields;
}

export function messageOfFields(fields: Field<unknown>[]): LogMessage {
  const names = fields.map(({ name }) => name ?? "");
  const first = (role: "title" | "level", read: (value: unknown, name?: string) => string) =>
    indexesOfMessage(role, names)
      .map((index) => read(fields[index]?.value, names[index]))
      .find(Boolean) ?? "";
  const title = first("title", (value) => (typeof value === "string" ? value : ""));
  return { title, level: first("level", levelOfValue) };
}

/** Journald gives text with control characters, such as colours, as a list of bytes. */
export const journalText = (message: unknown): string =>
  Array.isArray(message) && typeof message[0] === "number"
    ? withoutColours(new TextDecoder().decode(Uint8Array.from(message)))
    : String(message ?? "");

/** A line with no time is all `after`. */
export function messageOfLine({ before, stamp, after }: LogLine, isCarried = false): LogMessage {
  if (stamp && /\{\s*"/.test(before))
    return messageOfLine({ before: "", stamp: "", after: before + stamp + after }, true);
  const record = recordIn(after);
  const [, request, status] = REQUEST.exec(after) ?? [];
  if (status) return { title: `${request} ${status}`, level: status >= "500" ? "error" : "info" };
  if (/="?$/.test(before)) {
    return ofText(`${before.replace(/(?<!\S)\S+$/, "").trim()}${after.replace(/^"/, "")}`.trim());
  }
  // The stamp's bracket may hold more, as in `[12:00:00 INF]` and `[12:00:00: ERROR/Worker-2]`.
  const rest = /\[ *$/.test(before)
    ? `[${after.replace(/^:? *(?:([A-Z]{4,8})[ /][^\]]*)?/, "$1")}`.replace(/^\[\]/, "")
    : after;
  const text = withoutOrigin(rest.slice(0, LONGEST_LINE).replace(/^"?:? */, ""), before, stamp);
  // What Docker or a cluster's collector carries often has a time of its own.
  const carried = !isCarried && /\d[:.]\d\d[:.]\d/.test(text) ? splitAtStamp(text) : undefined;
  const { title, level } = record
    ? messageOfFields(fieldsOfRecord(record))
    : carried?.parts.clock && carried.form !== "clock" && NO_WORDS.test(carried.before)
      ? messageOfLine(carried, true)
      : ofText(text);
  return {
    title: title || text.trim() || before.replace(/\[$/, "").trim(),
    level: level || (record && findLevel(text)?.level) || levelBefore(before),
  };
}

/** Drops syslog's host and program. */
function withoutOrigin(text: string, before: string, stamp: string): string {
  if (/>1 $/.test(before)) return text.replace(RFC_5424, "");
  const isSyslog = /^[A-Z][a-z]{2} +\d+ [\d:.]+$/.test(stamp) && !before.endsWith("[");
  const origin = PROCESS.exec(text) ?? (isSyslog ? SYSLOG_TAG.exec(text) : null);
  const isOrigin = origin && !levelOfWord(origin[0].split(" ", 1)[0] ?? "");
  return isOrigin ? text.slice(origin[0].length) : text;
}

function levelBefore(before: string): string {
  const priority = /<(\d{1,3})>/.exec(before)?.[1];
  if (priority) return levelOfPriority(Number(priority)) ?? "";
  return levelOfLetter(/\b[IWEF]$/.exec(before)?.[0] ?? "") ?? findLevel(before)?.level ?? "";
}

function ofText(text: string): LogMessage {
  if (/^[a-z_][\w.-]*=\S/i.test(text)) {
    // Logfmt. With no message among them, the pairs are the title.
    const { title, level } = messageOfFields(fieldsOf(text));
    return { title: title.replace(/\\(["\\])/g, "$1") || text.trim(), level };
  }
  const [tag, one, other] = ANDROID.exec(text) ?? [];
  if (tag)
    return { title: text.slice(tag.length).trim(), level: levelOfLetter(one ?? other ?? "") ?? "" };
  const { level = "", end = 0 } = findLevel(text) ?? {};
  const rest = text.slice(end);
  return { title: rest.replace(NOT_MESSAGE, "").trim() || rest.trim(), level };
}

/** `end` is where the message may start: 0 when the level is one of the message's own words. */
function findLevel(text: string): { level: string; end: number } | undefined {
  let plainWords = 0;
  WORD.lastIndex = 0;
  for (let count = 0; count < HEADER_WORDS && plainWords < 2; count++) {
    const word = WORD.exec(text)?.[1];
    if (word === undefined) break;
    const end = WORD.lastIndex;
    const isSetApart =
      /^(?:\t| *\|| - | {2})/.test(text.slice(end, end + 10)) ||
      (count === 1 && /^[,;]/.test(text) && /[,;]/.test(text[end] ?? ""));
    const marked = MARKED_LEVEL.exec(word);
    const name = marked?.[1] ?? marked?.[2] ?? word;
    const isCapitals = word === word.toUpperCase();
    // In "Error reading the file", the word is the message's. No message starts with "warn".
    const standsOut = marked || isSetApart || isCapitals || (count === 0 && ONLY_LEVELS.test(word));
    const level = name === "LOG" && marked ? "info" : standsOut && levelOfWord(name);
    const length = marked?.[0].length ?? word.length;
    if (level) return { level, end: plainWords > 0 ? 0 : end - word.length + length };
    const isTag = isSetApart || (isCapitals && count > plainWords);
    if (/^\p{L}+:?$/u.test(word) && !isTag) plainWords++;
  }
  return undefined;
}
