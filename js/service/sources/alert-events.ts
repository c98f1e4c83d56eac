// Writes what a source's alerts actor has decided to tell, as events.
import {
  type AlertSummary,
  type ToldAlert,
  withoutState,
} from "../../channels/email/alert-words.ts";
import { alertBriefJson, shortSummary } from "../../channels/email/brief.ts";
import type { AlertDraft, AlertWording } from "../../core/generated/messages.ts";
import type { EventContent } from "../../core/schemas/events.ts";
import { eventLine } from "../api/event-lines.ts";

/** The name under which the core asks for this. */
export const ALERT_WORDING = "alerts";

/** What the actor keeps of a report, unread. It names no recipient, as it may go to several. */
export interface ReportedEvent {
  event: EventContent;
  summary: AlertSummary;
  /** How accounts know the alert, whatever its start. */
  identity: string;
}

/** Other news keeps the sender's own state, which is its severity or "Resolved". */
const STATES: Partial<Record<AlertWording["news"], string>> = {
  flapping: "Flapping",
  reminder: "Still firing",
  escalated: "Escalated",
  acknowledged: "Acknowledged",
};

export const alertLines = (source: string, { to, wordings }: AlertDraft): string =>
  wordings.map((wording) => toldLine(source, to, wording)).join("");

function toldLine(source: string, to: AlertDraft["to"], wording: AlertWording): string {
  const { news, id, firing, sinceMs, isOpen } = wording;
  const { event, summary, identity }: ReportedEvent = JSON.parse(wording.event);
  const state = STATES[news];
  const isSendersOwn = news === "firing" || news === "resolved";
  const told: EventContent = {
    ...event,
    // Not after a slash: up to the last one, an id names its thread.
    id: wording.hasOwnId ? event.id : `${event.id ?? id}~${wording.mark.toString(36)}`,
    urgent: (event.urgent && wording.mayBeUrgent) || undefined,
    ...(!isSendersOwn && {
      // It would be dropped as unchanged.
      fact: undefined,
      // A row gives once what its first alerts share, so the rest must share it too.
      group: [event.group, news, wording.acknowledgedBy].join("/"),
    }),
    ...(state && { title: `${state}: ${withoutState(event.title ?? "", summary.state)}` }),
    ...(news === "acknowledged" && { level: "info" }),
  };
  const alert: ToldAlert = {
    ...shortSummary({ ...summary, state: state ?? summary.state }, event),
    ...{ source, id, firing, news, sinceMs },
    isLate: wording.isRepeat || undefined,
    steadyMs: wording.isFlapping && news !== "acknowledged" ? wording.steadyMs : undefined,
    unheededMs: news === "escalated" ? wording.escalateAfterMs : undefined,
    acknowledgedBy: isOpen && wording.isAcknowledged ? wording.acknowledgedBy : undefined,
  };
  // These follow an earlier event, so an account that has no address by now was erased.
  const address = news === "reminder" || news === "acknowledged" ? "" : wording.address;
  return lineOf({ event: told, summary: alert, identity }, to, address, wording);
}

/** A report as it came, for when its source's record cannot be read. */
export const reportedLine = (reported: ReportedEvent, to: AlertDraft["to"], address: string) =>
  lineOf({ ...reported, summary: shortSummary(reported.summary, reported.event) }, to, address);

function lineOf(
  { event, summary: alert, identity }: ReportedEvent,
  to: AlertDraft["to"],
  email: string,
  { isRepeat, wasOpen }: Partial<AlertWording> = {},
): string {
  const json = JSON.stringify({ ...event, account: to.isTopic ? undefined : to.name, alert });
  const whileFiring = isRepeat ? "repeats" : wasOpen ? "goes on" : "begins";
  const firing = alert.isFiring ? whileFiring : "";
  const brief = alertBriefJson(event, alert);
  return eventLine({ ...event, email }, json, "", { brief, identity, firing });
}
