import { createTransport } from "nodemailer";
import { PermanentSendError, type Send } from "./email.ts";

interface SmtpError extends Error {
  command?: string;
  responseCode?: number;
}

// 5xx replies that fault the session, the login or the relay's rules, not this email (RFC 5321,
// 4954, 3463). Servers often hold these back until RCPT TO. The mail waits for the operator.
const SESSION_CODES = new Set([503, 530, 534, 535, 538]);
const NOT_AUTHORISED = /\b5\.7\.\d/;

function isRefusal({ command, responseCode = 0, message }: SmtpError): boolean {
  if (responseCode < 500 || SESSION_CODES.has(responseCode)) return false;
  return (
    command === "DATA" ||
    (command === "RCPT TO" && !(NOT_AUTHORISED.test(message) && /relay|auth/i.test(message)))
  );
}

/** One connection for each email, as a Worker cannot keep a socket between requests. */
export function smtpMailer(url: URL): Send {
  const transport = createTransport({
    url: url.href,
    connectionTimeout: 15_000,
    greetingTimeout: 30_000,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  return async ({ key, to, from, subject, text, html, headers, date }, { signal }) => {
    try {
      await transport.sendMail({
        from,
        to: { name: "", address: to },
        subject,
        text,
        html,
        headers,
        date: new Date(date),
        // The same on every attempt, so that a mailbox can drop a repeat.
        messageId: `<${key}@${/@([\w.-]+)>?\s*$/.exec(from)?.[1] ?? "sumbucket.invalid"}>`,
        signal,
      });
    } catch (error) {
      const smtpError = error as SmtpError;
      throw isRefusal(smtpError)
        ? new PermanentSendError(smtpError.message, { cause: error })
        : error;
    }
  };
}
