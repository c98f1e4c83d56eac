// Tells from an SMTP server's reply whose the failure is, and what is to be done.
import type { Email } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { MALFORMED_ADDRESS, UNVERIFIED_IDENTITY, verdictOnUnverified } from "./ses-refusals.ts";

export interface SmtpError extends Error {
  command?: string;
  responseCode?: number;
}

// A 5xx reply is final only if it is known to fault the recipient or the message (RFC 5321, 3463).
// Servers hold back refusals of the login or the sender until RCPT TO or DATA, in words of their
// own, and one wrong permission must not fail all mail.
const EMAIL_STATUS = /\b5\.(1\.(1|2|3|4|6|10)|2\.[123]|3\.4|4\.[14]|6\.\d+)\b/;
const BAD_RECIPIENT =
  /(no such|unknown|invalid|inactive) (user|recipient|mailbox)|(user|recipient|mailbox|account)( name| is)? (unknown|unavailable|not found|full|over quota|(does not|doesn't) exist)|unrouteable address/i;
const BAD_MESSAGE = /too (big|large|long)|size (limit|exceeds)|virus|as spam|content rejected/i;
/** Outweighs those. Exchange reports the sender's own full mailbox as a 5.2.2 on submission. */
const SENDER_FAULT =
  /\bsender\b|STOREDRV\.Submission(?!.*(InvalidRecipients|MessageSize))|authenticat/i;
const QUOTA = /sending (limit|quota)|daily (message )?(limit|quota)|\b5\.4\.5\b/i;
const RATE_LIMIT = /\brate\b|ratelimit|throttl|too many (messages|connections|emails)/i;
/** One mailbox's limit, which should not pause other people's mail. */
const MAILBOX_STATUS = /\b[45]\.2\.\d+\b/;
const TLS_FAULT = /certificate|wrong version number/i;
/** A full or busy mailbox, a domain that does not resolve, or a first meeting with a greylist. */
const RECIPIENT_DELAY =
  /\b4\.(1\.[1-46]|2\.\d+)\b|gr[ae]ylist|over quota|(mailbox|user).{0,20}quota/i;
const SERVER_STATUS = /\b4\.[345]\.\d+\b/;
const BAD_SENDER =
  /\b[45]\.1\.[78]\b|\bsender (address|domain|identity|verify|rejected|not allowed)|\bfrom address|SendAsDenied/i;
const NO_LOGIN = /authenticat|STARTTLS|not logged in/i;

export function verdictOn(error: SmtpError, email: Email): Verdict {
  const { command, responseCode = 0, message: whole } = error;
  if (responseCode === 0) return TLS_FAULT.test(whole) ? "fix" : "retry";
  // A reply often quotes the recipient, whose name could be any of the words above.
  const message = whole.replace(/\S+/g, (word) => (word.includes("@") ? "" : word));
  const says = (...signs: RegExp[]): boolean => signs.some((sign) => sign.test(message));
  const isPassing = responseCode < 500;
  if (!says(MAILBOX_STATUS) && says(QUOTA)) return "quota";
  if (isPassing && !says(MAILBOX_STATUS) && says(RATE_LIMIT)) return "slow-down";

  const knowsRecipient = command === "RCPT TO" || command === "DATA";
  if ((knowsRecipient || command === "MAIL FROM") && !says(NO_LOGIN)) {
    if (says(BAD_SENDER)) return "fix-sender";
    if (!isPassing && UNVERIFIED_IDENTITY.test(whole)) return verdictOnUnverified(whole, email);
  }
  if (!knowsRecipient || says(SENDER_FAULT)) return isPassing ? "retry" : "fix";
  if (!isPassing)
    return says(EMAIL_STATUS, BAD_RECIPIENT, BAD_MESSAGE, MALFORMED_ADDRESS) ? "drop" : "fix";
  // By itself, a 450 says that the mailbox is unavailable.
  const isUnavailable = command === "RCPT TO" && responseCode === 450 && !says(SERVER_STATUS);
  return isUnavailable || says(RECIPIENT_DELAY, BAD_RECIPIENT) ? "defer" : "retry";
}
