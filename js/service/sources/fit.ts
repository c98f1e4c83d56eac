// Cuts a mapped event down to one that the API takes, however large its payload was.

import { messageOf } from "../../core/errors.ts";
import {
  type EventContent,
  eventSchema,
  isLevel,
  topicEventSchema,
} from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { oneLine, paragraphs, shortened, webUrl, withinBytes } from "../../core/text.ts";
import { readBatch } from "../api/batch.ts";

/** At three bytes a character, these leave room within an event's limit. */
const CHARACTERS = { title: 300, body: 8000, url: 4000, actor: 100, group: 300 };

export type MappedEvent = EventContent & { account?: string; email?: string };

export interface FittedEvent {
  event: MappedEvent;
  bytes: number;
  warnings: string[];
}

export function fitEvent(given: MappedEvent): FittedEvent {
  const { data, fact, ...rest } = given;
  const cut = (field: keyof typeof CHARACTERS, clean: typeof oneLine): string =>
    clean(shortened(given[field] ?? "", CHARACTERS[field] * 2), CHARACTERS[field]);
  const url = webUrl((given.url ?? "").slice(0, CHARACTERS.url + 1)) ?? "";
  const trimmed = {
    ...rest,
    type: withinBytes(oneLine((given.type ?? "").slice(0, 1000), 1000), LIMITS.typeBytes),
    title: cut("title", oneLine),
    level: isLevel(given.level) && given.level.toLowerCase(),
    body: cut("body", paragraphs),
    actor: cut("actor", oneLine),
    group: cut("group", oneLine),
    // A cut address would lead astray.
    url: Math.max(url.length, given.url?.length ?? 0) <= CHARACTERS.url && url,
  };
  let event: MappedEvent = Object.fromEntries(Object.entries(trimmed).filter(([, value]) => value));
  check(event);

  const warnings: string[] = [];
  for (const [field, value] of Object.entries({ fact, data })) {
    if (value === undefined) continue;
    try {
      event = check({ ...event, [field]: value });
    } catch (error) {
      warnings.push(`${field} was left out. ${messageOf(error)}`);
    }
  }
  return { event, bytes: Buffer.byteLength(JSON.stringify(event)), warnings };
}

function check(event: MappedEvent): MappedEvent {
  readBatch<EventContent>(event, event.account ? eventSchema : topicEventSchema, () => "");
  return event;
}
