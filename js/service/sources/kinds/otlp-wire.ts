// OTLP/HTTP's two encodings: https://opentelemetry.io/docs/specs/otlp/#otlphttp
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { invalid, messageOf, SumbucketError } from "../../../core/errors.ts";
import { tooLarge } from "../../api/batch.ts";
import type { WebhookResult } from "../../api/schemas/sources.ts";
import { parseJsonBody } from "../../http/body.ts";
import type { Delivery } from "../delivery.ts";

const PROTOBUF = "application/x-protobuf";
const JSON_TYPE = "application/json";
/** Two bytes make a message, so the body's size alone does not bound the memory. */
const MOST_MESSAGES = 500_000;
const MOST_DEPTH = 64;

/** As OTLP's JSON spells each. */
const SCALARS: Record<string, [WireType, (reader: BinaryReader) => unknown]> = {
  string: [WireType.LengthDelimited, (reader) => reader.string()],
  hex: [WireType.LengthDelimited, (reader) => Buffer.from(reader.bytes()).toString("hex")],
  base64: [WireType.LengthDelimited, (reader) => Buffer.from(reader.bytes()).toString("base64")],
  bool: [WireType.Varint, (reader) => reader.bool()],
  int64: [WireType.Varint, (reader) => String(reader.int64())],
  fixed64: [WireType.Bit64, (reader) => String(reader.fixed64())],
  double: [WireType.Bit64, (reader) => reader.double()],
};

/** The fields that are used, of opentelemetry/proto/logs/v1 and common/v1, by their numbers. */
const MESSAGES: Record<string, Record<number, [name: string, type: string, repeated?: true]>> = {
  Request: { 1: ["resourceLogs", "ResourceLogs", true] },
  ResourceLogs: { 1: ["resource", "Resource"], 2: ["scopeLogs", "ScopeLogs", true] },
  Resource: { 1: ["attributes", "KeyValue", true] },
  ScopeLogs: { 1: ["scope", "Scope"], 2: ["logRecords", "LogRecord", true] },
  Scope: { 1: ["name", "string"] },
  LogRecord: {
    1: ["timeUnixNano", "fixed64"],
    2: ["severityNumber", "int64"],
    3: ["severityText", "string"],
    5: ["body", "AnyValue"],
    6: ["attributes", "KeyValue", true],
    9: ["traceId", "hex"],
    11: ["observedTimeUnixNano", "fixed64"],
    12: ["eventName", "string"],
  },
  KeyValue: { 1: ["key", "string"], 2: ["value", "AnyValue"] },
  AnyValue: {
    1: ["stringValue", "string"],
    2: ["boolValue", "bool"],
    3: ["intValue", "int64"],
    4: ["doubleValue", "double"],
    5: ["arrayValue", "ArrayValue"],
    6: ["kvlistValue", "KeyValueList"],
    7: ["bytesValue", "base64"],
  },
  ArrayValue: { 1: ["values", "AnyValue", true] },
  KeyValueList: { 1: ["values", "KeyValue", true] },
};

const mediaTypeOf = (headers: Headers) =>
  headers.get("content-type")?.split(";")[0]?.trim().toLowerCase();

/** An `ExportLogsServiceRequest`, in the shape of its JSON. */
export function decodeRequest({ headers, body }: Delivery): unknown {
  const refuse = (field: string, allowed: string) =>
    new SumbucketError("unsupported-format", `${field} must be ${allowed}`, { field });
  if (!/^(?:gzip|identity|)$/i.test(headers.get("content-encoding") ?? ""))
    throw refuse("Content-Encoding", "gzip, or absent");
  if (mediaTypeOf(headers) === JSON_TYPE) return parseJsonBody(body);
  if (mediaTypeOf(headers) !== PROTOBUF)
    throw refuse("Content-Type", `${PROTOBUF} or ${JSON_TYPE}`);
  try {
    return decode(body);
  } catch (error) {
    if (error instanceof SumbucketError) throw error;
    throw invalid("body", `is not the protobuf of OTLP logs: ${messageOf(error)}`);
  }
}

function decode(bytes: Uint8Array): object {
  const reader = new BinaryReader(bytes);
  let count = 0;
  const readMessage = (type: string, end: number, depth: number): object => {
    if (++count > MOST_MESSAGES) throw tooLarge("An OTLP request", "500,000 protobuf messages");
    if (depth > MOST_DEPTH) throw new Error("it is nested too deeply");
    const message: Record<string, unknown> = {};
    while (reader.pos < end) {
      const [number, wireType] = reader.tag();
      const [name, fieldType = "", isRepeated] = MESSAGES[type]?.[number] ?? [];
      if (!name) {
        reader.skip(wireType, number);
        continue;
      }
      const [expected = WireType.LengthDelimited, readScalar] = SCALARS[fieldType] ?? [];
      if (wireType !== expected) throw new Error(`${type}.${name} has the wrong wire type`);
      const value = readScalar
        ? readScalar(reader)
        : readMessage(fieldType, reader.uint32() + reader.pos, depth + 1);
      if (!isRepeated) message[name] = value;
      else if (!(message[name] as unknown[] | undefined)?.push(value)) message[name] = [value];
    }
    if (reader.pos !== end) throw new Error(`a field runs past the end of its ${type}`);
    return message;
  };
  return readMessage("Request", bytes.length, 0);
}

/** An `ExportLogsServiceResponse`. An exporter logs a partial success, and sends nothing again. */
export function otlpSuccess(
  { headers }: Request,
  { refused, warnings = [] }: WebhookResult,
): Response {
  const errorMessage = warnings.join(". ") || (refused > 0 ? "See the source's refusals" : "");
  if (!errorMessage) return reply(headers, {}, new BinaryWriter());
  const writer = new BinaryWriter().tag(1, WireType.LengthDelimited).fork();
  writer
    .tag(1, WireType.Varint)
    .int64(refused)
    .tag(2, WireType.LengthDelimited)
    .string(errorMessage);
  return reply(
    headers,
    { partialSuccess: { rejectedLogRecords: String(refused), errorMessage } },
    writer.join(),
  );
}

/** The same failure as a `google.rpc.Status`. Of the statuses here, exporters retry only 503. */
export async function otlpFailure({ headers }: Request, problem: Response): Promise<Response> {
  const { detail: message } = (await problem.json()) as { detail: string };
  const writer = new BinaryWriter().tag(2, WireType.LengthDelimited).string(message);
  return reply(headers, { message }, writer, problem);
}

function reply(asked: Headers, json: object, protobuf: BinaryWriter, problem?: Response): Response {
  const isJson = mediaTypeOf(asked) === JSON_TYPE;
  const headers = new Headers(problem?.headers);
  headers.set("Content-Type", isJson ? JSON_TYPE : PROTOBUF);
  return new Response(isJson ? JSON.stringify(json) : protobuf.finish(), {
    status: problem?.status ?? 200,
    headers,
  });
}
