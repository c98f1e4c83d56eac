import { Hono, type MiddlewareHandler } from "hono";
import { getPath } from "hono/utils/url";
import { SumbucketError } from "../../core/errors.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { InFlightLimit } from "../../runtime/concurrency.ts";
import type { Inbox } from "../inbox.ts";
import type { BodyRoom } from "../platform.ts";
import type { Receiver } from "../sources/receiver.ts";
import { requireToken } from "./access.ts";
import { alertsPages } from "./alerts-page.ts";
import { addApiRoutes } from "./api-routes.ts";
import { dashboardPage } from "./dashboard-page.ts";
import { addFeedRoutes, type FeedParts } from "./feed-routes.ts";
import { feedScript } from "./feed-script.ts";
import { inboxPages } from "./inbox-pages.ts";
import { problemResponse } from "./problem.ts";
import { BodyReader, SMALL_BYTES } from "./raw-body.ts";
import { recapPages } from "./recap-page.ts";
import { recipientPages } from "./recipient-pages.ts";
import { addWebhookRoute } from "./webhooks.ts";

const MOST_REQUESTS = 5000;

interface AppParts extends FeedParts {
  inbox: Inbox | undefined;
  receiver: Receiver;
  bodyRoom: BodyRoom;
}

export type FetchHandler = (request: Request) => Promise<Response>;

/** Whether a path, after any prefix, is one that sumbucket answers. */
export function isOwnPath(path: string): boolean {
  return /^(\/?$|\/v1\/|\/[rup]\/|\/inbox(\/|$)|\/(openapi\.json|feed\.js|healthz|metrics)$)/.test(
    path,
  );
}

export interface App {
  fetch: FetchHandler;
  /** Does now, with no I/O, the work that would fall to the first requests. */
  warmUp(): void;
}

export function createApp(parts: AppParts): App {
  const { api, settings, inbox, receiver } = parts;
  const prefix = new URL(settings.url).pathname.replace(/\/$/, "");
  const app = new Hono({
    // A proxy or Express may have taken the prefix off already, or not.
    getPath(request) {
      const path = getPath(request);
      const rest = path.slice(prefix.length);
      return path.startsWith(prefix) && isOwnPath(rest) ? rest || "/" : path;
    },
  });
  app.onError((error) => problemResponse(error));
  app.notFound(() =>
    problemResponse(new SumbucketError("not-found", "No such route; /openapi.json lists them")),
  );

  addWebhookRoute(app, settings, receiver);
  addFeedRoutes(app, parts);
  app.use("/v1/*", requireToken(settings.tokens));
  app.use("/metrics", requireToken(settings.tokens));
  app.use("/v1/*", readBodies(parts.bodyRoom));
  addApiRoutes(app, api);
  app.get("/openapi.json", () => openApi(settings.url));

  app.route("/", recapPages(parts));
  app.route("/", alertsPages(parts));
  app.route("/", recipientPages(parts));
  if (inbox) app.route("/inbox", inboxPages(inbox)).get("/inbox/", (c) => c.redirect("../inbox"));
  app.get("/feed.js", (c) => feedScript(c.req.raw));
  app.get("/", (c) => dashboardPage(c.req.raw, !!inbox));
  return {
    fetch: async (request) => app.fetch(request),
    warmUp() {
      app.router.match("POST", "/v1/events");
      // It loads the words and `Intl`'s data, which every page and message needs.
      api.preview({ events: [{ title: "One" }, { title: "Two" }] }).catch(() => {});
    },
  };
}

function readBodies({ requestBytes, smallBytes }: BodyRoom): MiddlewareHandler {
  const requests = new InFlightLimit({ count: MOST_REQUESTS, bytes: smallBytes });
  const bodies = new BodyReader({
    name: "A request",
    eachBytes: LIMITS.requestBytes,
    allBytes: requestBytes,
  });
  return (c, next) =>
    requests.run(0, (grow) => {
      if (c.req.method === "GET") return next();
      return bodies.withBody(c.req.raw, ({ inflate }) => {
        const body = inflate();
        if (body.length <= SMALL_BYTES) grow(body.length);
        c.set("body", body);
        return next();
      });
    });
}

async function openApi(url: string): Promise<Response> {
  const { content } = await import("./generated/openapi.mjs");
  return new Response(`${content.slice(0, -1)},"servers":${JSON.stringify([{ url }])}}`, {
    headers: { "Content-Type": "application/json" },
  });
}
