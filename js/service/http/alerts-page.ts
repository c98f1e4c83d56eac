// Where a message's alerts are acknowledged or silenced. GET changes nothing: scanners follow links.

import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { alertIn, withoutState } from "../../channels/email/alert-words.ts";
import type { Look } from "../../channels/email/render.ts";
import type { MessageId } from "../../channels/words/catalogues.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { EventPage } from "../../core/generated/messages.ts";
import { groupBy } from "../../core/lists.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { oneLine } from "../../core/text.ts";
import { audienceOf, LINK_PATHS, type RecapClaims, verifyAlertsToken } from "../links.ts";
import { alertsForm, NAME_FIELD_CHARACTERS, type PageAlert, SILENCES } from "./alerts-form.ts";
import { page, strangersLook } from "./page.ts";
import type { PageParts } from "./page-parts.ts";

const FORM_BYTES = 8 * 1024;
const EVENTS_PER_READ = 1000;
const MAX_READS = 100;

interface Visit {
  account: string;
  alerts: PageAlert[];
  timeZone: string;
  look: Look;
}

const refusal = ({ brand, words }: Look, status: number, title: MessageId, why: MessageId) =>
  page(words.say(title), html`<p>${words.say(why)}</p>`, { brand, words, status });

export function alertsPages(parts: PageParts): Hono {
  const { api, accounts, settings } = parts;

  /** Undefined once the message is no longer kept, or is no longer this reader's. */
  async function readMessage({ account, email: number, audience }: RecapClaims) {
    const alerts = new Map<string, PageAlert>();
    let listing: EventPage | undefined;
    for (let reads = 0; reads < MAX_READS && listing?.next !== null; reads++) {
      const query = { number, from: listing?.next ?? 0, limit: EVENTS_PER_READ };
      listing = await accounts.ask(account, "events", query);
      if (audienceOf(listing.recipient, listing.email.nonce) !== audience) return undefined;
      for (const { json } of listing.events) {
        const alert = pageAlertOf(JSON.parse(json));
        if (alert && alerts.size < LIMITS.eventsPerRequest) alerts.set(alert.key, alert);
      }
    }
    return listing && { recipient: listing.recipient, alerts: [...alerts.values()] };
  }

  function pageAlertOf(event: { title?: unknown }): PageAlert | undefined {
    const { source = "", id, firing, state = "", isFiring } = alertIn(event) ?? {};
    const isWhole = typeof id === "string" && typeof firing === "number";
    if (!isWhole || !isFiring || !settings.sources.has(source)) return undefined;
    const subject = withoutState(oneLine(String(event.title), 200), state);
    return { key: `${source}/${id}`, source, id, firing, subject };
  }

  const bySource = (alerts: PageAlert[]) => groupBy(alerts, ({ source }) => source);
  const firingsOf = (alerts: PageAlert[]) => alerts.map(({ id, firing }) => ({ id, firing }));

  const visiting =
    (answer: (visit: Visit, c: Context) => Promise<Response>) =>
    async (c: Context): Promise<Response> => {
      const strangers = strangersLook(settings.look, c);
      const claims = verifyAlertsToken(settings, c.req.param("token") ?? "");
      if (!claims) return refusal(strangers, 404, "refusal.invalid", "refusal.invalidWhy");
      const message =
        claims.expiresAtMs > settings.now() &&
        (await readMessage(claims).catch((error: unknown) => {
          if (!(error instanceof SumbucketError && error.code === "not-found")) throw error;
        }));
      if (!message) return refusal(strangers, 410, "refusal.expired", "act.expiredWhy");
      const { recipient, alerts } = message;
      for (const [source, own] of bySource(alerts)) {
        const open = await parts.alerts.ask(source, "find", { firings: firingsOf(own) });
        const states = new Map(open.map((state) => [state.id, state]));
        for (const alert of own) alert.state = states.get(alert.id);
      }
      const { account } = claims;
      const look = await parts.lookOf(account, recipient);
      return answer({ account, alerts, timeZone: recipient.timeZone, look }, c);
    };

  function show({ alerts, timeZone, look }: Visit, complaint?: MessageId, status = 200): Response {
    const { brand, words } = look;
    const content = html`${complaint && html`<p role="alert"><b>${words.say(complaint)}</b></p>`}${alertsForm(alerts, timeZone, words)}`;
    return page(words.say("count.alerts", { count: alerts.length }), content, {
      ...{ brand, words, status },
    });
  }

  async function act(visit: Visit, c: Context): Promise<Response> {
    const form = new URLSearchParams(await c.req.text());
    const action = form.get("action");
    const silence = SILENCES.find((each) => each.action === action);
    if (action !== "acknowledge" && !silence) return show(visit, "refusal.incompleteWhy", 400);
    const ticked = form.has("choice") ? form.getAll("alert") : undefined;
    if (ticked?.length === 0) return show(visit, "act.none", 400);
    const chosen = visit.alerts.filter(
      ({ key, state }) => state && (ticked?.includes(key) ?? true),
    );
    // Anyone with the link can type any name, so the account that it was sent to is named too.
    const account = oneLine(visit.account, 120);
    const typed = oneLine(form.get("name") ?? "", NAME_FIELD_CHARACTERS);
    const by =
      typed && typed.toLowerCase() !== account.toLowerCase() ? `${typed} (${account})` : account;
    try {
      for (const [source, own] of bySource(chosen)) {
        if (silence) {
          const match = { alerts: own.map(({ id }) => id) };
          const comment = oneLine(own.map(({ subject }) => subject).join(", "), 200);
          await api.silenceSource(source, { match, for: silence.span, author: by, comment });
        } else {
          await parts.alerts.ask(source, "acknowledge", { firings: firingsOf(own), by });
        }
      }
    } catch (error) {
      if (!(error instanceof SumbucketError)) throw error;
      return show(visit, "act.failed", error.code === "conflict" ? 409 : 503);
    }
    // A reload then repeats a GET. Relative, as a proxy may have taken a prefix off the path.
    return c.redirect("?", 303);
  }

  const path = `${LINK_PATHS.alerts}:token`;
  const onError = (c: Context): Response =>
    refusal(strangersLook(settings.look, c), 413, "refusal.unsaved", "refusal.largeWhy");
  return new Hono()
    .get(
      path,
      visiting(async (visit) => show(visit)),
    )
    .post(path, bodyLimit({ maxSize: FORM_BYTES, onError }), visiting(act));
}
