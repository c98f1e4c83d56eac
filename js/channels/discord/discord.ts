import type { Channel } from "../channel.ts";
import { fitted } from "../recap/fitted.ts";
import { jsonOf, secondsToMs, usualKind } from "../transport/replies.ts";
import { discordMessage } from "./embed.ts";

/** An unknown thread, and a forum with no thread named. Both are a 400, but the URL is at fault. */
const WRONG_URL_CODES: unknown[] = [10003, 220001];
const FIREWALL_CODE = 40333;

interface Answer {
  code: unknown;
  message: unknown;
  retry_after: unknown;
}

export const discord: Channel = {
  title: "Discord",
  // A webhook's threads share its limit, which is reported to be 30 a minute.
  rate: ({ url }) => ({ sharedBy: url.replace(/\?.*/, ""), sendsPerSecond: 0.45 }),
  render: (draft, context) => fitted(draft, context, discordMessage),
  request(_payload, target) {
    const url = new URL(target.url);
    // Without it, Discord reports success even for a message that it did not store.
    url.searchParams.set("wait", "true");
    return { url: url.href };
  },
  judge(reply) {
    const kind = usualKind(reply.status);
    if (kind === "sent") return { kind, text: "" };
    const { code, message, retry_after } = jsonOf<Answer>(reply);
    const text = typeof message === "string" ? message : reply.text;
    if (WRONG_URL_CODES.includes(code)) return { kind: "gone", text };
    // Discord's firewall turns away a shared address for what others sent from it.
    if (code === FIREWALL_CODE || (reply.status === 403 && message === undefined))
      return { kind: "retry", text };
    return { kind, text, retryAfterMs: secondsToMs(retry_after) };
  },
};
