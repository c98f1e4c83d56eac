import { invalid, SumbucketError } from "../../core/errors.ts";
import type { Core } from "../../core/module.ts";
import { readPolicy } from "../../core/policy.ts";
import { actorNameSchema, factKeySchema } from "../../core/schemas/common.ts";
import { eventIdSchema, selectionSchema } from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Accounts } from "../../runtime/actor-client.ts";
import type { Settings } from "../settings.ts";
import { stagingNote } from "../staging.ts";
import type { AccountApi } from "./api.ts";
import { readEach } from "./bulk.ts";
import { coreDestination, EMAIL, omitsChannel } from "./destinations.ts";
import { canonicalJson, quoted } from "./event-lines.ts";
import { readEvents } from "./event-search.ts";
import { push } from "./intake.ts";
import { checkNesting } from "./json-depth.ts";
import { pauseEndMs } from "./later.ts";
import { coreOverrides } from "./overrides.ts";
import { corePreferences } from "./preferences.ts";
import { coreRules } from "./rules.ts";
import { emailNumberSchema, emailQuerySchema, eventQuerySchema } from "./schemas/accounts.ts";
import { accountSettingsSchema, destinationNameSchema } from "./schemas/settings.ts";
import { exportTrace } from "./trace-export.ts";
import {
  accountStatus,
  emailSummary,
  eventHistory,
  eventPage,
  factArguments,
  factPage,
} from "./views.ts";

const idOf = (account: unknown): string => validate(actorNameSchema, account, "account");
const numberOf = (email: unknown): number => validate(emailNumberSchema, email, "email");

function dataJson(data: unknown): string {
  if (data === null) return "";
  checkNesting({ data }, "");
  if (Buffer.byteLength(JSON.stringify(data) ?? "") > LIMITS.accountDataBytes)
    throw invalid("data", `must be at most ${LIMITS.accountDataBytes} bytes of JSON`);
  return canonicalJson(data, "data");
}

/** Each method checks its input, so HTTP and direct callers meet the same rules. */
export function createAccountApi(
  core: Core,
  accounts: Accounts,
  { channels, staging, now, timeZone: usualZone }: Settings,
): AccountApi {
  async function channelOf(account: string, destination: string): Promise<string | undefined> {
    const { accounts: known } = await api.statusOfAll([account]);
    return Object.values(known)[0]?.destinations[destination]?.channel;
  }

  /** As it will be once `given` is set. */
  async function zoneOf(account: string, given: string | null | undefined): Promise<string> {
    if (given !== undefined) return given ?? usualZone;
    return (await accounts.ask(idOf(account), "recipient", null)).timeZone;
  }

  const note = staging ? { staging: stagingNote(staging) } : {};
  const api: AccountApi = {
    push: (events) => push(accounts, events, now()),

    status: async (account) => ({
      ...accountStatus(core, account, await accounts.ask(idOf(account), "status", null)),
      ...note,
    }),

    statusOfAll: (list) => readEach(list, api.status),

    async update(account, settings) {
      const {
        email,
        tenant,
        locale,
        data,
        rules = {},
        destinations = {},
        timeZone,
        quietHours,
        digest,
        mutedTypes,
        mutedKinds,
        deliver,
        digestTime,
        pausedUntil,
        ...overrides
      } = validate(accountSettingsSchema, settings);
      const changes = Object.entries(destinations).map(async ([name, given]) =>
        coreDestination(core, channels, [
          name,
          omitsChannel(given) ? { ...given, channel: await channelOf(idOf(account), name) } : given,
        ]),
      );
      const status = await accounts.ask(idOf(account), "configure", {
        tenant: tenant === null ? "" : tenant,
        locale: locale === null ? "" : locale,
        data: data === undefined ? undefined : dataJson(data),
        destinations: await Promise.all(changes),
        address: email === null || destinations[EMAIL] === null ? "" : email,
        preferences: {
          ...corePreferences({
            timeZone,
            quietHours,
            digest,
            mutedTypes,
            mutedKinds,
            deliver,
            digestTime,
          }),
          pausedUntilMs:
            pausedUntil === undefined
              ? undefined
              : await pauseEndMs(pausedUntil, now(), () => zoneOf(account, timeZone)),
        },
        overrides: coreOverrides(core, overrides, readPolicy),
        rules: coreRules(rules),
      });
      return { ...accountStatus(core, account, status), ...note };
    },

    async testDestination(account, destination) {
      const name = validate(destinationNameSchema, destination, "destination");
      const { kind, text } = await accounts.ask(idOf(account), "test", name);
      return kind === "sent" ? { sent: true, error: null } : { sent: false, error: text };
    },

    flush: async (account) => ({ flushed: await accounts.ask(idOf(account), "flush", null) }),

    async cancel(account, selection) {
      const { ids = [], groups = [] } = validate(selectionSchema, selection);
      const cancelled = await accounts.ask(idOf(account), "cancel", {
        ids: ids.map(quoted),
        groups: groups.map(quoted),
      });
      return { cancelled };
    },

    async fact(account, key) {
      const [fact] = (await api.facts(account, { key: [validate(factKeySchema, key, "key")] }))
        .facts;
      if (!fact) throw new SumbucketError("not-found", "No such fact");
      return fact;
    },

    facts: async (account, query = {}) =>
      factPage(await accounts.ask(idOf(account), "facts", factArguments(query))),

    factsOfAll: (list, query) => readEach(list, (account) => api.facts(account, query)),

    async rules(account) {
      const rules = await accounts.ask(idOf(account), "rules", null);
      const entries = rules.map(({ name, definition, holds }) => [
        name,
        { ...JSON.parse(definition), holds },
      ]);
      return { rules: Object.fromEntries(entries) };
    },

    async emails(account, query = {}) {
      const page = await accounts.ask(idOf(account), "emails", validate(emailQuerySchema, query));
      return { emails: page.emails.map(emailSummary), before: page.before };
    },

    async events(account, email, query = {}) {
      const args = validate(eventQuerySchema, query);
      return eventPage(
        await readEvents(accounts, idOf(account), numberOf(email), args, args.from === 0),
      );
    },

    async eventHistory(account, id) {
      const spelt = quoted(validate(eventIdSchema.min(1), id, "id"));
      return eventHistory(id, await accounts.ask(idOf(account), "lookUp", { id: spelt }));
    },

    async resend(account, email) {
      await accounts.ask(idOf(account), "resend", numberOf(email));
    },

    trace: async (account, email) =>
      exportTrace(accounts, idOf(account), email === undefined ? undefined : numberOf(email)),
  };
  return api;
}
