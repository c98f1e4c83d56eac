import type { Context } from "hono";
import { html, raw } from "hono/html";
import { heading, type Markup, shell, sidesOf } from "../../channels/email/markup.ts";
import type { Look } from "../../channels/email/render.ts";
import { type Brand, DEFAULT_BRAND, themeOf } from "../../channels/email/theme.ts";
import { acceptedLocales } from "../../channels/words/locale.ts";
import { inEnglish, type Words } from "../../channels/words/lookup.ts";

const WIDTH_PX = 720;
/** A button takes no click so soon: it may stand where the one that it undoes was. */
const DOUBLE_CLICK_MS = 500;

// The rest of the look is the emails'.
const styleFor = (end: string): string => `
a { color: var(--accent) }
h2 { margin: 24px 0 8px; font-size: 16px }
nav { display: flex; flex-wrap: wrap; gap: 4px 16px; padding: 14px 0; font-size: 14px }
nav span { margin-${end}: auto }
pre { white-space: pre-wrap; background: #8882; padding: 12px; border-radius: 8px }
iframe { box-sizing: border-box; width: 100%; height: 70vh; border: 1px solid #8884; border-radius: 8px }
fieldset { min-width: 0; margin: 16px 0; padding: 0 14px 4px; border: 1px solid #8884; border-radius: 8px }
fieldset p { display: flex; flex-wrap: wrap; align-items: baseline; gap: 8px 12px; margin: 12px 0 }
legend { padding: 0 4px; font-weight: 600 }
label { display: inline-flex; align-items: baseline; gap: 8px }
input, select, button { font: inherit; accent-color: var(--accent) }
input, select { flex: none; margin: 0; padding: 6px 8px; border: 1px solid #8888; border-radius: 6px;
  background: Canvas; color: CanvasText }
[role=search], .choice { display: flex; flex-wrap: wrap; align-items: baseline; gap: 8px 12px; margin: 16px 0 0 }
[role=search] input, .choice span { flex: 1 1 12em; min-width: 0 }
[role=search] button, .choice button { padding: 6px 14px }
.cells b { flex: 1 0 100% }
.cells label { flex: 1 1 7em; flex-direction: column; align-items: stretch; gap: 2px; min-width: 0 }
select[name=timeZone] { width: 100%; max-width: 20em }
[role=status], [role=alert] { padding: 10px 14px; border-radius: 8px; background: #2f9e4426 }
[role=alert] { background: #e0313126 }
button { padding: 10px 20px; border: 1px solid #8888; border-radius: 8px; font-weight: 600;
  cursor: pointer; background: none; color: inherit }
[method=post] button { animation: settling ${DOUBLE_CLICK_MS}ms }
@keyframes settling { from, to { pointer-events: none } }
button.primary { border-color: var(--brand); background: var(--brand); color: var(--on-brand) }`;

// No script runs on any page, and a link's address, which is its key, is not passed on.
const HEADERS = {
  "Content-Type": "text/html; charset=utf-8",
  "Content-Security-Policy":
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "X-Robots-Tag": "noindex",
  "Cache-Control": "no-store",
};

export interface PageOptions {
  brand?: Brand;
  words?: Words;
  subheading?: string;
  status?: number;
  refreshSeconds?: number;
}

/** Where no account is known: the deployment's look, in the browser's language. */
export function strangersLook(look: Look, c: Context): Look {
  return {
    ...look,
    words: look.words.preferring(acceptedLocales(c.req.header("accept-language"))),
  };
}

export function page(
  title: string,
  content: Markup,
  {
    brand = DEFAULT_BRAND,
    words = inEnglish(),
    subheading = "",
    status = 200,
    refreshSeconds,
  }: PageOptions = {},
): Response {
  const theme = { ...themeOf(brand), words };
  const colors = `:root { --brand: ${brand.color}; --on-brand: ${theme.onBrand}; --accent: ${theme.accent} }
@media (prefers-color-scheme: dark) { :root { --accent: ${theme.darkAccent} } }`;
  const document = shell({
    title,
    theme,
    widthPx: WIDTH_PX,
    head: html`${refreshSeconds && html`<meta http-equiv="refresh" content="${refreshSeconds}">`}
<style>${raw(colors + styleFor(sidesOf(words).end))}</style>`,
    content: html`<main>${heading(title, subheading, words)}${content}</main>`,
  });
  return new Response(document, { status, headers: HEADERS });
}
