import addressparser from "nodemailer/lib/addressparser";
import { messageOf } from "../core/errors.ts";
import { type Email, PermanentSendError, type Send } from "./email.ts";

/** The part of a Worker's `send_email` binding that is used. */
export interface EmailBinding {
  send(
    message: Pick<Email, "to" | "subject" | "text" | "html" | "headers"> & {
      from: string | { name: string; email: string };
    },
  ): Promise<unknown>;
}

// Faults of the message or its recipient. Rate limits and an unverified sender are retried.
const REFUSALS =
  /^E_(RECIPIENT_SUPPRESSED|VALIDATION_ERROR|FIELD_MISSING|TOO_MANY_RECIPIENTS|CONTENT_TOO_LARGE|HEADERS?_)/;

export function cloudflareMailer(binding: EmailBinding): Send {
  return async ({ from, to, subject, text, html, headers }) => {
    const { name = "", address = from } = addressparser(from)[0] ?? {};
    try {
      await binding.send({
        from: name ? { name, email: address } : address,
        to,
        subject,
        text,
        html,
        headers,
      });
    } catch (error) {
      const { code = "" } = error as { code?: string };
      const message = `${code} ${messageOf(error)}`.trim();
      throw new (REFUSALS.test(code) ? PermanentSendError : Error)(message, { cause: error });
    }
  };
}
