// Keeps a staging deployment's mail from real people. It applies as each email is sent, so also to
// mail that was frozen in a copy of production's data.
import { type Email, PermanentSendError } from "../channels/email/email.ts";
import { asciiDomain } from "./address-spellings.ts";
import type { Staging } from "./api/schemas/settings.ts";

/** Throws for an email that may go nowhere. */
export function staged(email: Email, staging: Staging | undefined): Email {
  if (!staging) return email;
  const domain = asciiDomain(email.to.slice(email.to.lastIndexOf("@") + 1));
  if (staging.domains?.some((listed) => asciiDomain(listed) === domain)) return email;
  if (!staging.to) throw new PermanentSendError("Staging withheld it: its domain is not listed");
  const original = email.to.replace(/[^ -~]+/g, encodeURIComponent);
  return {
    ...email,
    to: staging.to,
    headers: { ...email.headers, "X-Sumbucket-Original-To": original },
  };
}

export function stagingNote({ to, domains = [] }: Staging): string {
  const which = domains.length > 0 ? `mail outside ${domains.join(", ")}` : "all mail";
  return `Staging is on: ${which} ${to ? `goes to ${to}` : "is withheld"}`;
}
