import type { Send } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { httpMailer } from "./http-mailer.ts";
import { apiUrl, mailerOptions, soleKey } from "./mailer-url.ts";
import { fieldSubject } from "./subject.ts";

interface Reply {
  id: string;
  name: string;
  message: string;
}

const BAD_SENDER = /domain is not verified|send emails from|`(from|reply_to)`/i;
const IN_TESTING = /only send testing emails/i;

export function resendMailer(url: URL): Send {
  const apiKey = soleKey(url, "resend://API_KEY");
  const { endpoint = "https://api.resend.com" } = mailerOptions(url, []);
  return httpMailer<Reply>({
    name: "Resend",
    url: apiUrl(endpoint, "/emails"),
    secrets: [apiKey],
    request: ({ key, from, replyTo, to, subject, text, html, headers }) => ({
      headers: { authorization: `Bearer ${apiKey}`, "idempotency-key": key },
      body: JSON.stringify({
        from,
        to: [to],
        subject: fieldSubject(subject),
        text,
        html,
        headers,
        reply_to: replyTo || undefined,
      }),
    }),
    read: (reply, { status }) => ({
      id: reply.id,
      code: reply.name,
      message: reply.message,
      verdict: verdictOn(reply, status),
      // These tell of an earlier request under this email's key.
      mayHaveSent: /_idempotent_request/.test(reply.name ?? ""),
    }),
  });
}

function verdictOn({ name, message = "" }: Partial<Reply>, status: number): Verdict | undefined {
  if (name === "concurrent_idempotent_requests") return "retry";
  if (name === "daily_quota_exceeded") return "quota";
  if (name === "monthly_quota_exceeded") return "fix";
  // The key was used for other content, which no retry changes.
  if (name === "invalid_idempotent_request") return "drop";
  if (IN_TESTING.test(message)) return "fix-recipient";
  if (status < 500 && BAD_SENDER.test(message)) return "fix-sender";
  // A bad key comes as a 400 or 422 `validation_error` too.
  return [400, 422].includes(status) && /`(to|subject|html|text)`/.test(message)
    ? "drop"
    : undefined;
}
