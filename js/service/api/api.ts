// Every operation, once. Its typed method, its route, the client's method and its entry in
// /openapi.json all follow from its row, and the comment above the row describes it in each.
import type { Methods, Table } from "./operation.ts";

const ACCOUNT = {
  /**
   * Posts events, and answers once they are on disk. Bad input stores none of them, and a refusal
   * lists in `notStored` those to send again.
   */
  push: { route: "POST /v1/events", items: "eventSchema", gives: "pushResultSchema", status: 202 },
  /** What is pending, when it goes and why. An unknown account is `not-found`. */
  status: { route: "GET /v1/accounts/{account}", gives: "accountStatusSchema" },
  /** The status of up to 500 accounts. */
  statusOfAll: { route: "GET /v1/status", isOfMany: true, gives: "statusListSchema" },
  /** Changes an account's address, destinations, settings or rules, creating the account if need be. */
  update: {
    route: "PATCH /v1/accounts/{account}",
    body: "accountSettingsSchema",
    gives: "accountStatusSchema",
  },
  /** Sends one message there at once, and says whether it was taken. It counts nowhere. */
  testDestination: {
    route: "POST /v1/accounts/{account}/destinations/{destination}/test",
    gives: "testResultSchema",
  },
  /** Sends what is pending now, and retries failing mail now. */
  flush: { route: "POST /v1/accounts/{account}/flush", gives: "flushResultSchema", status: 202 },
  /** Withdraws events, by id or by group, that are still waiting in a bucket or for their time. */
  cancel: {
    route: "POST /v1/accounts/{account}/cancel",
    body: "selectionSchema",
    gives: "cancelResultSchema",
  },
  /** One fact's current value. An unknown key is `not-found`. */
  fact: { route: "GET /v1/accounts/{account}/facts/{key}", gives: "factSchema" },
  /** The account's current facts, in key order. */
  facts: {
    route: "GET /v1/accounts/{account}/facts",
    query: "factQuerySchema",
    gives: "factPageSchema",
  },
  /** The current facts of up to 500 accounts. */
  factsOfAll: {
    route: "GET /v1/facts",
    isOfMany: true,
    query: "factQuerySchema",
    gives: "factListSchema",
  },
  /** The account's rules, and whether each holds now. */
  rules: { route: "GET /v1/accounts/{account}/rules", gives: "ruleListSchema" },
  /** The account's emails, newest first, until `retention` ends. */
  emails: {
    route: "GET /v1/accounts/{account}/emails",
    query: "emailQuerySchema",
    gives: "emailPageSchema",
  },
  /** The kinds of one email, and its events, oldest first: all, or by kind or text. */
  events: {
    route: "GET /v1/accounts/{account}/emails/{email}/events",
    query: "eventQuerySchema",
    gives: "eventPageSchema",
  },
  /** What happened to the event with this id: which email, when, why then, and the answer. */
  eventHistory: {
    route: "GET /v1/accounts/{account}/events/{eventId}",
    gives: "eventHistorySchema",
  },
  /** Queues a failed email again, for the account's present address. */
  resend: { route: "POST /v1/accounts/{account}/emails/{email}/resend" },
} as const satisfies Table;

const TRACE = {
  /** The stored events, as a trace for replay and tune. */
  traceAccount: { route: "GET /v1/accounts/{account}/trace", gives: "text/csv", method: "trace" },
  /** The events of one email, as a trace. */
  traceEmail: {
    route: "GET /v1/accounts/{account}/emails/{email}/trace",
    gives: "text/csv",
    method: "trace",
  },
} as const satisfies Table;

const KINDS = {
  /** The kinds of event that the account's streams remember, with their rates. */
  kinds: {
    route: "GET /v1/accounts/{account}/kinds",
    query: "kindQuerySchema",
    gives: "kindPageSchema",
  },
  /** Reads old events into a stream's memory, creating the account if need be. It sends nothing. */
  learn: {
    route: "POST /v1/accounts/{account}/kinds/learn",
    body: "lessonSchema",
    gives: "learnResultSchema",
  },
  /** Mutes a remembered kind, up to the highest level that it has had. */
  muteKind: { route: "PUT /v1/accounts/{account}/kinds/{kind}/mute" },
  /** Undoes that. */
  unmuteKind: { route: "DELETE /v1/accounts/{account}/kinds/{kind}/mute" },
  /** Forgets a kind, so that its next event can be new. */
  forgetKind: { route: "DELETE /v1/accounts/{account}/kinds/{kind}" },
} as const satisfies Table;

