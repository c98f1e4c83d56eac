// Types alone: nothing of the service is in the component.
import type {
  FeedPage,
  FeedPreferences,
  FeedPreferencesChange,
} from "../../service/api/schemas/feed.ts";

export type Page = FeedPage;
export type Preferences = FeedPreferences;
export type PreferencesChange = FeedPreferencesChange;
export type FeedItem = FeedPage["items"][number];
