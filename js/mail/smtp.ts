import { createTransport } from "nodemailer";
import { parseConnectionUrl } from "nodemailer/lib/shared";
import { isLoopback } from "../http/loopback.ts";
import type { Send } from "./email.ts";
import { redact, sendError, type Verdict } from "./failures.ts";
import { mimeFields } from "./mime.ts";
import { openSmtpSocket, type SmtpSocket } from "./smtp-socket.ts";

const GREETING_TIMEOUT_MS = 30_000;

interface SmtpError extends Error {
  command?: string;
  responseCode?: number;
}

// 5xx replies that fault the session, the login or the sender, not this email (RFC 5321, 4954,
// 3463). Servers often hold these back until RCPT TO or DATA. The mail waits for the operator.
const SESSION_CODES = new Set([503, 530, 534, 535, 538]);
const OPERATOR_FAULT =
  /relay(ing)?( access)? (denied|not (permitted|allowed))|(unable|not permitted) to relay|authenticat|sender (address )?(rejected|verify)|not verified|verified sender|\b5\.1\.[78]\b/i;
const QUOTA = /sending (limit|quota)|daily (message )?(limit|quota)|\b5\.4\.5\b/i;
const RATE_LIMIT = /\brate\b|ratelimit|throttl|too many (messages|connections|emails)/i;
/** One mailbox's limit, which should not pause other people's mail. */
const MAILBOX_STATUS = /\b[45]\.2\.\d+\b/;
const TLS_FAULT = /certificate|wrong version number/i;

function verdictOn({ command, responseCode = 0, message: whole }: SmtpError): Verdict {
  if (responseCode === 0) return TLS_FAULT.test(whole) ? "fix" : "retry";
  // A reply often quotes the recipient, whose name could be any of the words above.
  const message = whole.replace(/\S+/g, (word) => (word.includes("@") ? "" : word));
  const isShared = !MAILBOX_STATUS.test(message);
  if (isShared && QUOTA.test(message)) return "quota";
  if (responseCode < 500) return isShared && RATE_LIMIT.test(message) ? "slow-down" : "retry";
  const isAboutEmail = command === "RCPT TO" || command === "DATA";
  return isAboutEmail && !SESSION_CODES.has(responseCode) && !OPERATOR_FAULT.test(message)
    ? "drop"
    : "fix";
}

/** One connection for each email, as a Worker cannot keep a socket between requests. */
export function smtpMailer(url: URL): Send {
  if (!url.hostname) throw new Error("names no host");
  const options = {
    // Otherwise a server that offers no STARTTLS would be sent the password in the clear.
    requireTLS: url.password !== "" && !isLoopback(url.hostname),
    greetingTimeout: GREETING_TIMEOUT_MS,
    ...parseConnectionUrl(url.href),
  };
  const { user = "", pass = "" } = options.auth ?? {};
  const base64 = (text: string): string => Buffer.from(text).toString("base64");
  // As AUTH PLAIN and AUTH LOGIN send it, and as it is.
  const secrets = [base64(`\0${user}\0${pass}`), base64(pass), pass];
  return async (email, { signal }) => {
    let socket: SmtpSocket | undefined;
    try {
      socket = await openSmtpSocket(url, signal);
      const transport = createTransport({ ...options, ...socket });
      return (await transport.sendMail({ ...mimeFields(email), signal })).response;
    } catch (error) {
      socket?.connection.destroy();
      const smtpError = error as SmtpError;
      throw sendError(verdictOn(smtpError), redact(smtpError.message, secrets));
    }
  };
}
