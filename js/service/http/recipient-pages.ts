// What an email's unsubscribe and preferences links open. GET changes nothing: scanners follow links.

import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { inline, type Markup, sentence } from "../../channels/email/markup.ts";
import type { Look } from "../../channels/email/render.ts";
import type { MessageId } from "../../channels/words/catalogues.ts";
import type { Words } from "../../channels/words/lookup.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { Recipient } from "../../core/generated/messages.ts";
import { addressKeys } from "../actor-names.ts";
import { wishesOf } from "../address-wishes.ts";
import { EMAIL } from "../api/destinations.ts";
import { publicPreferences } from "../api/preferences.ts";
import type { Standing } from "../api/schemas/accounts.ts";
import { modeSchema } from "../api/schemas/categories.ts";
import { labelledGrid } from "../grid.ts";
import { audienceOf, LINK_PATHS, type RecipientClaims, verifyRecipientToken } from "../links.ts";
import { deliveryNoticeOf, noticeOf } from "../notices.ts";
import { type Offer, offersMarkup, offersOf } from "./category-offers.ts";
import { kindId, mutedKindsMarkup, savePreferences } from "./muting.ts";
import { page, strangersLook } from "./page.ts";
import type { PageParts } from "./page-parts.ts";
import {
  changesIn,
  type Form,
  formComplaint,
  formOf,
  idleEditIn,
  readForm,
} from "./preferences-entries.ts";
import { actionButton, preferencesForm } from "./preferences-form.ts";

/** The longest list of muted types, and the largest grid, fit twice, percent-encoded. */
const FORM_BYTES = 384 * 1024;
const EMAILS_SEARCHED_FOR_TYPES = 50;

interface Visit {
  claims: RecipientClaims;
  recipient: Recipient;
  /** Null if the account no longer has the address that the link was sent to. */
  email: string | null;
  look: Look;
}

const keysOf = ({ claims, email }: Visit): string[] =>
  email ? addressKeys(email) : [claims.addressKey];

type Purpose = "unsubscribe" | "preferences";

const show = ({ brand, words }: Look, title: MessageId, content: Markup, status = 200): Response =>
  page(words.say(title), content, { brand, words, status });

const paragraph = (words: Words, id: MessageId): Markup => html`<p>${sentence(words, id)}</p>`;

/** Each of these has a twin that names the address. */
function addressed(
  { email, look: { words } }: Visit,
  id: "stop.ask" | "stop.ended" | "form.for",
): Markup {
  if (!email) return paragraph(words, id);
  const address = html`<b>${inline(email, words)}</b>`;
  return html`<p>${sentence(words, `${id}To`, { address })}</p>`;
}

function unsubscribed(visit: Visit): Markup {
  const { words } = visit.look;
  return html`${addressed(visit, "stop.ended")}${paragraph(words, "stop.reach")}${actionButton("resubscribe", words.say("stop.undo"))}`;
}

const wayOut = (words: Words): Markup =>
  html`${paragraph(words, "stop.reach")}${actionButton("unsubscribe", words.say("link.unsubscribe"))}`;

const note = (role: "status" | "alert", text: string): Markup =>
  html`<p role="${role}"><b>${text}</b></p>`;

/**
 * A reload then repeats a GET, not the change. The address is relative, as a proxy may have taken
 * a prefix off the path.
 */
const afterChange = (c: Context, action: string): Response => c.redirect(`?done=${action}`, 303);

/** Empty once it is no longer true, as on a reload after a change made elsewhere. */
function confirmation(c: Context, standing: Standing, words: Words): Markup | "" {
  const done = c.req.query("done");
  if (done === "save") return note("status", words.say("form.saved"));
  const isSubscribed = standing !== "unsubscribed" && standing !== "suppressed";
  return done === "resubscribe" && isSubscribed ? note("status", words.say("stop.undone")) : "";
}

