// The user's own templates, and the variables that they see. docs/email.md lists them.
import type { Draft } from "../core/account-types.ts";
import { chartMarkup } from "./chart.ts";
import { contentMarkup } from "./default-html.ts";
import { contentText } from "./default-text.ts";
import { renderLiquidHtml, renderLiquidText, variablesUsedBy } from "./liquid.ts";
import { oneLine } from "./text.ts";
import type { Theme } from "./theme.ts";
import { type EmailView, SUBJECT_CHARACTERS } from "./view.ts";

export type Part = "subject" | "text" | "html";
export type Templates = { [Name in Part]?: string | undefined };

const VARIABLES = [
  ...["subject", "heading", "preheader", "period", "why", "count", "stream", "reason", "to"],
  ...["timeZone", "brand", "links", "event", "events", "types", "facts", "unlisted"],
  ...["content", "chart"],
] as const;

/** Throws if it does not parse, or if it names a variable that there is not. */
export function checkTemplate(source: string): void {
  const unknown = variablesUsedBy(source).find((name) => !VARIABLES.some((one) => one === name));
  if (unknown) throw new Error(`${unknown} is not a variable; there are ${VARIABLES.join(", ")}`);
}

/** Empty if the template says nothing of this email. */
export function renderTemplate(
  part: Part,
  source: string,
  { email, recipient }: Draft,
  view: EmailView,
  theme: Theme,
): string {
  const { subject, heading, preheader, period, why, links, event, types, facts, unlisted } = view;
  const { timeZone } = recipient;
  const values: Record<(typeof VARIABLES)[number], unknown> = {
    ...{ subject, heading, preheader, period, why, links, event, types, facts, unlisted, timeZone },
    ...{ count: email.count, stream: email.stream, reason: email.reason, to: recipient.address },
    brand: theme.brand,
    events: event ? [event] : [...view.opening, ...view.closing],
    content: contentText(view),
    chart: "",
  };
  if (part === "html") {
    const markup = {
      content: String(contentMarkup(view, theme)),
      chart: view.chart ? String(chartMarkup(view.chart, theme)) : "",
    };
    return renderLiquidHtml(source, values, markup, timeZone).trim();
  }
  const text = renderLiquidText(source, values, timeZone);
  return part === "subject" ? oneLine(text, SUBJECT_CHARACTERS) : text.trim() && text;
}
