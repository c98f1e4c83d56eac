import type { OutcomeInput as SendOutcome } from "../../core/generated/messages.ts";
import { log } from "../../runtime/log.ts";
import { failureText, shortText, untilAborted } from "../../runtime/timeouts.ts";
import {
  type Email,
  MailerSetupError,
  PermanentSendError,
  RetryLaterError,
  type Send,
  type SendContext,
} from "./email.ts";
import { AddressSetupError, DeferredSendError, mayHaveSent } from "./failures.ts";

/** The core has its own, lower limit; this keeps the number a whole one. */
const LONGEST_PAUSE_SECONDS = 1e9;

/** One attempt, which ends when its signal aborts. Never rejects. */
export async function attemptSend(
  send: Send,
  email: Email,
  context: SendContext,
): Promise<SendOutcome> {
  const outcome = await outcomeOf(send, email, context);
  if (outcome.kind !== "sent") {
    const about = {
      actor: `account:${email.account}`,
      email: email.number,
      attempt: context.attempt,
    };
    log("warn", "send-failed", outcome.text, { ...about, outcome: outcome.kind });
  }
  return outcome;
}

async function outcomeOf(send: Send, email: Email, context: SendContext): Promise<SendOutcome> {
  const startMs = Date.now();
  const ended = (kind: SendOutcome["kind"], text: string, pauseSeconds = 0): SendOutcome => ({
    kind,
    text,
    retryAfterMs: pauseSeconds > 0 ? Math.min(pauseSeconds, LONGEST_PAUSE_SECONDS) * 1000 : 0,
    tookMs: Math.max(Date.now() - startMs, 0),
  });
  const failed = (error: unknown): SendOutcome => {
    const text = failureText(error);
    if (error instanceof RetryLaterError) return ended("limited", text, error.retryAfterSeconds);
    if (error instanceof AddressSetupError) return { ...ended("held", text), owner: error.owner };
    if (error instanceof MailerSetupError) return ended("held", text);
    if (error instanceof DeferredSendError) return ended("deferred", text);
    return ended(error instanceof PermanentSendError ? "refused" : "retry", text);
  };
  try {
    const said = await untilAborted(context.signal, () => send(email, context));
    return { ...ended("sent", typeof said === "string" ? shortText(said) : ""), mayHaveSent: true };
  } catch (error) {
    return { ...failed(error), mayHaveSent: mayHaveSent(error) };
  }
}
