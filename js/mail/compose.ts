import { createHash } from "node:crypto";
import type { Draft } from "../core/account-types.ts";
import { audienceOf, recapLink, recipientLinks } from "../host/links.ts";
import type { Settings } from "../host/settings.ts";
import type { Email } from "./email.ts";
import type { Detail } from "./listing.ts";
import { type Content, notification, recap } from "./templates.ts";

/** HTML and text together. Encoded for mail that stays under 80 KB; Gmail clips at about 102. */
const CONTENT_BYTES = 52_000;

// Tried in order until one fits. The last always does, whatever the events hold.
const NOTIFICATION_DETAILS: Detail[] = [
  { title: 500, body: 20_000, label: 128, url: 4000, lines: 0 },
  { title: 200, body: 2000, label: 128, url: 2000, lines: 0 },
];
const RECAP_DETAILS: Detail[] = [
  { title: 200, body: 300, label: 128, url: 2000, lines: 200 },
  { title: 120, body: 0, label: 64, url: 500, lines: 200 },
  { title: 120, body: 0, label: 64, url: 500, lines: 50 },
  { title: 60, body: 0, label: 24, url: 0, lines: 50 },
  { title: 40, body: 0, label: 16, url: 0, lines: 3 },
];

export function composeEmail(account: string, draft: Draft, settings: Settings): Email {
  const { number, edition, stream, count, reason } = draft.email;
  const link = recapLink(settings, {
    account,
    email: number,
    audience: audienceOf(draft.recipient),
  });
  const links = recipientLinks(settings, account, draft.recipient);
  const identity = JSON.stringify([account, draft.recipient.incarnation, number, edition]);
  return {
    key: createHash("sha256").update(identity).digest("hex").slice(0, 32),
    to: draft.recipient.address ?? "",
    from: settings.from,
    ...renderWithinBudget(draft, link),
    headers: {
      "Auto-Submitted": "auto-generated",
      ...(links && {
        "List-Unsubscribe": `<${links.unsubscribe}>`,
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
      }),
      "X-Sumbucket-Count": String(count),
      "X-Sumbucket-Reason": reason,
    },
    date: new Date().toISOString(),
    account,
    stream,
    number,
    count,
    reason,
    link,
  };
}

function renderWithinBudget(draft: Draft, link: string): Content {
  const only = draft.email.count === 1 ? draft.first[0] : undefined;
  for (const detail of only ? NOTIFICATION_DETAILS : RECAP_DETAILS) {
    const content = only ? notification(draft, only, link, detail) : recap(draft, link, detail);
    if (Buffer.byteLength(content.html + content.text) <= CONTENT_BYTES) return content;
  }
  throw new Error("SUMBUCKET_URL is too long for the email to fit");
}
