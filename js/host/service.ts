import { createApi, type SumbucketApi } from "../api/api.ts";
import type { Core } from "../core/module.ts";
import { createFetchHandler, type FetchHandler } from "../http/app.ts";
import type { Send } from "../mail/email.ts";
import { mailerFor } from "../mail/mailers.ts";
import { Accounts } from "./accounts.ts";
import { inboxThrough } from "./inbox-actor.ts";
import type { Messenger } from "./ports.ts";
import type { Settings } from "./settings.ts";

export interface Service {
  api: SumbucketApi;
  fetch: FetchHandler;
}

/** The front of the service, the same on every runtime. It keeps no state of its own. */
export function createService(core: Core, settings: Settings, messenger: Messenger): Service {
  const accounts = new Accounts(messenger);
  const api = createApi(core, accounts);
  const inbox = settings.hasInbox ? inboxThrough(messenger) : undefined;
  return { api, fetch: createFetchHandler({ api, accounts, settings, inbox }) };
}

/** Where mail goes when the user gives no function of their own. */
export function configuredMailer(
  settings: Settings,
  messenger: Messenger,
  bindings?: object,
): Send {
  return settings.mailer ? mailerFor(settings.mailer, bindings) : inboxThrough(messenger).add;
}
