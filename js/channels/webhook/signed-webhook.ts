// Calls to the user's own endpoints, signed as Standard Webhooks lays down.
import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { invalid } from "../../core/errors.ts";
import { readSecret, secretSchema } from "../../runtime/secrets.ts";
import { withTimeout } from "../../runtime/timeouts.ts";
import { webFetch } from "../transport/fetch.ts";
import { CallRefused } from "./call-refused.ts";

/** The least that the standard advises. The core waits a little longer for a notice. */
const TIMEOUT_MS = 15_000;
export const LEAST_SECRET_BYTES = 24;

export const httpUrlSchema = z.url({
  protocol: /^https?$/,
  error: "must be an http or https address",
});

export const signedWebhookSchema = z.strictObject({
  url: httpUrlSchema,
  secret: secretSchema.describe("whsec_ and then base64."),
});

/** `id` stays the same on a retry. Rejects unless the answer is a 2xx. */
export type SignedWebhook = (id: string, json: string) => Promise<unknown>;

export function signedWebhook(
  { url, secret }: z.output<typeof signedWebhookSchema>,
  env: object,
  field: string,
  fetch = webFetch,
): SignedWebhook {
  const signer = signerOf(readSecret(secret, env, `${field}.secret`), `${field}.secret`);
  return (id, json) =>
    withTimeout(TIMEOUT_MS, async (signal) => {
      const now = new Date();
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          "user-agent": "sumbucket",
          "webhook-id": id,
          "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
          "webhook-signature": signer.sign(id, now, json),
        },
        body: json,
        redirect: "manual",
        signal,
      });
      await response.body?.cancel();
      if (!response.ok) throw new CallRefused(new URL(url).host, response);
    });
}

/** Of a secret that `signerOf` takes. */
export const isShortSecret = (secret: string): boolean =>
  Math.floor((secret.replace(/^whsec_|=+$/g, "").length * 3) / 4) < LEAST_SECRET_BYTES;

export function signerOf(secret: string, field: string): Webhook {
  try {
    return new Webhook(secret);
  } catch {
    throw invalid(field, "must be whsec_ and then base64, as `openssl rand -base64 32` prints");
  }
}
