// One line of a log that is read as it is written, when its other lines are yet to come.
import { levelOfWord } from "../../planning/read/levels.ts";
import {
  type Field,
  fieldsOf,
  fieldsOfRecord,
  messageOfFields,
  messageOfLine,
  plainLine,
  recordIn,
} from "../../planning/read/log-message.ts";
import type { JsonObject } from "../../planning/read/records.ts";
import { splitAtStamp, wordsBefore } from "../../planning/read/stamps.ts";
import { isBelow, type LogRecord } from "./wording.ts";

/** A time further in is part of the message. */
const MOST_WORDS_BEFORE_TIME = 4;
const SERVICE_FIELD = /^(?:service|service[._]name|app|name)$/;
/** The lines of syslog, Docker Compose and Kubernetes, which carry a program's own. */
const CARRIERS = [
  /^(?:[A-Z][a-z]{2} +\d+ [\d:.]+|\d{4}-\S+(?= \S+ (?:[^\s[]+\[\d+\]|kernel):)) (?<host>\S+) (?<service>[^\s:[]+)(?:\[\d+\])?: /,
  /^(?<service>[a-z][\w.-]*[-_]\d+) +\| ?/i,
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

export function readLine(written: string): Line {
  const text = plainLine(written);
  const record = text[0] === "{" ? recordIn(text) : undefined;
  if (record && "MESSAGE" in record) {
    const { MESSAGE, SYSLOG_IDENTIFIER, _COMM, PRIORITY, __CURSOR } = record;
    // Journald gives text with control characters, such as colours, as a list of bytes.
    const line = readOwn(
      plainLine(Array.isArray(MESSAGE) ? Buffer.from(MESSAGE).toString() : String(MESSAGE ?? "")),
    );
    const { level } = messageOfFields([{ name: "PRIORITY", value: PRIORITY }]);
    // All that a service prints has one priority, whatever its lines say.
    if (!line.level || (level && !isBelow(level, "warning"))) line.level = level;
    return {
      ...line,
      service: String(SYSLOG_IDENTIFIER ?? _COMM ?? ""),
      cursor: typeof __CURSOR === "string" ? __CURSOR : undefined,
    };
  }
  // Docker's own files.
  if (typeof record?.log === "string" && "stream" in record)
    return readOwn(plainLine(record.log.trimEnd()));
  for (const carrier of record ? [] : CARRIERS) {
    const match = carrier.exec(text);
    if (!match || levelOfWord(match.groups?.host ?? "")) continue;
    const line = readOwn(text.slice(match[0].length));
    return { ...line, service: match.groups?.service ?? line.service };
  }
  return readOwn(text, record);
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

function readOwn(text: string, record?: JsonObject): Line {
  const stamped = record || /^\s/.test(text) ? undefined : splitAtStamp(text);
  // "Retrying at 12:00:00" has no stamp.
  const isNear =
    stamped &&
    wordsBefore(stamped) <= MOST_WORDS_BEFORE_TIME &&
    (/[[=]"?$/.test(stamped.before) || !/(?:^|\s)[A-Za-z][a-z]+:? +$|^\{/.test(stamped.before));
  const line = isNear ? stamped : { before: "", stamp: "", after: text };
  const json = record ?? (/^\s/.test(text) ? undefined : recordIn(line.after));
  const pairs =
    !json && /^[a-z_][\w.-]*=\S.* (?:msg|message)=|^(?:msg|message)=/.test(text)
      ? fieldsOf(text)
      : undefined;
  const said = json ? readStructured(json) : pairs && ofFields(pairs);
  if (said) {
    said.message ||= json ? JSON.stringify(json) : text;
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
