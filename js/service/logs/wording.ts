// How a log's record reads as an event, whether it came over OTLP or through `tail`.

import { levelSchema } from "../../core/schemas/events.ts";
import { oneLine, paragraphs, shortened } from "../../core/text.ts";
import { plainLevel } from "../../planning/read/levels.ts";
import type { Field } from "../../planning/read/log-message.ts";
import { firstLine, joined } from "../sources/wording.ts";
import { masked, maskedField } from "./mask.ts";

/** The core gives the stream of this name `repeats: "kind"`. */
export const LOG_STREAM = "logs";
export const DEFAULT_FLOOR = "warning";

export interface LogRecord {
  message: string;
  /** Empty where it has none, like `service`. */
  level: string;
  service: string;
  /** What a structured record holds beside those. */
  fields?: Field<unknown>[];
}

const CHARACTERS = { title: 300, body: 8000, field: 200, service: 40 };
const MOST_FIELDS = 20;
/** Every record has them, and the email has no use for them. */
const ROUTINE_FIELD = /^(?:pid|v|@?time(?:stamp)?|ts|asctime|(?:log\.)?level(?:name)?|severity)$/;
const STACK_FIELD = /(?:^|\.)(?:stack|stack_?trace|traceback|exc_info)$|^exception$/i;
const TYPE_FIELD = /^(?:err|error|exception)\.(?:type|name|kind|class)$/i;
const CAUSE_FIELD = /^(?:err|error)$|^(?:err|error|exception)\.message$/i;
/** Such as `TypeError: x is not a function`, or `java.io.IOException`. */
export const EXCEPTION_LINE =
  /^[\w.$]{0,200}(?:Error|Exception|Exit|Interrupt|Timeout)(?: \[\w+\])?(?::|$)/;

const rankOf = (level: string): number =>
  (levelSchema.options as string[]).indexOf(plainLevel(level) ?? "");

/** A record with no level is below no floor. */
export function isBelow(level: string, floor: string): boolean {
  const rank = rankOf(level);
  return rank >= 0 && rank < rankOf(floor);
}

/** With its secrets masked. The title ends in the exception, which tells its kind. `trace` is the lines after it. */
export function wordingOf({ message, level, service, fields = [] }: LogRecord, trace = "") {
  const stack = textNamed(STACK_FIELD, fields);
  const type = textNamed(TYPE_FIELD, fields);
  const cause = textNamed(CAUSE_FIELD, fields);
  const more = stack && trace ? `${stack}\n${trace}` : stack || trace;
  // As one text, since a private key runs over lines.
  const whole = masked(more ? `${message.trim()}\n${more}` : message.trim());
  const firstEnd = whole.indexOf("\n");
  const first = firstEnd < 0 ? whole : whole.slice(0, firstEnd);
  const lines = whole.slice(first.length + 1);
  const exception =
    type || cause ? firstLine(masked(joined(": ", type, cause))) : lines && exceptionIn(lines);
  const said = exception ? endingIn(exception, first) : first;
  const title = service ? joined(": ", oneLine(service, CHARACTERS.service), said) : said;
  const details = fields
    .filter(
      ({ name, value }) =>
        name &&
        value != null &&
        value !== "" &&
        !ROUTINE_FIELD.test(name) &&
        ![message, stack, type, cause].includes(value as string),
    )
    .slice(0, MOST_FIELDS)
    .map(detailOf);
  if (lines) details.push(lines);
  return {
    title: oneLine(shortened(title, 2 * CHARACTERS.title), CHARACTERS.title),
    body: (details.length > 0 && paragraphs(details.join("\n"), CHARACTERS.body)) || undefined,
    level: plainLevel(level),
  };
}

function textNamed(pattern: RegExp, fields: Field<unknown>[]): string {
  for (const { name = "", value } of fields)
    if (typeof value === "string" && pattern.test(name)) return value;
  return "";
}

function endingIn(exception: string, message: string): string {
  if (message.includes(exception)) return message;
  // Pino repeats the error's message as its own, and winston puts it after its own.
  const cause = exception.slice(exception.indexOf(": ") + 1).trim();
  const lead = ` ${message}`.endsWith(` ${cause}`) ? message.slice(0, -cause.length) : message;
  return joined(": ", lead.trim().replace(/:$/, ""), exception);
}

function detailOf({ name = "", value }: Field<unknown>): string {
  const safe = maskedField(name, value);
  return oneLine(
    `${name}: ${typeof safe === "object" ? JSON.stringify(safe) : safe}`,
    CHARACTERS.field,
  );
}

/** Python names it under its last frame, and the others first. */
function exceptionIn(trace: string): string {
  const lines = trace.split("\n");
  const found = trace.includes("Traceback (most recent")
    ? lines.findLast((line, index) => /^\w/.test(line) && lines[index - 1]?.startsWith(" "))
    : lines.find((line) => EXCEPTION_LINE.test(line));
  return found ?? "";
}
