// Which token may call what. A route is closed to the lesser tokens unless it is opened here.
import type { MiddlewareHandler } from "hono";
import { SumbucketError } from "../../core/errors.ts";
import { sameSecret } from "../same-secret.ts";
import type { Right, Tokens } from "../settings.ts";

const SENDS_EVENTS = /^\/v1\/(topics\/[^/]+\/)?events$/;
const ABILITIES = { read: "only read", send: "only send events" };

/** The least right that a call needs. */
function rightFor(method: string, path: string): Right {
  if (method === "GET" || method === "HEAD") return "read";
  return method === "POST" && SENDS_EVENTS.test(path) ? "send" : "full";
}

export const bearerOf = ({ headers }: Request): string | undefined =>
  /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];

export function requireToken(tokens: Tokens): MiddlewareHandler {
  return (c, next) => {
    if (tokens.length === 0) throw new SumbucketError("misconfigured", "Not set: SUMBUCKET_TOKEN");
    const given = bearerOf(c.req.raw);
    if (given === undefined)
      throw refusal("unauthorized", "must be given, as Bearer and the API token");
    // Not `find`: each is compared, so that the time taken does not tell which one matched.
    const right = tokens.filter(({ text }) => sameSecret(given, text))[0]?.right;
    if (!right) throw refusal("unauthorized", "holds the wrong token");
    if (right !== "full" && right !== rightFor(c.req.method, c.req.path))
      throw refusal("forbidden", `holds a token that can ${ABILITIES[right]}`);
    // So that the dashboard offers no button that would be refused.
    return right === "read" ? next().then(() => c.header("X-Sumbucket-Access", right)) : next();
  };
}

export const refusal = (code: "unauthorized" | "forbidden", complaint: string): SumbucketError =>
  new SumbucketError(code, `Authorization ${complaint}`, { field: "Authorization" });
