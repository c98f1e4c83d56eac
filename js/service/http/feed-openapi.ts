// The routes that take a feed token, as /openapi.json describes them.
import type { RouteConfig } from "@hono/zod-openapi";
import { z } from "zod";
import { feedQuerySchema } from "../api/schemas/product.ts";
import { answers, takes } from "./routes/route.ts";

const unseen = z.number().int().describe("How many items of the whole feed are not seen yet.");
const url = z.string().nullable();

const itemSchema = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  seen: z.boolean(),
  total: z.number().int().describe("How many events it stands for."),
  stream: z.string(),
  title: z.string(),
  body: z.string(),
  url: url.describe("A lone event's own."),
  summary: z.string().describe("The small print."),
  link: z.string().describe("The page with all its events."),
  kinds: z.array(
    z.object({
      count: z.number().int(),
      title: z.string().describe("That of one of its events."),
      tally: z.string().optional().describe("To show after it, such as 'and 11 like it'."),
      note: z.string().optional().describe("How its events differ."),
      body: z.string().optional(),
      url: url.optional(),
      byline: z.string(),
      level: z.string(),
      link: z.string(),
    }),
  ),
  otherKinds: z.string().describe("A line about the kinds that are not listed, or empty."),
  events: z
    .array(
      z.object({
        title: z.string(),
        body: z.string(),
        url,
        byline: z.string(),
        at: z.string().describe("Empty for a fact."),
        section: z.string().optional().describe("A heading that goes above it."),
      }),
    )
    .describe("Urgent events and facts; and the other events, unless the kinds tell them."),
  data: z.unknown().optional(),
});

const pageSchema = z.object({
  items: z.array(itemSchema),
  unseen,
  next: z.string().nullable().describe("Give it as `after` for the next page."),
  locale: z.string(),
  direction: z.enum(["ltr", "rtl"]),
  words: z
    .record(
      z.enum(["label", "bell", "empty", "more", "markAll", "unseen", "failed", "retry"]),
      z.string(),
    )
    .describe("Labels for a bell, in that language."),
  live: z.enum(["websocket", "sse"]).nullable().describe("What /v1/feed/live speaks here."),
});

export type FeedPage = z.infer<typeof pageSchema>;

const security = [{ feedToken: [] }];

export const FEED_OPERATIONS: RouteConfig[] = [
  {
    method: "get",
    path: "/v1/feed",
    operationId: "readFeed",
    summary: "The feed of the token's account, newest first",
    security,
    request: {
      query: feedQuerySchema,
    },
    responses: answers(200, "A page", pageSchema),
  },
  {
    method: "post",
    path: "/v1/feed/seen",
    operationId: "markFeedSeen",
    summary: "Mark items as seen, so that their events are not emailed",
    security,
    request: takes(
      z.union([z.object({ ids: z.array(z.string()) }), z.object({ all: z.literal(true) })]),
    ),
    responses: answers(200, "The marks are on disk", z.object({ unseen })),
  },
  {
    method: "get",
    path: "/v1/feed/live",
    operationId: "watchFeed",
    summary: "Says `changed` whenever the feed should be read again",
    description: "A WebSocket offers two subprotocols: `sumbucket-feed`, then its token.",
    security,
    responses: {
      101: { description: "A WebSocket, on Workers" },
      ...answers(200, "Server-sent events, on Node"),
    },
  },
];
