import { OpenAPIHono } from "@hono/zod-openapi";
import type { MiddlewareHandler } from "hono";
import { getPath } from "hono/utils/url";
import type { Look } from "../../channels/email/render.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { Recipient } from "../../core/generated/messages.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import type { Accounts, Addresses } from "../../runtime/actor-client.ts";
import { InFlightLimit } from "../../runtime/concurrency.ts";
import type { SumbucketApi } from "../api/api.ts";
import type { Inbox } from "../inbox.ts";
import type { BodyRoom } from "../platform.ts";
import type { Settings } from "../settings.ts";
import type { Receiver } from "../sources/receiver.ts";
import { requireToken } from "./access.ts";
import { dashboardPage } from "./dashboard-page.ts";
import { addFeedRoutes, type FeedParts } from "./feed-routes.ts";
import { feedScript } from "./feed-script.ts";
import { inboxPages } from "./inbox-pages.ts";
import { problemResponse } from "./problem.ts";
import { BodyReader, SMALL_BYTES } from "./raw-body.ts";
import { recapPages } from "./recap-page.ts";
import { recipientPages } from "./recipient-pages.ts";
import { ACCOUNT_ROUTES } from "./routes/accounts.ts";
import { DATA_ROUTES } from "./routes/data.ts";
import { HISTORY_ROUTES } from "./routes/history.ts";
import { MONITORING_ROUTES } from "./routes/monitoring.ts";
import { OPERATIONS_ROUTES } from "./routes/operations.ts";
import { PRODUCT_ROUTES } from "./routes/product.ts";
import { RECIPIENT_ROUTES } from "./routes/recipients.ts";
import { SCALING_ROUTES } from "./routes/scaling.ts";
import { SOURCE_ROUTES } from "./routes/sources.ts";
import { TOPIC_ROUTES } from "./routes/topics.ts";
import { addWebhookRoute } from "./webhooks.ts";

const ROUTES = [
  ...ACCOUNT_ROUTES,
  ...HISTORY_ROUTES,
  ...PRODUCT_ROUTES,
  ...TOPIC_ROUTES,
  ...RECIPIENT_ROUTES,
  ...SOURCE_ROUTES,
  ...SCALING_ROUTES,
  ...OPERATIONS_ROUTES,
  ...DATA_ROUTES,
  ...MONITORING_ROUTES,
];
const MOST_REQUESTS = 5000;

export interface AppParts extends FeedParts {
  api: SumbucketApi;
  accounts: Accounts;
  addresses: Addresses;
  settings: Settings;
  inbox: Inbox | undefined;
  receiver: Receiver;
  bodyRoom: BodyRoom;
  /** The brand and the words of an account's pages. */
  lookOf(account: string, recipient: Recipient): Promise<Look>;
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
  const app = new OpenAPIHono({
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
  addRoutes(app, api);
  let openApiJson: string | undefined;
  const describe = (): string =>
    (openApiJson ??= JSON.stringify(
      app.getOpenAPI31Document({
        openapi: "3.1.0",
        info: { title: "sumbucket", version: "1" },
        servers: [{ url: settings.url }],
        security: [{ token: [] }],
      }),
    ));
  app.get("/openapi.json", (c) => c.body(describe(), 200, { "Content-Type": "application/json" }));

  app.route("/", recapPages(parts));
  app.route("/", recipientPages(parts));
  if (inbox) app.route("/inbox", inboxPages(inbox)).get("/inbox/", (c) => c.redirect("../inbox"));
  app.get("/feed.js", (c) => feedScript(c.req.raw));
  app.get("/", (c) => dashboardPage(c.req.raw, !!inbox));
  return {
    fetch: async (request) => app.fetch(request),
    warmUp() {
      describe();
      app.router.match("POST", "/v1/events");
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

function addRoutes(app: OpenAPIHono, api: SumbucketApi): void {
  app.openAPIRegistry.registerComponent("securitySchemes", "token", {
    type: "http",
    scheme: "bearer",
  });
  const methodsByPath = new Map<string, string[]>();
  for (const { handle, ...route } of ROUTES) {
    // A fact's key or an event's id may hold slashes, as in pump-3/pressure.
    const path = route.path.replace(/{(\w+)}/g, ":$1").replace(/:(key|eventId)$/, ":$1{.+}");
    app.openAPIRegistry.registerPath(route);
    app.on(route.method, path, (c) => handle(api, c));
    methodsByPath.set(path, [...(methodsByPath.get(path) ?? []), route.method.toUpperCase()]);
  }
  for (const [path, methods] of methodsByPath) {
    const allowed = methods.join(", ");
    app.all(path, () =>
      problemResponse(new SumbucketError("wrong-method", `This route takes ${allowed}`), {
        Allow: allowed,
      }),
    );
  }
}
