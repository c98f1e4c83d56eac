import { SumbucketError } from "../../core/errors.ts";
import { isAddress } from "../../core/schemas/address.ts";
import { actorNameSchema } from "../../core/schemas/common.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Accounts, Addresses } from "../../runtime/actor-client.ts";
import { shortText } from "../../runtime/timeouts.ts";
import { addressKey, addressKeys } from "../actor-names.ts";
import { wishesOf } from "../address-wishes.ts";
import { deliveryNoticeOf, noticeOf } from "../notices.ts";
import type { Settings } from "../settings.ts";
import type { RecipientApi } from "./api.ts";
import { mailboxSchema, suppressionInputSchema } from "./schemas/recipients.ts";
import { publicSuppression } from "./views.ts";

const mailboxOf = (email: unknown): string => validate(mailboxSchema, email, "email");

export function createRecipientApi(
  settings: Settings,
  accounts: Accounts,
  addresses: Addresses,
): RecipientApi {
  async function setOptedOut(given: string, optedOut: boolean): Promise<void> {
    const account = validate(actorNameSchema, given, "account");
    const recipient = await accounts.ask(account, "recipient", null);
    const address = recipient.address ?? (isAddress(account) ? account : undefined);
    if (!address)
      throw new SumbucketError("conflict", "The account has no address: set its email first");
    for (const key of optedOut ? [addressKey(address)] : addressKeys(address))
      await addresses.ask(key, "optOut", { account, optedOut });
    await accounts.ask(account, "askAddress", null);
  }

  /** Accounts with other ids learn of it when they next have mail to send. */
  async function tellNamesake(address: string): Promise<void> {
    if (isAddress(address)) await accounts.ask(address, "askAddress", null);
  }

  return {
    optOut: (account) => setOptedOut(account, true),
    optIn: (account) => setOptedOut(account, false),

    async suppress(given, details = {}) {
      const email = mailboxOf(given);
      const { reason, detail } = validate(suppressionInputSchema, details);
      // A bounce often quotes the address, which is to be kept only as a hash.
      const anonymous = detail && shortText(detail).replace(/[^\s<>]+@[^\s<>]+/g, "…");
      const suppression = { reason, detail: anonymous || null };
      const notice = noticeOf(settings, "suppression", {
        type: "recipient.suppressed",
        data: { email, ...suppression },
      });
      const type = reason === "bounce" ? "delivery.bounced" : "delivery.complained";
      const deliveryNotice =
        reason === "manual"
          ? undefined
          : deliveryNoticeOf(settings, reason, {
              type,
              data: { to: email, error: suppression.detail },
            });
      await addresses.ask(addressKey(email), "suppress", { suppression, notice, deliveryNotice });
      await tellNamesake(email);
    },

    async unsuppress(given) {
      const email = mailboxOf(given);
      for (const key of addressKeys(email))
        await addresses.ask(key, "suppress", { suppression: null });
      await tellNamesake(email);
    },

    async suppression(email) {
      const { suppression } = await wishesOf(addresses, addressKeys(mailboxOf(email)), "");
      if (!suppression) throw new SumbucketError("not-found", "This address is not suppressed");
      return publicSuppression(suppression);
    },
  };
}