const PERSONAL = {
  /** Erases the account, with its pending events and its topic subscriptions. Safe to repeat. */
  erase: { route: "DELETE /v1/accounts/{account}" },
  /** All that is held on the account, as one JSON document. */
  exportAccount: { route: "GET /v1/accounts/{account}/export", gives: "application/json" },
  /** The topics that the account has subscribed to. */
  accountTopics: { route: "GET /v1/accounts/{account}/topics", gives: "accountTopicsSchema" },
} as const satisfies Table;

const BELL = {
  /** A token with which a browser reads and marks this account's feed, and sets its modes, for an hour. */
  feedToken: { route: "POST /v1/accounts/{account}/feed-token", gives: "feedTokenSchema" },
  /** The events that have not been emailed yet, stream by stream. */
  pending: {
    route: "GET /v1/accounts/{account}/pending",
    query: "pendingQuerySchema",
    gives: "pendingPageSchema",
  },
  /** The events that wait for their `sendAt`, request by request. */
  scheduled: {
    route: "GET /v1/accounts/{account}/scheduled",
    query: "pendingQuerySchema",
    gives: "scheduledPageSchema",
  },
  /** Marks events as seen in the app, so that they are not emailed. */
  markSeen: {
    route: "POST /v1/accounts/{account}/seen",
    body: "seenMarksSchema",
    gives: "seenResultSchema",
  },
} as const satisfies Table;

const TENANT = {
  /** Replaces a tenant's settings whole. They take effect everywhere within a minute. */
  putTenant: { route: "PUT /v1/tenants/{tenant}", body: "tenantSchema", gives: "tenantSchema" },
  /** A tenant's settings. An unknown one is `not-found`. */
  tenant: { route: "GET /v1/tenants/{tenant}", gives: "tenantSchema" },
  /** Erases a tenant's settings. Its accounts then have the deployment's. */
  eraseTenant: { route: "DELETE /v1/tenants/{tenant}" },
} as const satisfies Table;

const PREVIEW = {
  /** Renders sample events, or an account's pending ones, and sends nothing. */
  preview: { route: "POST /v1/preview", body: "previewRequestSchema", gives: "previewSchema" },
} as const satisfies Table;

const TOPIC = {
  /** Answers once the batch is on disk. It then reaches every subscriber that watches any of it. */
  publish: {
    route: "POST /v1/topics/{topic}/events",
    items: "topicEventSchema",
    gives: "pushResultSchema",
    status: 202,
  },
  /** Adds up to 10,000 subscribers, or replaces what they watch. Safe to repeat. */
  subscribe: {
    route: "POST /v1/topics/{topic}/subscribers",
    items: "subscriptionSchema",
    gives: "subscribeResultSchema",
  },
  /** Removes a subscriber. */
  unsubscribe: {
    route: "DELETE /v1/topics/{topic}/subscribers/{subscriber}",
    gives: "subscribeResultSchema",
  },
  /** The subscribers, in account order. */
  subscribers: {
    route: "GET /v1/topics/{topic}/subscribers",
    query: "subscriberQuerySchema",
    gives: "subscriberPageSchema",
  },
  /** How far the fan-out has come. */
  topicStatus: { route: "GET /v1/topics/{topic}", gives: "topicStatusSchema" },
  /** The topic's current facts, in key order. */
  topicFacts: {
    route: "GET /v1/topics/{topic}/facts",
    query: "factQuerySchema",
    gives: "factPageSchema",
  },
  /** Erases the topic, with its subscribers and what they have yet to get. */
  eraseTopic: { route: "DELETE /v1/topics/{topic}" },
} as const satisfies Table;

const RECIPIENT = {
  /** Unsubscribes the account's present address, as its link would. What was pending is withdrawn. */
  optOut: { route: "PUT /v1/accounts/{account}/opt-out" },
  /** Subscribes the account's address again. */
  optIn: { route: "DELETE /v1/accounts/{account}/opt-out" },
  /** Stops all mail to an address, from every account. */
  suppress: { route: "PUT /v1/suppressions/{address}", optionalBody: "suppressionInputSchema" },
  /** Why an address is suppressed. One that is not is `not-found`. */
  suppression: { route: "GET /v1/suppressions/{address}", gives: "suppressionSchema" },
  /** Allows mail to an address again. */
  unsuppress: { route: "DELETE /v1/suppressions/{address}" },
} as const satisfies Table;

