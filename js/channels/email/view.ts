// All that an email says, before it is laid out as HTML, as text, or by a template.

import type { Draft, Excerpt } from "../../core/generated/messages.ts";
import type { StoredEvent } from "../../core/schemas/events.ts";
import { oneLine } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { alertsHeadline } from "./alert-lines.ts";
import { type Chart, chartOf } from "./chart.ts";
import { clockFor } from "./clock.ts";
import { type Contents, contentsOf, type EventList } from "./contents.ts";
import { byCategory, hasCategorySections } from "./digest-sections.ts";
import { isolated, labelled } from "./direction.ts";
import { eventsIn, type KindList, kindList, kindsText } from "./kind-rows.ts";
import {
  type Detail,
  dotted,
  droppedNote,
  headline,
  isStorm,
  type ListedEvent,
  type Listing,
  listedEvent,
  streamName,
  type Total,
  totals,
  typeNaming,
} from "./listing.ts";
import { isAll, isRoutine, newsText } from "./news.ts";
import { causeOf, occasionOf, topOf } from "./occasion.ts";
import type { FactRow } from "./recap-lines.ts";

export const SUBJECT_CHARACTERS = 200;
const PREHEADER_CHARACTERS = 140;
const STORY_CHARACTERS = 100;
const NO_EVENTS: EventList = { opening: [], unlisted: 0, closing: [] };

export interface EmailLinks {
  /** The page that lists all the email's events. */
  all: string;
  /** The page that acknowledges or silences its alerts. */
  alerts?: string | undefined;
  unsubscribe?: string | undefined;
  preferences?: string | undefined;
}

export interface EmailView {
  subject: string;
  heading: string;
  period: string;
  subheading: string;
  preheader: string;
  notices: string[];
  /** In an email of one event. It then has none of the lists below. */
  event: ListedEvent | undefined;
  /** Urgent events that had to wait, and alerts. */
  leading: ListedEvent[];
  chart: Chart | undefined;
  /** All of them, for templates. */
  kinds(): KindList;
  /** Whether the kinds tell the whole recap. Else they add what the lists leave untold. */
  isByKind: boolean;
  shownKinds: KindList;
  kindsText: string;
  types: Total[];
  /** None where the rows' headings give them. */
  shownTypes: Total[];
  seeAll: string;
  facts: FactRow[];
  events: EventList;
  /** As much of that as the default layout shows beside the kinds. */
  shownEvents: EventList;
  why: string;
  /** False where that page would lack what the email says. */
  linksOnline: boolean;
  links: EmailLinks;
  words: Words;
}

