// Heroku's formation API, a signed webhook's receiver and Slack, each refusing what the real one
// refuses. They speak Request and Response, so that they run in workerd and behind a socket alike.
import { Webhook } from "standardwebhooks";

export const HEROKU_TOKEN = "heroku-token";
export const WEBHOOK_SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
export const SLACK_PATH = "/services/T0/B0/secret-path";
const DYNO_LIMIT = 100;

export const scalingConfig = (origin) => ({
  heroku: { token: HEROKU_TOKEN, url: origin },
  webhook: { url: `${origin}/hook`, secret: WEBHOOK_SECRET },
  slack: { url: origin + SLACK_PATH },
});

export const herokuError = (status, id, message) => Response.json({ id, message }, { status });

/** `intercept(request, answer)` may answer in a platform's place, before or after it acts. */
export function createPlatforms(formation = { web: 10, worker: 5, clock: 1 }) {
  const platforms = {
    formation,
    patches: [],
    hooks: [],
    said: [],
    intercept: (_request, answer) => answer(),
    fetch: async (request) => platforms.intercept(request, () => answer(request)),
  };

  async function answer(request) {
    const { pathname } = new URL(request.url);
    const body = await request.text();
    if (body && request.headers.get("content-type") !== "application/json") {
      return new Response("", { status: 415 });
    }
    if (pathname === SLACK_PATH) return slack(request, body);
    return pathname === "/hook" ? hook(request, body) : heroku(request, pathname, body);
  }

  function heroku({ method, headers }, pathname, body) {
    if (headers.get("accept") !== "application/vnd.heroku+json; version=3") {
      return herokuError(406, "not_acceptable", "Please specify a version.");
    }
    if (headers.get("authorization") !== `Bearer ${HEROKU_TOKEN}`) {
      return herokuError(401, "unauthorized", "Invalid credentials provided.");
    }
    if (pathname !== "/apps/acme/formation" || !["GET", "PATCH"].includes(method)) {
      return herokuError(404, "not_found", "Couldn't find that app.");
    }
    const { updates } = method === "PATCH" ? JSON.parse(body) : { updates: [] };
    for (const { type, quantity, ...rest } of updates) {
      if (!(type in formation)) return herokuError(404, "not_found", "No such process type.");
      if (!Number.isInteger(quantity) || quantity < 0 || Object.keys(rest).length > 0) {
        return herokuError(422, "invalid_params", "Invalid quantity.");
      }
      if (quantity > DYNO_LIMIT) {
        return herokuError(422, "cannot_update_above_limit", "Cannot update to more than 100.");
      }
    }
    if (method === "PATCH") {
      platforms.patches.push(Object.fromEntries(updates.map((one) => [one.type, one.quantity])));
      Object.assign(formation, platforms.patches.at(-1));
    }
    return Response.json(
      Object.entries(formation).map(([type, quantity]) => ({
        type,
        quantity,
        size: "Standard-1X",
      })),
    );
  }

  function hook({ headers }, body) {
    try {
      const event = new Webhook(WEBHOOK_SECRET).verify(body, Object.fromEntries(headers));
      platforms.hooks.push({ id: headers.get("webhook-id"), ...event });
      return new Response(null, { status: 204 });
    } catch {
      return new Response("", { status: 401 });
    }
  }

  function slack({ method }, body) {
    const { text } = method === "POST" ? JSON.parse(body) : {};
    if (!text) return new Response("no_text", { status: 400 });
    platforms.said.push(...text.split("\n"));
    return new Response("ok");
  }

  return platforms;
}
