// What every mailer does to say why an email did not go.
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { MailerSetupError, PermanentSendError, RetryLaterError } from "./email.ts";

/**
 * `slow-down` is a rate limit, and `quota` a daily one. `defer` is a refusal of the recipient that
 * may or may not last. `fix` is for a setting that holds all mail, and the two after it for one that
 * holds only this sender's or this recipient's.
 */
export type Verdict =
  "retry" | "slow-down" | "quota" | "fix" | "fix-sender" | "fix-recipient" | "defer" | "drop";

export class DeferredSendError extends Error {
  override readonly name = "DeferredSendError";
}

/** The provider works, but has not been set up for one of this email's addresses. */
export class AddressSetupError extends MailerSetupError {
  readonly owner: "sender" | "recipient";

  constructor(message: string, owner: AddressSetupError["owner"]) {
    super(message);
    this.owner = owner;
  }
}

/** No provider says when a daily quota has room again. */
const QUOTA_PAUSE_SECONDS = 900;
const MESSAGE_CHARACTERS = 300;

/** Kept beside the errors, whose classes are public and say only what to do next. */
const doubts = new WeakMap<Error, boolean>();

interface Circumstances {
  /** False only if the provider surely did not take the email. */
  mayHaveSent: boolean;
  retryAfterSeconds?: number | undefined;
}

/** It has no `cause`, since a library's own error may hold a password. */
export function sendError(verdict: Verdict, message: string, known: Circumstances): Error {
  const error = errorFor(verdict, oneLine(message, MESSAGE_CHARACTERS), known.retryAfterSeconds);
  doubts.set(error, known.mayHaveSent);
  return error;
}

/** Of a user's own `send`, only the errors that stand for a provider's refusal rule it out. */
export function mayHaveSent(error: unknown): boolean {
  const isRefusal = [PermanentSendError, MailerSetupError, RetryLaterError].some(
    (refusal) => error instanceof refusal,
  );
  return doubts.get(error as Error) ?? !isRefusal;
}

function errorFor(verdict: Verdict, text: string, retryAfterSeconds: number | undefined): Error {
  if (verdict === "drop") return new PermanentSendError(text);
  if (verdict === "defer") return new DeferredSendError(text);
  if (verdict === "fix") return new MailerSetupError(text);
  if (verdict === "fix-sender") return new AddressSetupError(text, "sender");
  if (verdict === "fix-recipient") return new AddressSetupError(text, "recipient");
  if (verdict === "retry" && retryAfterSeconds === undefined) return new Error(text);
  return new RetryLaterError(text, {
    retryAfterSeconds:
      verdict === "quota"
        ? Math.max(retryAfterSeconds ?? 0, QUOTA_PAUSE_SECONDS)
        : retryAfterSeconds,
  });
}

/** Servers quote what they were sent, and so do the errors of `fetch`. */
export function redact(text: string, secrets: string[]): string {
  return secrets.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
}

/** When every address of a name fails, Node gives a code and no message. */
export function networkFault(error: unknown): string {
  return messageOf(error) || ((error as { code?: string }).code ?? "");
}
