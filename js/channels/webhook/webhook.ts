// The `webhook` channel, as Standard Webhooks lays down.
import { invalid } from "../../core/errors.ts";
import type { Channel, Verdict } from "../channel.ts";
import { webhookBody } from "./body.ts";
import { isShortSecret, LEAST_SECRET_BYTES, signerOf } from "./signed-webhook.ts";

/** Any other failure is retried: a 404 or a 401 may be a deployment under way. */
const KINDS: Record<number, Verdict["kind"]> = { 410: "gone", 413: "refused", 429: "limited" };

export const webhook: Channel = {
  title: "The webhook",
  settings: ["secret"],
  read(url, { secret }, path) {
    if (typeof secret !== "string" || !secret.replace(/^whsec_/, ""))
      throw invalid(`${path}.secret`, "is required: whsec_ and then base64");
    signerOf(secret, `${path}.secret`);
    if (isShortSecret(secret))
      throw invalid(
        `${path}.secret`,
        `must hold at least ${LEAST_SECRET_BYTES} bytes, as \`openssl rand -base64 32\` prints`,
      );
    return { url: url.href, secret };
  },
  rate: ({ url }) => ({ sharedBy: url, sendsPerSecond: 200 }),
  render: webhookBody,
  request(payload, { secret = "" }, key) {
    const body = JSON.stringify(payload);
    const now = new Date();
    const headers = {
      "webhook-id": key,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": signerOf(secret, "secret").sign(key, now, body),
    };
    return { headers, body };
  },
  judge: ({ status, text }) =>
    status >= 200 && status < 300
      ? { kind: "sent", text: "" }
      : { kind: KINDS[status] ?? "retry", text },
};
