export type ErrorCode =
  | "invalid"
  | "unauthorized"
  | "forbidden"
  | "not-found"
  | "wrong-method"
  | "conflict"
  | "too-large"
  | "unsupported-format"
  | "overloaded"
  | "misconfigured"
  | "damaged";

/** An expected failure as plain data, which crosses the WebAssembly and actor boundaries. */
export interface Fault {
  code: ErrorCode;
  message: string;
  field?: string | null | undefined;
}

/** Every failure that sumbucket expects. `field` names the input at fault, such as `[2].title`. */
export class SumbucketError extends Error {
  override readonly name: string = "SumbucketError";
  readonly code: ErrorCode;
  readonly field: string | undefined;

  constructor(code: ErrorCode, message: string, options: { field?: string; cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.field = options.field;
  }
}

/** "FIELD must be ...", with the field also kept apart for programs. */
export function invalid(field: string, complaint: string): SumbucketError {
  return new SumbucketError("invalid", `${field} ${complaint}`, { field });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
