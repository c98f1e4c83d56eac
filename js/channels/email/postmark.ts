import type { Send } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { httpMailer } from "./http-mailer.ts";
import { apiUrl, mailerOptions, soleKey } from "./mailer-url.ts";
import { fieldSubject } from "./subject.ts";

interface Reply {
  MessageID: string;
  ErrorCode: number;
  Message: string;
}

// Its other codes are about the token, the stream or the account.
const VERDICTS: Record<number, Verdict> = {
  100: "retry", // Maintenance
  400: "fix-sender", // No such sender signature
  401: "fix-sender", // It is not confirmed
  406: "drop", // Inactive recipient
  412: "fix-recipient", // Until it is approved, an account may write only to its own domain
  429: "slow-down",
};

/** A bad sender has the code of a bad recipient or message, 300. */
const BAD_EMAIL = /'(To|Subject|TextBody|HtmlBody)'|recipient/i;
const BAD_SENDER = /'(From|Reply-?To)'/i;

function verdictOn(code: number, message: string): Verdict | undefined {
  if (code === 300 && BAD_EMAIL.test(message)) return "drop";
  return code === 300 && BAD_SENDER.test(message) ? "fix-sender" : VERDICTS[code];
}

export function postmarkMailer(url: URL): Send {
  const token = soleKey(url, "postmark://SERVER_TOKEN");
  const { endpoint = "https://api.postmarkapp.com", stream } = mailerOptions(url, ["stream"]);
  return httpMailer<Reply>({
    name: "Postmark",
    url: apiUrl(endpoint, "/email"),
    secrets: [token],
    request: ({ from, replyTo, to, subject, text, html, headers }) => ({
      headers: { "x-postmark-server-token": token },
      body: JSON.stringify({
        From: from,
        ReplyTo: replyTo || undefined,
        To: to,
        Subject: fieldSubject(subject),
        TextBody: text,
        HtmlBody: html,
        Headers: Object.entries(headers).map(([Name, Value]) => ({ Name, Value })),
        MessageStream: stream,
      }),
    }),
    read: ({ MessageID, ErrorCode = 0, Message }) => ({
      id: ErrorCode === 0 ? MessageID : undefined,
      code: ErrorCode,
      message: Message,
      verdict: verdictOn(ErrorCode, Message ?? ""),
    }),
  });
}
