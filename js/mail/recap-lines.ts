// A recap's coalesced lines: one for each fact, and one for each group.
import type { StoredEvent } from "../api/schemas/events.ts";
import type { Line } from "../core/account-types.ts";
import { type Detail, factText, type ListedEvent, listedEvent } from "./listing.ts";
import { formatCount, formatTime, oneLine, plural } from "./text.ts";

export interface FactRow {
  key: string;
  value: string;
  changes: string;
}

export function factRow({ count, newest }: Line, detail: Detail): FactRow {
  const { fact }: StoredEvent = JSON.parse(newest.json);
  return {
    key: oneLine(fact?.key ?? "", detail.title),
    value: factText(fact?.value, detail.label),
    changes: count === 1 ? "changed once" : `changed ${plural(count, "time")}`,
  };
}

/** The group's newest event, with who took part and how often. */
export function groupLine(line: Line, detail: Detail): ListedEvent {
  const newest = listedEvent(line.newest, detail);
  if (line.count === 1) return newest;
  const byline = [
    actorsOf(line, detail),
    plural(line.count, "event"),
    `latest ${formatTime(line.newest.atMs)}`,
  ];
  return { ...newest, body: "", byline: byline.filter(Boolean).join(" · ") };
}

/** "Ann", "Ann and Bo", "Ann, Bo and Cy", or "Ann, Bo and 12 others". */
function actorsOf({ actors, actorCount, hasMoreActors }: Line, detail: Detail): string {
  const names = actors.map((actor) => oneLine(actor, detail.label));
  if (actorCount > names.length || hasMoreActors) {
    names.splice(2, 1, `${hasMoreActors ? "over " : ""}${formatCount(actorCount - 2)} others`);
  }
  const last = names.pop() ?? "";
  return names.length > 0 ? `${names.join(", ")} and ${last}` : last;
}
