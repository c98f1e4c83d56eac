// How senders prove themselves. No message here holds anything of the request: each is one of a
// few causes, which is what keeps the record of unverified calls small.
import { createHmac } from "node:crypto";
import type { Webhook } from "standardwebhooks";
import { messageOf, SumbucketError } from "../../core/errors.ts";
import type { Nonces } from "../../runtime/actor-client.ts";
import type { HmacSettings } from "../api/schemas/sources.ts";
import { sameSecret } from "../same-secret.ts";

export const REPLAY_WINDOW_SECONDS = 300;

export type SignatureCheck = (body: Uint8Array, tokens: Nonces) => void | Promise<void>;

/**
 * Throws an `unauthorized` error if the headers alone show that the call is not the sender's.
 * Returns the check that the body must still pass, if the scheme signs it.
 */
export type Verifier = (request: Request) => SignatureCheck | undefined;

export const refusal = (field: string, complaint: string): SumbucketError =>
  new SumbucketError("unauthorized", `${field} ${complaint}`, { field });

export const mismatch = (header: string): SumbucketError =>
  refusal(header, "does not match: the sender has another secret, or the body was changed");

const outdated = (header: string): SumbucketError =>
  refusal(header, `is over ${REPLAY_WINDOW_SECONDS} s from now: a replay, or a wrong clock`);

export function required({ headers }: Request, header: string): string {
  const value = headers.get(header);
  if (!value) throw refusal(header, "is missing: give the sender this source's secret");
  return value;
}

function checkTime(seconds: string, header: string): void {
  const skewSeconds = Math.abs(Math.floor(Date.now() / 1000) - Number(seconds));
  if (!(skewSeconds <= REPLAY_WINDOW_SECONDS)) throw outdated(header);
}

/** Passes if any of `given` is the HMAC-SHA256 of `lead` and the body, under any of the secrets. */
function hmacCheck(
  secrets: string[],
  { header, prefix = "", encoding = "hex" }: HmacSettings,
  given: string[],
  lead = "",
): SignatureCheck {
  const normal = (text: string): string => (encoding === "hex" ? text.toLowerCase() : text);
  return (body) => {
    const isSigned = secrets.some((secret) => {
      const digest = createHmac("sha256", secret).update(lead).update(body).digest(encoding);
      return given.some((signature) => sameSecret(normal(signature), normal(prefix + digest)));
    });
    if (!isSigned) throw mismatch(header);
  };
}

export const byHmac =
  (secrets: string[], settings: HmacSettings): Verifier =>
  (request) =>
    hmacCheck(secrets, settings, [required(request, settings.header)]);

export const byStripeSignature =
  (secrets: string[]): Verifier =>
  (request) => {
    const header = "Stripe-Signature";
    const pairs = required(request, header)
      .split(",")
      .map((pair) => pair.trim().split("="));
    const valuesOf = (name: string): string[] =>
      pairs.flatMap(([key, value]) => (key === name && value ? [value] : []));
    const [seconds = ""] = valuesOf("t");
    checkTime(seconds, header);
    return hmacCheck(secrets, { header }, valuesOf("v1"), `${seconds}.`);
  };

/** A signature if there is one, or else a token. With `timestampHeader`, only a timed signature. */
export function byGrafanaSignature(secrets: string[], timestampHeader?: string): Verifier {
  const header = "X-Grafana-Alerting-Signature";
  return (request) => {
    if (!timestampHeader) {
      const verify = request.headers.has(header) ? byHmac(secrets, { header }) : byToken(secrets);
      return verify(request);
    }
    const signature = required(request, header);
    const seconds = required(request, timestampHeader);
    checkTime(seconds, timestampHeader);
    return hmacCheck(secrets, { header }, [signature], `${seconds}:`);
  };
}

/** Svix sends the same three headers under its own name. */
export const byStandardSignature =
  (webhooks: Webhook[]): Verifier =>
  (request) => {
    const family = request.headers.has("svix-signature") ? "svix" : "webhook";
    const headers = {
      "webhook-signature": required(request, `${family}-signature`),
      "webhook-id": required(request, `${family}-id`),
      "webhook-timestamp": required(request, `${family}-timestamp`),
    };
    checkTime(headers["webhook-timestamp"], `${family}-timestamp`);
    return (body) => {
      const isSigned = webhooks.some((webhook) => {
        try {
          webhook.verify(body, headers, { jsonParse: false });
          return true;
        } catch (error) {
          // The window may have closed while the body came in.
          if (/timestamp/.test(messageOf(error))) throw outdated(`${family}-timestamp`);
          return false;
        }
      });
      if (!isSigned) throw mismatch(`${family}-signature`);
    };
  };

/** The id that `byStandardSignature` has found to be signed. */
export const standardIdOf = (headers: Headers): string | null =>
  headers.get(headers.has("svix-signature") ? "svix-id" : "webhook-id");

interface TokenPlaces {
  tokenHeader?: string | undefined;
  /** Also as `?access_token=`, for senders that take nothing but a URL. */
  inQuery?: boolean;
}

/** The secret itself: as a Bearer token or a Basic password, or in a header of its own. */
export const byToken =
  (secrets: string[], { tokenHeader, inQuery }: TokenPlaces = {}): Verifier =>
  (request) => {
    const header = tokenHeader ?? "Authorization";
    const fromQuery = inQuery && new URL(request.url).searchParams.get("access_token");
    const value = fromQuery || required(request, header);
    const token = fromQuery || tokenHeader ? value : credentialsIn(value);
    if (secrets.some((secret) => sameSecret(token, secret))) return undefined;
    throw refusal(fromQuery ? "access_token" : header, "does not hold this source's secret");
  };

function credentialsIn(authorization: string): string {
  const [, scheme = "", credentials = ""] = /^(Bearer|Basic) +(\S.*)$/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() === "bearer") return credentials;
  const userAndPassword = Buffer.from(credentials, "base64").toString();
  return userAndPassword.slice(userAndPassword.indexOf(":") + 1);
}
