// A recap as an item of the in-app feed. The account keeps it, so there is nothing to deliver.
import type { Draft } from "../../core/generated/messages.ts";
import type { RenderContext } from "../channel.ts";
import { levelLabel } from "../email/listing.ts";
import { fitted } from "../recap/fitted.ts";
import type { Recap } from "../recap/recap.ts";
import type { Words } from "../words/lookup.ts";

export const FEED = "feed";
/** A page has up to 50. */
const ITEM_CHARACTERS = 16_000;

export function feedContent(draft: Draft, context: RenderContext): object {
  return fitted(draft, context, (recap, _, words) => {
    const content = contentOf(recap, words);
    if (JSON.stringify(content).length <= ITEM_CHARACTERS) return content;
    const bare = { ...content, data: undefined };
    return JSON.stringify(bare).length <= ITEM_CHARACTERS ? bare : undefined;
  });
}

function contentOf(
  { event, total, stream, leading, facts, events, ...recap }: Recap,
  words: Words,
) {
  const factRows = facts.map(({ key, value, title, level, url }) => ({
    title: `${key}: ${value}`,
    body: title,
    url,
    section: undefined,
    byline: levelLabel(level, words),
    at: "",
  }));
  return {
    total,
    stream,
    title: event?.title ?? recap.summary,
    body: event?.body ?? "",
    url: event?.url ?? null,
    summary: event ? event.byline : recap.heading,
    link: recap.url,
    kinds: recap.kinds.map(({ count, title, tally, note, body, url, byline, level, link }) => ({
      ...{ count, title, tally, note, body, byline, level, link },
      url: url ?? null,
    })),
    otherKinds: recap.otherKinds,
    events: [...leading, ...factRows, ...events].map(
      ({ title, body, url, byline, at, section }) => ({
        section,
        title,
        body,
        url: url ?? null,
        byline,
        at,
      }),
    ),
    data: event?.data,
  };
}
