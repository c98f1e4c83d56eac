// The routes that a browser calls. They take a feed token, and no API token.
import type { Context, Hono, MiddlewareHandler } from "hono";
import { SumbucketError } from "../../core/errors.ts";
import { FEED_PROTOCOL, type FeedLive, isRevoked } from "../feed-live.ts";
import { type FeedAccess, type FeedClaims, verifyFeedToken } from "../feed-token.ts";
import type { Settings } from "../settings.ts";
import { bearerOf, refusal } from "./access.ts";
import { wrongMethod } from "./api-routes.ts";
import { parseJsonBody } from "./body.ts";
import { changePreferences, readPreferences } from "./feed-preferences.ts";
import type { PageParts } from "./page-parts.ts";
import { BodyReader } from "./raw-body.ts";

const BODY_LIMITS = { name: "A request", eachBytes: 1024 * 1024, allBytes: 2 * 1024 * 1024 };
/** The longest that Chromium keeps a preflight's answer. */
const PREFLIGHT_SECONDS = 7200;

export interface FeedReader {
  read(access: FeedAccess, query: { after?: string; limit?: number }): Promise<object>;
  markSeen(access: FeedAccess, marks: unknown): Promise<{ unseen: number }>;
}

export interface FeedParts extends PageParts {
  feed: FeedReader;
  feedLive?: FeedLive | undefined;
}

/** Call it before the API token is required. */
export function addFeedRoutes(app: Hono, parts: FeedParts): void {
  const { settings, accounts, feed, feedLive: live } = parts;
  const origins = settings.feedOrigins;
  const bodies = new BodyReader(BODY_LIMITS);
  const route = (
    methods: string,
    path: string,
    handle: (c: Context) => Promise<Response>,
  ): void => {
    app.use(path, forBrowsers(origins, methods));
    app.on(methods.split(", "), path, handle);
    app.all(path, () => wrongMethod(methods));
  };

  route("GET", "/v1/feed", async (c) => {
    const claims = claimsOf(settings, bearerOf(c.req.raw));
    const page = await feed.read(claims, c.req.query());
    return Response.json({ ...page, live: live?.transport ?? null });
  });

  route("POST", "/v1/feed/seen", async (c) => {
    const claims = claimsOf(settings, bearerOf(c.req.raw));
    return bodies.withBody(c.req.raw, async ({ inflate }) =>
      Response.json(await feed.markSeen(claims, parseJsonBody(inflate()))),
    );
  });

  route("GET, PATCH", "/v1/feed/preferences", async (c) => {
    const claims = claimsOf(settings, bearerOf(c.req.raw));
    if (c.req.method !== "PATCH") return Response.json(await readPreferences(parts, claims));
    return bodies.withBody(c.req.raw, async ({ inflate }) =>
      Response.json(await changePreferences(parts, claims, parseJsonBody(inflate()))),
    );
  });

  route("GET", "/v1/feed/live", async (c) => {
    const request = c.req.raw;
    const claims = claimsOf(settings, bearerOf(request) ?? offeredToken(request));
    // Browsers apply no CORS to a WebSocket.
    const origin = request.headers.get("origin");
    const own = [settings.url, request.url].map((url) => new URL(url).origin);
    if (origin !== null && ![...own, ...origins].includes(origin))
      throw new SumbucketError("forbidden", "Origin is not in feedOrigins", { field: "Origin" });
    if (!live) throw new SumbucketError("not-found", "This runtime has no live updates");
    // Refuses a token that has outlived its account.
    await feed.read(claims, { limit: 1 });
    if (request.method === "HEAD") return new Response();
    return live.open({ claims, isRevoked: () => isRevoked(accounts, claims) }, request);
  });
}

function claimsOf(settings: Settings, token: string | undefined): FeedClaims {
  if (!token) throw refusal("unauthorized", "must be given, as Bearer and a feed token");
  const claims = verifyFeedToken(settings, token);
  if (!claims) throw refusal("unauthorized", "must hold a feed token");
  if (claims.expiresAtMs <= settings.now()) throw refusal("unauthorized", "holds an expired token");
  return claims;
}

function offeredToken({ headers }: Request): string | undefined {
  const [protocol, token] = (headers.get("sec-websocket-protocol") ?? "").split(/\s*,\s*/);
  return protocol === FEED_PROTOCOL ? token : undefined;
}

/** CORS, on refusals too: a page has to see a 401 to know that it needs another token. */
function forBrowsers(origins: string[], methods: string): MiddlewareHandler {
  return async (c, next) => {
    const origin = c.req.header("origin") ?? "";
    const isListed = origins.includes(origin);
    if (c.req.method === "OPTIONS") {
      const granted = {
        "Access-Control-Allow-Methods": methods,
        "Access-Control-Allow-Headers": "Authorization, Content-Type",
        "Access-Control-Max-Age": String(PREFLIGHT_SECONDS),
      };
      c.res = new Response(null, { status: 204, headers: isListed ? granted : {} });
    } else await next();
    // The headers of an accepted WebSocket cannot be changed.
    if (c.res.status === 101) return;
    const { headers } = c.res;
    if (isListed) headers.set("Access-Control-Allow-Origin", origin);
    headers.append("Vary", "Origin");
    headers.append("Cache-Control", "no-store");
  };
}
