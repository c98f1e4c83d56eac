// What an email's unsubscribe and preferences links open. GET changes nothing: scanners follow links.
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import type { Preferences } from "../api/schemas/recipients.ts";
import type { Recipient } from "../core/account-types.ts";
import { SumbucketError } from "../core/errors.ts";
import { addressKey } from "../host/addresses.ts";
import {
  audienceOf,
  LINK_PATHS,
  type RecipientClaims,
  verifyRecipientToken,
} from "../host/links.ts";
import { noticeOf } from "../host/notices.ts";
import type { Markup } from "../mail/markup.ts";
import type { AppParts } from "./app.ts";
import { page } from "./page.ts";
import {
  actionButton,
  formComplaint,
  preferencesForm,
  readPreferencesForm,
} from "./preferences-form.ts";

const FORM_BYTES = 64 * 1024;
const EMAILS_SEARCHED_FOR_TYPES = 50;

interface Visit {
  claims: RecipientClaims;
  recipient: Recipient;
  /** Null if the account no longer has the address that the link was sent to. */
  email: string | null;
  /** What was entered and refused, to be shown again. */
  unsaved?: Preferences;
}

type Purpose = "unsubscribe" | "preferences";

export function recipientPages({ api, accounts, addresses, settings }: AppParts): Hono {
  const show = (title: string, content: Markup, status = 200): Response =>
    page(title, content, { brand: settings.look.brand, status });

  const visiting =
    (purpose: Purpose, answer: (visit: Visit, c: Context) => Promise<Response>) =>
    async (c: Context): Promise<Response> => {
      const claims = verifyRecipientToken(settings, purpose, c.req.param("token") ?? "");
      if (!claims) {
        const hint = html`<p>Check that the whole address was copied.</p>`;
        return show("This link is not valid", hint, 404);
      }
      const recipient = await accounts.ask(claims.account, "accountRecipient", null);
      if (!recipient.mayUnsubscribe) {
        const why = html`<p>This address is shared, so its notifications are set by the sender.</p>`;
        return show("Nothing can be changed here", why, 403);
      }
      const { address } = recipient;
      const email = address && addressKey(address) === claims.addressKey ? address : null;
      return answer({ claims, recipient, email }, c);
    };

  // It holds for the link's own address, whatever has become of the account: an old link works.
  async function setOptedOut({ claims, email }: Visit, optedOut: boolean): Promise<void> {
    const { account } = claims;
    const notice = noticeOf(settings, `subscription ${account}`, {
      type: optedOut ? "recipient.unsubscribed" : "recipient.resubscribed",
      data: { account, email },
    });
    await addresses.ask(claims.addressKey, "addressOptOut", { account, optedOut, notice });
    await accounts.ask(account, "askAddress", null);
  }

  async function save(
    { claims: { account, addressKey } }: Visit,
    chosen: Preferences,
  ): Promise<void> {
    const { email, preferences } = await api.update(account, chosen);
    const notice = noticeOf(settings, `preferences ${account}`, {
      type: "recipient.preferences",
      data: { account, email: email ?? "", preferences },
    });
    if (notice) await addresses.ask(addressKey, "addressNotify", { notice });
  }

  const isCurrent = ({ claims, recipient }: Visit): boolean =>
    audienceOf(recipient) === claims.audience;

  async function choices(visit: Visit): Promise<Markup> {
    const { account } = visit.claims;
    const { standing } = await addresses.ask(visit.claims.addressKey, "addressRead", { account });
    if (standing === "suppressed") {
      return html`<p>Mail to this address has been stopped, as after a bounce or a spam report. Ask the sender to start it again.</p>`;
    }
    if (standing === "unsubscribed") {
      return html`<p>You are unsubscribed.</p>${actionButton("resubscribe", "Subscribe again")}`;
    }
    const leave = actionButton("unsubscribe", "Unsubscribe from all");
    if (!isCurrent(visit)) {
      return html`<p>This link is too old to change your preferences: use the one in a newer email. You can still unsubscribe.</p>${leave}`;
    }
    const preferences = visit.unsaved ?? (await api.status(account)).preferences;
    const { emails } = await api.emails(account, { limit: EMAILS_SEARCHED_FOR_TYPES });
    const types = emails.flatMap((email) => email.types.map(({ type }) => type));
    return html`<p>For <b>${visit.email}</b>.</p>${preferencesForm(preferences, visit.recipient.timeZone, types)}${leave}`;
  }

  async function preferencesPage(visit: Visit, message = "", status = 200): Promise<Response> {
    const note =
      message && html`<p role="${status === 200 ? "status" : "alert"}"><b>${message}</b></p>`;
    return show("Email preferences", html`${note}${await choices(visit)}`, status);
  }

  async function submit(visit: Visit, c: Context): Promise<Response> {
    const form = new URLSearchParams(await c.req.text());
    const action = form.get("action");
    if (action === "unsubscribe" || action === "resubscribe") {
      await setOptedOut(visit, action === "unsubscribe");
      return preferencesPage(visit, "Saved.");
    }
    if (action !== "save")
      return preferencesPage(visit, "Not saved: the form was incomplete.", 400);
    if (!isCurrent(visit)) return preferencesPage(visit, "Not saved.", 410);
    const chosen = readPreferencesForm(form);
    try {
      await save(visit, chosen);
    } catch (error) {
      if (!(error instanceof SumbucketError && error.code === "invalid")) throw error;
      return preferencesPage(
        { ...visit, unsaved: chosen },
        `Not saved: ${formComplaint(error)}.`,
        400,
      );
    }
    return preferencesPage(visit, "Saved.");
  }

  const unsubscribePath = `${LINK_PATHS.unsubscribe}:token`;
  const preferencesPath = `${LINK_PATHS.preferences}:token`;
  const tooLarge = (): Response => show("The form is too large", html``, 413);
  return new Hono()
    .get(
      unsubscribePath,
      visiting("unsubscribe", async ({ email }) =>
        show(
          "Unsubscribe",
          html`<p>Stop these notifications${email && html` to <b>${email}</b>`}?</p>${actionButton("unsubscribe", "Unsubscribe")}`,
        ),
      ),
    )
    .post(
      unsubscribePath,
      // RFC 8058's one click. The body is a constant, in either of two encodings, so it is not read.
      visiting("unsubscribe", async (visit) => {
        await setOptedOut(visit, true);
        const undo = html`<p>To get them again, use the preferences link in any of the emails.</p>`;
        return show("You are unsubscribed", undo);
      }),
    )
    .get(
      preferencesPath,
      visiting("preferences", (visit) => preferencesPage(visit)),
    )
    .post(
      preferencesPath,
      bodyLimit({ maxSize: FORM_BYTES, onError: tooLarge }),
      visiting("preferences", submit),
    );
}
