// What an email's link opens: its kinds and its events, with a search and buttons to mute.

import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import type { Look } from "../../channels/email/render.ts";
import type { MessageId } from "../../channels/words/catalogues.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { EventPage } from "../../core/generated/messages.ts";
import { addressKey } from "../actor-names.ts";
import { readEvents } from "../api/event-search.ts";
import { eventQuerySchema } from "../api/schemas/accounts.ts";
import { audienceOf, LINK_PATHS, verifyRecapToken } from "../links.ts";
import { mutingChange, savePreferences } from "./muting.ts";
import { page, strangersLook } from "./page.ts";
import type { PageParts } from "./page-parts.ts";
import { EVENTS_PER_PAGE, type RecapQuery, recapView } from "./recap-view.ts";

const FORM_BYTES = 1024;

interface Visit {
  account: string;
  listing: EventPage;
  query: RecapQuery;
  look: Look;
}

const refusal = (
  { brand, words }: Look,
  status: number,
  title: MessageId,
  why: MessageId,
): Response => page(words.say(title), html`<p>${words.say(why)}</p>`, { brand, words, status });

export function recapPages(parts: PageParts): Hono {
  const { api, accounts, settings } = parts;

  const visiting =
    (answer: (visit: Visit, c: Context) => Promise<Response>) =>
    async (c: Context): Promise<Response> => {
      const claims = verifyRecapToken(settings, c.req.param("token") ?? "");
      const { from, kind, level, value, search } = c.req.query();
      const { data: query } = eventQuerySchema.safeParse({
        ...{ from, kind, level, value, search },
        limit: EVENTS_PER_PAGE,
      });
      if (!claims || !query)
        return refusal(
          strangersLook(settings.look, c),
          404,
          "refusal.invalid",
          "refusal.invalidWhy",
        );
      const { account, email, audience } = claims;
      const listing = await readEvents(accounts, account, email, query, true).catch(
        (error: unknown) => {
          if (error instanceof SumbucketError && error.code === "not-found") return undefined;
          throw error;
        },
      );
      if (listing && audienceOf(listing.recipient, listing.email.nonce) === audience)
        return answer(
          { account, listing, query, look: await parts.lookOf(account, listing.recipient) },
          c,
        );
      return refusal(strangersLook(settings.look, c), 410, "refusal.expired", "refusal.expiredWhy");
    };

  async function show({ account, listing, query, look }: Visit): Promise<Response> {
    const mayMute = query.kind !== undefined && listing.recipient.mayUnsubscribe;
    const preferences = mayMute ? (await api.status(account)).preferences : undefined;
    return recapView(listing, query, preferences, look);
  }

  async function mute({ account, listing, query, look }: Visit, c: Context): Promise<Response> {
    const { address, mayUnsubscribe } = listing.recipient;
    if (!mayUnsubscribe) return refusal(look, 403, "refusal.shared", "refusal.sharedWhy");
    const kind = listing.kinds.find(({ number }) => number === query.kind);
    const action = new URLSearchParams(await c.req.text()).get("action");
    const change = kind && mutingChange(action, kind, (await api.status(account)).preferences);
    if (!change) return refusal(look, 400, "refusal.unsaved", "refusal.incompleteWhy");
    try {
      await savePreferences(parts, account, addressKey(address ?? ""), change);
    } catch (error) {
      if (!(error instanceof SumbucketError && error.code === "invalid")) throw error;
      return refusal(look, 400, "refusal.unsaved", "refusal.mutedWhy");
    }
    return c.redirect(`?kind=${query.kind}`, 303);
  }

  const path = `${LINK_PATHS.recap}:token`;
  const onError = (c: Context): Response =>
    refusal(strangersLook(settings.look, c), 413, "refusal.unsaved", "refusal.largeWhy");
  return new Hono()
    .get(path, visiting(show))
    .post(path, bodyLimit({ maxSize: FORM_BYTES, onError }), visiting(mute));
}
