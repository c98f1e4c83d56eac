// What a recap says of alerts: one row for each rule and state, with its instances.

import type { Excerpt, Line } from "../../core/generated/messages.ts";
import { shortened } from "../../core/text.ts";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";
import type { AlertSummary } from "./brief.ts";
import { isolated } from "./direction.ts";
import { type ListedEvent, type Listing, listedEvent } from "./listing.ts";
import { actorsOf } from "./recap-lines.ts";

/** An alert's description and runbook are why its email is read, so it gets more room than others. */
const BODY_FACTOR = 10;
const NAMED_RULES = 3;
/** As an alert is stored, whatever its reader's language. Any other severity is the sender's word. */
const STATES = new Map<string, MessageId>([
  ["Firing", "alert.firing"],
  ["Resolved", "alert.resolved"],
  ["Warning", "level.warning"],
  ["Error", "level.error"],
  ["Critical", "level.critical"],
]);

export interface AlertRow {
  alert: AlertSummary;
  event: ListedEvent;
}

export const isAlert = ({ json }: Excerpt): boolean => "alert" in JSON.parse(json);

/** What is firing comes first, the urgent before the rest. */
export function alertRows(lines: Line[], listing: Listing): AlertRow[] {
  return lines
    .toSorted((a, b) => Number(b.isUrgent) - Number(a.isUrgent) || b.count - a.count)
    .map((line) => alertRow(line, listing))
    .toSorted((a, b) => Number(b.alert.isFiring) - Number(a.alert.isFiring));
}

/** Such as "Firing: DiskFull, HighLoad. Resolved: NetHigh". */
export function alertsHeadline(rows: AlertRow[], words: Words): string {
  if (rows.length === 1) return (rows[0] as AlertRow).event.title;
  const part = (label: string, isFiring: boolean): string => {
    const ofState = rows.filter(({ alert }) => alert.isFiring === isFiring);
    const names = [...new Set(ofState.map(({ alert }) => isolated(alert.name)))];
    const more = names.length - NAMED_RULES;
    const named = names.slice(0, NAMED_RULES).join(", ");
    return (
      named && `${label}: ${named}${more > 0 ? ` ${words.say("alert.more", { count: more })}` : ""}`
    );
  };
  return [part(words.say("alert.firing"), true), part(words.say("alert.resolved"), false)]
    .filter(Boolean)
    .join(". ");
}

function alertRow(line: Line, listing: Listing): AlertRow {
  const { alert }: { alert: AlertSummary } = JSON.parse(line.newest.json);
  const { words } = listing;
  const stateId = STATES.get(alert.state);
  const state = stateId ? words.say(stateId) : alert.state;
  const bodyCharacters = listing.detail.body * BODY_FACTOR;
  const roomy = { ...listing, detail: { ...listing.detail, body: bodyCharacters } };
  const newest = listedEvent(line.newest, roomy);
  const runbook = alert.runbook ? [`${words.say("alert.runbook")}: ${alert.runbook}`] : [];
  const bodyOf = (lines: string[]): string => shortened(lines.join("\n"), bodyCharacters);
  if (line.count === 1) {
    const body = bodyOf([...runbook, ...linesOf(newest)]);
    const title = newest.title.startsWith(`${alert.state}: `)
      ? state + newest.title.slice(alert.state.length)
      : newest.title;
    return { alert, event: { ...newest, title, body, byline: "" } };
  }

  const members = line.alerts.map((excerpt) => listedEvent(excerpt, roomy));
  const isShared = (text: string): boolean =>
    members.every((member) => linesOf(member).includes(text));
  const own = members.map((member) => {
    const title = member.title.replace(`${alert.state}: `, "");
    return `- ${[title, ...linesOf(member).filter((text) => !isShared(text))].join(" · ")}`;
  });
  const unlisted = line.count - members.length;
  if (unlisted > 0 && members.length > 0)
    own.push(`- ${words.say("alert.more", { count: unlisted })}`);
  const instances = actorsOf(line, listing);
  const name = isolated(alert.name);
  const title = `${state}: ${instances ? words.say("alert.on", { name, instances }) : name}`;
  const body = bodyOf([...linesOf(newest).filter(isShared), ...runbook, ...own]);
  const byline = words.say("count.alerts", { count: line.count });
  return { alert, event: { ...newest, title, body, byline, count: line.count } };
}

const linesOf = ({ body }: ListedEvent): string[] => body.split("\n").filter(Boolean);
