// A link's token is `claims.signature`. The signature is checked before any actor is reached, so
// a made-up link costs nothing; the audience is then compared with the account's present one.
import { createHash, createHmac } from "node:crypto";
import { DAY_MS } from "../core/duration.ts";
import type { Recipient } from "../core/generated/messages.ts";
import { addressKey } from "./actor-names.ts";
import { sameSecret } from "./same-secret.ts";
import type { Settings } from "./settings.ts";

/** By purpose. A token signed for one is worthless for another. */
export const LINK_PATHS = {
  recap: "/r/",
  alerts: "/r/alerts/",
  unsubscribe: "/u/",
  preferences: "/p/",
} as const;
type LinkPurpose = keyof typeof LINK_PATHS;
type Purpose = LinkPurpose | "feed" | "export";

export interface RecapClaims {
  account: string;
  email: number;
  audience: string;
}

export interface RecipientClaims {
  account: string;
  addressKey: string;
  audience: string;
  /** Those of the email that an unsubscribe link was in. */
  categories: string[];
}

/**
 * Changes with the address, and when the account is erased; the link does not reveal either.
 * An email's `nonce` ties a link to that email. Those of format 1 have none.
 */
export function audienceOf({ address, incarnation }: Recipient, nonce = 0): string {
  const audience = `${incarnation} ${address}${nonce ? ` ${nonce}` : ""}`;
  return createHash("sha256").update(audience).digest("base64url").slice(0, 16);
}

export function recapLink(settings: Settings, { account, email, audience }: RecapClaims): string {
  return link(settings, "recap", [account, email, audience]);
}

export function verifyRecapToken(settings: Settings, token: string): RecapClaims | undefined {
  const claims = verify<[string, number, string]>(settings, "recap", token);
  return claims && { account: claims[0], email: claims[1], audience: claims[2] };
}

/** It can silence a whole team's alerts, so it lasts only a weekend. */
const ALERTS_LINK_MS = 3 * DAY_MS;

export function alertsLink(settings: Settings, { account, email, audience }: RecapClaims): string {
  return link(settings, "alerts", [account, email, audience, settings.now() + ALERTS_LINK_MS]);
}

export function verifyAlertsToken(
  settings: Settings,
  token: string,
): (RecapClaims & { expiresAtMs: number }) | undefined {
  const claims = verify<[string, number, string, number]>(settings, "alerts", token);
  return (
    claims && { account: claims[0], email: claims[1], audience: claims[2], expiresAtMs: claims[3] }
  );
}

/** Undefined when unsubscribing is switched off for the account. */
export function recipientLinks(
  settings: Settings,
  account: string,
  recipient: Recipient,
  categories: string[] = [],
): { unsubscribe: string; preferences: string } | undefined {
  if (!recipient.mayUnsubscribe) return undefined;
  const claims = [account, addressKey(recipient.address ?? ""), audienceOf(recipient)];
  return {
    unsubscribe: link(settings, "unsubscribe", [...claims, ...categories]),
    preferences: link(settings, "preferences", claims),
  };
}

export function verifyRecipientToken(
  settings: Settings,
  purpose: "unsubscribe" | "preferences",
  token: string,
): RecipientClaims | undefined {
  const claims = verify<[string, string, string, ...string[]]>(settings, purpose, token);
  return (
    claims && {
      account: claims[0],
      addressKey: claims[1],
      audience: claims[2],
      categories: claims.slice(3),
    }
  );
}

function link(settings: Settings, purpose: LinkPurpose, claims: unknown[]): string {
  return `${settings.url}${LINK_PATHS[purpose]}${sign(settings, purpose, claims)}`;
}

export function sign(settings: Settings, purpose: Purpose, claims: unknown[]): string {
  const text = Buffer.from(JSON.stringify(claims)).toString("base64url");
  return signed(settings.secrets[0], purpose, text);
}

export function verify<Claims>(
  settings: Settings,
  purpose: Purpose,
  token: string,
): Claims | undefined {
  const text = token.slice(0, Math.max(token.indexOf("."), 0));
  if (!settings.secrets.some((key) => sameSecret(token, signed(key, purpose, text))))
    return undefined;
  return JSON.parse(Buffer.from(text, "base64url").toString());
}

function signed(key: string, purpose: Purpose, text: string): string {
  return `${text}.${createHmac("sha256", key).update(`${purpose}.${text}`).digest("base64url")}`;
}
