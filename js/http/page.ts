import { html, raw } from "hono/html";
import type { Markup } from "../mail/listing.ts";

const STYLE = `
body { max-width: 720px; margin: 0 auto; padding: 24px 16px; color: #1f2328; background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 22px; margin: 0 0 8px }
a { color: #0969da }
nav { display: flex; flex-wrap: wrap; gap: 16px; padding: 12px 0 }
pre { white-space: pre-wrap; background: #f6f8fa; padding: 12px; border-radius: 6px }
iframe { width: 100%; height: 70vh; border: 1px solid #d8dee4; border-radius: 6px }`;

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
  status?: number;
  refreshSeconds?: number;
}

export function page(
  title: string,
  content: Markup,
  { status = 200, refreshSeconds }: PageOptions = {},
): Response {
  const document = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
${refreshSeconds && html`<meta http-equiv="refresh" content="${refreshSeconds}">`}
<title>${title}</title><style>${raw(STYLE)}</style></head>
<body><main><h1>${title}</h1>
${content}
</main></body></html>`;
  return new Response(String(document), { status, headers: HEADERS });
}
