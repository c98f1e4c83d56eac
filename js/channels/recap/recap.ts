// What a message says, as plain data for any channel to lay out. The wording is the email's.

import type { Draft } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import type { RenderContext } from "../channel.ts";
import type { Chart } from "../email/chart.ts";
import type { KindRow } from "../email/kind-rows.ts";
import type { Detail, ListedEvent } from "../email/listing.ts";
import type { FactRow } from "../email/recap-lines.ts";
import { viewOf } from "../email/view.ts";
import { inEnglish } from "../words/lookup.ts";

const BRAND_CHARACTERS = 60;

/** No text in it is escaped. Show `event` if there is one, or else each of the lists. */
export interface Recap {
  account: string;
  destination: string;
  /** Its number within the account, as the API takes it. 0 for a test message. */
  number: number;
  stream: string;
  /** Why it went when it did. */
  reason: string;
  /** How many events it carries. */
  total: number;
  /** The page that lists them all. */
  url: string;
  /** A label for that, such as "See all 4,999 events". */
  urlLabel: string;
  /** The page that acknowledges or silences its alerts, if any call for that. */
  alertsUrl?: string | undefined;
  /** One line that stands alone, as in a phone's notification. */
  summary: string;
  heading: string;
  subheading: string;
  notices: string[];
  brandName: string;
  /** When `total` is 1. */
  event: ListedEvent | undefined;
  /** Urgent events and alerts, which go first. */
  leading: ListedEvent[];
  chart: Chart | undefined;
  /** In the email's order. Beside a list of events, only those that it does not tell. */
  kinds: KindRow[];
  /** What `kinds` leave out of the total, in words. */
  otherKinds: string;
  facts: FactRow[];
  /** When `kinds` tell the whole recap, only the groups in which people wrote. */
  events: ListedEvent[];
  /** How many events no list has. */
  unlisted: number;
}

export function recapOf(draft: Draft, context: RenderContext, detail: Detail): Recap {
  const { count, destination, number, stream, reason } = draft.email;
  const { words = inEnglish() } = context;
  const view = viewOf(draft, { all: context.link }, detail, words);
  const { isByKind, shownKinds } = view;
  const { opening, unlisted } = view.shownEvents;
  const isUrgent = reason === "urgent";
  return {
    account: context.account,
    destination,
    number,
    stream,
    reason,
    total: count,
    url: context.link,
    urlLabel: view.event ? words.say("link.online") : view.seeAll,
    alertsUrl: context.alertsLink,
    summary: view.subject,
    heading: view.heading,
    // An email has these words in its subject, which a room does not show.
    subheading: [isUrgent && words.say("label.urgent"), view.subheading]
      .filter(Boolean)
      .join(" · "),
    notices: view.notices,
    brandName: oneLine(context.brandName, BRAND_CHARACTERS),
    event: view.event,
    leading: view.event ? [] : view.leading,
    chart: shownKinds.rows.length > 0 ? view.chart : undefined,
    kinds: view.event ? [] : shownKinds.rows,
    otherKinds: view.event ? "" : shownKinds.rest,
    facts: view.event ? [] : view.facts,
    events: isByKind
      ? opening.filter(({ count, body, actor }) => count > 1 && body && actor)
      : opening,
    unlisted: isByKind ? 0 : unlisted,
  };
}
