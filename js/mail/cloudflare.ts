import addressparser from "nodemailer/lib/addressparser";
import { messageOf } from "../core/errors.ts";
import type { Email, Send } from "./email.ts";
import { sendError, type Verdict } from "./failures.ts";
import { fieldSubject } from "./subject.ts";

/** The part of a Worker's `send_email` binding that is used. */
export interface EmailBinding {
  send(
    message: Pick<Email, "to" | "subject" | "text" | "html" | "headers"> & {
      from: string | { name: string; email: string };
    },
  ): Promise<{ messageId: string }>;
}

const DEFAULT_BINDING = "EMAIL";

/** By the error's code. Any other is retried. */
const VERDICTS: [RegExp, Verdict][] = [
  [/^E_RATE_LIMIT_EXCEEDED/, "slow-down"],
  [/^E_DAILY_LIMIT_EXCEEDED/, "quota"],
  [/^E_(SENDER_|RECIPIENT_NOT_ALLOWED)/, "fix"],
  [/^E_(RECIPIENT_SUPPRESSED|VALIDATION_ERROR|FIELD_MISSING|TOO_MANY_RECIPIENTS)/, "drop"],
  [/^E_(CONTENT_TOO_LARGE|HEADERS?_)/, "drop"],
];

export function cloudflareMailer(url: URL, bindings: object): Send {
  const bindingName = url.hostname || url.pathname || DEFAULT_BINDING;
  const binding: EmailBinding | undefined = Reflect.get(bindings, bindingName);
  if (!binding?.send) {
    throw new Error(`needs a Worker with a send_email binding named ${bindingName}`);
  }
  return async ({ from, to, subject, text, html, headers }) => {
    const { name = "", address = from } = addressparser(from)[0] ?? {};
    try {
      const { messageId } = await binding.send({
        from: name ? { name, email: address } : address,
        to,
        subject: fieldSubject(subject),
        text,
        html,
        headers,
      });
      return `Cloudflare id ${messageId}`;
    } catch (error) {
      const { code = "" } = error as { code?: string };
      const verdict = VERDICTS.find(([codes]) => codes.test(code))?.[1] ?? "retry";
      throw sendError(verdict, `${code} ${messageOf(error)}`);
    }
  };
}
