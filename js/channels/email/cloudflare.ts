import addressparser from "nodemailer/lib/addressparser";
import { messageOf } from "../../core/errors.ts";
import type { Email, Send } from "./email.ts";
import { sendError, type Verdict } from "./failures.ts";
import { fieldSubject } from "./subject.ts";

type Mailbox = string | { name: string; email: string };

/** The part of a Worker's `send_email` binding that is used. */
export interface EmailBinding {
  send(
    message: Pick<Email, "to" | "subject" | "text" | "html" | "headers"> & {
      from: Mailbox;
      replyTo?: Mailbox;
    },
  ): Promise<{ messageId: string }>;
}

const DEFAULT_BINDING = "EMAIL";

/** By the error's code. Any other is retried. */
const VERDICTS: [RegExp, Verdict][] = [
  [/^E_RATE_LIMIT_EXCEEDED/, "slow-down"],
  [/^E_DAILY_LIMIT_EXCEEDED/, "quota"],
  [/^E_SENDER_/, "fix-sender"],
  [/^E_RECIPIENT_NOT_ALLOWED/, "fix-recipient"],
  // Headers and fields come from the deployment's settings, and are alike in all its mail.
  [/^E_(ACCOUNT_|HEADERS?_|FIELD_MISSING|VALIDATION_ERROR)/, "fix"],
  // A soft bounce suppresses an address for a day, under the same code as a hard one.
  [/^E_(RECIPIENT_SUPPRESSED|DELIVERY_FAILED)/, "defer"],
  [/^E_(CONTENT_TOO_LARGE|TOO_MANY_RECIPIENTS)/, "drop"],
];
const BAD_RECIPIENT = /\brecipient|["'`]to["'`]|\bto (address|field)/i;
const BAD_SENDER = /\bsender|["'`]from["'`]|\bfrom (address|field)|reply.?to/i;

function verdictOn(code: string, message: string): Verdict {
  if (code === "E_VALIDATION_ERROR" && BAD_RECIPIENT.test(message)) return "drop";
  if (code === "E_VALIDATION_ERROR" && BAD_SENDER.test(message)) return "fix-sender";
  return VERDICTS.find(([codes]) => codes.test(code))?.[1] ?? "retry";
}

/** Cloudflare refuses an email whose `List-Unsubscribe` is not https. Its footer keeps the link. */
function allowedHeaders(headers: Email["headers"]): Email["headers"] {
  const { "List-Unsubscribe": link, "List-Unsubscribe-Post": _, ...others } = headers;
  return link?.startsWith("<http:") ? others : headers;
}

function mailboxOf(written: string): Mailbox {
  const { name = "", address = written } = addressparser(written)[0] ?? {};
  return name ? { name, email: address } : address;
}

export function cloudflareMailer(url: URL, bindings: object): Send {
  const bindingName = url.hostname || url.pathname || DEFAULT_BINDING;
  const binding: EmailBinding | undefined = Reflect.get(bindings, bindingName);
  if (!binding?.send) {
    throw new Error(`needs a Worker with a send_email binding named ${bindingName}`);
  }
  return async ({ from, replyTo, to, subject, text, html, headers }) => {
    try {
      const { messageId } = await binding.send({
        from: mailboxOf(from),
        ...(replyTo && { replyTo: mailboxOf(replyTo) }),
        to,
        subject: fieldSubject(subject),
        text,
        html,
        headers: allowedHeaders(headers),
      });
      return `Cloudflare id ${messageId}`;
    } catch (error) {
      const { code = "" } = error as { code?: string };
      throw sendError(verdictOn(code, messageOf(error)), `${code} ${messageOf(error)}`, {
        // Any other error is the runtime's, such as a lost connection to the service.
        mayHaveSent: !/^E_/.test(code),
      });
    }
  };
}
