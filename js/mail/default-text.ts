import type { ListedEvent } from "./listing.ts";
import { changesOf, type FactRow } from "./recap-lines.ts";
import { type EmailView, gapText, totalText } from "./view.ts";

type Part = string | false | undefined;

const lines = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
const blocks = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");

export function defaultText(view: EmailView, brandName: string): string {
  const { unsubscribe, preferences } = view.links;
  // Mail programs know "-- " as the start of a signature.
  const footer = lines(
    "-- ",
    brandName,
    view.why,
    preferences && `Preferences: ${preferences}`,
    unsubscribe && `Unsubscribe: ${unsubscribe}`,
  );
  return `${blocks(contentText(view), footer)}\n`;
}

export function contentText(view: EmailView): string {
  const { event, links } = view;
  const top = blocks(lines(view.heading, view.subheading), ...view.notices);
  if (event) return blocks(top, event.body, event.url, `View online: ${links.all}`);
  return blocks(
    top,
    lines(...view.types.map(totalText)),
    `${view.seeAll}: ${links.all}`,
    lines(...view.facts.map(factRowText)),
    eventsText(view.opening),
    gapText(view),
    eventsText(view.closing),
  );
}

function factRowText(fact: FactRow): string {
  const details = [fact.title, fact.url].map((line) => line && `  ${line}`);
  return lines(`${fact.key}: ${fact.value} (${changesOf(fact)})`, ...details);
}

/** Times down the left. An address is not given twice running. */
function eventsText(events: ListedEvent[]): string {
  const rows = events.flatMap(({ time, title, body, byline, url }, index) => {
    const details = [...body.split("\n"), byline, url !== events[index - 1]?.url && url];
    const indent = " ".repeat(time.length + 2);
    return [`${time}  ${title}`, ...details.map((line) => line && indent + line)];
  });
  return lines(...rows);
}
