import type { EventContent } from "../api/schemas/events.ts";
import { oneLine } from "./text.ts";

const LONG_EVENT_BYTES = 1024;
const URL_BYTES = 400;

/**
 * For a long event, the little that a recap shows of it, in about 2 KB at most; otherwise nothing.
 * The core keeps hundreds of these while it reads a recap, and cannot shorten JSON itself.
 */
export function briefJson(event: EventContent, json: string): string {
  if (json.length * 3 <= LONG_EVENT_BYTES || Buffer.byteLength(json) <= LONG_EVENT_BYTES) return "";
  const { title, type, body, actor, url, fact } = event;
  const value = JSON.stringify(fact?.value) ?? "";
  return JSON.stringify({
    title: oneLine(title ?? "", 120),
    type: oneLine(type ?? "", 128),
    body: oneLine(body ?? "", 160),
    actor: oneLine(actor ?? "", 40),
    url: url && Buffer.byteLength(JSON.stringify(url)) <= URL_BYTES ? url : undefined,
    fact: fact && {
      key: oneLine(fact.key, 80),
      value: value.length <= 80 ? fact.value : oneLine(value, 80),
    },
  });
}
