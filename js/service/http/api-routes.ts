// A route for each operation. Input is passed on unchecked: the API checks it.
import type { Context, Hono } from "hono";
import { SumbucketError } from "../../core/errors.ts";
import { OPERATIONS, type SumbucketApi } from "../api/api.ts";
import { METRICS_TYPE } from "../api/metrics.ts";
import { isText, type Operation, PARAMETER, routeOf } from "../api/operation.ts";
import { parseEventsBody, parseJsonBody } from "./body.ts";
import { problemResponse } from "./problem.ts";

const FRESH = { "Cache-Control": "no-store" };
const TEXT_HEADERS = {
  "text/csv": { "Content-Type": "text/csv; charset=utf-8" },
  "application/json": { ...FRESH, "Content-Type": "application/json" },
  "text/plain": { ...FRESH, "Content-Type": METRICS_TYPE },
};

export function addApiRoutes(app: Hono, api: SumbucketApi): void {
  const verbsByPattern = new Map<string, string[]>();
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    const { verb, path, parameters } = routeOf(operation);
    // A fact's key or an event's id may hold slashes, as in pump-3/pressure.
    const pattern = path.replace(PARAMETER, ":$1").replace(/:(key|eventId)$/, ":$1{.+}");
    const method = Reflect.get(api, operation.method ?? name);
    app.on(verb, pattern, async (c) => {
      const inPath = parameters.map((each) =>
        each === "email" ? Number(c.req.param(each)) : c.req.param(each),
      );
      return responseOf(operation, await method(...inPath, ...otherArguments(operation, c)));
    });
    verbsByPattern.set(pattern, [...(verbsByPattern.get(pattern) ?? []), verb]);
  }
  for (const [pattern, verbs] of verbsByPattern)
    app.all(pattern, () => wrongMethod(verbs.join(", ")));
}

export const wrongMethod = (allowed: string): Response =>
  problemResponse(new SumbucketError("wrong-method", `This route takes ${allowed}`), {
    Allow: allowed,
  });

function otherArguments(operation: Operation, c: Context): unknown[] {
  const { isOfMany, query, body, optionalBody, items } = operation;
  // It was read before any route was chosen.
  const bytes: Uint8Array = c.get("body");
  if (items) return [parseEventsBody(bytes)];
  if (body || (optionalBody && bytes.length > 0)) return [parseJsonBody(bytes)];
  const accounts = isOfMany ? [c.req.queries("account")] : [];
  if (!query) return accounts;
  return [...accounts, query === "factQuerySchema" ? factQueryOf(c) : c.req.query()];
}

/** `key` may be repeated; `account` is read apart. */
function factQueryOf(c: Context): object {
  const { account: _, ...query } = c.req.query();
  return { ...query, key: c.req.queries("key") };
}

function responseOf({ gives, status }: Operation, value: unknown): Response {
  if (!gives) return new Response(null, { status: 204 });
  if (isText(gives))
    return new Response(value as string | ReadableStream, { headers: TEXT_HEADERS[gives] });
  return Response.json(value, gives === "healthSchema" ? { headers: FRESH } : { status });
}
