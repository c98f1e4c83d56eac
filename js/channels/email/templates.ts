// The user's own templates, and the variables that they see. docs/email.md lists them.
import { html } from "hono/html";
import type { Draft, Variation } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import type { Words } from "../words/lookup.ts";
import { chartMarkup } from "./chart.ts";
import { contentMarkup } from "./default-html.ts";
import { contentText } from "./default-text.ts";
import type { KindRow } from "./kind-rows.ts";
import { parseLiquid, renderLiquidHtml, renderLiquidText, type TemplateBudget } from "./liquid.ts";
import { checkNames, type Fields, type Shape, scalars } from "./liquid-names.ts";
import type { ListedEvent } from "./listing.ts";
import { type LocalTheme, type Markup, sidesOf } from "./markup.ts";
import type { FactRow } from "./recap-lines.ts";
import { type EmailView, SUBJECT_CHARACTERS } from "./view.ts";

export type Part = "subject" | "text" | "html";
export type Templates = { [Name in Part]?: string | undefined };

/** Whom an email is for. Only templates show it. */
export interface Audience {
  account?: { id: string; locale?: string | null | undefined; data?: unknown } | null | undefined;
  tenant?: { id: string } | null | undefined;
}

const EVENT: Record<keyof ListedEvent, Shape> = {
  ...scalars("title", "body", "url", "actor", "type", "at", "time", "count", "byline"),
  ...scalars("level", "section"),
  data: "any",
};
const FACT: Record<keyof FactRow, Shape> = scalars(
  "key",
  "value",
  "changes",
  "title",
  "level",
  "url",
);
const VARIATION: Record<keyof Variation, Shape> = {
  ...scalars("sort", "distinct", "hasMore", "min", "max", "isActor"),
  top: [scalars("value", "count")],
};
const KIND: Record<keyof KindRow, Shape> = {
  ...scalars("count", "title", "body", "url", "type", "level", "isNew", "news", "isRoutine"),
  ...scalars("firstAt", "lastAt", "byline", "link", "tally", "summary", "note", "isOdd"),
  values: [VARIATION],
};

const VARIABLES = {
  ...scalars("subject", "heading", "preheader", "period", "why", "count", "stream", "reason"),
  ...scalars("to", "timeZone", "unlisted", "content", "locale", "direction"),
  account: { ...scalars("id", "locale"), data: "any" },
  tenant: scalars("id"),
  brand: scalars("name", "color"),
  links: scalars("all", "alerts", "unsubscribe", "preferences"),
  event: EVENT,
  events: [EVENT],
  types: [scalars("name", "label", "count")],
  facts: [FACT],
  kinds: [KIND],
} satisfies Fields;

/** Throws if it does not parse, or if it names a variable or a field that there is not. */
export function checkTemplate(part: Part, source: string): void {
  checkNames(parseLiquid(source), part === "html" ? { ...VARIABLES, chart: "scalar" } : VARIABLES);
}

/** One template serves every language, so what it is given brings its own direction. */
function directed(markup: Markup, words: Words): string {
  const { locale, direction } = words;
  return String(
    html`<div lang="${locale}" dir="${direction}" style="direction:${direction};text-align:${sidesOf(words).start}">${markup}</div>`,
  );
}

/** Empty if the template says nothing of this email. */
export function renderTemplate(
  part: Part,
  source: string,
  { email, recipient }: Draft,
  view: EmailView,
  theme: LocalTheme,
  { account, tenant }: Audience,
  budget: TemplateBudget,
): string {
  const { subject, heading, preheader, period, why, links, event, types, facts } = view;
  const { opening, unlisted, closing } = view.events;
  const { timeZone } = recipient;
  const { locale, direction } = view.words;
  const values: Record<keyof typeof VARIABLES, unknown> = {
    ...{ subject, heading, preheader, period, why, links, event, types, facts, unlisted, timeZone },
    ...{ count: email.count, stream: email.stream, reason: email.reason, to: recipient.address },
    ...{ locale, direction },
    account: account && { id: account.id, locale: account.locale, data: account.data },
    tenant: tenant && { id: tenant.id },
    brand: theme.brand,
    events: event ? [event] : [...view.leading, ...opening, ...closing],
    kinds: view.kinds().rows,
    content: contentText(view),
  };
  if (part === "html") {
    const markup = {
      content: directed(contentMarkup(view, theme), view.words),
      chart: view.chart ? directed(chartMarkup(view.chart, theme), view.words) : "",
    };
    return renderLiquidHtml(source, values, markup, { timeZone, locale }, budget).trim();
  }
  const text = renderLiquidText(source, values, { timeZone, locale }, budget);
  return part === "subject" ? oneLine(text, SUBJECT_CHARACTERS) : text.trim() && text;
}
