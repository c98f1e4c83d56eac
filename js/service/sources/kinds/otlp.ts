// OpenTelemetry's logs.
import { invalid } from "../../../core/errors.ts";
import { levelOfWord } from "../../../planning/read/levels.ts";
import { fieldsOfRecord } from "../../../planning/read/log-message.ts";
import { isObject, type JsonObject } from "../../../planning/read/records.ts";
import { readLine, readStructured } from "../../logs/lines.ts";
import { maskedField } from "../../logs/mask.ts";
import { DEFAULT_FLOOR, isBelow, type LogRecord, wordingOf } from "../../logs/wording.ts";
import { digestOf, type Item, type Reader } from "../delivery.ts";
import { listAt, textOf, textsOf, valueAt } from "../paths.ts";
import { decodeRequest } from "./otlp-wire.ts";

/** Each covers four severity numbers, from 1. The first is trace. */
const LEVELS = ["debug", "debug", "info", "warning", "error", "critical"];
const MOST_DEPTH = 8;

interface Found {
  record: unknown;
  said: LogRecord;
  resource: JsonObject;
  scope: string;
}

export const otlpReader =
  (floor: string = DEFAULT_FLOOR): Reader =>
  (delivery) => {
    const root = decodeRequest(delivery);
    const isEmpty = isObject(root) && Object.values(root).every((value) => value === null);
    if (!isEmpty && !Array.isArray(valueAt(root, "resourceLogs"))) {
      throw invalid("body", "has no list of resourceLogs: this source takes OTLP logs");
    }
    const payloads: Found[] = [];
    let ignored = 0;
    for (const ofResource of listAt(root, "resourceLogs")) {
      const resource = attributesOf(listAt(ofResource, "resource.attributes"));
      for (const ofScope of listAt(ofResource, "scopeLogs")) {
        const scope = textsOf(ofScope)("scope.name");
        for (const record of listAt(ofScope, "logRecords")) {
          const said = aboveFloor(record, floor);
          if (said) payloads.push({ record, said, resource, scope });
          else ignored++;
        }
      }
    }
    // Records have no ids, but an exporter's retry has the same bytes.
    const digest = payloads.length > 0 ? digestOf(delivery.body) : "";
    // With no root, a template cannot reach what is not masked.
    return {
      root: undefined,
      payloads,
      ignored,
      describe: (found, index) => describe(found as Found, `${digest}/${index}`),
    };
  };

function aboveFloor(record: unknown, floor: string): LogRecord | undefined {
  const at = textsOf(record);
  const stated =
    LEVELS[Math.ceil(Number(at("severityNumber")) / 4) - 1] ?? levelOfWord(at("severityText"));
  if (stated && isBelow(stated, floor)) return undefined;
  const body = plainValue(valueAt(record, "body"));
  const message = Array.isArray(body) ? JSON.stringify(body) : textOf(body);
  // The Collector passes a file's lines on as they are, unless it is told how to parse them.
  const said = isObject(body)
    ? readStructured(body)
    : stated
      ? { message, level: "", service: "" }
      : readLine(message);
  const level = stated ?? said.level;
  return isBelow(level, floor) ? undefined : { ...said, level };
}

function describe({ record, said, resource, scope }: Found, id: string): Item {
  const at = textsOf(record);
  const attributes = attributesOf(listAt(record, "attributes"));
  const name = textOf(resource["service.name"]);
  const traceId = at("traceId");
  const wording = wordingOf({
    message: said.message || at("eventName"),
    level: said.level,
    // The SDKs' stand-in for a name.
    service: name.startsWith("unknown_service") ? said.service : name || said.service,
    fields: [...(said.fields ?? []), ...fieldsOfRecord({ ...attributes, traceId })],
  });
  const hasTime = Number(at("timeUnixNano")) > 0 || Number(at("observedTimeUnixNano")) > 0;
  const body = maskedField("", plainValue(valueAt(record, "body")));
  return {
    payload: {
      service: { name },
      level: wording.level,
      body,
      attributes,
      resource,
      scope,
      traceId,
    },
    draft: {
      ...wording,
      title: wording.title || "A log record with no message",
      id: hasTime ? id : undefined,
    },
  };
}

/** With their secrets masked. */
function attributesOf(pairs: unknown[]): JsonObject {
  return maskedField("", plainValue({ kvlistValue: { values: pairs } })) as JsonObject;
}

/** What an `AnyValue` holds. */
function plainValue(any: unknown, depth = 0): unknown {
  if (!isObject(any) || depth > MOST_DEPTH) return undefined;
  if (any.arrayValue)
    return listAt(any, "arrayValue.values").map((item) => plainValue(item, depth + 1));
  if (any.kvlistValue) {
    const entryOf = (pair: unknown) => [
      textsOf(pair)("key"),
      plainValue(valueAt(pair, "value"), depth + 1),
    ];
    return Object.fromEntries(listAt(any, "kvlistValue.values").map(entryOf));
  }
  const value =
    any.stringValue ?? any.boolValue ?? any.intValue ?? any.doubleValue ?? any.bytesValue;
  return typeof value === "object" ? undefined : value;
}
