import type { z } from "zod";
import { invalid, SumbucketError } from "../errors.ts";
import { findExcess } from "./counts.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "an array",
  object: "an object",
  record: "an object",
};

const UNITS: Record<string, string> = { string: " characters", array: " items" };

/** Words each of zod's findings to follow the field's name. */
const complaints: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case "too_big":
      return `must be at most ${issue.maximum}${UNITS[issue.origin] ?? ""}`;
    case "too_small":
      return issue.origin === "string" || issue.origin === "array"
        ? "must not be empty"
        : `must be at least ${issue.minimum}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_key":
      return `is no usable name: it ${issue.issues[0]?.message}`;
    case "unrecognized_keys":
      return "is not a known key";
    default:
      return undefined;
  }
};

/** Parses `input`, or throws an `invalid` error for its first fault. `path` prefixes the field. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  path = "",
): z.output<Schema> {
  const excess = findExcess(schema, input);
  if (excess) throw refusal([path, ...excess.path], excess.complaint);
  const result = schema.safeParse(input);
  if (result.success) return result.data;

  // Worded only now: passing the error map would slow every valid event down.
  const [issue] = schema.safeParse(input, { error: complaints }).error?.issues ?? [];
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  throw refusal([path, ...(issue?.path ?? []), ...unknownKey], issue?.message ?? "is not valid");
}

function refusal(path: PropertyKey[], complaint: string): SumbucketError {
  const field = path.filter((part) => part !== "").join(".");
  return field
    ? invalid(field, complaint)
    : new SumbucketError("invalid", `The value ${complaint}`);
}
