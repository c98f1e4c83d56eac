import { parseConnectionUrl } from "nodemailer/lib/shared";
import { isLoopback } from "../../core/loopback.ts";
import type { Email, Mailer, Send } from "./email.ts";
import { redact, sendError } from "./failures.ts";
import { mimeMessage, senderDomain } from "./mime.ts";
import { SmtpPool } from "./smtp-pool.ts";
import { type SmtpError, verdictOn } from "./smtp-replies.ts";
import { SmtpSession } from "./smtp-session.ts";
import { IS_WORKERD } from "./smtp-socket.ts";

/** Long enough for the few seconds that some servers wait on purpose before they greet. */
const GREETING_TIMEOUT_MS = 15_000;

export function smtpMailer(url: URL): Mailer {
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
  const pool = new SmtpPool();
  // A Worker cannot keep a socket between requests.
  if (IS_WORKERD) pool.close();

  async function deliver(email: Email, signal: AbortSignal, tried: SmtpSession[]): Promise<string> {
    const message = mimeMessage(email);
    // Left to itself, Nodemailer greets as [127.0.0.1], which some relays refuse.
    const name = senderDomain(email.from);
    const sendOver = async (session: SmtpSession): Promise<string> => {
      tried.push(session);
      const reply = await session.send(message, signal);
      pool.giveBack(name, session);
      return reply;
    };
    const used = pool.take(name);
    try {
      if (used) return await sendOver(used);
    } catch (error) {
      // The server may have dropped the connection, or take no more over it. Until the body has
      // gone, trying a new one cannot repeat the email.
      const isAboutRecipient = ["drop", "defer"].includes(verdictOn(error as SmtpError, email));
      if (used?.wasBodySent || signal.aborted || isAboutRecipient) throw error;
    }
    return sendOver(await SmtpSession.open(url, { name, ...options }, signal));
  }

  const send: Send = (email, { signal }) => {
    const tried: SmtpSession[] = [];
    return deliver(email, signal, tried).catch((error: SmtpError) => {
      const isRefusal = (error.responseCode ?? 0) >= 400;
      throw sendError(verdictOn(error, email), redact(error.message, secrets), {
        mayHaveSent: !isRefusal && tried.some(({ wasBodySent }) => wasBodySent),
      });
    });
  };
  return Object.assign(send, { close: () => pool.close() });
}
