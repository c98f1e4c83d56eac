// One line of a log that is read as it is written, when its other lines are yet to come.
import { LIMITS } from "../../core/schemas/limits.ts";
import type { TimeFormat } from "../../planning/read/dates.ts";
import { levelOfValue, levelOfWord } from "../../planning/read/levels.ts";
import {
  type Field,
  fieldsOf,
  fieldsOfRecord,
  journalText,
  messageOfFields,
  messageOfLine,
  plainLine,
  recordIn,
} from "../../planning/read/log-message.ts";
import type { JsonObject } from "../../planning/read/records.ts";
import { type Stamped, splitAtStamp, wordsBefore } from "../../planning/read/stamps.ts";
import { isBelow, type LogRecord } from "./wording.ts";

/** A time further in is part of the message. */
const MOST_WORDS_BEFORE_TIME = 4;
const PROSE = /(?:^|\s)[A-Za-z][a-z]+:? +[("']?$|^[A-Z][a-z]+ /;
const LOGFMT = /^[a-z_][\w.-]*=\S.* (?:msg|message)=|^(?:msg|message)=/;
const LEFT_OUT = "A message of over 4 KB, which journalctl gives only with --all";
const SERVICE_FIELD = /^(?:service|service[._]name|app|name)$/;
/** The lines of syslog, Docker Compose, PM2 and Kubernetes, which carry a program's own. */
const CARRIERS = [
  /^(?:[A-Z][a-z]{2} +\d+ [\d:.]+|\d{4}-\S+(?= \S+ (?:[^\s[]+\[\d+\]|kernel):)) (?<host>\S+) (?<service>[^\s:[]+)(?:\[\d+\])?: /,
  /^(?:\d+\|)?(?<service>[a-z][\w.-]*) +\| ?/i,
  /^\[pod\/[^\s/]+\/(?<service>[^\s\]]+)\] /,
  /^\d{4}-\S+ std(?:out|err) [FP] /,
];

export interface Line extends LogRecord {
  /** As the program wrote it. */
  text: string;
  /** Only a line that is `bare` can be part of the record before it. */
  form: "stamped" | "structured" | "bare";
  /** Whether `level` is the line's own, and not journald's. */
  hasOwnLevel: boolean;
  /** Journald's name for it. */
  cursor?: string | undefined;
}

export function readLine(written: string, format?: TimeFormat): Line {
  const text = plainLine(written);
  const record = text[0] === "{" ? recordIn(text) : undefined;
  if (record && "MESSAGE" in record && ("PRIORITY" in record || "__CURSOR" in record))
    return readJournal(record);
  // Docker's own files.
  if (typeof record?.log === "string" && "stream" in record)
    return readOwn(plainLine(record.log.trimEnd()), format);
  for (const carrier of record ? [] : CARRIERS) {
    const match = carrier.exec(text);
    if (!match || levelOfWord(match.groups?.host ?? match.groups?.service ?? "")) continue;
    const line = readOwn(text.slice(match[0].length), format);
    return { ...line, service: match.groups?.service ?? line.service };
  }
  return readOwn(text, format, record);
}

function readJournal({ MESSAGE, SYSLOG_IDENTIFIER, _COMM, PRIORITY, __CURSOR }: JsonObject): Line {
  const line = readOwn(plainLine(MESSAGE === null ? LEFT_OUT : journalText(MESSAGE)));
  const level = levelOfValue(PRIORITY, "PRIORITY");
  // All that a service prints has one priority, whatever its lines say.
  if (!line.level || (level && !isBelow(level, "warning"))) line.level = level;
  line.service = String(SYSLOG_IDENTIFIER ?? _COMM ?? "");
  if (typeof __CURSOR === "string" && __CURSOR.length <= LIMITS.idCharacters)
    line.cursor = __CURSOR;
  return line;
}

export function readStructured(record: JsonObject): LogRecord {
  return ofFields(fieldsOfRecord(record));
}

function ofFields(all: Field<unknown>[]): LogRecord {
  const { title, level } = messageOfFields(all);
  const text = (pattern: RegExp) =>
    all.find(({ name = "", value }) => typeof value === "string" && pattern.test(name));
  const service = text(SERVICE_FIELD);
  return {
    // `event` is structlog's.
    message: title || String(text(/^event$/)?.value ?? ""),
    level,
    service: String(service?.value ?? ""),
    fields: all.filter((field) => field !== service),
  };
}

function readOwn(text: string, format?: TimeFormat, record?: JsonObject): Line {
  const isIndented = /^\s/.test(text);
  const stamped = record || isIndented ? undefined : splitAtStamp(text, format);
  const isNear = stamped !== undefined && startsLine(stamped);
  const line = isNear ? stamped : { before: "", stamp: "", after: text };
  const json = record ?? (isIndented ? undefined : recordIn(line.after));
  const pairs = !json && LOGFMT.test(text) ? fieldsOf(text) : undefined;
  const said = json ? readStructured(json) : pairs && ofFields(pairs);
  if (said) {
    const around = record || (said.level && said.message) ? undefined : messageOfLine(line);
    said.level ||= around?.level ?? "";
    said.message ||= around?.title ?? text;
    return Object.assign(said, {
      text,
      form: "structured" as const,
      hasOwnLevel: said.level !== "",
    });
  }
  const { title, level } = messageOfLine(line);
  return {
    message: title,
    level,
    service: "",
    text,
    form: isNear ? "stamped" : "bare",
    hasOwnLevel: level !== "",
  };
}

/** "Retrying at 12:00:00" has no stamp, and a time within a JSON record is that record's. */
export function startsLine(line: Stamped): boolean {
  const { before, form } = line;
  if (before === "") return true;
  if (wordsBefore(line) > MOST_WORDS_BEFORE_TIME || before.includes("{")) return false;
  if (/[[=]"?$/.test(before) || levelOfWord(before.trim())) return true;
  return (form === "number" && /^\d/.test(before)) || !PROSE.test(before);
}
