// A draft goes in, and a subject, text and HTML come out. It runs in browsers too.

import { messageOf } from "../../core/errors.ts";
import type { Draft } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import { inEnglish, type Words } from "../words/lookup.ts";
import { defaultHtml } from "./default-html.ts";
import { defaultText } from "./default-text.ts";
import { isOverLimit, TemplateBudget } from "./liquid.ts";
import type { Detail } from "./listing.ts";
import { type Audience, type Part, renderTemplate, type Templates } from "./templates.ts";
import { type Brand, DEFAULT_BRAND, themeOf } from "./theme.ts";
import { type EmailLinks, viewOf } from "./view.ts";

export interface Look extends Audience {
  brand: Brand;
  templates: Templates;
  words: Words;
}

export interface Rendered extends Record<Part, string> {
  /** Why a template was passed over for the default. */
  warning?: string;
}

// HTML and text together. Either encoding then stays under 80 KB; Gmail clips at about 102.
const BYTES_BEFORE_BASE64 = 52_000;
const QUOTED_PRINTABLE_BYTES = 70_000;
const TOO_LARGE = "the email would be over 80 KB";
const WARNING_CHARACTERS = 300;

// Tried in order until one fits. With no template the last always does, whatever the events hold.
const NOTIFICATION_DETAILS: Detail[] = [
  { title: 500, body: 20_000, label: 128, url: 4000, lines: 0, kinds: 0 },
  { title: 200, body: 5000, label: 128, url: 2000, lines: 0, kinds: 0 },
  { title: 200, body: 1000, label: 128, url: 1000, lines: 0, kinds: 0 },
];
const RECAP_DETAILS: Detail[] = [
  { title: 200, body: 300, label: 128, url: 2000, lines: 200, kinds: 60, hasTextLinks: true },
  { title: 200, body: 300, label: 128, url: 2000, lines: 200, kinds: 60 },
  { title: 200, body: 300, label: 128, url: 2000, lines: 50, kinds: 55, described: 40 },
  { title: 150, body: 200, label: 64, url: 500, lines: 25, kinds: 55, described: 25 },
  { title: 150, body: 200, label: 64, url: 500, lines: 25, kinds: 55, described: 10 },
  { title: 150, body: 150, label: 64, url: 500, lines: 25, kinds: 54, described: 6 },
  { title: 150, body: 60, label: 64, url: 500, lines: 25, kinds: 40, described: 10 },
  { title: 120, body: 60, label: 64, url: 0, lines: 25, kinds: 25, described: 10 },
  { title: 60, body: 30, label: 24, url: 0, lines: 10, kinds: 20, described: 5 },
  { title: 60, body: 0, label: 24, url: 0, lines: 10, kinds: 10, described: 3 },
  { title: 40, body: 0, label: 16, url: 0, lines: 3, kinds: 3, described: 0 },
  { title: 20, body: 0, label: 8, url: 0, lines: 0, kinds: 0 },
];

export function renderEmail(draft: Draft, links: EmailLinks, look: Partial<Look> = {}): Rendered {
  const { brand = DEFAULT_BRAND, templates = {}, words = inEnglish() } = look;
  const theme = Object.assign(themeOf(brand), { words });
  const without = (parts: Part[], problem: string): Rendered => {
    const others = { ...templates };
    for (const part of parts) delete others[part];
    const { warning = "", ...content } = renderEmail(draft, links, { ...look, templates: others });
    const failed = `${parts.map((part) => `templates.${part}`).join(" and ")} failed`;
    const report = `${failed}, so the default was used: ${problem}. ${warning}`;
    return { ...content, warning: oneLine(report, WARNING_CHARACTERS) };
  };

  const bodies = (["text", "html"] as const).filter((part) => templates[part]);
  const budget = new TemplateBudget();
  let wasTooLarge = false;
  const isOfOne = draft.email.count === 1 && draft.first.length === 1;
  for (const detail of isOfOne ? NOTIFICATION_DETAILS : RECAP_DETAILS) {
    const view = viewOf(draft, links, detail, words);
    const content = {
      subject: view.subject,
      text: defaultText(view, brand.name),
      html: defaultHtml(view, theme),
    };
    for (const part of ["subject", "text", "html"] as const) {
      const source = templates[part];
      try {
        content[part] =
          (source && renderTemplate(part, source, draft, view, theme, look, budget)) ||
          content[part];
      } catch (error) {
        const problem = messageOf(error);
        const ranOutShortening = wasTooLarge && bodies.length > 0 && isOverLimit(problem);
        return ranOutShortening ? without(bodies, TOO_LARGE) : without([part], problem);
      }
    }
    if (fits(content.html + content.text)) return content;
    wasTooLarge = true;
  }
  if (bodies.length > 0) return without(bodies, TOO_LARGE);
  throw new Error("SUMBUCKET_URL is too long for the email to fit");
}

function fits(content: string): boolean {
  const bytes = new TextEncoder().encode(content.replaceAll("\n", "\r\n"));
  // Most emails would fit even if every byte were escaped.
  if (3 * bytes.length <= QUOTED_PRINTABLE_BYTES) return true;
  // Quoted-printable takes three bytes for `=`, for white space that ends a line, and beyond ASCII.
  const escapes =
    bytes.filter((byte) => byte > 126).length + (content.match(/=|[ \t]\n/g)?.length ?? 0);
  return (
    bytes.length <= BYTES_BEFORE_BASE64 && bytes.length + 2 * escapes <= QUOTED_PRINTABLE_BYTES
  );
}
