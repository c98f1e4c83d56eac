import { createTransport } from "nodemailer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import { parseConnectionUrl } from "nodemailer/lib/shared";
import { isLoopback } from "../http/loopback.ts";
import { PermanentSendError, type Send } from "./email.ts";
import { openSmtpSocket } from "./smtp-socket.ts";

const GREETING_TIMEOUT_MS = 30_000;
/** With its markers, an encoded word then fits the first line of a header (RFC 2047). */
const ENCODED_WORD_LENGTH = 52;

interface SmtpError extends Error {
  command?: string;
  responseCode?: number;
}

// 5xx replies that fault the session, the login or the sender, not this email (RFC 5321, 4954,
// 3463). Servers often hold these back until RCPT TO or DATA. The mail waits for the operator.
const SESSION_CODES = new Set([503, 530, 534, 535, 538]);
const OPERATOR_FAULT =
  /relay(ing)?( access)? (denied|not (permitted|allowed))|(unable|not permitted) to relay|authenticat|sender (address )?(rejected|verify)|not verified|sending (limit|quota)|\b5\.(1\.[78]|4\.5)\b/i;

function isRefusal({ command, responseCode = 0, message }: SmtpError): boolean {
  if (responseCode < 500 || SESSION_CODES.has(responseCode)) return false;
  return (command === "RCPT TO" || command === "DATA") && !OPERATOR_FAULT.test(message);
}

/** Nodemailer passes on what looks like an encoded word, and a mail program would decode it. */
function literalSubject(subject: string): string {
  return subject.includes("=?") ? encodeWord(subject, "B", ENCODED_WORD_LENGTH) : subject;
}

/** One connection for each email, as a Worker cannot keep a socket between requests. */
export function smtpMailer(url: URL): Send {
  const options = {
    // Otherwise a server that offers no STARTTLS would be sent the password in the clear.
    requireTLS: url.password !== "" && !isLoopback(url.hostname),
    greetingTimeout: GREETING_TIMEOUT_MS,
    ...parseConnectionUrl(url.href),
    disableFileAccess: true,
    disableUrlAccess: true,
  };
  return async ({ key, to, from, subject, text, html, headers, date }, { signal }) => {
    const socket = await openSmtpSocket(url, signal);
    try {
      await createTransport({ ...options, ...socket }).sendMail({
        from,
        to: { name: "", address: to },
        subject: literalSubject(subject),
        text,
        html,
        headers,
        date: new Date(date),
        // The same on every attempt, so that a mailbox can drop a repeat.
        messageId: `<${key}@${/@([\w.-]+)>?\s*$/.exec(from)?.[1] ?? "sumbucket.invalid"}>`,
        signal,
      });
    } catch (error) {
      socket.connection.destroy();
      const smtpError = error as SmtpError;
      throw isRefusal(smtpError)
        ? new PermanentSendError(smtpError.message, { cause: error })
        : error;
    }
  };
}
