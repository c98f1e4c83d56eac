import type { Core } from "../core/module.ts";
import { readPolicy } from "../core/policy.ts";
import type { Accounts } from "../host/accounts.ts";
import { push } from "./push.ts";
import {
  type AccountSettings,
  type AccountStatus,
  accountIdSchema,
  accountSettingsSchema,
  type EmailPage,
  type EmailQuery,
  type EventPage,
  type EventQuery,
  emailNumberSchema,
  emailQuerySchema,
  eventQuerySchema,
  type FlushResult,
  type PushResult,
  type SumbucketEvent,
} from "./schemas.ts";
import { exportTrace } from "./trace-export.ts";
import { validate } from "./validate.ts";
import { accountStatus, emailSummary, eventPage } from "./views.ts";

/** All that the HTTP API offers. Expected failures reject with a `SumbucketError`. */
export interface SumbucketApi {
  /** Resolves once the events are on disk. Bad input stores none of them. */
  push(events: SumbucketEvent | SumbucketEvent[]): Promise<PushResult>;
  /** Rejects with the code `not-found` for an unknown account. */
  status(account: string): Promise<AccountStatus>;
  /** Changes an account's address or policy, creating the account if need be. */
  update(account: string, settings: AccountSettings): Promise<AccountStatus>;
  /** Erases the account, its pending events included. Erasing an unknown one does nothing. */
  erase(account: string): Promise<void>;
  /** Sends what is pending now, and retries failing mail now. */
  flush(account: string): Promise<FlushResult>;
  /** The account's emails, newest first, until `retention` ends. */
  emails(account: string, query?: EmailQuery): Promise<EmailPage>;
  /** The events of one email, oldest first. */
  events(account: string, email: number, query?: EventQuery): Promise<EventPage>;
  /** Queues a failed email again, for the account's present address. */
  resend(account: string, email: number): Promise<void>;
  /** CSV for `sumbucket replay` and `sumbucket tune`: all stored events, or one email's. */
  trace(account: string, email?: number): Promise<ReadableStream<Uint8Array>>;
}

const NEWEST = Number.MAX_SAFE_INTEGER;

const idOf = (account: unknown): string => validate(accountIdSchema, account, "account");
const numberOf = (email: unknown): number => validate(emailNumberSchema, email, "email");

/** Each method checks its input, so HTTP and direct callers meet the same rules. */
export function createApi(core: Core, accounts: Accounts): SumbucketApi {
  return {
    push: (events) => push(accounts, events),

    async status(account) {
      return accountStatus(core, account, await accounts.ask(idOf(account), "status", null));
    },

    async update(account, settings) {
      const { email, policy } = validate(accountSettingsSchema, settings);
      const change = { address: email, policy: policy && readPolicy(core, policy, "policy.") };
      return accountStatus(core, account, await accounts.ask(idOf(account), "configure", change));
    },

    async erase(account) {
      await accounts.erase(idOf(account));
    },

    flush: async (account) => accounts.ask(idOf(account), "flush", null),

    async emails(account, query = {}) {
      const { before = NEWEST, ...filter } = validate(emailQuerySchema, query);
      const page = await accounts.ask(idOf(account), "emails", { before, ...filter });
      return { emails: page.emails.map(emailSummary), before: page.before };
    },

    async events(account, email, query = {}) {
      const args = { number: numberOf(email), ...validate(eventQuerySchema, query) };
      return eventPage(await accounts.ask(idOf(account), "events", args));
    },

    async resend(account, email) {
      await accounts.ask(idOf(account), "resend", { number: numberOf(email) });
    },

    trace: async (account, email) =>
      exportTrace(accounts, idOf(account), email === undefined ? undefined : numberOf(email)),
  };
}
