// What a recap says of alerts: one row for each rule and state, with its instances.

import type { Draft, Excerpt, Line } from "../../core/generated/messages.ts";
import { groupBy } from "../../core/lists.ts";
import { shortened } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { type AlertSummary, alertIn, stateId, stateText, withoutState } from "./alert-words.ts";
import { isolated } from "./direction.ts";
import { type ListedEvent, type Listing, listedEvent } from "./listing.ts";
import { actorsOf } from "./recap-lines.ts";

/** An alert's description and runbook are why its email is read, so it gets more room than others. */
const BODY_FACTOR = 10;
const NAMED_RULES = 3;

export interface AlertRow {
  alert: AlertSummary;
  event: ListedEvent;
}

export const isAlert = ({ json }: Excerpt): boolean => alertIn(JSON.parse(json)) !== undefined;

/** Whether it tells of an alert that fires, and that nobody has acknowledged. */
export function callsForAction({ first, newest, groups }: Draft): boolean {
  return [...first, ...newest, ...groups.map((line) => line.newest)].some(({ json }) => {
    const alert = json.includes('"alert"') ? alertIn(JSON.parse(json)) : undefined;
    return alert?.isFiring && alert.firing && alert.acknowledgedBy === undefined;
  });
}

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
  const byState = groupBy(rows, ({ alert }) => stateId(alert));
  return Array.from(byState, ([id, ofState]) => {
    const names = [...new Set(ofState.map(({ alert }) => isolated(alert.name)))];
    const count = names.length - NAMED_RULES;
    const more = count > 0 ? ` ${words.say("alert.more", { count })}` : "";
    return `${words.say(id)}: ${names.slice(0, NAMED_RULES).join(", ")}${more}`;
  }).join(". ");
}

function alertRow(line: Line, listing: Listing): AlertRow {
  const { alert }: { alert: AlertSummary } = JSON.parse(line.newest.json);
  const { words } = listing;
  const state = stateText(alert, words);
  const bodyCharacters = listing.detail.body * BODY_FACTOR;
  const roomy = { ...listing, detail: { ...listing.detail, body: bodyCharacters } };
  const newest = listedEvent(line.newest, roomy);
  const runbook = alert.runbook ? [`${words.say("alert.runbook")}: ${alert.runbook}`] : [];
  const bodyOf = (lines: string[]): string => shortened(lines.join("\n"), bodyCharacters);
  if (line.count === 1) {
    const body = bodyOf([...runbook, ...linesOf(newest)]);
    return { alert, event: { ...newest, body, byline: "" } };
  }

  const members = line.alerts.map((excerpt) => listedEvent(excerpt, roomy));
  const isShared = (text: string): boolean =>
    members.every((member) => linesOf(member).includes(text));
  const own = members.map((member) => {
    const title = withoutState(member.title, state);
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
