// The grid and the pause, for a browser that holds the feed's token.
import type { MessageId } from "../../channels/words/catalogues.ts";
import { isoOrNull } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import { validate } from "../../core/schemas/validate.ts";
import { addressKey } from "../actor-names.ts";
import { MODES } from "../api/schemas/categories.ts";
import { type FeedPreferences, feedPreferencesChangeSchema } from "../api/schemas/feed.ts";
import { isRevoked } from "../feed-live.ts";
import type { FeedAccess } from "../feed-token.ts";
import { labelledGrid } from "../grid.ts";
import { savePreferences } from "./muting.ts";
import type { PageParts } from "./page-parts.ts";

const WORDS = {
  label: "grid.label",
  pause: "pause.until",
  pauseHint: "pause.hint",
  saved: "form.saved",
  unsaved: "refusal.unsaved",
  failed: "grid.failed",
  retry: "feed.retry",
} as const;

const NOTICES: Record<string, MessageId> = {
  unsubscribed: "grid.unsubscribed",
  suppressed: "stop.suppressedWhy",
};

async function requireFeed({ accounts }: PageParts, access: FeedAccess): Promise<void> {
  if (!(await isRevoked(accounts, access))) return;
  throw new SumbucketError("unauthorized", "Authorization holds the token of a feed that is gone", {
    field: "Authorization",
  });
}

export async function readPreferences(
  parts: PageParts,
  access: FeedAccess,
): Promise<FeedPreferences> {
  const { account } = access;
  await requireFeed(parts, access);
  const [status, recipient] = await Promise.all([
    parts.accounts.ask(account, "status", null),
    parts.accounts.ask(account, "recipient", null),
  ]);
  const { words } = await parts.lookOf(account, recipient);
  const notice = NOTICES[status.standing];
  return {
    ...labelledGrid(status, words),
    pausedUntil: isoOrNull(status.preferences.pausedUntilMs),
    timeZone: recipient.timeZone,
    notice: notice ? words.say(notice) : "",
    ...{ locale: words.locale, direction: words.direction },
    words: Object.fromEntries([
      ...Object.entries(WORDS).map(([name, id]) => [name, words.say(id)]),
      ...MODES.map((mode) => [mode, words.say(`mode.${mode}`)]),
      ["hint", words.say("grid.hint", { mode: words.say("mode.batched") })],
    ]),
  };
}

export async function changePreferences(
  parts: PageParts,
  access: FeedAccess,
  given: unknown,
): Promise<FeedPreferences> {
  const changes = validate(feedPreferencesChangeSchema, given);
  await requireFeed(parts, access);
  const { account } = access;
  const { address } = await parts.accounts.ask(account, "recipient", null);
  await savePreferences(parts, account, addressKey(address ?? account), changes);
  return readPreferences(parts, access);
}
