// The routes under /v1: each one's description, and the method of the API that answers it.
import type { RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import type { SumbucketApi } from "../api/api.ts";
import * as schemas from "../api/schemas.ts";
import { parseEventsBody, parseJsonBody } from "./body.ts";

export interface Route extends RouteConfig {
  /** Input is passed on unchecked, hence the casts: the API checks it. */
  handle(api: SumbucketApi, c: Context): Promise<Response>;
}

const json = (schema: z.ZodType) => ({ "application/json": { schema } });
const answers = (
  status: number,
  description: string,
  content?: object,
): RouteConfig["responses"] => ({
  [status]: { description, ...(content && { content }) },
  default: {
    description: "RFC 9457 problem details",
    content: { "application/problem+json": { schema: schemas.problemSchema } },
  },
});

const ofAccount = z.object({ id: schemas.accountIdSchema });
const ofEmail = ofAccount.extend({ email: z.int().min(1).describe("The email's number.") });
const csvTrace = answers(200, "time,account,type", { "text/csv": { schema: z.string() } });

const id = (c: Context): string => c.req.param("id") as string;
const email = (c: Context): number => Number(c.req.param("email"));
const csv = (body: ReadableStream): Response =>
  new Response(body, { headers: { "Content-Type": "text/csv; charset=utf-8" } });

export const ROUTES: Route[] = [
  {
    method: "post",
    path: "/v1/events",
    operationId: "push",
    summary: "Post one event, an array, or NDJSON",
    description: "400 and 413 store nothing. 503 lists in notStored the events to send again.",
    request: {
      body: {
        required: true,
        content: {
          ...json(z.union([schemas.eventSchema, z.array(schemas.eventSchema)])),
          "application/x-ndjson": { schema: schemas.eventSchema },
        },
      },
    },
    responses: answers(202, "The events are on disk", json(schemas.pushResultSchema)),
    handle: async (api, c) =>
      c.json(
        await api.push(parseEventsBody(await c.req.arrayBuffer()) as schemas.SumbucketEvent),
        202,
      ),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}",
    operationId: "status",
    summary: "What is pending, when it goes and why",
    request: { params: ofAccount },
    responses: answers(200, "The status", json(schemas.accountStatusSchema)),
    handle: async (api, c) => c.json(await api.status(id(c))),
  },
  {
    method: "patch",
    path: "/v1/accounts/{id}",
    operationId: "update",
    summary: "Set the address or the policy",
    request: {
      params: ofAccount,
      body: { required: true, content: json(schemas.accountSettingsSchema) },
    },
    responses: answers(200, "The new status", json(schemas.accountStatusSchema)),
    handle: async (api, c) =>
      c.json(
        await api.update(
          id(c),
          parseJsonBody(await c.req.arrayBuffer()) as schemas.AccountSettings,
        ),
      ),
  },
  {
    method: "delete",
    path: "/v1/accounts/{id}",
    operationId: "erase",
    summary: "Erase the account, with its pending events",
    request: { params: ofAccount },
    responses: answers(204, "Nothing of it is stored"),
    handle: (api, c) => api.erase(id(c)).then(() => c.body(null, 204)),
  },
  {
    method: "post",
    path: "/v1/accounts/{id}/flush",
    operationId: "flush",
    summary: "Send what is pending now",
    request: { params: ofAccount },
    responses: answers(202, "It is due", json(schemas.flushResultSchema)),
    handle: async (api, c) => c.json(await api.flush(id(c)), 202),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/trace",
    operationId: "traceAccount",
    summary: "The stored events, as a trace for replay and tune",
    request: { params: ofAccount },
    responses: csvTrace,
    handle: async (api, c) => csv(await api.trace(id(c))),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/emails",
    operationId: "emails",
    summary: "The account's emails, newest first",
    request: { params: ofAccount, query: schemas.emailQuerySchema },
    responses: answers(200, "A page", json(schemas.emailPageSchema)),
    handle: async (api, c) => c.json(await api.emails(id(c), c.req.query())),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/emails/{email}/events",
    operationId: "events",
    summary: "The events of one email, oldest first",
    request: { params: ofEmail, query: schemas.eventQuerySchema },
    responses: answers(200, "A page", json(schemas.eventPageSchema)),
    handle: async (api, c) => c.json((await api.events(id(c), email(c), c.req.query())) as object),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/emails/{email}/trace",
    operationId: "traceEmail",
    summary: "The events of one email, as a trace",
    request: { params: ofEmail },
    responses: csvTrace,
    handle: async (api, c) => csv(await api.trace(id(c), email(c))),
  },
  {
    method: "post",
    path: "/v1/accounts/{id}/emails/{email}/resend",
    operationId: "resend",
    summary: "Queue a failed email again, for the present address",
    request: { params: ofEmail },
    responses: answers(204, "It is queued"),
    handle: (api, c) => api.resend(id(c), email(c)).then(() => c.body(null, 204)),
  },
];
