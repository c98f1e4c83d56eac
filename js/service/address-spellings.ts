// An address has one identity, however its letters and its domain are written.
import { domainToASCII, domainToUnicode } from "node:url";

/** As in DNS. One that IDNA refuses stays as it is. */
export function asciiDomain(domain: string): string {
  const lower = domain.toLowerCase();
  // The URL parser would also read `0x7f.1` as a number.
  return (/\P{ASCII}/u.test(lower) && domainToASCII(domain)) || lower;
}

/** In lower case. The first is the identity. */
export function spellingsOf(address: string): [string, ...string[]] {
  const given = address.toLowerCase();
  if (!/\P{ASCII}|xn--/u.test(given)) return [given];
  const at = address.lastIndexOf("@") + 1;
  const local = address.slice(0, at).toLowerCase().normalize("NFC");
  const domain = asciiDomain(address.slice(at));
  const unicode = local + (domainToUnicode(domain) || domain);
  const others = new Set([unicode, unicode.normalize("NFD"), given]);
  others.delete(local + domain);
  return [local + domain, ...others];
}
