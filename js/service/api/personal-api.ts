// All that is held on one account: to show it, and to erase it.
import { FEED } from "../../channels/feed/feed.ts";
import { iso } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { FeedListing, TracePage } from "../../core/generated/messages.ts";
import { isAddress } from "../../core/schemas/address.ts";
import { actorNameSchema } from "../../core/schemas/common.ts";
import { validate } from "../../core/schemas/validate.ts";
import {
  type Accounts,
  ActorClient,
  type Addresses,
  type Topics,
} from "../../runtime/actor-client.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { forEachRelayed } from "../../runtime/relay.ts";
import { passOverDamage } from "../../runtime/replies.ts";
import { addressKeys } from "../actor-names.ts";
import { wishesOf } from "../address-wishes.ts";
import { inboxThrough } from "../inbox.ts";
import { Memberships } from "../memberships.ts";
import type { Platform } from "../platform.ts";
import type { Settings } from "../settings.ts";
import type { AccountApi, BellApi, KindsApi, PersonalApi } from "./api.ts";
import { feedItem } from "./feed-api.ts";
import { jsonDocument } from "./json-document.ts";
import type { AccountTopics } from "./schemas/listings.ts";
import { publicSuppression } from "./views.ts";

const WAVE_PAUSE_MS = { first: 50, longest: 1000 };

const topicsVia = (messenger: Messenger): Topics => new ActorClient("topic", messenger);

const idOf = (account: unknown): string => validate(actorNameSchema, account, "account");

export function createPersonalApi(
  settings: Settings,
  messenger: Messenger,
  platform: Platform,
  api: AccountApi & BellApi & KindsApi,
): PersonalApi {
  const accounts: Accounts = new ActorClient("account", messenger);
  const addresses: Addresses = new ActorClient("address", messenger);
  const memberships = new Memberships(messenger, platform);

  async function accountTopics(account: string): Promise<AccountTopics> {
    const found: AccountTopics["topics"] = [];
    const names = await memberships.topicsOf(idOf(account));
    await forEachRelayed(messenger, [...names.entries()], async ([place, topic], via) => {
      const subscriber = await topicsVia(via).ask(topic, "subscriber", account);
      if (subscriber) found[place] = { topic, keys: subscriber.keys, types: subscriber.types };
    });
    return { topics: found.filter(Boolean) };
  }

  /** A delivery that is under way would make the account anew. */
  async function leaveForGood(topics: Topics, topic: string, account: string): Promise<void> {
    let { wave } = await topics.ask(topic, "leave", { account });
    for (let pauseMs = WAVE_PAUSE_MS.first; wave !== null; pauseMs *= 2) {
      await new Promise((resolve) => setTimeout(resolve, Math.min(pauseMs, WAVE_PAUSE_MS.longest)));
      ({ wave } = await topics.ask(topic, "leave", { account, wave }));
    }
  }

  async function* factsOf(account: string): AsyncGenerator<object[]> {
    for (let query: { after?: string } | null = {}; query; ) {
      const { facts, after } = await api.facts(account, query);
      yield facts;
      query = after === null ? null : { after };
    }
  }

  async function* kindsOf(account: string): AsyncGenerator<object[]> {
    for (let query: { after?: string } | null = {}; query; ) {
      const { kinds, after } = await api.kinds(account, query);
      yield kinds;
      query = after === null ? null : { after };
    }
  }

  async function* emailsOf(account: string): AsyncGenerator<object[]> {
    for (let query: { before?: number } | null = {}; query; ) {
      const { emails, before } = await api.emails(account, { ...query, limit: 200 });
      yield emails;
      query = before === null ? null : { before };
    }
  }

  async function* eventsOf(account: string): AsyncGenerator<object[]> {
    for (let from: number | null = 0; from !== null; ) {
      const { rows, next }: TracePage = await accounts.ask(account, "trace", {
        from,
        withEvents: true,
      });
      yield rows.map(({ atMs, stream, json }) => ({
        receivedAt: iso(atMs),
        stream,
        event: JSON.parse(json),
      }));
      from = next;
    }
  }

  async function* scheduledOf(account: string): AsyncGenerator<object[]> {
    for (let query: { from?: number } | null = {}; query; ) {
      const { events, next } = await api.scheduled(account, { ...query, limit: 1000 });
      yield events;
      query = next === null ? null : { from: next };
    }
  }

  /** Without their links, which would let whoever reads this mute things. */
  async function* feedOf(account: string): AsyncGenerator<object[]> {
    const incarnation = await accounts.ask(account, "feedAccess", null);
    for (let before: number | undefined; ; ) {
      const { messages, hasMore }: FeedListing = await accounts.ask(account, "feed", {
        incarnation,
        before,
        limit: 50,
      });
      yield messages.map((message) => feedItem({ ...message, hasPage: false }));
      if (!hasMore) return;
      before = messages.at(-1)?.number;
    }
  }

  return {
    accountTopics,

    async erase(given) {
      const account = idOf(given);
      const names = await memberships.topicsOf(account);
      await forEachRelayed(messenger, names, (topic, via) =>
        leaveForGood(topicsVia(via), topic, account).catch(passOverDamage),
      );
      await accounts.ask(account, "erase", null);
      if (settings.hasInbox) await inboxThrough(messenger).forget(account).catch(passOverDamage);
      await platform.purge?.();
    },

    async exportAccount(given) {
      const account = idOf(given);
      const [status = null] = Object.values((await api.statusOfAll([account])).accounts);
      const { topics: subscribed } = await accountTopics(account);
      const email = status?.email ?? (isAddress(account) ? account : null);
      const wishes = email && (await wishesOf(addresses, addressKeys(email), account));
      const { standing, suppression } = wishes || { standing: "subscribed", suppression: null };
      if (!status && subscribed.length === 0 && standing === "subscribed")
        throw new SumbucketError("not-found", "Nothing is held on this account");
      const known = {
        ...{ account, exportedAt: iso(settings.now()), email, standing },
        suppression: suppression && publicSuppression(suppression),
        ...{ topics: subscribed, status },
        ...(status ? await api.rules(account) : { rules: {} }),
        silences: (await accounts.ask(account, "silences", null)).map((json) => JSON.parse(json)),
      };
      const hasFeed = Object.values(status?.destinations ?? {}).some(
        ({ channel }) => channel === FEED,
      );
      return jsonDocument(known, {
        facts: status ? factsOf(account) : [],
        kinds: status ? kindsOf(account) : [],
        emails: status ? emailsOf(account) : [],
        events: status ? eventsOf(account) : [],
        scheduled: status ? scheduledOf(account) : [],
        feed: hasFeed ? feedOf(account) : [],
      });
    },
  };
}
