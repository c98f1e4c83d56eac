// The mailers that `SUMBUCKET_MAILER` lists, in order of preference.
import type { Email, Mailer, SendContext } from "../channels/email/email.ts";
import { mailerFor } from "../channels/email/mailers.ts";
import { LIMITS } from "../core/schemas/limits.ts";
import type { Messenger } from "../runtime/ports.ts";
import { inboxThrough } from "./inbox.ts";

const MAX_MAILERS = 5;
const RATE_OPTION = /[?&]sendsPerSecond=([^&#]*)/;

/** Sends through the provider that the core has chosen. */
export type SendVia = (email: Email, context: SendContext, provider: string) => unknown;

export interface Provider {
  /** Its URL's scheme, with a number from the second of a scheme on; or `function`, or `inbox`. */
  name: string;
  url?: URL;
  /** Its own, if its URL gives one. */
  sendsPerSecond?: number | undefined;
}

/** No message quotes a URL, as it may hold a password. */
export function parseProviders(given: string): Provider[] {
  // A space in a password does not start another URL.
  const texts = given.trim().split(/\s+(?=[a-z]+:\/\/)/i);
  if (texts.length > MAX_MAILERS) throw new Error(`must list at most ${MAX_MAILERS} mailers`);
  const schemes: string[] = [];
  return texts.map((text) => {
    if (!URL.canParse(text))
      throw new Error("must be a URL such as smtp://127.0.0.1:1025, with / in a password as %2F");
    const url = new URL(text);
    const sendsPerSecond = takeRate(url);
    const earlier = schemes.filter((scheme) => scheme === url.protocol).length;
    schemes.push(url.protocol);
    return {
      name: url.protocol.slice(0, -1) + (earlier > 0 ? `-${earlier + 1}` : ""),
      url,
      sendsPerSecond,
    };
  });
}

/** Not by `searchParams`, which would spell the other options afresh. */
function takeRate(url: URL): number | undefined {
  const [, text] = RATE_OPTION.exec(url.search) ?? [];
  if (text === undefined) return undefined;
  url.search = url.search.replace(RATE_OPTION, "").replace(/^&/, "");
  const { min, max } = LIMITS.sendsPerSecond;
  const rate = text ? Number(text) : Number.NaN;
  if (rate === 0 || (rate >= min && rate <= max)) return rate;
  throw new Error(`sendsPerSecond must be from ${min} to ${max}, or 0 for no pacing`);
}

/** Where mail goes when the user gives no function of their own. `bindings` is a Worker's `env`. */
export function openMailers(
  providers: Provider[],
  messenger: Messenger,
  bindings?: object,
): { send: SendVia; close(): void } {
  const mailers = providers.map(
    ({ url }): Mailer => (url ? mailerFor(url, bindings) : inboxThrough(messenger).add),
  );
  const named = (provider: string): Mailer =>
    mailers[
      Math.max(
        providers.findIndex(({ name }) => name === provider),
        0,
      )
    ] as Mailer;
  return {
    send: (email, context, provider) => named(provider)(email, context),
    close() {
      for (const mailer of mailers) mailer.close?.();
    },
  };
}
