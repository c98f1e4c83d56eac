// What `sumbucket`, `sumbucket/worker` and `sumbucket/client` all export.

export {
  type Email,
  MailerSetupError,
  PermanentSendError,
  RetryLaterError,
  type Send,
  type SendContext,
} from "../../channels/email/email.ts";
export { type ErrorCode, SumbucketError } from "../../core/errors.ts";
export type { PolicySettings } from "../../core/policy.ts";
export type {
  CancelResult,
  PushResult,
  Selection,
  StoredEvent,
  SumbucketEvent,
  TopicEvent,
} from "../../core/schemas/events.ts";
export type { Due } from "../../planning/capacity/due.ts";
export type { Plan } from "../../planning/capacity/plan-schema.ts";
export type { Schedule } from "../../planning/capacity/schedule.ts";
export type {
  CapacityQuery,
  LoadResult,
  LoadSample,
  ScheduleList,
  ScheduleSettings,
  ScheduleStatus,
  SenderPlan,
  StepOptions,
} from "../../planning/scaling/schemas.ts";
export type { SumbucketApi } from "./api.ts";
export { NotStoredError } from "./not-stored.ts";
export type {
  AccountStatus,
  Counters,
  DestinationStatus,
  EmailPage,
  EmailQuery,
  EmailSummary,
  EventHistory,
  EventPage,
  EventQuery,
  FlushResult,
  StatusList,
  StreamStatus,
} from "./schemas/accounts.ts";
export type { Fact, FactList, FactPage, FactQuery } from "./schemas/facts.ts";
export type { Failure, FailureQuery } from "./schemas/failures.ts";
export type { KindPage, Lesson, RememberedKind } from "./schemas/kinds.ts";
export type { DeploymentInfo, Health } from "./schemas/monitoring.ts";
export type { AccountListing, AccountQuery, MailerStatus } from "./schemas/operations.ts";
export type {
  PendingPage,
  Preview,
  PreviewRequest,
  ScheduledPage,
  SeenMarks,
  Tenant,
} from "./schemas/product.ts";
export type {
  Preferences,
  RecipientChange,
  Suppression,
  SuppressionInput,
} from "./schemas/recipients.ts";
export type { Condition, Rule, RuleList } from "./schemas/rules.ts";
export type { AccountSettings, Config, StreamSettings } from "./schemas/settings.ts";
export type { RefusalList, SourceList, SourceSettings, WebhookResult } from "./schemas/sources.ts";
export type {
  SubscribeResult,
  SubscriberPage,
  SubscriberQuery,
  Subscription,
  TopicStatus,
} from "./schemas/topics.ts";
