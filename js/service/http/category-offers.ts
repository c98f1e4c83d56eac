// On the unsubscribe page: stopping the email's own categories, and no more.
import { html } from "hono/html";
import { inline, type Markup, sentence } from "../../channels/email/markup.ts";
import type { Words } from "../../channels/words/lookup.ts";
import { EMAIL } from "../api/destinations.ts";
import { type Mode, modeSchema } from "../api/schemas/categories.ts";
import type { LabelledGrid } from "../api/schemas/feed.ts";

export interface Offer {
  name: string;
  label: string;
  mode: Mode;
}

/** Those of a link's categories that still exist. */
export function offersOf({ categories, deliver }: LabelledGrid, names: string[]): Offer[] {
  return categories.flatMap(({ name, label }) => {
    const mode = deliver[name]?.[EMAIL];
    return mode && names.includes(name) ? { name, label, mode } : [];
  });
}

/** `query` tells which was just stopped and what it had been, so that undoing restores that. */
export function offersMarkup(
  offers: Offer[],
  query: Record<string, string>,
  words: Words,
): Markup[] {
  return offers.map(({ name, label, mode }) => {
    const category = inline(label, words);
    const was = modeSchema.exclude(["off"]).safeParse(query.stopped === name && query.was).data;
    const button =
      mode === "off"
        ? html`<p role="status">${sentence(words, "stop.categoryEnded", { category })}</p><p><button name="mode" value="${was ?? "batched"}">${words.say("stop.categoryUndo")}</button></p>`
        : html`<p><button class="primary" name="mode" value="off">${sentence(words, "stop.category", { category })}</button></p>`;
    return html`<form method="post"><input type="hidden" name="category" value="${name}">${button}</form>`;
  });
}
