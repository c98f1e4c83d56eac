import { html, raw } from "hono/html";
import { heading, type Markup, shell } from "../mail/markup.ts";
import { type Brand, DEFAULT_BRAND, themeOf } from "../mail/theme.ts";

const WIDTH_PX = 720;

// The rest of the look is the emails'.
const STYLE = `
a { color: var(--accent) }
h2 { margin: 24px 0 8px; font-size: 16px }
nav { display: flex; flex-wrap: wrap; gap: 4px 16px; padding: 14px 0; font-size: 14px }
nav span { margin-right: auto }
pre { white-space: pre-wrap; background: #8882; padding: 12px; border-radius: 8px }
iframe { box-sizing: border-box; width: 100%; height: 70vh; border: 1px solid #8884; border-radius: 8px }
fieldset { margin: 16px 0; padding: 8px 16px 12px; border: 1px solid #8884; border-radius: 8px }
legend { font-weight: 600 }
input, select, button { font: inherit; accent-color: var(--accent) }
input, select { max-width: 100%; padding: 6px 8px; border: 1px solid #8888; border-radius: 6px }
button { padding: 10px 20px; border: 1px solid #8888; border-radius: 8px; font-weight: 600;
  cursor: pointer; background: none; color: inherit }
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
  subheading?: string;
  status?: number;
  refreshSeconds?: number;
}

export function page(
  title: string,
  content: Markup,
  { brand = DEFAULT_BRAND, subheading, status = 200, refreshSeconds }: PageOptions = {},
): Response {
  const theme = themeOf(brand);
  const colors = `:root { --brand: ${brand.color}; --on-brand: ${theme.onBrand}; --accent: ${theme.accent} }
@media (prefers-color-scheme: dark) { :root { --accent: ${theme.darkAccent} } }`;
  const document = shell({
    title,
    theme,
    widthPx: WIDTH_PX,
    head: html`${refreshSeconds && html`<meta http-equiv="refresh" content="${refreshSeconds}">`}
<style>${raw(colors + STYLE)}</style>`,
    content: html`<main>${heading(title, subheading)}${content}</main>`,
  });
  return new Response(document, { status, headers: HEADERS });
}
