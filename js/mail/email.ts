/** A rendered email. It is stored before the first attempt, and every retry gets the same. */
export interface Email {
  /** Unique to this email: give it to a provider that takes idempotency keys. */
  key: string;
  to: string;
  from: string;
  subject: string;
  text: string;
  html: string;
  headers: Record<string, string>;
  /** When it was rendered, in ISO form. */
  date: string;
  account: string;
  stream: string;
  /** Its number within the account, as the API takes it. */
  number: number;
  /** How many events it carries. */
  count: number;
  /** Why it went when it did. */
  reason: string;
  /** The signed page that lists all its events. */
  link: string;
}

export interface SendContext {
  /** 1 for the first. */
  attempt: number;
  /** Aborts when the attempt is given up, after two minutes or at shutdown. */
  signal: AbortSignal;
}

/** Return when the email is sent. Throw to have it retried, or a PermanentSendError for never. */
export type Send = (email: Email, context: SendContext) => unknown;

/** No retry can deliver this email. It is kept as `failed`, and can be resent through the API. */
export class PermanentSendError extends Error {
  override readonly name = "PermanentSendError";
}
