import type { EventContent } from "../../core/schemas/events.ts";
import { oneLine, paragraphs, shortened, withinBytes } from "../../core/text.ts";
import type { AlertSummary } from "./alert-words.ts";

const LONG_EVENT_BYTES = 1024;
const URL_BYTES = 400;
const TITLE_BYTES = 360;
const BODY_BYTES = 480;
const ALERT_BODY_BYTES = 900;

/** Cut to size. The runbook is left out unless the event's body gives it too. */
export function shortSummary(alert: AlertSummary, { body }: EventContent): AlertSummary {
  const hasRunbook = (body ?? "").split("\n").includes(`Runbook: ${alert.runbook}`);
  return {
    name: oneLine(alert.name, 80),
    state: oneLine(alert.state, 20),
    isFiring: alert.isFiring,
    runbook: hasRunbook ? shortUrl(alert.runbook) : undefined,
  };
}

/** An alert always has a brief, as a row gives its runbook apart from its description. */
export function alertBriefJson(
  { title, type, body, actor, url }: EventContent,
  alert: AlertSummary,
): string {
  const lines = (body ?? "").split("\n").filter((line) => line !== `Runbook: ${alert.runbook}`);
  return JSON.stringify({
    title: oneLine(title ?? "", 120),
    type: oneLine(type ?? "", 128),
    body: shortenedToBytes(lines.join("\n"), ALERT_BODY_BYTES),
    actor: oneLine(actor ?? "", 40),
    url: shortUrl(url),
    alert,
  });
}

/** Not with Buffer, which the dashboard's preview lacks. */
const fits = (text: string, bytes: number): boolean =>
  text.length * 3 <= bytes || (text.length <= bytes && withinBytes(text, bytes) === text);

function shortenedToBytes(text: string, bytes: number): string {
  let short = shortened(text, bytes);
  while (!fits(short, bytes)) short = shortened(text, Math.floor(short.length * 0.8));
  return short;
}

const shortUrl = (url: EventContent["url"]): string | undefined =>
  url && fits(JSON.stringify(url), URL_BYTES) ? url : undefined;

/**
 * For a long event, the little that a recap shows of it, in about 2 KB at most; otherwise nothing.
 * The core keeps hundreds of these while it reads a recap, and cannot shorten JSON itself.
 */
export function briefJson(event: EventContent, json: string): string {
  if (fits(json, LONG_EVENT_BYTES)) return "";
  const { title, type, body, actor, url, fact } = event;
  const value = JSON.stringify(fact?.value) ?? "";
  return JSON.stringify({
    title: shortenedToBytes(oneLine(title ?? "", 200), TITLE_BYTES),
    type: oneLine(type ?? "", 128),
    body: shortenedToBytes(paragraphs(body ?? "", 300), BODY_BYTES),
    actor: oneLine(actor ?? "", 40),
    url: shortUrl(url),
    fact: fact && {
      key: oneLine(fact.key, 80),
      value: value.length <= 80 ? fact.value : oneLine(value, 80),
    },
  });
}
