// An actor's reply is JSON, so that an expected failure keeps its code across any transport.
import { type Fault, SumbucketError } from "../core/errors.ts";

/** Throws an error that is not an expected one. */
export function faultReply(error: unknown): string {
  if (!(error instanceof SumbucketError)) throw error;
  const fault: Fault = { code: error.code, message: error.message, field: error.field };
  return JSON.stringify({ fault });
}

/** For work on many actors, which one that cannot be read must not stop. */
export function passOverDamage(error: unknown): null {
  if (error instanceof SumbucketError && error.code === "damaged") return null;
  throw error;
}

export function readReply<Value>(reply: string): Value {
  const { value, fault }: { value: Value; fault?: Fault } = JSON.parse(reply);
  if (fault)
    throw new SumbucketError(fault.code, fault.message, fault.field ? { field: fault.field } : {});
  return value;
}
