import type { Words } from "../words/lookup.ts";
import { isolated, labelled } from "./direction.ts";
import type { ListedEvent } from "./listing.ts";
import { changesOf, type FactRow, factNote } from "./recap-lines.ts";
import { type EmailView, gapText, totalText } from "./view.ts";

type Part = string | false | undefined;

const lines = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
const blocks = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");

/** The indentation stays outside the marks, so that it stays on the left. */
const bodyLines = (body: string): string[] =>
  body.split("\n").map((line) => line.replace(/\S.*/s, isolated));

export function defaultText(view: EmailView, brandName: string): string {
  const { words } = view;
  const { unsubscribe, preferences } = view.links;
  // Mail programs know "-- " as the start of a signature.
  const footer = lines(
    "-- ",
    isolated(brandName),
    view.why,
    preferences && `${words.say("link.preferences")}: ${preferences}`,
    unsubscribe && `${words.say("link.unsubscribe")}: ${unsubscribe}`,
  );
  return `${blocks(contentText(view), footer)}\n`;
}

export function contentText(view: EmailView): string {
  const { event, links, words } = view;
  const top = blocks(lines(isolated(view.heading), view.subheading), ...view.notices);
  const act = links.alerts && `${words.say("link.alerts")}: ${links.alerts}`;
  if (event) {
    return blocks(
      top,
      bodyLines(event.body).join("\n"),
      event.url,
      view.linksOnline && `${words.say("link.online")}: ${links.all}`,
      act,
    );
  }
  const seeAll = `${view.seeAll}: ${links.all}`;
  return blocks(
    top,
    eventsText(view.leading),
    // The first link is always the one to all the events.
    view.kindsText && `${seeAll}\n\n${view.kindsText}`,
    lines(...view.shownTypes.map((total) => totalText(total, words))),
    !view.kindsText && seeAll,
    act,
    lines(...view.facts.map((fact) => factRowText(fact, words))),
    eventsText(view.shownEvents.opening),
    gapText(view.shownEvents, words),
    eventsText(view.shownEvents.closing),
  );
}

function factRowText(fact: FactRow, words: Words): string {
  const details = [factNote(fact, words), fact.url].map((line) => line && `  ${line}`);
  return lines(`${labelled(fact.key, fact.value)} (${changesOf(fact, words)})`, ...details);
}

/** Times down the left. An address is not given twice running. */
function eventsText(events: ListedEvent[]): string {
  const rows = events.flatMap(({ time, title, body, byline, url, section }, index) => {
    const details = [...bodyLines(body), byline, url !== events[index - 1]?.url && url];
    const indent = " ".repeat(time.length + 2);
    const above = section && `${index > 0 ? "\n" : ""}${section}`;
    return [above, `${time}  ${isolated(title)}`, ...details.map((line) => line && indent + line)];
  });
  return lines(...rows);
}
