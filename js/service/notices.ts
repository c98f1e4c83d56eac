// Telling the app of recipients' choices and of deliveries. An actor queues and retries each notice.

import type { NoticeInput as Notice } from "../core/generated/messages.ts";
import { log } from "../runtime/log.ts";
import type { RecipientChange } from "./api/schemas/recipients.ts";

/** Throw to have it repeated, for up to three days. A repeat has the same `id`. */
export type RecipientListener = (change: RecipientChange) => unknown;
export type DeliveryListener = (event: { id: string }) => unknown;

/** What notices need of the settings. */
interface Listening {
  recipientListeners: RecipientListener[];
  deliveryListeners: DeliveryListener[];
  now: () => number;
}

function notice(
  listeners: unknown[],
  atMs: number,
  subject: string,
  news: object,
): Notice | undefined {
  if (listeners.length === 0) return undefined;
  const id = `msg_${crypto.randomUUID()}`;
  return {
    subject,
    id,
    json: JSON.stringify({ id, timestamp: new Date(atMs).toISOString(), ...news }),
  };
}

/** Undefined when nobody listens. */
export const noticeOf = (
  { recipientListeners, now }: Listening,
  subject: string,
  change: Pick<RecipientChange, "type" | "data">,
): Notice | undefined => notice(recipientListeners, now(), subject, change);

/** The core makes the other delivery events. Undefined when nobody listens. */
export const deliveryNoticeOf = (
  { deliveryListeners, now }: Listening,
  subject: string,
  event: {
    type: "delivery.bounced" | "delivery.complained" | "delivery.unsubscribed";
    data: object;
  },
): Notice | undefined => notice(deliveryListeners, now(), subject, event);

export async function deliverNotice(
  listeners: (RecipientListener | DeliveryListener)[],
  json: string,
): Promise<null> {
  try {
    await Promise.all(listeners.map(async (listener) => listener(JSON.parse(json))));
    return null;
  } catch (error) {
    log("warn", "notice-failed", error, { notice: JSON.parse(json).id });
    throw error;
  }
}
