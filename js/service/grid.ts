// A person's categories by destination, in their language: for the hosted page, and for an app.
import { categoryLabel } from "../channels/email/category-label.ts";
import { plainName } from "../channels/email/listing.ts";
import { FEED } from "../channels/feed/feed.ts";
import type { Words } from "../channels/words/lookup.ts";
import type { AccountStatus as CoreStatus } from "../core/generated/messages.ts";
import { EMAIL } from "./api/destinations.ts";
import { MODES } from "./api/schemas/categories.ts";
import type { LabelledGrid } from "./api/schemas/feed.ts";
import { modesInForce } from "./api/views.ts";

export function labelledGrid(status: CoreStatus, words: Words): LabelledGrid {
  const labelOf = (name: string, channel: string): string => {
    if (channel === EMAIL) return words.say("grid.email");
    return channel === FEED ? words.say("grid.feed") : plainName(name);
  };
  const offered = status.destinations.filter(({ name }) =>
    status.grid.some(({ modes }) => Object.hasOwn(modes, name)),
  );
  return {
    categories: status.grid.map((row) => ({ name: row.name, label: categoryLabel(row, words) })),
    destinations: offered.map(({ name, channel }) => ({
      name,
      label: labelOf(name, channel),
      // The account's `digest` takes all email that would be batched.
      modes: MODES.filter(
        (mode) => !(mode === "batched" && channel === EMAIL && status.preferences.digest),
      ),
    })),
    deliver: modesInForce(status),
  };
}
