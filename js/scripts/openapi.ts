// The OpenAPI document. It is made at build time, as it takes more CPU than a Worker's request has.
import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { actorNameSchema, factKeySchema, problemSchema } from "../core/schemas/common.ts";
import { OPERATIONS } from "../service/api/api.ts";
import {
  isText,
  type Operation,
  PARAMETER,
  type PathArguments,
  routeOf,
} from "../service/api/operation.ts";
import * as named from "../service/api/schemas/index.ts";

const schemas = { ...named };

/** Each with the name that it has in the document. */
const PARAMETERS: Record<keyof PathArguments, [string, z.ZodType]> = {
  account: ["id", actorNameSchema],
  address: ["email", z.string()],
  alert: ["id", schemas.shortIdSchema],
  destination: ["name", schemas.destinationNameSchema],
  email: ["email", z.int().min(1).describe("The email's number.")],
  eventId: ["eventId", z.string()],
  key: ["key", factKeySchema],
  kind: ["kind", schemas.kindIdSchema],
  schedule: ["schedule", schemas.scheduleNameSchema],
  silence: ["silence", schemas.shortIdSchema],
  source: ["source", schemas.sourceNameSchema],
  subscriber: ["account", actorNameSchema],
  tenant: ["id", actorNameSchema],
  topic: ["topic", actorNameSchema],
};
const STATUS_WORDS = { 200: "OK", 202: "Accepted", 204: "No Content" };

const json = (schema: z.ZodType) => ({ "application/json": { schema } });

function bodyOf({ body, optionalBody, items }: Operation) {
  if (items) {
    const schema = schemas[items];
    const content = json(z.union([schema, z.array(schema)]));
    return { required: true, content: { ...content, "application/x-ndjson": { schema } } };
  }
  const name = body ?? optionalBody;
  return name && { required: !!body, content: json(schemas[name]) };
}

function queryOf({ query, isOfMany }: Operation): z.ZodObject | undefined {
  const own = query && (schemas[query] as z.ZodObject);
  const account = schemas.accountListSchema.describe("Repeat it for each account.");
  return isOfMany ? (own ?? z.object()).extend({ account }) : own;
}

function contentOf(gives: NonNullable<Operation["gives"]>) {
  if (!isText(gives)) return json(schemas[gives]);
  return { [gives]: { schema: gives === "application/json" ? z.looseObject({}) : z.string() } };
}

function entry(operationId: string, comment: string, operation: Operation): RouteConfig {
  const { verb, path, parameters } = routeOf(operation);
  const { gives, status = gives ? 200 : 204 } = operation;
  const [, summary, description] = /^(.*?)\.(?: (.*))?$/.exec(comment) ?? [];
  if (!summary) throw new Error(`The operation ${operationId} needs a sentence above its row`);
  return {
    method: verb.toLowerCase() as RouteConfig["method"],
    path: path.replace(PARAMETER, (_, name: keyof PathArguments) => `{${PARAMETERS[name][0]}}`),
    ...{ operationId, summary, description },
    ...(path === "/healthz" && { security: [] }),
    request: {
      params: z.object(Object.fromEntries(parameters.map((name) => PARAMETERS[name]))),
      query: queryOf(operation),
      body: bodyOf(operation),
    },
    responses: {
      [status]: { description: STATUS_WORDS[status], content: gives && contentOf(gives) },
      default: {
        description: "RFC 9457 problem details",
        content: { "application/problem+json": { schema: problemSchema } },
      },
    },
  };
}

/** The routes that have no method, as they take no API token. */
function otherEntries(): RouteConfig[] {
  const security = [{ feedToken: [] }];
  const read = entry("readFeed", "The feed of the token's account, newest first.", {
    route: "GET /v1/feed",
    query: "feedQuerySchema",
    gives: "feedPageSchema",
  });
  const mark = entry("markFeedSeen", "Marks items as seen, so that their events are not emailed.", {
    route: "POST /v1/feed/seen",
    body: "feedSeenSchema",
    gives: "unseenSchema",
  });
  const readGrid = entry(
    "readFeedPreferences",
    "The account's modes and pause, with labels in its language.",
    {
      route: "GET /v1/feed/preferences",
      gives: "feedPreferencesSchema",
    },
  );
  const changeGrid = entry("changeFeedPreferences", "Changes the account's modes, or its pause.", {
    route: "PATCH /v1/feed/preferences",
    body: "feedPreferencesChangeSchema",
    gives: "feedPreferencesSchema",
  });
  const watch = entry(
    "watchFeed",
    "Says `changed` whenever the feed should be read again. A WebSocket offers two subprotocols: `sumbucket-feed`, then its token.",
    { route: "GET /v1/feed/live" },
  );
  const live = {
    101: { description: "A WebSocket, on Workers" },
    200: { description: "Server-sent events, on Node" },
  };
  const receive = entry(
    "receiveWebhook",
    "A delivery from a configured source, proved by its signature or secret. Its body is as the source's kind defines it, up to 25 MB. A mail provider's report is answered with 200.",
    { route: "POST /v1/webhooks/{source}", gives: "webhookResultSchema", status: 202 },
  );
  const { 204: _, ...problems } = watch.responses;
  const report = { description: STATUS_WORDS[200], content: contentOf("webhookResultSchema") };
  return [
    { ...read, security },
    { ...mark, security },
    { ...readGrid, security },
    { ...changeGrid, security },
    { ...watch, security, responses: { ...problems, ...live } },
    {
      ...receive,
      security: [],
      request: { ...receive.request, body: { content: { "*/*": { schema: z.unknown() } } } },
      responses: { ...receive.responses, 200: report },
    },
  ];
}

/** `tableSource` is the text of js/service/api/api.ts, for the comment above each row. */
export function openApiJson(tableSource: string): string {
  const comments = new Map<unknown, string>();
  for (const [, text = "", name] of tableSource.matchAll(/^ {2}\/\*\*(.*?)\*\/\s+(\w+)/gms))
    comments.set(name, text.replace(/\s+(\*\s+)?/g, " ").trim());

  const app = new OpenAPIHono();
  const registry = app.openAPIRegistry;
  const bearer = { type: "http", scheme: "bearer" } as const;
  registry.registerComponent("securitySchemes", "token", bearer);
  registry.registerComponent("securitySchemes", "feedToken", {
    ...bearer,
    description: "From POST /v1/accounts/{id}/feed-token.",
  });
  for (const [name, operation] of Object.entries(OPERATIONS))
    registry.registerPath(entry(name, comments.get(name) ?? "", operation));
  for (const other of otherEntries()) registry.registerPath(other);
  return JSON.stringify(
    app.getOpenAPI31Document({
      openapi: "3.1.0",
      info: { title: "sumbucket", version: "1" },
      security: [{ token: [] }],
    }),
  );
}
