import { messageOf, SumbucketError } from "../../core/errors.ts";
import { actorNameSchema, factKeySchema } from "../../core/schemas/common.ts";
import { eventIdSchema, eventSchema, topicEventSchema } from "../../core/schemas/events.ts";
import { validate } from "../../core/schemas/validate.ts";
import { scheduleNameSchema } from "../../planning/scaling/schemas.ts";
import type { SumbucketApi } from "../../service/api/api.ts";
import { canonicalJson } from "../../service/api/event-lines.ts";
import { accountListSchema, emailNumberSchema } from "../../service/api/schemas/accounts.ts";
import {
  type FactList,
  type FactPage,
  type FactQuery,
  factQuerySchema,
} from "../../service/api/schemas/facts.ts";
import { mailboxSchema } from "../../service/api/schemas/recipients.ts";
import { sourceNameSchema } from "../../service/api/schemas/sources.ts";
import type { Courier } from "./courier.ts";
import { post } from "./posting.ts";
import type { Transport } from "./transport.ts";

/** Node and Cloudflare take a URL of 16 KB, and nginx one of 8. A query may hold two lists. */
const LIST_CHARACTERS = 3500;
/** The service gives up on a test message after 25 seconds. */
const TEST_TIMEOUT_MS = 30_000;

// Checked here, since a name such as `..` would lead to another route.
const segment = (name: string, field: string): string =>
  encodeURIComponent(validate(actorNameSchema, name, field));
const account = (id: string): string => `accounts/${segment(id, "account")}`;
const topic = (name: string): string => `topics/${segment(name, "topic")}`;
const email = (id: string, number: number): string =>
  `${account(id)}/emails/${validate(emailNumberSchema, number, "email")}`;
const tenant = (id: string): string =>
  `tenants/${encodeURIComponent(validate(actorNameSchema, id, "tenant"))}`;
const suppression = (address: string): string =>
  `suppressions/${encodeURIComponent(validate(mailboxSchema, address, "email"))}`;
const schedule = (name: string): string =>
  `schedules/${validate(scheduleNameSchema, name, "schedule")}`;
const refusals = (source: string): string =>
  `sources/${validate(sourceNameSchema, source, "source")}/refusals`;

