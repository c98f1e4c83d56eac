// A link's token is `claims.signature`. The signature is checked before any actor is reached, so
// a made-up link costs nothing; the audience is then compared with the account's present one.
import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Recipient } from "../core/account-types.ts";
import type { Settings } from "./settings.ts";

export const RECAP_PATH = "/r/";
const PURPOSE = "recap";

export interface RecapClaims {
  account: string;
  email: number;
  audience: string;
}

/** Changes with the address, and when the account is erased; the link does not reveal either. */
export function audienceOf({ address, incarnation }: Recipient): string {
  return createHash("sha256").update(`${incarnation} ${address}`).digest("base64url").slice(0, 16);
}

export function recapLink(settings: Settings, { account, email, audience }: RecapClaims): string {
  const claims = Buffer.from(JSON.stringify([account, email, audience])).toString("base64url");
  return `${settings.url}${RECAP_PATH}${claims}.${sign(settings.secrets[0], claims)}`;
}

export function verifyRecapToken(settings: Settings, token: string): RecapClaims | undefined {
  const claims = token.slice(0, Math.max(token.indexOf("."), 0));
  const isSigned = (key: string): boolean => sameSecret(token, `${claims}.${sign(key, claims)}`);
  if (!settings.secrets.some(isSigned)) return undefined;
  const [account, email, audience] = JSON.parse(Buffer.from(claims, "base64url").toString());
  return { account, email, audience };
}

/** Takes the same time wherever the two differ. */
export function sameSecret(given: string, expected: string): boolean {
  const [givenBytes, expectedBytes] = [Buffer.from(given), Buffer.from(expected)];
  const sameLength = givenBytes.length === expectedBytes.length;
  return timingSafeEqual(sameLength ? givenBytes : expectedBytes, expectedBytes) && sameLength;
}

function sign(key: string, claims: string): string {
  return createHmac("sha256", key).update(`${PURPOSE}.${claims}`).digest("base64url");
}
