import { messageOf } from "../core/errors.ts";
import { oneLine } from "../mail/text.ts";

const FAILURE_CHARACTERS = 300;

/** Rejects when `signal` aborts, whether or not `work` heeds it. */
export function untilAborted(signal: AbortSignal, work: () => unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    (async () => work())()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}

export async function withTimeout(
  limitMs: number,
  work: (signal: AbortSignal) => unknown,
): Promise<void> {
  const timeout = new AbortController();
  const timer = setTimeout(
    () => timeout.abort(new Error(`Timed out after ${limitMs / 1000} s`)),
    limitMs,
  );
  try {
    await untilAborted(timeout.signal, () => work(timeout.signal));
  } finally {
    clearTimeout(timer);
  }
}

/** Short enough to store with the attempt, and never empty, which would mean success. */
export function failureText(error: unknown): string {
  return oneLine(messageOf(error), FAILURE_CHARACTERS) || "Failed, with no message";
}
