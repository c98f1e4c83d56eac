import addressparser from "nodemailer/lib/addressparser";
import type { Send } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { httpMailer } from "./http-mailer.ts";
import { literalContent } from "./literal-content.ts";
import { apiUrl, isEuRegion, mailerOptions, soleKey } from "./mailer-url.ts";
import { asciiAddress } from "./mime.ts";

interface Fault {
  message?: string;
  field?: string | null;
}

/** Of `<%asm_group_unsubscribe_url%>` and its like. Other tags need a template or `substitutions`. */
const TAG_START = /%(?=\s*asm_)/gi;
const BAD_EMAIL = /^(personalizations\.0\.to|subject|content)\b/;
const BAD_SENDER = /^(from|reply_to)\b/;

/** Each overrides the account's setting, which would rewrite links or add an unsubscribe link. */
const NO_TRACKING = {
  click_tracking: { enable: false, enable_text: false },
  open_tracking: { enable: false },
  subscription_tracking: { enable: false },
  ganalytics: { enable: false },
};

export function sendGridMailer(url: URL): Send {
  const apiKey = soleKey(url, "sendgrid://API_KEY");
  const { endpoint, region } = mailerOptions(url, ["region"]);
  const host = isEuRegion(region) ? "api.eu.sendgrid.com" : "api.sendgrid.com";
  return httpMailer<{ errors: (Fault | null)[] }>({
    name: "SendGrid",
    url: apiUrl(endpoint ?? `https://${host}`, "/v3/mail/send"),
    secrets: [apiKey],
    request(email) {
      const { subject, text, html } = literalContent(email, TAG_START);
      return {
        headers: { authorization: `Bearer ${apiKey}` },
        body: JSON.stringify({
          personalizations: [{ to: [{ email: asciiAddress(email.to) }] }],
          from: mailboxOf(email.from),
          // It refuses a Reply-To among the headers.
          reply_to: email.replyTo ? mailboxOf(email.replyTo) : undefined,
          subject,
          // It insists on this order, and refuses an empty part.
          content: [
            { type: "text/plain", value: text },
            { type: "text/html", value: html },
          ].filter(({ value }) => value),
          headers: email.headers,
          tracking_settings: NO_TRACKING,
        }),
      };
    },
    read({ errors }, { status, headers }) {
      // The status alone is its documented proof. Holding for want of an id would repeat the mail.
      if (status === 202) return { id: headers.get("x-message-id") || "not given" };
      const faults = Array.isArray(errors) ? errors.map((fault) => fault ?? {}) : [];
      const message = faults.map(describe).join(" ") || undefined;
      return { message, verdict: verdictOn(faults, status) };
    },
  });
}

function mailboxOf(written: string): { email: string; name: string | undefined } {
  const { name, address = written } = addressparser(written)[0] ?? {};
  return { email: asciiAddress(address), name: name || undefined };
}

const describe = ({ field, message }: Fault): string => [field, message].filter(Boolean).join(": ");

function verdictOn(faults: Fault[], status: number): Verdict | undefined {
  // It comes as a 401, like a bad key.
  if (faults.some(({ message }) => /credits exceeded|messaging limits/i.test(message ?? "")))
    return "quota";
  if (faults.some(({ field }) => BAD_SENDER.test(field ?? ""))) return "fix-sender";
  const isAboutEmail =
    faults.length > 0 && faults.every(({ field }) => BAD_EMAIL.test(field ?? ""));
  return status === 400 && isAboutEmail ? "drop" : undefined;
}
