import type { z } from "zod";
import { messageOf, SumbucketError } from "../../core/errors.ts";
import { actorNameSchema, factKeySchema } from "../../core/schemas/common.ts";
import { eventIdSchema, eventSchema, topicEventSchema } from "../../core/schemas/events.ts";
import { validate } from "../../core/schemas/validate.ts";
import { scheduleNameSchema } from "../../planning/scaling/schemas.ts";
import { OPERATIONS, type SumbucketApi } from "../../service/api/api.ts";
import { canonicalJson } from "../../service/api/event-lines.ts";
import {
  isText,
  type Operation,
  PARAMETER,
  type PathArguments,
  routeOf,
} from "../../service/api/operation.ts";
import { accountListSchema, emailNumberSchema } from "../../service/api/schemas/accounts.ts";
import { shortIdSchema } from "../../service/api/schemas/alerts.ts";
import {
  type FactList,
  type FactPage,
  type FactQuery,
  factQuerySchema,
} from "../../service/api/schemas/facts.ts";
import { kindIdSchema } from "../../service/api/schemas/kinds.ts";
import { mailboxSchema } from "../../service/api/schemas/recipients.ts";
import { sourceNameSchema } from "../../service/api/schemas/sources.ts";
import type { Courier } from "./courier.ts";
import { post } from "./posting.ts";
import type { Call, Transport } from "./transport.ts";

/** Node and Cloudflare take a URL of 16 KB, and nginx one of 8. A query may hold two lists. */
const LIST_CHARACTERS = 3500;
/** The service gives up on a test message after 25 seconds. */
const TEST_TIMEOUT_MS = 30_000;

/** Checked here, since a name such as `..` would lead to another route. Each with its name in an error. */
const PARAMETERS: Record<keyof PathArguments, [string, z.ZodType]> = {
  account: ["account", actorNameSchema],
  address: ["email", mailboxSchema],
  alert: ["id", shortIdSchema],
  destination: ["destination", actorNameSchema],
  email: ["email", emailNumberSchema],
  eventId: ["id", eventIdSchema.min(1)],
  key: ["key", factKeySchema],
  kind: ["kind", kindIdSchema],
  schedule: ["schedule", scheduleNameSchema],
  silence: ["id", shortIdSchema],
  source: ["source", sourceNameSchema],
  subscriber: ["account", actorNameSchema],
  tenant: ["tenant", actorNameSchema],
  topic: ["topic", actorNameSchema],
};

/** The call that an operation's row lays down for its method's arguments. */
function callOf(name: string, ...given: unknown[]): Call {
  const operation = OPERATIONS[name] as Operation;
  const { query, body, optionalBody, items, gives } = operation;
  const { verb, path: template } = routeOf(operation);
  const path = template.replace(PARAMETER, (_, parameter: keyof PathArguments) => {
    const [field, schema] = PARAMETERS[parameter];
    return encodeURIComponent(String(validate(schema, given.shift(), field)));
  });
  const [last] = given;
  return {
    method: verb,
    path: query ? path + queryString(last ?? {}) : path,
    json: (body ?? optionalBody ?? items) && last !== undefined ? jsonOf(last) : undefined,
    ...(gives === "text/plain" ? { isText: true } : gives && isText(gives) && { streamed: gives }),
  };
}

/** A method is its route. Each is `async`, so that bad input rejects rather than throws. */
export function createMethods(transport: Transport, courier: Courier): SumbucketApi {
  const plain = Object.entries(OPERATIONS)
    .filter(([, { method }]) => !method)
    .map(([name]) => [name, async (...given: unknown[]) => transport.call(callOf(name, ...given))]);
  const get = <Value>({ path }: Call, query: object): Promise<Value> =>
    transport.call({ method: "GET", path: path + queryString(query) });

  async function getEach<Value>(call: Call, ids: string[], query: object = {}) {
    const entries: [string, Value][] = [];
    for (const some of fittingInUrls("account", validate(accountListSchema, ids, "account"))) {
      const reply = await get<{ accounts: object }>(call, { ...query, account: some });
      entries.push(...Object.entries(reply.accounts));
    }
    return { accounts: Object.fromEntries(entries) };
  }

  async function getFacts(call: Call, query?: FactQuery): Promise<FactPage> {
    const pages: FactPage[] = [];
    for (const part of partsOf(query)) pages.push(await get(call, part));
    return pages.reduce(joinFacts);
  }

  async function getFactsOfAll(ids: string[], query?: FactQuery): Promise<FactList> {
    const pages = new Map<string, FactPage | null>();
    for (const part of partsOf(query)) {
      const { accounts } = await getEach<FactPage | null>(callOf("factsOfAll"), ids, part);
      for (const [id, page] of Object.entries(accounts)) {
        const earlier = pages.get(id);
        pages.set(id, earlier && page ? joinFacts(earlier, page) : page);
      }
    }
    return { accounts: Object.fromEntries(pages) };
  }

  const api: SumbucketApi = {
    ...(Object.fromEntries(plain) as SumbucketApi),
    push: (events) =>
      post(courier, callOf("push").path, events, eventSchema, (event) => event.account),
    publish: async (topic, events) =>
      post(courier, callOf("publish", topic).path, events, topicEventSchema, () => topic),
    statusOfAll: (ids) => getEach(callOf("statusOfAll"), ids),
    facts: async (id, query) => getFacts(callOf("facts", id), query),
    topicFacts: async (topic, query) => getFacts(callOf("topicFacts", topic), query),
    factsOfAll: getFactsOfAll,
    trace: async (id, email) =>
      transport.call(callOf(email === undefined ? "traceAccount" : "traceEmail", id, email)),
    health: () => transport.call({ ...callOf("health"), isProbe: true }),
    testDestination: async (id, name) =>
      transport.call({
        ...callOf("testDestination", id, name),
        isProbe: true,
        leastTimeoutMs: TEST_TIMEOUT_MS,
      }),

    // Through the query, which unlike a path can hold the key `..`.
    async fact(id, key) {
      const [fact] = (await api.facts(id, { key: [validate(factKeySchema, key, "key")] })).facts;
      if (!fact) throw new SumbucketError("not-found", "No such fact");
      return fact;
    },
  };
  return api;
}

/** Refuses NaN, which JSON would turn into the null that removes a setting. */
function jsonOf(body: unknown): string {
  try {
    return canonicalJson(body, "body");
  } catch (error) {
    if (error instanceof SumbucketError) throw error;
    throw new SumbucketError("invalid", `body is not JSON: ${messageOf(error)}`, { field: "body" });
  }
}

function queryString(query: object): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, String(one)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** The query, as several if its keys do not fit one URL. */
function partsOf(query: FactQuery = {}): FactQuery[] {
  const { key = [] } = validate(factQuerySchema, query);
  return key.length > 0
    ? fittingInUrls("key", key).map((some) => ({ ...query, key: some }))
    : [query];
}

const joinFacts = (first: FactPage, second: FactPage): FactPage => ({
  ...second,
  facts: [...first.facts, ...second.facts],
});

function fittingInUrls(parameter: string, ids: string[]): string[][] {
  const parts: string[][] = [];
  let room = 0;
  for (const id of ids) {
    const characters = queryString({ [parameter]: id }).length;
    if (characters > room) {
      parts.push([]);
      room = LIST_CHARACTERS;
    }
    parts.at(-1)?.push(id);
    room -= characters;
  }
  return parts;
}
