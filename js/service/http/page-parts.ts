import type { Look } from "../../channels/email/render.ts";
import type { Recipient } from "../../core/generated/messages.ts";
import type { Accounts, Addresses, Alerts } from "../../runtime/actor-client.ts";
import type { SumbucketApi } from "../api/api.ts";
import type { Settings } from "../settings.ts";

/** What the pages that emails link to have of the service. */
export interface PageParts {
  api: SumbucketApi;
  accounts: Accounts;
  addresses: Addresses;
  alerts: Alerts;
  settings: Settings;
  /** The brand and the words of an account's pages. */
  lookOf(account: string, recipient: Recipient): Promise<Look>;
}
