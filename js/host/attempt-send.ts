import type { SendOutcome } from "../core/account-types.ts";
import { messageOf } from "../core/errors.ts";
import { type Email, PermanentSendError, type Send } from "../mail/email.ts";
import { oneLine } from "../mail/text.ts";

const SEND_TIMEOUT_MS = 120_000;
const ERROR_CHARACTERS = 300;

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

/** One attempt, in bounded time. Never rejects. */
export async function attemptSend(send: Send, email: Email, attempt: number): Promise<SendOutcome> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error("The send timed out")), SEND_TIMEOUT_MS);
  const { signal } = timeout;
  try {
    await untilAborted(signal, () => send(email, { attempt, signal }));
    return { kind: "sent" };
  } catch (error) {
    return {
      kind: error instanceof PermanentSendError ? "refused" : "retry",
      error: oneLine(messageOf(error), ERROR_CHARACTERS) || "The send failed",
    };
  } finally {
    clearTimeout(timer);
  }
}
