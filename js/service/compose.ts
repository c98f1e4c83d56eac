import { createHash } from "node:crypto";
import { callsForAction } from "../channels/email/alert-lines.ts";
import type { Email } from "../channels/email/email.ts";
import { renderEmail } from "../channels/email/render.ts";
import { type EmailLinks, SUBJECT_CHARACTERS } from "../channels/email/view.ts";
import { FEED, feedContent } from "../channels/feed/feed.ts";
import type { Draft } from "../core/generated/messages.ts";
import { oneLine } from "../core/text.ts";
import { alertsLink, audienceOf, recapLink, recipientLinks } from "./links.ts";
import type { Settings } from "./settings.ts";
import type { Sender } from "./tenants.ts";

/** On the unsubscribe page. Each lengthens the link. */
const OFFERED_CATEGORIES = 5;

/** A test message has no number, and no page. */
function pagesOf(account: string, draft: Draft, settings: Settings): EmailLinks {
  const { number, nonce } = draft.email;
  if (number === 0) return { all: `${settings.url}/` };
  const claims = { account, email: number, audience: audienceOf(draft.recipient, nonce) };
  return {
    all: recapLink(settings, claims),
    alerts: callsForAction(draft) ? alertsLink(settings, claims) : undefined,
  };
}

/** For a destination other than email. */
export function composeMessage(
  account: string,
  draft: Draft,
  settings: Settings,
  { look }: Sender,
): string {
  const pages = pagesOf(account, draft, settings);
  const context = {
    account,
    link: pages.all,
    alertsLink: pages.alerts,
    brandName: look.brand.name,
    words: look.words,
  };
  if (draft.channel === FEED) return JSON.stringify(feedContent(draft, context));
  return settings.channels.render(draft.channel, draft, {
    ...context,
    destination: draft.email.destination,
  });
}

/** Every email of a thread answers one that was never sent, since some providers replace our ids. */
function threadHeaders(account: string, key: string, from: string): Record<string, string> {
  const hash = createHash("sha256")
    .update(JSON.stringify([account, key]))
    .digest("hex");
  const id = `<${hash.slice(0, 32)}@${/@([a-z0-9.-]+)>? *$/i.exec(from)?.[1] ?? "sumbucket.invalid"}>`;
  return { "In-Reply-To": id, References: id };
}

/** `warning` says why a template was passed over. */
export function composeEmail(
  account: string,
  draft: Draft,
  settings: Settings,
  { from, replyTo, look }: Sender,
): { email: Email; warning: string | undefined } {
  const { number, stream, count, reason } = draft.email;
  const pages = pagesOf(account, draft, settings);
  const largest = draft.categories
    .toSorted((a, b) => b.count - a.count)
    .slice(0, OFFERED_CATEGORIES);
  const links = recipientLinks(
    settings,
    account,
    draft.recipient,
    largest.map(({ name }) => name),
  );
  const { warning, ...content } = renderEmail(draft, { ...pages, ...links }, look);
  const { thread } = draft;
  // Gmail and Outlook start a new conversation when the subject changes.
  if (thread && !look.templates.subject)
    content.subject = oneLine(thread.subject, SUBJECT_CHARACTERS) || content.subject;
  const email = {
    // Not derived from its number, which a restore from a backup hands out again.
    key: crypto.randomUUID().replaceAll("-", ""),
    to: draft.recipient.address ?? "",
    from,
    ...(replyTo && { replyTo }),
    ...content,
    headers: {
      "Auto-Submitted": "auto-generated",
      ...(unsubscribeHeaders(links) ??
        unsubscribeHeaders(recipientLinks(settings, account, draft.recipient))),
      ...(thread && threadHeaders(account, thread.key, from)),
      "X-Sumbucket-Count": String(count),
      "X-Sumbucket-Reason": reason,
    },
    date: new Date(settings.now()).toISOString(),
    account,
    stream,
    number,
    count,
    reason,
    link: pages.all,
  };
  return { email, warning };
}

/** A link cannot be folded, and servers refuse a line of over 998 bytes. The footer has it too. */
function unsubscribeHeaders(links?: { unsubscribe: string }): Record<string, string> | undefined {
  const link = links?.unsubscribe;
  if (!link || `List-Unsubscribe: <${link}>`.length > 998) return undefined;
  return { "List-Unsubscribe": `<${link}>`, "List-Unsubscribe-Post": "List-Unsubscribe=One-Click" };
}
