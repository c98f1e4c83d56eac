// What is said of one alert: its state, and why the reader hears of it now.
import type { AlertWording } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";
import type { Clock } from "./clock.ts";

export const NAME_CHARACTERS = 200;

/** What a recap needs in order to sum up the alerts of one rule. */
export interface AlertSummary {
  name: string;
  /** One of `STATES`, or a severity such as "Page". Its title begins with this. */
  state: string;
  /** Or flapping. */
  isFiring: boolean;
  runbook?: string | undefined;
}

/** An event's `alert`. Those that release 0.2.0 stored have only the summary. */
export interface ToldAlert extends AlertSummary {
  source?: string;
  id?: string;
  /** Cannot be guessed, so an event that only looks like an alert acts on none. */
  firing?: number;
  news?: AlertWording["news"];
  sinceMs?: number;
  /** For a reader who missed its start. */
  isLate?: true | undefined;
  /** Of a flapping alert, the time that it takes to settle. */
  steadyMs?: number | undefined;
  unheededMs?: number | undefined;
  /** Empty if that was nobody by name. */
  acknowledgedBy?: string | undefined;
}

/** As an alert is stored, whatever its reader's language. Any other severity is the sender's word. */
const STATES = new Map<string, MessageId>([
  ["Firing", "alert.firing"],
  ["Resolved", "alert.resolved"],
  ["Flapping", "alert.flapping"],
  ["Still firing", "alert.still"],
  ["Escalated", "alert.escalated"],
  ["Acknowledged", "alert.acknowledged"],
  ["Warning", "level.warning"],
  ["Error", "level.error"],
  ["Critical", "level.critical"],
]);

/** Any sender may give an event a field of this name. */
export function alertIn(event: object): ToldAlert | undefined {
  const alert: ToldAlert | undefined = Reflect.get(event, "alert");
  return typeof alert?.state === "string" && typeof alert.name === "string" ? alert : undefined;
}

export function stateText({ state }: AlertSummary, words: Words): string {
  const id = STATES.get(state);
  return id ? words.say(id) : state;
}

/** The state, with all severities as one. */
export function stateId({ state }: AlertSummary): MessageId {
  const id = STATES.get(state);
  return id?.startsWith("alert.") ? id : "alert.firing";
}

export const withoutState = (title: string, state: string): string =>
  title.startsWith(`${state}: `) ? title.slice(state.length + 2) : title;

export function alertTitle(title: string, alert: AlertSummary, words: Words): string {
  const subject = withoutState(title, alert.state);
  return subject === title ? title : `${stateText(alert, words)}: ${subject}`;
}

const UNITS = [
  ["span.days", 86_400_000],
  ["span.hours", 3_600_000],
  ["span.minutes", 60_000],
] as const;

/** A setting's span. Rounded, 60 hours would be 3 days. */
export function exactSpan(spanMs: number, words: Words): string {
  const [id, unitMs] = UNITS.find(([, ms]) => spanMs % ms === 0) ?? ["span.seconds", 1000];
  return words.say(id, { count: Math.floor(spanMs / unitMs) });
}

const isTime = (ms: unknown): ms is number => typeof ms === "number" && ms > 0 && ms < 1e14;

/** It gives times and not ages, which would be wrong in a message that had to wait. */
export function alertNote(alert: ToldAlert, clock: Clock, words: Words): string {
  const { news, sinceMs, steadyMs, unheededMs, acknowledgedBy } = alert;
  if (!isTime(sinceMs)) return "";
  const since = (id: MessageId): string => words.say(id, { since: clock.moment(sinceMs) });
  const isLate = alert.isLate || news === "unsilenced" || news === "escalated";
  const name = typeof acknowledgedBy === "string" && oneLine(acknowledgedBy, NAME_CHARACTERS);
  return [
    name && words.say("note.acknowledged", { name }),
    news === "unsilenced" && words.say("note.unsilenced"),
    isTime(unheededMs) && words.say("note.escalated", { span: exactSpan(unheededMs, words) }),
    isTime(steadyMs)
      ? words.say("note.flapping", { span: exactSpan(steadyMs, words) })
      : isLate && since("note.since"),
    news === "reminder" && since("note.reminder"),
    news === "settled" && since("note.settled"),
  ]
    .filter(Boolean)
    .join(" ");
}