export function recipientPages(parts: PageParts): Hono {
  const { api, accounts, addresses, settings } = parts;

  const visiting =
    (purpose: Purpose, answer: (visit: Visit, c: Context) => Promise<Response>) =>
    async (c: Context): Promise<Response> => {
      const claims = verifyRecipientToken(settings, purpose, c.req.param("token") ?? "");
      if (!claims) {
        const look = strangersLook(settings.look, c);
        return show(look, "refusal.invalid", paragraph(look.words, "refusal.invalidWhy"), 404);
      }
      const recipient = await accounts.ask(claims.account, "recipient", null);
      const look = await parts.lookOf(claims.account, recipient);
      if (!recipient.mayUnsubscribe)
        return show(look, "refusal.shared", paragraph(look.words, "refusal.sharedWhy"), 403);
      const { address } = recipient;
      const email = address && addressKeys(address).includes(claims.addressKey) ? address : null;
      return answer({ claims, recipient, email, look }, c);
    };

  // It holds for the link's own address, whatever has become of the account: an old link works.
  async function setOptedOut(visit: Visit, optedOut: boolean): Promise<void> {
    const { claims, email } = visit;
    const { account } = claims;
    const notice = noticeOf(settings, `subscription ${account}`, {
      type: optedOut ? "recipient.unsubscribed" : "recipient.resubscribed",
      data: { account, email },
    });
    const deliveryNotice = optedOut
      ? deliveryNoticeOf(settings, `subscription ${account}`, {
          type: "delivery.unsubscribed",
          data: { account, to: email },
        })
      : undefined;
    for (const key of optedOut ? keysOf(visit).slice(0, 1) : keysOf(visit))
      await addresses.ask(key, "optOut", { account, optedOut, notice, deliveryNotice });
    await accounts.ask(account, "askAddress", null);
  }

  /** `unmuted` is the id of the kind whose button sent the form, if one did. */
  async function save(
    { claims: { account, addressKey } }: Visit,
    form: Form | undefined,
    unmuted: string | null,
  ): Promise<void> {
    const { mutedTypes, mutedKinds } = (await api.status(account)).preferences;
    await savePreferences(parts, account, addressKey, {
      ...(form && changesIn(form, mutedTypes)),
      ...(unmuted && {
        mutedKinds: mutedKinds.filter((kind) => kindId(kind, mutedKinds) !== unmuted),
      }),
    });
  }

  const isCurrent = ({ claims, recipient }: Visit): boolean =>
    audienceOf(recipient) === claims.audience;

  async function standingOf(visit: Visit): Promise<Standing> {
    return (await wishesOf(addresses, keysOf(visit), visit.claims.account)).standing;
  }

  /** `unsaved` is what was entered and refused, to be shown again. */
  async function choices(visit: Visit, standing: Standing, unsaved?: Form): Promise<Markup> {
    const { words } = visit.look;
    if (standing === "suppressed") return paragraph(words, "stop.suppressedWhy");
    if (standing === "unsubscribed") {
      return html`<h2>${words.say("stop.done")}</h2>${unsubscribed(visit)}`;
    }
    const leave = html`<h2>${words.say("stop.heading")}</h2>${wayOut(words)}`;
    if (!isCurrent(visit)) {
      return html`${paragraph(words, "form.old")}${leave}`;
    }
    const { account } = visit.claims;
    const status = await accounts.ask(account, "status", null);
    const preferences = publicPreferences(status.preferences);
    const grid = labelledGrid(status, words);
    const form = unsaved ?? formOf(preferences, visit.recipient.timeZone, grid.deliver);
    const { emails } = await api.emails(account, { limit: EMAILS_SEARCHED_FOR_TYPES });
    const types = emails
      .filter(({ reason }) => reason !== "transactional")
      .flatMap((email) => email.types.map(({ type }) => type));
    return html`${addressed(visit, "form.for")}${preferencesForm(form, grid, types, words)}${mutedKindsMarkup(preferences, words)}${leave}`;
  }

  async function preferencesPage(visit: Visit, c: Context): Promise<Response> {
    const standing = await standingOf(visit);
    return show(
      visit.look,
      "form.title",
      html`${confirmation(c, standing, visit.look.words)}${await choices(visit, standing)}`,
    );
  }

  async function submitPreferences(visit: Visit, c: Context): Promise<Response> {
    const { words } = visit.look;
    const refuse = async (status: number, why: string, unsaved?: Form): Promise<Response> => {
      const rest = await choices(visit, await standingOf(visit), unsaved);
      return show(
        visit.look,
        "form.title",
        html`${note("alert", words.say("unsaved.because", { why }))}${rest}`,
        status,
      );
    };
    const body = new URLSearchParams(await c.req.text());
    const action = body.get("action");
    if (action === "unsubscribe" || action === "resubscribe") {
      await setOptedOut(visit, action === "unsubscribe");
      return afterChange(c, action);
    }
    const unmuted = body.get("kind");
    if (action !== "save" && !unmuted) return refuse(400, words.say("unsaved.incomplete"));
    if (!isCurrent(visit)) return refuse(410, words.say("unsaved.old"));
    const form = action === "save" || body.has("every") ? readForm(body) : undefined;
    const idle = form && idleEditIn(form, words);
    if (idle) return refuse(400, words.say("unsaved.idle", { advice: idle.advice }), idle.form);
    try {
      await save(visit, form, unmuted);
    } catch (error) {
      if (!(error instanceof SumbucketError && error.code === "invalid")) throw error;
      return refuse(400, formComplaint(error, words), form);
    }
    return afterChange(c, "save");
  }

  /** The categories of the email that the link was in. */
  async function offersTo(visit: Visit): Promise<Offer[]> {
    const { account, categories } = visit.claims;
    if (categories.length === 0 || !isCurrent(visit)) return [];
    return offersOf(
      labelledGrid(await accounts.ask(account, "status", null), visit.look.words),
      categories,
    );
  }

  async function submitCategory(
    visit: Visit,
    body: URLSearchParams,
    c: Context,
  ): Promise<Response> {
    const { claims, look } = visit;
    const offer = (await offersTo(visit)).find(({ name }) => name === body.get("category"));
    const { data: mode } = modeSchema.safeParse(body.get("mode"));
    if (!offer || !mode)
      return show(look, "refusal.unsaved", paragraph(look.words, "refusal.incompleteWhy"), 400);
    await savePreferences(parts, claims.account, claims.addressKey, {
      deliver: { [offer.name]: { [EMAIL]: mode } },
    });
    return c.redirect(`?stopped=${offer.name}&was=${offer.mode}`, 303);
  }

  async function unsubscribePage(visit: Visit, c: Context): Promise<Response> {
    const standing = await standingOf(visit);
    const { words } = visit.look;
    if (standing === "unsubscribed") return show(visit.look, "stop.done", unsubscribed(visit));
    if (standing === "suppressed")
      return show(visit.look, "stop.suppressed", paragraph(words, "stop.suppressedWhy"));
    const offers = offersMarkup(await offersTo(visit), c.req.query(), words);
    const narrower = offers.length > 0 && html`${offers}<h2>${words.say("stop.everything")}</h2>`;
    return show(
      visit.look,
      "link.unsubscribe",
      html`${confirmation(c, standing, words)}${narrower}${addressed(visit, "stop.ask")}${wayOut(words)}`,
    );
  }

  async function submitUnsubscribe(visit: Visit, c: Context): Promise<Response> {
    const body = new URLSearchParams(await c.req.text());
    if (body.has("category")) return submitCategory(visit, body, c);
    const action = body.get("action");
    await setOptedOut(visit, action !== "resubscribe");
    // With no action it is RFC 8058's one click, in either encoding, which must not be redirected.
    if (action !== "unsubscribe" && action !== "resubscribe") {
      return show(visit.look, "stop.done", unsubscribed(visit));
    }
    return afterChange(c, action);
  }

  const unsubscribePath = `${LINK_PATHS.unsubscribe}:token`;
  const preferencesPath = `${LINK_PATHS.preferences}:token`;
  const tooLarge = (c: Context): Response =>
    show(strangersLook(settings.look, c), "refusal.large", html``, 413);
  const limitBody = bodyLimit({ maxSize: FORM_BYTES, onError: tooLarge });
  return new Hono()
    .get(unsubscribePath, visiting("unsubscribe", unsubscribePage))
    .post(unsubscribePath, limitBody, visiting("unsubscribe", submitUnsubscribe))
    .get(preferencesPath, visiting("preferences", preferencesPage))
    .post(preferencesPath, limitBody, visiting("preferences", submitPreferences));
}
