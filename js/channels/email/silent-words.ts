// What a rule with `silentFor` says: that a type has stopped coming, or has come again.
import { parseDuration } from "../../core/duration.ts";
import { oneLine } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { exactSpan } from "./alert-words.ts";
import type { Clock } from "./clock.ts";

/** An event's `silent`. The core adds the times. */
export interface Silent {
  type: string;
  for: string;
  /** Otherwise its title is the default, and is put in the reader's language. */
  hasOwnTitle?: true | undefined;
  since?: string;
  until?: string;
}

/** Undefined for any other event, since a sender may use the same name. */
export function silentWords(event: object, clock: Clock, words: Words) {
  const silent: Silent | undefined = Reflect.get(event, "silent");
  if (typeof silent?.type !== "string" || typeof silent.for !== "string") return undefined;
  const spanMs = parseDuration(silent.for);
  const [since, until] = [silent.since, silent.until].map((time) => {
    const atMs = typeof time === "string" && Date.parse(time);
    return atMs ? clock.moment(atMs) : undefined;
  });
  if (!spanMs || !since) return undefined;
  const type = oneLine(silent.type, 128);
  if (until) {
    const title = words.say("silent.overTitle", { type });
    return { title, note: words.say("silent.overNote", { since, until }) };
  }
  const title = words.say("silent.title", { type, span: exactSpan(spanMs, words) });
  return { title: !silent.hasOwnTitle && title, note: words.say("silent.note", { type, since }) };
}
