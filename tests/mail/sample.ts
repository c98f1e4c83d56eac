import { attemptSend } from "../../js/channels/email/attempt-send.ts";
import { mailerFor } from "../../js/channels/email/mailers.ts";

export const EMAIL = {
  key: "0123abcd",
  to: "ann@example.com",
  from: "Acme <notify@acme.example>",
  subject: "Hello",
  text: "Hello, Ann\n",
  html: "<p>Hello, Ann</p>",
  headers: { "Auto-Submitted": "auto-generated" },
  date: "2026-01-02T03:04:05.000Z",
};

export const UNVERIFIED =
  "Email address is not verified. The following identities failed the check in region EU-WEST-1:";

export const AWKWARD_TITLE = `Tom & Jerry's "<b>big</b>" day &amp; {{ night }}`;
export const ESCAPED_TITLE =
  "Tom &amp; Jerry&#39;s &quot;&lt;b&gt;big&lt;/b&gt;&quot; day &amp;amp; {{ night }}";

const KINDS = {
  Error: "retry",
  RetryLaterError: "later",
  MailerSetupError: "fix",
  DeferredSendError: "defer",
  PermanentSendError: "drop",
};

/** One attempt through the mailer that `url` names, as plain data. */
export async function attempt(url, email = EMAIL, bindings = {}) {
  const send = mailerFor(new URL(url), bindings);
  try {
    const said = await send(email, { attempt: 1, signal: new AbortController().signal });
    return { kind: "sent", said };
  } catch ({ name, message, retryAfterSeconds, cause, owner }) {
    const kind = owner ? `fix-${owner}` : (KINDS[name] ?? name);
    return { kind, error: message, retryAfterSeconds, cause };
  } finally {
    send.close?.();
  }
}

/** The same, as the core is told of it. */
export async function outcome(url, email = EMAIL, bindings = {}) {
  const send = mailerFor(new URL(url), bindings);
  const told = await attemptSend(send, email, { attempt: 1, signal: new AbortController().signal });
  send.close?.();
  return told;
}
