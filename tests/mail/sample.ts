import { attemptSend } from "../../js/host/attempt-send.ts";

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

/** What the host would tell the core: `sent`, `retry` or `refused`, with any error. */
export const outcomeOf = (send, email = EMAIL) => attemptSend(send, email, 1);
