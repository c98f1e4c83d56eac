import { actorNameSchema } from "../../core/schemas/common.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Accounts } from "../../runtime/actor-client.ts";
import type { Settings } from "../settings.ts";
import type { AccountSilencesApi } from "./api.ts";
import { typeField } from "./event-lines.ts";
import { coreKind } from "./preferences.ts";
import { accountSilenceInputSchema, shortIdSchema } from "./schemas/alerts.ts";
import { listedSilence, termsOf } from "./silences.ts";

const idOf = (account: unknown): string => validate(actorNameSchema, account, "account");

export function createAccountSilencesApi(
  { now }: Settings,
  accounts: Accounts,
): AccountSilencesApi {
  return {
    async silenceAccount(account, body) {
      const given = validate(accountSilenceInputSchema, body);
      const terms = termsOf(given, now());
      const listed = listedSilence(terms, given.match);
      const { types = [], kinds = [], streams = [] } = given.match;
      const { id, fromMs, untilMs } = terms;
      await accounts.ask(idOf(account), "silence", {
        ...{ id, untilMs, streams },
        // The account's own clock may be a little behind.
        fromMs: given.from ? fromMs : 0,
        types: types.map(typeField),
        kinds: kinds.map(coreKind),
        listed: JSON.stringify(listed),
      });
      return listed;
    },

    async accountSilences(account) {
      const listed = await accounts.ask(idOf(account), "silences", null);
      return { silences: listed.map((json) => JSON.parse(json)) };
    },

    async endAccountSilence(account, id) {
      await accounts.ask(idOf(account), "endSilence", validate(shortIdSchema, id, "id"));
    },
  };
}