const SENDING = {
  /** The pace of sending, and any trouble with the provider. */
  mailerStatus: { route: "GET /v1/mailer", gives: "mailerStatusSchema" },
  /** The accounts that were active within `retention`, busiest first. Up to a minute behind. */
  accounts: {
    route: "GET /v1/accounts",
    query: "accountQuerySchema",
    gives: "accountListingSchema",
  },
  /** Stops all but test messages, to every destination, within two seconds. Events are still taken in. */
  holdSending: { route: "PUT /v1/hold" },
  /** Releases the hold. What is due goes in two seconds. */
  resumeSending: { route: "DELETE /v1/hold" },
} as const satisfies Table;

const FAILURES = {
  /** Deliveries that have failed or are held, across all accounts. Up to a minute behind. */
  failures: { route: "GET /v1/failures", query: "failureQuerySchema", gives: "failurePageSchema" },
  /** Tries up to 500 deliveries again now. */
  retryFailures: {
    route: "POST /v1/failures/retry",
    body: "retrySelectionSchema",
    gives: "retryResultSchema",
  },
} as const satisfies Table;

const LISTINGS = {
  /** Every account that has something stored, dormant ones too. */
  allAccounts: {
    route: "GET /v1/all-accounts",
    query: "listQuerySchema",
    gives: "accountPageSchema",
  },
  /** Every topic. */
  topics: { route: "GET /v1/topics", query: "listQuerySchema", gives: "topicPageSchema" },
  /** Every suppressed address, by its hash. */
  suppressions: {
    route: "GET /v1/suppressions",
    query: "listQuerySchema",
    gives: "suppressionPageSchema",
  },
} as const satisfies Table;

/** All are POST, which only the full token may call. */
const MOVING = {
  /** The next part of the whole deployment, for `sumbucket export`. */
  exportPart: {
    route: "POST /v1/export",
    optionalBody: "exportRequestSchema",
    gives: "exportPartSchema",
  },
  /** Loads the next part, for `sumbucket import`. It trusts the caller to have checked the whole file. */
  importPart: { route: "POST /v1/import", body: "importPartSchema", gives: "importResultSchema" },
  /** Puts names to the Durable Objects of release 0.1.0. */
  findObjects: {
    route: "POST /v1/export/objects",
    body: "objectSearchSchema",
    gives: "objectSearchResultSchema",
  },
} as const satisfies Table;

const MONITORING = {
  /** Whether storage answers within 2 s. If not, the error is `overloaded`. */
  health: { route: "GET /healthz", gives: "healthSchema" },
  /** Metrics in Prometheus's text format. */
  metrics: { route: "GET /metrics", gives: "text/plain" },
  /** How the service is set up, without its secrets. */
  deployment: { route: "GET /v1/deployment", gives: "deploymentInfoSchema" },
} as const satisfies Table;

const SOURCE = {
  /** The configured webhook sources. Deliveries reach them through `fetch` or the middleware. */
  sources: { route: "GET /v1/sources", gives: "sourceListSchema" },
  /** What the source refused, and why. An unknown one is `not-found`. */
  refusals: { route: "GET /v1/sources/{source}/refusals", gives: "refusalListSchema" },
  /** Forgets a source's refusals. */
  clearRefusals: { route: "DELETE /v1/sources/{source}/refusals" },
} as const satisfies Table;

const ALERTS = {
  /** What is firing or flapping, since when, who was told, and who acknowledged it. */
  alerts: {
    route: "GET /v1/sources/{source}/alerts",
    query: "alertQuerySchema",
    gives: "alertPageSchema",
  },
  /** Stops an alert's reminders and its escalation, until it next fires. Safe to repeat. */
  acknowledge: {
    route: "POST /v1/sources/{source}/alerts/{alert}/ack",
    optionalBody: "acknowledgementSchema",
    gives: "alertSchema",
  },
  /** Keeps the alerts that match from being told, for a while. A repeat moves its end. */
  silenceSource: {
    route: "POST /v1/sources/{source}/silences",
    body: "sourceSilenceInputSchema",
    gives: "sourceSilenceSchema",
  },
  /** The source's silences that have not ended. */
  sourceSilences: { route: "GET /v1/sources/{source}/silences", gives: "sourceSilenceListSchema" },
  /** Ends a silence now. What still fires is told. */
  endSourceSilence: { route: "DELETE /v1/sources/{source}/silences/{silence}" },
} as const satisfies Table;

const ACCOUNT_SILENCES = {
  /** Mutes the events that match and come in a span of time. A repeat moves its end. */
  silenceAccount: {
    route: "POST /v1/accounts/{account}/silences",
    body: "accountSilenceInputSchema",
    gives: "accountSilenceSchema",
  },
  /** The account's silences that have not ended. */
  accountSilences: {
    route: "GET /v1/accounts/{account}/silences",
    gives: "accountSilenceListSchema",
  },
  /** Ends a silence now. The alerts that it kept back, and that still fire, are told. */
  endAccountSilence: { route: "DELETE /v1/accounts/{account}/silences/{silence}" },
} as const satisfies Table;

