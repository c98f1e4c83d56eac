// How one item looks: a lone event, or a recap that opens into its events and kinds.
import { element, linked } from "./dom.ts";
import type { FeedItem, Page } from "./page.ts";

export interface ItemView {
  row: HTMLElement;
  /** When this is on the screen, the item counts as shown. */
  heading: HTMLElement;
}

export function itemView(item: FeedItem, { locale, words }: Page): ItemView {
  const parts = partsOf(item, locale);
  const opens = item.total !== 1 && parts.length > 0;
  const heading = element(
    opens ? "summary" : "p",
    { class: "title" },
    element("span", { class: "new unseeable" }, `${words.unseen} `),
    linked(item.title, opens ? null : (item.url ?? item.link)),
  );
  const row = element(
    "li",
    { part: "item", tabindex: "-1" },
    opens ? element("details", {}, heading, element("ul", {}, ...parts)) : heading,
    paragraph("body", item.body),
    element(
      "p",
      { class: "small foot" },
      element("time", { datetime: item.at }, timeOf(item.at, locale)),
      item.summary !== "" && linked(item.summary, item.link),
    ),
  );
  return { row, heading };
}

function partsOf({ events, kinds, otherKinds, link }: FeedItem, locale: string): HTMLElement[] {
  const eventRows = events.flatMap(({ title, url, body, byline, section }) => [
    ...(section ? [element("li", { class: "section" }, section)] : []),
    element("li", {}, linked(title, url), paragraph("body", body), paragraph("small", byline)),
  ]);
  const kindRows = kinds.map(({ count, title, level, link, url, body = "", ...kind }) => {
    // An item of an earlier release has only the count.
    const { tally = count > 1 ? `+${(count - 1).toLocaleString(locale)}` : "", note = "" } = kind;
    return element(
      "li",
      { class: "kind", "data-level": level },
      linked(title, url ?? link),
      tally !== "" && " ",
      tally !== "" && element("span", { class: "count" }, linked(tally, link)),
      paragraph("body", body),
      paragraph("small", note),
      paragraph("small", kind.byline),
    );
  });
  const rest = otherKinds ? [element("li", { class: "small" }, linked(otherKinds, link))] : [];
  return [...kindRows, ...rest, ...eventRows];
}

const paragraph = (name: string, text: string): HTMLElement | false =>
  text !== "" && element("p", { class: name }, linked(text, null));

/** Not "5 minutes ago", which would need a timer to stay true. */
const timeOf = (at: string, locale: string): string =>
  new Date(at).toLocaleString(locale, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
