import type { SendOutcome } from "../core/account-types.ts";
import { type Email, PermanentSendError, type Send } from "../mail/email.ts";
import { failureText, withTimeout } from "./timeouts.ts";

const SEND_TIMEOUT_MS = 120_000;

/** One attempt, in bounded time. Never rejects. */
export async function attemptSend(send: Send, email: Email, attempt: number): Promise<SendOutcome> {
  try {
    await withTimeout(SEND_TIMEOUT_MS, (signal) => send(email, { attempt, signal }));
    return { kind: "sent" };
  } catch (error) {
    return {
      kind: error instanceof PermanentSendError ? "refused" : "retry",
      error: failureText(error),
    };
  }
}