export function viewOf(draft: Draft, links: EmailLinks, detail: Detail, words: Words): EmailView {
  const { email, recipient, isActivity } = draft;
  const clock = clockFor(words, recipient.timeZone, email.oldestAtMs, email.newestAtMs);
  const listing = { detail, clock, words, namesType: typeNaming(email, isActivity) };
  const [only] = email.count === 1 ? draft.first : [];
  const lone = only && listedEvent(only, listing);
  // The core writes a test message, and knows no language.
  const event = lone && email.number === 0 ? { ...lone, title: words.say("test.title") } : lone;
  const listed = contentsOf(draft, listing);
  const isSectioned = hasCategorySections(draft);
  const contents = isSectioned ? byCategory(listed, draft, links.all, listing) : listed;
  const { leading, alerts, isAllAlerts, facts, isByKind, shownEvents } = contents;
  const unsorted = email.count - eventsIn(draft.kinds);
  const shownKinds = kindList(
    contents.shownKinds,
    isByKind ? unsorted : 0,
    links.all,
    listing,
    contents.foldedCount,
  );
  const types = event ? [] : totals(email, listing);

  const occasion = occasionOf(draft, words);
  const label =
    email.reason === "urgent" && !event && !isAllAlerts
      ? words.say("label.urgent")
      : occasion.label;
  const counted = headline(email, isActivity, words);
  const heading = event?.title ?? (isAllAlerts ? alertsHeadline(alerts, words) : counted);
  const lead = event || isAllAlerts ? undefined : leadOf(draft, listed);
  const nothingNew = lead ? nothingNewIn(draft, words) : "";
  const story = nothingNew || (lead ? storyOf(lead, email.count, listing) : "");
  const stream = event || isAllAlerts ? "" : streamName(email);
  const unshownNews = draft.kinds.find((kind) =>
    event ? kind.novelty.absenceMs > 0 : kind.novelty.rate && !contents.shownKinds.includes(kind),
  );
  const subheading = dotted(
    email.reason === "digest" && label,
    unshownNews && newsText(unshownNews, words),
    event?.byline,
    isAllAlerts && counted,
    stream,
    clock.period,
  );
  const others = draft.kinds
    .filter(({ number }) => nothingNew || number !== lead?.kind)
    .slice(0, 3);
  const gist = event
    ? event.body
    : story
      ? dotted(counted, ...kindList(others, 0, "", listing).rows.map(({ summary }) => summary))
      : dotted(
          ...leading.slice(0, 3).map(({ title }) => title),
          ...(types.length > 1 ? types.slice(0, 3) : []).map((total) => totalText(total, words)),
          ...shownEvents.opening.slice(0, 3).map(({ title }) => title),
          ...facts.slice(0, 3).map(({ key, value }) => `${key}: ${value}`),
        );
  const named = (name: string, subject: string): string =>
    name ? words.say("recap.subject", { label: name, subject }) : subject;
  const isSummed = !isSectioned && (!isActivity || shownEvents.unlisted > 0);
  return {
    subject: oneLine(
      named(nothingNew && email.reason === "repeat" ? "" : label, story || named(stream, heading)),
      SUBJECT_CHARACTERS,
    ),
    heading,
    period: clock.period,
    subheading,
    // Its start is what a mail program shows.
    preheader: oneLine(gist || subheading, Infinity)
      .slice(0, PREHEADER_CHARACTERS)
      .replace(/\p{Cs}$/u, ""),
    notices: [...occasion.notices, droppedNote(email, words)].filter(Boolean),
    event,
    leading,
    chart: isSummed ? chartOf(draft, clock, words) : undefined,
    kinds: () => kindList(draft.kinds, unsorted, links.all, listing),
    isByKind,
    shownKinds,
    kindsText: kindsText(shownKinds, detail.hasTextLinks ?? false),
    types,
    shownTypes: isSummed ? types : [],
    seeAll: words.say(
      email.dropped ? "link.kept" : isStorm(email, isActivity) ? "link.all" : "link.allPlain",
      { count: email.count - email.dropped },
    ),
    facts,
    events: event ? NO_EVENTS : contents.events,
    shownEvents: event ? NO_EVENTS : shownEvents,
    why: `${words.say("why.address", { address: String(recipient.address) })} ${occasion.why}`.trim(),
    linksOnline: email.reason !== "transactional",
    links,
    words,
  };
}

export const totalText = ({ label, count }: Total, words: Words): string =>
  labelled(label, words.number(count));

export function gapText({ unlisted, closing }: EventList, words: Words): string {
  if (unlisted === 0) return "";
  return words.say(closing.length > 0 ? "recap.gap" : "recap.more", { count: unlisted });
}

/** The event that the subject names. It is one that the body shows. */
function leadOf(draft: Draft, { shownKinds, excerpts }: Contents): Excerpt | undefined {
  const news = causeOf(draft);
  if (!news && draft.urgent[0]) return draft.urgent[0];
  const top = news ?? topOf(draft);
  const onRow = excerpts.find(({ kind }) => kind === top?.number);
  return top && (shownKinds.includes(top) ? top.example : (onRow ?? top.example));
}

/** Such as "Nothing new: 1,910 routine events". One title says more, if they all have it. */
function nothingNewIn(draft: Draft, words: Words): string {
  const { email, kinds, isActivity } = draft;
  if (isActivity || (kinds.length === 1 && kinds[0]?.isUniform) || !isAll(draft, isRoutine))
    return "";
  const subject = words.say("count.routine", { count: email.count });
  return words.say("recap.subject", { label: words.say("label.nothingNew"), subject });
}

/** Such as "Disk failed on db-3, and 4,998 more". Nothing if that event has no title. */
function storyOf({ json }: Excerpt, count: number, { detail, words }: Listing): string {
  const { title }: StoredEvent = JSON.parse(json);
  const start = oneLine(title ?? "", Math.min(detail.title, STORY_CHARACTERS));
  const bare = isolated(start.replace(/[.:,;]$/, ""));
  return bare && words.say("recap.story", { title: bare, count: count - 1 });
}
