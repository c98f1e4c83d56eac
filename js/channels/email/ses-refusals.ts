// SES words its refusals alike over its API and over SMTP.
import addressparser from "nodemailer/lib/addressparser";
import type { Email } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { asciiAddress } from "./mime.ts";

export const MALFORMED_ADDRESS =
  /illegal address|invalid (domain name|email address)|local address|missing (final|domain|local name)|domain (contains|starts|ends)/i;
/** The sender's or, in the sandbox, the recipient's. */
export const UNVERIFIED_IDENTITY = /not verified|:identity\//i;

const spelling = (address: string): string =>
  asciiAddress(address.replace(/\.+$/, "")).toLowerCase();

/** The refusal lists the addresses that are at fault. It is the sender's, unless it says otherwise. */
export function verdictOnUnverified(message: string, { from, to }: Email): Verdict {
  const words = message.split(/[\s<>,;:'"`/()]+/);
  const listed = words.filter((word) => word.includes("@")).map(spelling);
  const isListed = (address = ""): boolean => listed.includes(spelling(address));
  return isListed(to) && !isListed(addressparser(from)[0]?.address)
    ? "fix-recipient"
    : "fix-sender";
}
