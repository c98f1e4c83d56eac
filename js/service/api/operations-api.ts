import { iso, isoOrNull } from "../../core/duration.ts";
import type { PacerStatus } from "../../core/generated/messages.ts";
import { validate } from "../../core/schemas/validate.ts";
import {
  ActorClient,
  CONTROL,
  type Control,
  PACER,
  type Pacer,
} from "../../runtime/actor-client.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { IndexShards } from "../actor-names.ts";
import { forgetHold } from "../hold.ts";
import type { Platform } from "../platform.ts";
import type { Settings } from "../settings.ts";
import type { OperationsApi } from "./api.ts";
import { accountQuerySchema, type MailerStatus } from "./schemas/operations.ts";

/** The same words as an account's status gives for the reason. */
const TROUBLE_KINDS = { retry: "retrying", limited: "rate-limit", held: "mailer-setup" } as const;

type Pace = Omit<MailerStatus, "providers" | "heldSince">;

function paceOf(
  { trouble, ...pace }: PacerStatus,
  sendsPerSecond: number,
  hasFallbacks: boolean,
): Pace {
  const isPaced = sendsPerSecond > 0 || hasFallbacks;
  return {
    sendsPerSecond,
    inFlight: pace.inFlight,
    inFlightLimit: isPaced ? pace.inFlightLimit : null,
    latencyMs: isPaced ? pace.latencyMs : null,
    pausedUntil: isPaced ? isoOrNull(pace.pausedUntilMs) : null,
    queuedUntil: isoOrNull(pace.queuedUntilMs),
    trouble: trouble && {
      kind: TROUBLE_KINDS[trouble.kind as keyof typeof TROUBLE_KINDS],
      message: trouble.message,
      since: iso(trouble.sinceMs),
      at: iso(trouble.atMs),
    },
  };
}

export function createOperationsApi(
  settings: Settings,
  messenger: Messenger,
  { sendsInFlight }: Platform,
): OperationsApi {
  const { providers } = settings;
  const pacer: Pacer = new ActorClient(PACER.kind, messenger);
  const control: Control = new ActorClient(CONTROL.kind, messenger);
  const index = new IndexShards(messenger);

  async function setHold(isOn: boolean): Promise<void> {
    await control.ask(CONTROL.name, "setHold", isOn);
    forgetHold(settings);
  }

  return {
    holdSending: () => setHold(true),
    resumeSending: () => setHold(false),

    async mailerStatus() {
      const paces = await pacer.ask(PACER.name, "status", null);
      const all = providers.map(({ name, sendsPerSecond }, index) => {
        const pace = (paces[index] ?? paces[0]) as PacerStatus;
        return {
          name,
          inUse: pace.isChosen,
          ...paceOf(pace, sendsPerSecond, providers.length > 1),
        };
      });
      const {
        name: _name,
        inUse: _inUse,
        ...chosen
      } = (all.find(({ inUse }) => inUse) ?? all[0]) as Pace & { name: string; inUse: boolean };
      return {
        ...chosen,
        inFlight: Math.max(chosen.inFlight, sendsInFlight?.() ?? 0),
        providers: all,
        heldSince: isoOrNull((await control.ask(CONTROL.name, "hold", null)).sinceMs),
      };
    },

    async accounts(query = {}) {
      const { state, ...filter } = validate(accountQuerySchema, query);
      const shards = await index.askAll("accounts", { ...filter, failing: !!state });
      const busiest = shards
        .flatMap((shard) => shard.busiest)
        .sort((a, b) => b.recentEvents - a.recentEvents || (a.account < b.account ? -1 : 1));
      return {
        accounts: busiest
          .slice(0, filter.limit)
          .map(({ account, summary, recentEvents, reportedAtMs }) => {
            const { email, accepted, pending, failed, emails, error, tenant, isStopped } = summary;
            const figures = {
              recentEvents,
              accepted,
              pending,
              failed,
              emails,
              error,
              stopped: isStopped,
            };
            return { account, email, tenant, ...figures, reportedAt: iso(reportedAtMs) };
          }),
        matches: shards.reduce((sum, shard) => sum + shard.matches, 0),
      };
    },
  };
}
