import type { Context } from "hono";
import { z } from "zod";
import { actorNameSchema } from "../../../core/schemas/common.ts";
import {
  emailPageSchema,
  emailQuerySchema,
  eventHistorySchema,
  eventPageSchema,
  eventQuerySchema,
  testResultSchema,
} from "../../api/schemas/accounts.ts";
import { destinationNameSchema } from "../../api/schemas/settings.ts";
import { TRACE_HEADER } from "../../api/trace-export.ts";
import { answers, noContent, param, type Route, reply } from "./route.ts";

const ofAccount = z.object({ id: actorNameSchema });
const ofEmail = ofAccount.extend({ email: z.int().min(1).describe("The email's number.") });

const emailOf = (c: Context): [account: string, email: number] => [
  param(c, "id"),
  Number(param(c, "email")),
];
const csv = async (body: Promise<ReadableStream>): Promise<Response> =>
  new Response(await body, { headers: { "Content-Type": "text/csv; charset=utf-8" } });

export const HISTORY_ROUTES: Route[] = [
  {
    method: "get",
    path: "/v1/accounts/{id}/emails",
    operationId: "emails",
    summary: "The account's emails, newest first",
    request: { params: ofAccount, query: emailQuerySchema },
    responses: answers(200, "A page", emailPageSchema),
    handle: (api, c) => reply(api.emails(param(c, "id"), c.req.query())),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/emails/{email}/events",
    operationId: "events",
    summary: "The kinds of one email, and its events: all, or by kind or text",
    request: { params: ofEmail, query: eventQuerySchema },
    responses: answers(200, "A page", eventPageSchema),
    handle: (api, c) => reply(api.events(...emailOf(c), c.req.query())),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/events/{eventId}",
    operationId: "eventHistory",
    summary: "What happened to one event",
    request: { params: ofAccount.extend({ eventId: z.string() }) },
    responses: answers(200, "Its state, and its email if it has one", eventHistorySchema),
    handle: (api, c) => reply(api.eventHistory(param(c, "id"), param(c, "eventId"))),
  },
  {
    method: "post",
    path: "/v1/accounts/{id}/emails/{email}/resend",
    operationId: "resend",
    summary: "Queue a failed email again, for the present address",
    request: { params: ofEmail },
    responses: answers(204, "It is queued"),
    handle: (api, c) => noContent(api.resend(...emailOf(c))),
  },
  {
    method: "post",
    path: "/v1/accounts/{id}/destinations/{name}/test",
    operationId: "testDestination",
    summary: "Send one test message to a destination",
    request: { params: ofAccount.extend({ name: destinationNameSchema }) },
    responses: answers(200, "Whether it was taken", testResultSchema),
    handle: (api, c) => reply(api.testDestination(param(c, "id"), param(c, "name"))),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/trace",
    operationId: "traceAccount",
    summary: "The stored events, as a trace for replay and tune",
    request: { params: ofAccount },
    responses: answers(200, TRACE_HEADER, "csv"),
    handle: (api, c) => csv(api.trace(param(c, "id"))),
  },
  {
    method: "get",
    path: "/v1/accounts/{id}/emails/{email}/trace",
    operationId: "traceEmail",
    summary: "The events of one email, as a trace",
    request: { params: ofEmail },
    responses: answers(200, TRACE_HEADER, "csv"),
    handle: (api, c) => csv(api.trace(...emailOf(c))),
  },
];
