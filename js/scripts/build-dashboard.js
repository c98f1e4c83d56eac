// Bundles the dashboard into one document, with the core inside it: as a module that the service
// serves, and as a file that opens by itself. Also bundles the feed's component, for /feed.js,
// and writes /openapi.json.
// Plain JavaScript, as npm runs it on install.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = join(import.meta.dirname, "..", "..");
const generated = join(root, "js/service/http/generated");
const SERVED_MODULE = join(generated, "page.mjs");
const FEED_MODULE = join(generated, "feed.mjs");
const OPENAPI_MODULE = join(generated, "openapi.mjs");
const STATIC_PAGE = join(generated, "dashboard.html");

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path fill="#3b5bdb" d="M3 9h18l-2.4 12H5.4zM7 2h2v5H7zm4 2h2v3h-2zm4-3h2v6h-2z"/></svg>`;

/** @param {string} text */
const sha256 = (text) => createHash("sha256").update(text).digest("base64");

function isUpToDate() {
  if (![SERVED_MODULE, FEED_MODULE, OPENAPI_MODULE, STATIC_PAGE].every(existsSync)) return false;
  const builtAtMs = statSync(SERVED_MODULE).mtimeMs;
  const sources = readdirSync(join(root, "js"), { recursive: true, encoding: "utf8" })
    .map((name) => join(root, "js", name))
    .filter((path) => !path.startsWith(generated));
  return [join(root, "package.json"), ...sources].every(
    (path) => statSync(path).mtimeMs < builtAtMs,
  );
}

/**
 * Zod's messages in other languages would be a fifth of the page.
 * @type {import("esbuild").Plugin}
 */
const withoutLocales = {
  name: "without-locales",
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "" })),
};

/** @param {string} entry @param {Record<string, string>} define */
async function bundle(entry, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [join(root, "js/apps", entry)],
    outdir: generated,
    write: false,
    bundle: true,
    minify: true,
    // Not a module, which a page opened from a file cannot start as a worker.
    format: "iife",
    target: "es2023",
    jsx: "automatic",
    jsxImportSource: "preact",
    plugins: [withoutLocales],
    loader: { ".wasm": "binary" },
    define: { "import.meta.url": "self.location.href", ...define },
  });
  /** @param {string} extension */
  const textOf = (extension) =>
    outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
  return { script: textOf(".js"), style: textOf(".css") };
}

/** Whole or not at all, since another process may be reading it.
 * @param {string} path @param {string} text */
function replaceFile(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

/** @param {string} path @param {Record<string, string>} values */
function writeModule(path, values) {
  const exports = Object.entries(values).map(
    ([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`,
  );
  replaceFile(path, exports.join(""));
}

async function buildFeed() {
  const { script } = await bundle("feed/index.ts");
  writeModule(FEED_MODULE, { content: script, contentHash: sha256(script) });
}

async function buildOpenApi() {
  const program = join(generated, `openapi-${process.pid}.mjs`);
  await build({
    entryPoints: [join(root, "js/scripts/openapi.ts")],
    outfile: program,
    bundle: true,
    format: "esm",
    packages: "external",
  });
  const { openApiJson } = await import(pathToFileURL(program).href).finally(() => rmSync(program));
  const tableSource = readFileSync(join(root, "js/service/api/api.ts"), "utf8");
  writeModule(OPENAPI_MODULE, { content: openApiJson(tableSource) });
}

async function buildDashboard() {
  const engine = await bundle("dashboard/engine/worker.ts");
  const { script: bare, style } = await bundle("dashboard/main.tsx", {
    ENGINE_SOURCE: JSON.stringify(engine.script),
  });
  // The HTML standard's escape: in a string, `<!--` could keep the element from ending.
  const script = bare.replaceAll("<!--", "\\x3C!--");

  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${sha256(script)}' 'wasm-unsafe-eval'`,
    `style-src 'sha256-${sha256(style)}'`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  /** @param {string} head */
  const contentWith = (head) => `<head><meta charset="utf-8">${head}
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>sumbucket</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style></head>
<body><noscript>The dashboard needs JavaScript.</noscript>
<script>${script}</script></body></html>
`;

  const policyTag = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  replaceFile(STATIC_PAGE, `<!doctype html><html lang="en">${contentWith(policyTag)}`);
  const content = contentWith("");
  writeModule(SERVED_MODULE, {
    content,
    contentSecurityPolicy: `${policy}; connect-src 'self'; frame-ancestors 'none'`,
    contentHash: sha256(content),
  });
}

if (!isUpToDate()) {
  await buildFeed();
  await buildOpenApi();
  await buildDashboard();
}
