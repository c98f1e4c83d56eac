// The in-app feed, and what an app with a bell of its own needs.
import type { Look } from "../../channels/email/render.ts";
import { iso } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { FeedMessage, Recipient } from "../../core/generated/messages.ts";
import { actorNameSchema } from "../../core/schemas/common.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Accounts } from "../../runtime/actor-client.ts";
import { feedToken } from "../feed-token.ts";
import type { FeedReader } from "../http/feed-routes.ts";
import type { Settings } from "../settings.ts";
import type { BellApi } from "./api.ts";
import { quoted, typeField } from "./event-lines.ts";
import {
  feedMarksSchema,
  feedQuerySchema,
  pendingQuerySchema,
  seenMarksSchema,
} from "./schemas/product.ts";

const FEED_WORDS = ["label", "empty", "more", "markAll", "unseen", "failed", "retry"] as const;

const idOf = (account: unknown): string => validate(actorNameSchema, account, "account");

export function feedItem({ number, atMs, isSeen, frozen, hasPage }: FeedMessage) {
  const content = JSON.parse(frozen);
  const item = { id: String(number), at: iso(atMs), seen: isSeen, ...content };
  if (hasPage) return item;
  const unlinked = (row: { url: string | null }) => ({
    ...row,
    ...("link" in row && { link: "" }),
    url: row.url?.startsWith(content.link) ? null : row.url,
  });
  return { ...unlinked(item), kinds: item.kinds.map(unlinked), events: item.events.map(unlinked) };
}

export function createBellApi(settings: Settings, accounts: Accounts): BellApi {
  return {
    feedToken: async (account) =>
      feedToken(settings, {
        account,
        // Only for a new account is it a write, which a read-only deployment would refuse.
        incarnation: await accounts.ask(idOf(account), "feedAccess", null).catch((error) => {
          if (!(error instanceof SumbucketError && error.code === "not-found")) throw error;
          return accounts.ask(account, "openFeed", null);
        }),
      }),

    async scheduled(account, query = {}) {
      const { events, next } = await accounts.ask(
        idOf(account),
        "scheduled",
        validate(pendingQuerySchema, query),
      );
      return {
        events: events.map(({ receivedAtMs, sendAtMs, json }) => ({
          receivedAt: iso(receivedAtMs),
          sendAt: iso(sendAtMs),
          event: JSON.parse(json),
        })),
        next,
      };
    },

    async pending(account, query = {}) {
      const { events, next } = await accounts.ask(
        idOf(account),
        "pending",
        validate(pendingQuerySchema, query),
      );
      return {
        events: events.map(({ atMs, json }) => ({
          receivedAt: iso(atMs),
          event: JSON.parse(json),
        })),
        next,
      };
    },

    async markSeen(account, marks) {
      const { ids, groups, types, all, until } = validate(seenMarksSchema, marks);
      const seen = await accounts.ask(idOf(account), "seen", {
        ids: (ids ?? []).map(quoted),
        groups: (groups ?? []).map(quoted),
        types: (types ?? []).map(typeField),
        all: all ?? !(ids || groups || types),
        untilMs: until ? Date.parse(until) : null,
      });
      return { seen };
    },
  };
}

export function createFeedReader(
  accounts: Accounts,
  lookOf: (account: string, recipient: Recipient) => Promise<Look>,
): FeedReader {
  return {
    async read({ account, incarnation }, query) {
      const { after, limit } = validate(feedQuerySchema, query);
      const { messages, unseen, hasMore, recipient } = await accounts
        .ask(account, "feed", { incarnation, before: after, limit })
        .catch(asStaleToken);
      const { words } = await lookOf(account, recipient);
      const items = messages.map(feedItem);
      return {
        ...{ items, unseen, next: hasMore ? items.at(-1).id : null },
        ...{ locale: words.locale, direction: words.direction },
        words: {
          ...Object.fromEntries(FEED_WORDS.map((name) => [name, words.say(`feed.${name}`)])),
          bell: words.say("feed.bell", { count: unseen }),
        },
      };
    },

    async markSeen({ account, incarnation }, marks) {
      const { ids, all } = validate(feedMarksSchema, marks);
      return {
        unseen: await accounts
          .ask(account, "markFeed", { incarnation, numbers: all ? null : ids })
          .catch(asStaleToken),
      };
    },
  };
}

function asStaleToken(error: unknown): never {
  if (!(error instanceof SumbucketError && error.code === "not-found")) throw error;
  throw new SumbucketError("unauthorized", "Authorization holds the token of a feed that is gone", {
    field: "Authorization",
  });
}
