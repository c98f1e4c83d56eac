// What both `sumbucket` and `sumbucket/worker` export.
export { type ErrorCode, SumbucketError } from "../core/errors.ts";
export type { PolicySettings } from "../core/policy.ts";
export type { Config } from "../host/settings.ts";
export { type Email, PermanentSendError, type Send, type SendContext } from "../mail/email.ts";
export type { SumbucketApi } from "./api.ts";
export { NotStoredError } from "./push.ts";
export type {
  AccountSettings,
  AccountStatus,
  EmailPage,
  EmailQuery,
  EmailSummary,
  EventPage,
  EventQuery,
  FlushResult,
  PushResult,
  StreamStatus,
  SumbucketEvent,
} from "./schemas.ts";
