// How a validated event crosses into the core, which reads it in src/ledger/event.cpp.

import { briefJson } from "../../channels/email/brief.ts";
import { invalid } from "../../core/errors.ts";
import type { EventContent } from "../../core/schemas/events.ts";
import { oneLine } from "../../core/text.ts";

const ACTOR_CHARACTERS = 64;

/** What marks an event as the state of an alert. */
interface AlertMark {
  brief: string;
  /** A newer state with the same identity replaces one that is still pending. */
  identity: string;
  /** Its source has passed a repeat on before, so only those who missed it then take it. */
  firing: "begins" | "goes on" | "repeats" | "";
}

/** Ids and groups are only hashed, so they can be quoted, which leaves no separator in them. */
export const quoted = (text: string | null | undefined): string =>
  text ? JSON.stringify(text) : "";

export const typeField = (type: string): string => type.replace(/\p{Cc}/gu, " ");

/** JSON with sorted keys, so that equal values have equal text. `field` names it in an error. */
export function canonicalJson(value: unknown, field: string): string {
  const json = JSON.stringify(value, (_, inner: unknown) => {
    // It would be written as null, and so equal null.
    if (typeof inner === "number" && !Number.isFinite(inner))
      throw invalid(field, "must hold only finite numbers");
    if (typeof inner !== "object" || inner === null || Array.isArray(inner)) return inner;
    return Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
  if (json === undefined) throw invalid(field, "must be JSON");
  return json;
}

/** Tab-separated fields and a line feed. `path` is the event's place in the request, for errors. */
export function eventLine(
  event: EventContent & { email?: string | null | undefined },
  json: string,
  path: string,
  alert?: AlertMark,
  sendAtMs?: number,
): string {
  const { fact, group } = event;
  const type = event.type ? typeField(event.type) : "";
  const actor = group && event.actor ? oneLine(event.actor, ACTOR_CHARACTERS) : "";
  const value = fact ? canonicalJson(fact.value, `${path && `${path}.`}fact.value`) : "";
  // The first field is empty: a topic puts the event's position there.
  return (
    `\t${quoted(event.id)}\t${event.stream ?? ""}\t${type}\t${event.email ?? ""}` +
    `\t${event.urgent ? "1" : ""}\t${quoted(group)}\t${actor}\t${fact?.key ?? ""}\t${value}` +
    (alert
      ? `\t${alert.brief}\t${json}\t${quoted(alert.identity)}\t${alert.firing}`
      : `\t${briefJson(event, json)}\t${json}`) +
    (sendAtMs === undefined ? "\n" : `${alert ? "" : "\t\t"}\t${sendAtMs}\n`)
  );
}