/** A method is its route. Each is `async`, so that bad input rejects rather than throws. */
export function createMethods(transport: Transport, courier: Courier): SumbucketApi {
  const send = <Value>(method: string, path: string, body?: unknown): Promise<Value> =>
    transport.call({ method, path, json: body === undefined ? undefined : jsonOf(body) });
  const get = <Value>(path: string, query: object = {}): Promise<Value> =>
    send("GET", path + queryString(query));
  const csv = (path: string): Promise<ReadableStream<Uint8Array>> =>
    transport.call({ method: "GET", path, streamed: "text/csv" });

  async function getEach<Value>(path: string, ids: string[], query: object = {}) {
    const entries: [string, Value][] = [];
    for (const some of fittingInUrls("account", validate(accountListSchema, ids, "account"))) {
      const reply = await get<{ accounts: object }>(path, { ...query, account: some });
      entries.push(...Object.entries(reply.accounts));
    }
    return { accounts: Object.fromEntries(entries) };
  }

  async function getFacts(path: string, query?: FactQuery): Promise<FactPage> {
    const pages: FactPage[] = [];
    for (const part of partsOf(query)) pages.push(await get(path, part));
    return pages.reduce(joinFacts);
  }

  async function getFactsOfAll(ids: string[], query?: FactQuery): Promise<FactList> {
    const pages = new Map<string, FactPage | null>();
    for (const part of partsOf(query)) {
      const { accounts } = await getEach<FactPage | null>("facts", ids, part);
      for (const [id, page] of Object.entries(accounts)) {
        const earlier = pages.get(id);
        pages.set(id, earlier && page ? joinFacts(earlier, page) : page);
      }
    }
    return { accounts: Object.fromEntries(pages) };
  }

  const api: SumbucketApi = {
    push: (events) => post(courier, "events", events, eventSchema, (event) => event.account),
    status: async (id) => get(account(id)),
    statusOfAll: (ids) => getEach("status", ids),
    update: async (id, settings) => send("PATCH", account(id), settings),
    erase: async (id) => send("DELETE", account(id)),
    exportAccount: async (id) =>
      transport.call({
        method: "GET",
        path: `${account(id)}/export`,
        streamed: "application/json",
      }),
    accountTopics: async (id) => get(`${account(id)}/topics`),
    flush: async (id) => send("POST", `${account(id)}/flush`),
    cancel: async (id, selection) => send("POST", `${account(id)}/cancel`, selection),
    facts: async (id, query) => getFacts(`${account(id)}/facts`, query),
    factsOfAll: getFactsOfAll,
    rules: async (id) => get(`${account(id)}/rules`),
    emails: async (id, query) => get(`${account(id)}/emails`, query),
    events: async (id, number, query) => get(`${email(id, number)}/events`, query),
    eventHistory: async (id, eventId) =>
      get(
        `${account(id)}/events/${encodeURIComponent(validate(eventIdSchema.min(1), eventId, "id"))}`,
      ),
    testDestination: async (id, name) =>
      transport.call({
        method: "POST",
        path: `${account(id)}/destinations/${segment(name, "destination")}/test`,
        isProbe: true,
        leastTimeoutMs: TEST_TIMEOUT_MS,
      }),
    feedToken: async (id) => send("POST", `${account(id)}/feed-token`),
    pending: async (id, query) => get(`${account(id)}/pending`, query),
    markSeen: async (id, marks) => send("POST", `${account(id)}/seen`, marks),
    putTenant: async (id, settings) => send("PUT", tenant(id), settings),
    tenant: async (id) => get(tenant(id)),
    eraseTenant: async (id) => send("DELETE", tenant(id)),
    preview: async (request) => send("POST", "preview", request),
    resend: async (id, number) => send("POST", `${email(id, number)}/resend`),
    trace: async (id, n) => csv(`${n === undefined ? account(id) : email(id, n)}/trace`),

    publish: async (name, events) =>
      post(courier, `${topic(name)}/events`, events, topicEventSchema, () => name),
    subscribe: async (name, list) => send("POST", `${topic(name)}/subscribers`, list),
    unsubscribe: async (name, id) =>
      send("DELETE", `${topic(name)}/subscribers/${segment(id, "account")}`),
    subscribers: async (name, query) => get(`${topic(name)}/subscribers`, query),
    topicStatus: async (name) => get(topic(name)),
    topicFacts: async (name, query) => getFacts(`${topic(name)}/facts`, query),
    eraseTopic: async (name) => send("DELETE", topic(name)),

    optOut: async (id) => send("PUT", `${account(id)}/opt-out`),
    optIn: async (id) => send("DELETE", `${account(id)}/opt-out`),
    suppress: async (address, details) => send("PUT", suppression(address), details),
    unsuppress: async (address) => send("DELETE", suppression(address)),
    suppression: async (address) => get(suppression(address)),

    schedules: async () => get("schedules"),
    schedule: async (name) => get(schedule(name)),
    updateSchedule: async (name, settings) => send("PATCH", schedule(name), settings),
    replaceWindows: async (name, windows) => send("PUT", `${schedule(name)}/windows`, windows),
    eraseSchedule: async (name) => send("DELETE", schedule(name)),
    pauseScaling: async () => send("PUT", "scaling/pause"),
    resumeScaling: async () => send("DELETE", "scaling/pause"),
    scalingTarget: async (name) => get(`${schedule(name)}/target`),
    stepSchedule: async (name, options) => send("POST", `${schedule(name)}/step`, options),
    addLoad: async (name, samples) => send("POST", `${schedule(name)}/load`, samples),
    clearLoad: async (name) => send("DELETE", `${schedule(name)}/load`),
    schedulePlan: async (name) => get(`${schedule(name)}/plan`),
    senderPlan: async (query) => get("capacity", query),

    sources: async () => get("sources"),
    refusals: async (source) => get(refusals(source)),
    clearRefusals: async (source) => send("DELETE", refusals(source)),
    health: () => transport.call({ method: "GET", path: "/healthz", isProbe: true }),
    metrics: () => transport.call({ method: "GET", path: "/metrics", isText: true }),
    deployment: async () => get("deployment"),
    mailerStatus: async () => get("mailer"),
    accounts: async (query) => get("accounts", query),
    holdSending: async () => send("PUT", "hold"),
    resumeSending: async () => send("DELETE", "hold"),
    failures: async (query) => get("failures", query),
    retryFailures: async (selection) => send("POST", "failures/retry", selection),

    allAccounts: async (query) => get("all-accounts", query),
    topics: async (query) => get("topics", query),
    suppressions: async (query) => get("suppressions", query),
    exportPart: async (request) => send("POST", "export", request),
    importPart: async (part) => send("POST", "import", part),
    findObjects: async (search) => send("POST", "export/objects", search),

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
