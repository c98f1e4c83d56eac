// Types alone: nothing of the service is in the component.
import type { FeedPage } from "../../service/api/schemas/feed.ts";

export type Page = FeedPage;
export type FeedItem = FeedPage["items"][number];