const SCALING = {
  /** The stored scaling schedules, each with its state and target. */
  schedules: { route: "GET /v1/schedules", gives: "scheduleListSchema" },
  /** A schedule's settings, last step, failures and log. An unknown one is `not-found`. */
  schedule: { route: "GET /v1/schedules/{schedule}", gives: "scheduleStatusSchema" },
  /** Changes a schedule, creating it as a dry run if need be. A step follows at once. */
  updateSchedule: {
    route: "PATCH /v1/schedules/{schedule}",
    body: "scheduleSettingsSchema",
    gives: "scheduleStatusSchema",
  },
  /** Replaces a schedule's windows with those of a schedule file. A step follows at once. */
  replaceWindows: {
    route: "PUT /v1/schedules/{schedule}/windows",
    body: "scheduleSchema",
    gives: "scheduleStatusSchema",
  },
  /** Erases a schedule and its load. What runs is left as it is. */
  eraseSchedule: { route: "DELETE /v1/schedules/{schedule}" },
  /** Pauses every schedule. */
  pauseScaling: { route: "PUT /v1/scaling/pause" },
  /** Ends the pause of every schedule. */
  resumeScaling: { route: "DELETE /v1/scaling/pause" },
  /** What the schedule asks for now, as KEDA's metrics-api reads it. A pause freezes it. */
  scalingTarget: { route: "GET /v1/schedules/{schedule}/target", gives: "dueSchema" },
  /** Takes a step now, unless paused. A call that failed is in the status's `error`. */
  stepSchedule: {
    route: "POST /v1/schedules/{schedule}/step",
    optionalBody: "stepOptionsSchema",
    gives: "scheduleStatusSchema",
  },
  /** Adds up to 10,000 samples, from which the schedule is planned daily. Safe to repeat. */
  addLoad: {
    route: "POST /v1/schedules/{schedule}/load",
    items: "loadSampleSchema",
    gives: "loadResultSchema",
    status: 202,
  },
  /** Forgets the samples, and the windows that were planned from them. */
  clearLoad: { route: "DELETE /v1/schedules/{schedule}/load" },
  /** The plan that the samples give now, with its working. */
  schedulePlan: { route: "GET /v1/schedules/{schedule}/plan", gives: "planSchema" },
  /** The service's own load, the senders it needs, and where the rate limit will be passed. */
  senderPlan: {
    route: "GET /v1/capacity",
    query: "capacityQuerySchema",
    gives: "senderPlanSchema",
  },
} as const satisfies Table;

const BY_METHOD = {
  ...ACCOUNT,
  ...PERSONAL,
  ...KINDS,
  ...BELL,
  ...TENANT,
  ...PREVIEW,
  ...TOPIC,
  ...RECIPIENT,
  ...SENDING,
  ...FAILURES,
  ...LISTINGS,
  ...MOVING,
  ...MONITORING,
  ...SOURCE,
  ...ALERTS,
  ...ACCOUNT_SILENCES,
  ...SCALING,
};
export const OPERATIONS: Table = { ...BY_METHOD, ...TRACE };

interface TraceApi {
  /** CSV for `sumbucket replay` and `sumbucket tune`: all stored events, or one email's. */
  trace(account: string, email?: number): Promise<ReadableStream<Uint8Array>>;
}

/** All that the HTTP API offers. Expected failures reject with a `SumbucketError`. */
export interface SumbucketApi extends Methods<typeof BY_METHOD>, TraceApi {}

export type AccountApi = Methods<typeof ACCOUNT> & TraceApi;
export type KindsApi = Methods<typeof KINDS>;
export type PersonalApi = Methods<typeof PERSONAL>;
export type BellApi = Methods<typeof BELL>;
export type TenantApi = Methods<typeof TENANT>;
export type PreviewApi = Methods<typeof PREVIEW>;
export type TopicApi = Methods<typeof TOPIC>;
export type RecipientApi = Methods<typeof RECIPIENT>;
export type OperationsApi = Methods<typeof SENDING>;
export type FailuresApi = Methods<typeof FAILURES>;
export type ListingsApi = Methods<typeof LISTINGS>;
export type MonitoringApi = Methods<typeof MONITORING>;
export type SourceApi = Methods<typeof SOURCE>;
export type AlertsApi = Methods<typeof ALERTS>;
export type AccountSilencesApi = Methods<typeof ACCOUNT_SILENCES>;
export type ScalingApi = Methods<typeof SCALING>;
