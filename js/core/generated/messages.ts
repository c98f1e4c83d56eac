// Written by tools/write_types.cpp, from each type's `fields`.

export interface Kinds {
  account: {
    erase: { args: null; value: null };
    ingest: { args: string; value: IntakeResult };
    cancel: { args: CancelRequestInput; value: number };
    configure: { args: SettingsChangeInput; value: AccountStatus };
    flush: { args: null; value: number };
    resend: { args: number; value: null };
    retry: { args: number; value: null };
    askAddress: { args: null; value: null };
    test: { args: string; value: Outcome };
    seen: { args: SeenRequestInput; value: number };
    markFeed: { args: FeedMarksInput; value: number };
    silence: { args: AccountSilenceInput; value: null };
    endSilence: { args: string; value: null };
    silences: { args: null; value: Array<string> };
    openFeed: { args: null; value: number };
    scheduled: { args: PendingQueryInput; value: ScheduledPage };
    learn: { args: LessonInput; value: number };
    forgetKind: { args: KindNameInput; value: null };
    kinds: { args: KindQueryInput; value: KindPage };
    feed: { args: FeedQueryInput; value: FeedListing };
    feedAccess: { args: null; value: number };
    pending: { args: PendingQueryInput; value: PendingPage };
    draft: { args: string | null; value: Draft };
    status: { args: null; value: AccountStatus };
    recipient: { args: null; value: Recipient };
    facts: { args: FactQueryInput; value: FactPage };
    rules: { args: null; value: Array<RuleStatus> };
    emails: { args: EmailQueryInput; value: EmailPage };
    events: { args: EventQueryInput; value: EventPage };
    lookUp: { args: LookupRequestInput; value: EventHistory };
    trace: { args: TraceQueryInput; value: TracePage };
    failures: { args: FailureQueryInput; value: Array<FailedDelivery> };
    isSending: { args: null; value: boolean };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  address: {
    erase: { args: null; value: null };
    read: { args: AddressQueryInput; value: AddressStatus };
    optOut: { args: OptOutInput; value: null };
    suppress: { args: SuppressionChangeInput; value: null };
    notify: { args: NoticeInput; value: null };
    absorb: { args: string; value: null };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  alerts: {
    erase: { args: null; value: null };
    report: { args: Array<AlertReportInput>; value: AlertRound };
    acknowledge: { args: AlertSelectionInput; value: Array<Alert> };
    silence: { args: SilenceInput; value: null };
    endSilence: { args: string; value: null };
    list: { args: AlertQueryInput; value: AlertList };
    find: { args: AlertSelectionInput; value: Array<Alert> };
    silences: { args: null; value: Array<Silence> };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  control: {
    erase: { args: null; value: null };
    setHold: { args: boolean; value: ControlHead };
    noteMemberships: { args: null; value: null };
    beginImport: { args: string; value: ControlHead };
    endImport: { args: null; value: ControlHead };
    hold: { args: null; value: Hold };
    read: { args: null; value: ControlHead };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  inbox: {
    erase: { args: null; value: null };
    add: { args: unknown; value: null };
    forget: { args: string; value: null };
    list: { args: null; value: Array<InboxEntry> };
    open: { args: number; value: unknown };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  index: {
    erase: { args: null; value: null };
    accounts: { args: ListingQueryInput; value: Listings };
    names: { args: NameQueryInput; value: Array<string> };
    usage: { args: null; value: Array<UsageSlot> };
    totals: { args: null; value: ShardTotals };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  memberships: {
    erase: { args: null; value: null };
    topics: { args: string; value: Array<string> };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  nonce: {
    erase: { args: null; value: null };
    claim: { args: NonceHeadInput; value: boolean };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  pacer: {
    erase: { args: null; value: null };
    status: { args: null; value: Array<PacerStatus> };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  refusals: {
    erase: { args: null; value: null };
    add: { args: RefusedDeliveryInput; value: null };
    addUnverified: { args: UnverifiedCauseInput; value: null };
    addAccepted: { args: AcceptedDeliveryInput; value: null };
    list: { args: null; value: SourceRefusals };
    clear: { args: null; value: null };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  schedules: {
    erase: { args: null; value: null };
    read: { args: null; value: ScheduleRoster };
    add: { args: RosterChangeInput; value: null };
    remove: { args: string; value: null };
    pause: { args: boolean; value: null };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  schedule: {
    erase: { args: null; value: null };
    status: { args: null; value: ScheduleReport };
    target: { args: null; value: ScheduleTarget };
    samples: { args: string; value: Array<number> };
    update: { args: ScheduleChangeInput; value: ScheduleReport };
    step: { args: boolean; value: ScheduleReport };
    addLoad: { args: Array<PostedSampleInput>; value: SamplesTaken };
    clearLoad: { args: null; value: null };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  tenant: {
    erase: { args: null; value: null };
    put: { args: TenantHeadInput; value: null };
    read: { args: null; value: TenantHead | null };
    policy: { args: null; value: TenantPolicy };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
  topic: {
    erase: { args: null; value: null };
    publish: { args: string; value: IntakeResult };
    subscribe: { args: Array<SubscriptionChangeInput>; value: number };
    leave: { args: LeavingInput; value: Departure };
    dissolve: { args: null; value: boolean | null };
    tellMembers: { args: string | null; value: boolean };
    subscriber: { args: string; value: ListedSubscriber | null };
    status: { args: null; value: TopicStatus };
    subscribers: { args: SubscriberQueryInput; value: SubscriberList };
    facts: { args: FactQueryInput; value: FactPage };
    checkMember: { args: string; value: null };
    refresh: { args: null; value: null };
    identify: { args: null; value: number };
  };
}

export const BATCHED: ReadonlySet<string> = new Set([
  "account ingest",
  "index report",
  "pacer ask",
  "pacer settle",
]);

export const HOLD_STALE_MS = 2000;

export const LEVEL_WORDS: ReadonlySet<string> = new Set([
  "trace",
  "debug",
  "info",
  "notice",
  "warn",
  "warning",
  "err",
  "error",
  "severe",
  "crit",
  "critical",
  "fatal",
  "alert",
  "emerg",
  "emergency",
]);

export interface AbsenceInput {
  type: string;
  spanMs: number;
}

export interface AcceptedDelivery {
  at: string;
  delivery: string | null;
  accepted: number;
  duplicates: number;
  ignored: number;
}

export interface AcceptedDeliveryInput {
  at?: string | undefined;
  delivery?: string | null | undefined;
  accepted: number;
  duplicates: number;
  ignored: number;
}

export interface AccountSilenceInput {
  id: string;
  fromMs: number;
  untilMs: number;
  types: Array<string>;
  streams: Array<string>;
  kinds: Array<MutedKindInput>;
  listed: string;
}

export interface AccountStatus {
  address: string | null;
  standing: "subscribed" | "unsubscribed" | "suppressed";
  preferences: Preferences;
  policy: Record<string, number | null>;
  overrides: Array<Override>;
  tenant: string | null;
  locale: string | null;
  data: string | null;
  grid: Array<GridRow>;
  main: string;
  destinations: Array<DestinationStatus>;
}

export interface AccountSummary {
  email: string | null;
  accepted: number;
  pending: number;
  failed: number;
  emails: number;
  error: string | null;
  tenant: string | null;
  isHeld: boolean;
  isUnreachable: boolean;
  hasOthers: boolean;
  isStopped: boolean;
}

export interface Activity {
  fromMs: number;
  binMs: number;
  counts: Array<number>;
}

export interface AddressQueryInput {
  account: string;
}

export interface AddressStatus {
  standing: "subscribed" | "unsubscribed" | "suppressed";
  suppression: Suppression | null;
}

export interface Addressee {
  isTopic: boolean;
  name: string;
}

export interface AddresseeInput {
  isTopic: boolean;
  name: string;
}

export interface Alert {
  id: string;
  number: number;
  labels: Record<string, string>;
  title: string;
  isFlapping: boolean;
  sinceMs: number;
  acknowledgedAtMs: number | null;
  acknowledgedBy: string | null;
  silencedUntilMs: number;
  audiences: Array<Audience>;
}

export interface AlertDraft {
  to: Addressee;
  wordings: Array<AlertWording>;
}

export interface AlertList {
  alerts: Array<Alert>;
  total: number;
  hasMore: boolean;
}

export interface AlertParcel {
  to: Addressee;
  ids: Array<string>;
  marks: Array<number>;
  reply: string;
}

export interface AlertQueryInput {
  sinceMs?: number | undefined;
  number?: number | undefined;
  limit: number;
}

export interface AlertReportInput {
  id: string;
  isFiring: boolean;
  startedAtMs?: number | null | undefined;
  endedAtMs?: number | null | undefined;
  labels: Record<string, string>;
  title?: string | undefined;
  event?: string | undefined;
  to?: AddresseeInput | undefined;
  address?: string | undefined;
  oldKey?: string | undefined;
}

export interface AlertRound {
  parcels: Array<AlertParcel>;
  hasSender: boolean;
  accepted: number;
  duplicates: number;
  firingPushedOut: number;
  limit: number;
}

export interface AlertRulesInput {
  source: string;
  remindMs: number;
  escalateAfterMs: number;
  escalateTo?: AddresseeInput | undefined;
}

export interface AlertSelectionInput {
  firings: Array<NamedFiringInput>;
  by?: string | undefined;
}

export interface AlertWording {
  news: "firing" | "resolved" | "flapping" | "settled" | "reminder" | "escalated" | "acknowledged" | "unsilenced";
  mark: number;
  hasOwnId: boolean;
  isOpen: boolean;
  isRepeat: boolean;
  mayBeUrgent: boolean;
  wasOpen: boolean;
  event: string;
  id: string;
  firing: number;
  address: string;
  sinceMs: number;
  isFlapping: boolean;
  steadyMs: number;
  isAcknowledged: boolean;
  acknowledgedBy: string;
  escalateAfterMs: number;
}

export interface Audience {
  to: Addressee;
  isEscalation: boolean;
  toldAtMs: number | null;
}

export interface BacktestReport {
  coverage: Coverage;
  startMs: number;
  needs: Array<number>;
  scoredSlots: number;
  neededHours: number;
  follow: Trial;
  weekly: Trial;
  baseline: Trial;
  peak: Trial;
}

export interface BlobRecord {
  key: number;
  blob: number;
}

export interface BlobRecordInput {
  key: number;
  blob: number;
}

export interface Breaches {
  unaccounted: number;
  heldAfterQuiet: number;
  overMaxWait: number;
}

export interface Call {
  kind: string;
  name: string;
  operation: string;
  payload: string;
  attachment: number | null;
  isNameDerived: boolean;
  isOrdered: boolean;
}

export interface CancelRequestInput {
  ids: Array<string>;
  groups: Array<string>;
  from?: number | undefined;
  cancelled?: number | undefined;
}

export interface Category {
  name: string;
  label: string;
  types: Array<string>;
  isTransactional: boolean;
  deliver: Record<string, "now" | "batched" | "daily" | "weekly" | "off">;
}

export interface CategoryInput {
  name: string;
  label: string;
  types: Array<string>;
  isTransactional: boolean;
  deliver: Record<string, "now" | "batched" | "daily" | "weekly" | "off">;
}

export interface CategoryTotal {
  name: string;
  label: string;
  types: Array<string>;
  count: number;
}

export interface Choice {
  category: string;
  destination: string;
  mode: "now" | "batched" | "daily" | "weekly" | "off";
}

export interface ChoiceChangeInput {
  category: string;
  destination: string;
  mode?: "now" | "batched" | "daily" | "weekly" | "off" | null | undefined;
}

export interface Choices {
  streams: Array<string>;
  urgentOnly: boolean;
  policy: Record<string, number | null>;
  quietHours: QuietHours | null;
}

export interface Comment {
  name: string;
  text: string;
}

export interface Comparison {
  ours: Score;
  peers: Array<Score>;
  bestTunedPeer: Score;
  optimum: Score;
}

export interface ConditionStepInput {
  op: "==" | "!=" | "<" | "<=" | ">" | ">=" | "all" | "any" | "not";
  fact?: string | undefined;
  json?: string | undefined;
  operands: number;
}

export interface ControlHead {
  heldSinceMs: number | null;
  heldEverywhereAtMs: number | null;
  allListedAtMs: number | null;
  file: string | null;
  isImporting: boolean;
  hasAllMemberships: boolean;
}

export interface Counters {
  accepted: number;
  emailed: number;
  unchanged: number;
  cancelled: number;
  muted: number;
  unsubscribed: number;
  suppressed: number;
  failed: number;
  expired: number;
  duplicates: number;
  dropped: number;
  emails: number;
  deliveries: number;
  evaluations: number;
  seen: number;
}

export interface Coverage {
  startMs: number;
  slots: number;
  knownSlots: number;
  isEnough: boolean;
}

export interface Defaults {
  categories: Array<Category>;
  destinations: string;
}

export interface DefaultsInput {
  categories: Array<CategoryInput>;
  destinations: string;
}

export interface Deliver {
  channel: string;
  via: string;
  target: string;
  frozen: number;
  attempt: number;
}

export interface Departure {
  subscribers: number;
  wave: number | null;
}

export interface DeploymentInput {
  overrides: Array<OverrideInput>;
  defaults?: DefaultsInput | undefined;
  providers?: Array<ProviderInput> | undefined;
  reportsDeliveries?: boolean | undefined;
  isReadOnly?: boolean | undefined;
  retentionMs: number;
  leaseMs?: number | undefined;
  mailerStamp: number;
  senderStamp: number;
  timeZone: string;
  alertRules?: Array<AlertRulesInput> | undefined;
}

export interface DestinationCall {
  destination: unknown;
  order: unknown | null;
}

export interface DestinationChangeInput {
  name: string;
  isRemoved?: boolean | undefined;
  endpoint?: EndpointInput | null | undefined;
  label?: string | undefined;
  streams?: Array<string> | null | undefined;
  urgentOnly?: boolean | null | undefined;
  policy: Record<string, number | null>;
  resetPolicy?: boolean | undefined;
  quietHours?: QuietHoursInput | null | undefined;
}

export interface DestinationStatus {
  name: string;
  channel: string;
  address: string | null;
  state: string;
  choices: Choices;
  pending: number;
  scheduled: number;
  nextSendAtMs: number | null;
  counters: Counters;
  lastError: string | null;
  lastErrorAtMs: number | null;
  streams: Array<StreamStatus>;
}

export interface DigestTime {
  isWeekly: boolean;
  atMs: number;
}

export interface DigestTimeInput {
  isWeekly: boolean;
  atMs: number;
}

export interface Draft {
  channel: string;
  recipient: Recipient;
  email: NumberedEmail;
  categories: Array<CategoryTotal>;
  isDigest: boolean;
  activity: Activity;
  kinds: Array<RankedKind>;
  isActivity: boolean;
  folds: Array<Line>;
  thread: Thread | null;
  facts: Array<Line>;
  groups: Array<Line>;
  urgent: Array<Excerpt>;
  first: Array<Excerpt>;
  newest: Array<Excerpt>;
}

export interface DueQueryInput {
  atMs: number;
  counts: Array<number>;
  windows: Array<ZonedWindowInput>;
}

export interface DueReport {
  servers: number | null;
  inForce: Array<number>;
}

export interface EffectResultInput {
  index: number;
  reply: number;
}

export interface EmailPage {
  emails: Array<NumberedEmail>;
  before: number | null;
}

export interface EmailQueryInput {
  before?: number | undefined;
  state?: "pending" | "sent" | "failed" | "expired" | "muted" | "unsubscribed" | "suppressed" | "cancelled" | "seen" | null | undefined;
  limit: number;
}

export interface EndpointInput {
  channel: string;
  target: string;
  gate: string;
  sendsPerSecond: number;
}

export interface EventHistory {
  state: string;
  atMs: number;
  json: string | null;
  stream: string | null;
  destinations: Array<EventProgress>;
  sendAtMs: number | null;
}

export interface EventPage {
  recipient: Recipient;
  email: NumberedEmail;
  kinds: Array<RankedKind>;
  levels: Array<LevelTotal>;
  isActivity: boolean;
  events: Array<ReadEvent>;
  next: number | null;
}

export interface EventProgress {
  destination: string;
  state: string;
  nextSendAtMs: number | null;
  waitReason: string | null;
  email: NumberedEmail | null;
}

export interface EventQueryInput {
  number: number;
  level?: "debug" | "info" | "warning" | "error" | "critical" | null | undefined;
  value?: string | null | undefined;
  from: number;
  limit: number;
  kind?: number | null | undefined;
  search?: SearchInput | null | undefined;
  showsKinds?: boolean | undefined;
}

export interface Excerpt {
  atMs: number;
  json: string;
  level: "debug" | "info" | "warning" | "error" | "critical" | null;
  kind: number;
}

export interface Fact {
  key: string;
  json: string;
  changedAtMs: number;
}

export interface FactPage {
  facts: Array<Fact>;
  hasMore: boolean;
}

export interface FactQueryInput {
  keys?: Array<string> | undefined;
  prefix?: string | undefined;
  after?: string | undefined;
  limit: number;
}

export interface FailedDelivery {
  number: number | null;
  isFinal: boolean;
  cause: string;
  atMs: number;
  count: number;
  stream: string;
  destination: string;
  provider: string | null;
  error: string | null;
  tenant: string | null;
}

export interface FailureQueryInput {
  sinceMs?: number | undefined;
  untilMs?: number | undefined;
  cause?: string | null | undefined;
  provider?: string | null | undefined;
}

export interface Fault {
  code: "invalid" | "not-found" | "conflict" | "overloaded" | "damaged" | "too-large";
  message: string;
  field: string | null;
}

export interface FeedListing {
  messages: Array<FeedMessage>;
  unseen: number;
  hasMore: boolean;
  recipient: Recipient;
}

export interface FeedMarksInput {
  incarnation: number;
  numbers?: Array<number> | null | undefined;
}

export interface FeedMessage {
  number: number;
  atMs: number;
  isSeen: boolean;
  frozen: string;
  hasPage: boolean;
}

export interface FeedQueryInput {
  incarnation: number;
  before?: number | null | undefined;
  limit: number;
}

export interface GridRow {
  name: string;
  label: string;
  modes: Record<string, "now" | "batched" | "daily" | "weekly" | "off">;
}

export interface Hold {
  sinceMs: number | null;
}

export interface InboxEntry {
  number: number;
  key: string;
  to: string;
  subject: string;
  date: string;
}

export interface IntakeResult {
  accepted: number;
  duplicates: number;
  unchanged: number;
  demoted: number;
  ignoredAddresses: number;
  suppressed: number;
  notStored: Array<number>;
  limit: string | null;
  reaches: boolean;
}

export interface JobSettingsInput {
  threads: number;
  wait?: WaitTargetInput | null | undefined;
  floor: number;
  ceiling: number;
  leadMs: number;
  risk: number;
  sizesByMean: boolean;
  offsets: Array<ZoneOffsetInput>;
}

export interface KeyRange {
  from: number;
  to: number;
}

export interface KindNameInput {
  stream: string;
  number: number;
}

export interface KindPage {
  kinds: Array<KindReport>;
  next: number | null;
}

export interface KindQueryInput {
  stream?: string | null | undefined;
  from?: number | undefined;
}

export interface KindReport {
  number: number;
  stream: string;
  type: string;
  pattern: string;
  hasText: boolean;
  level: "debug" | "info" | "warning" | "error" | "critical" | null;
  count: number;
  firstAtMs: number;
  lastAtMs: number;
  isRoutine: boolean;
  news: "new" | "worse" | "back" | "surge" | null;
  newsAtMs: number | null;
  usualPerHour: number | null;
  peakPerFiveMinutes: number;
  peakPerHour: number;
  days: Array<number>;
  recent: Array<number>;
}

export interface LastScalingStep {
  at: string;
  dryRun: boolean;
  changes: unknown;
}

export interface LeavingInput {
  account: string;
  wave?: number | null | undefined;
}

export interface LessonInput {
  stream: string;
  events: Array<OldEventInput>;
}

export interface LevelTotal {
  level: "debug" | "info" | "warning" | "error" | "critical";
  count: number;
}

export interface Line {
  count: number;
  newest: Excerpt;
  actors: Array<string>;
  actorCount: number;
  hasMoreActors: boolean;
  alerts: Array<Excerpt>;
  isUrgent: boolean;
  isUniform: boolean;
  comments: Array<Comment>;
}

export interface ListedForLater {
  receivedAtMs: number;
  sendAtMs: number;
  json: string;
}

export interface ListedSchedule {
  name: string;
  app: string | null;
}

export interface ListedSetting {
  name: string;
  isDuration: boolean;
  words: Array<string>;
  default: number;
}

export interface ListedSubscriber {
  account: string;
  keys: Array<string>;
  types: Array<string>;
  behind: number;
  error: string | null;
}

export interface Listing {
  account: string;
  summary: AccountSummary;
  reportedAtMs: number;
  recentEvents: number;
}

export interface ListingQueryInput {
  search: string;
  failing: boolean;
  limit: number;
  tenant?: string | null | undefined;
}

export interface Listings {
  busiest: Array<Listing>;
  matches: number;
}

export interface LookupRequestInput {
  id: string;
  from?: number | undefined;
  rows?: Array<number> | undefined;
}

export interface MarketInput {
  share: number;
  aheadMs: number;
}

export interface Message {
  operation: string;
  payload: string | null;
  note: string;
}

export interface MutedKind {
  type: string;
  pattern: string;
  level: "debug" | "info" | "warning" | "error" | "critical" | null;
  only: Array<Pin>;
}

export interface MutedKindInput {
  type: string;
  pattern: string;
  level?: "debug" | "info" | "warning" | "error" | "critical" | null | undefined;
  only: Array<PinInput>;
}

export interface NameQueryInput {
  after: string;
  limit: number;
  troubled?: boolean | undefined;
  tenant?: string | null | undefined;
}

export interface NamedFiringInput {
  id: string;
  firing?: number | null | undefined;
}

export interface NamedTenantInput {
  name: string;
  reply: number;
}

export interface NamedZoneInput {
  name: string;
  offsets: Array<ZoneOffsetInput>;
}

export interface Needs {
  reads: Array<ReadNeed>;
  zones: Array<string>;
  tenants: Array<string>;
  renders: Array<RenderNeed>;
  carried: PageRead | null;
  deployment: boolean;
}

export interface NonceHeadInput {
  event: string;
  untilMs: number;
}

export interface NoticeInput {
  subject: string;
  id: string;
  json: string;
}

export interface Novelty {
  news: "new" | "worse" | "back" | "surge" | null;
  isKnown: boolean;
  isRoutine: boolean;
  absenceMs: number;
  rate: SurgeRate | null;
}

export interface NumberedEmail {
  number: number;
  nonce: number;
  stream: string;
  destination: string;
  tries: Array<Try>;
  state: "pending" | "sent" | "failed" | "expired" | "muted" | "unsubscribed" | "suppressed" | "cancelled" | "seen";
  reason: string;
  count: number;
  newType: string | null;
  hasWaitedRepeats: boolean;
  nextRepeatAtMs: number | null;
  dropped: number;
  positions: number;
  types: Array<TypeTotal>;
  otherCount: number;
  oldestAtMs: number;
  newestAtMs: number;
  closedAtMs: number;
  settledAtMs: number | null;
  address: string | null;
  attempts: number;
  error: string | null;
  response: string | null;
  warning: string | null;
}

export interface Oddity {
  value: string | null;
  lacks: string | null;
  usual: number;
}

export interface OldEventInput {
  atMs?: number | null | undefined;
  type: string;
  title: string;
  level: string;
  actor: string;
  group: string;
}

export interface OptOutInput {
  account: string;
  optedOut: boolean;
  notice?: NoticeInput | undefined;
  deliveryNotice?: NoticeInput | undefined;
}

export interface Outcome {
  kind: "sent" | "retry" | "refused" | "limited" | "held" | "deferred" | "gone";
  text: string;
  retryAfterMs: number;
  tookMs: number;
  mayHaveSent: boolean;
  owner: "provider" | "sender" | "recipient";
}

export interface OutcomeInput {
  kind: "sent" | "retry" | "refused" | "limited" | "held" | "deferred" | "gone";
  text?: string | undefined;
  retryAfterMs?: number | undefined;
  tookMs?: number | undefined;
  mayHaveSent?: boolean | undefined;
  owner?: "provider" | "sender" | "recipient" | undefined;
}

export interface Override {
  stream: string;
  policy: Record<string, number | null>;
  handling: Record<string, number | null>;
}

export interface OverrideChangeInput {
  stream: string;
  policy: Record<string, number | null>;
  handling: Record<string, number | null>;
  resetPolicy?: boolean | undefined;
  resetHandling?: boolean | undefined;
}

export interface OverrideInput {
  stream: string;
  policy: Record<string, number | null>;
  handling: Record<string, number | null>;
}

export interface PacerStatus {
  isChosen: boolean;
  inFlight: number;
  inFlightLimit: number;
  latencyMs: number | null;
  pausedUntilMs: number | null;
  queuedUntilMs: number | null;
  trouble: Trouble | null;
}

export interface PageRead {
  from: number;
  to: number;
  limit: number;
  records: Array<BlobRecord>;
}

export interface PageReadInput {
  from: number;
  to: number;
  limit: number;
  records: Array<BlobRecordInput>;
}

export interface PendingEvent {
  atMs: number;
  json: string;
}

export interface PendingPage {
  events: Array<PendingEvent>;
  next: number | null;
}

export interface PendingQueryInput {
  from: number;
  limit: number;
}

export interface Pin {
  place: number;
  values: Array<string>;
}

export interface PinInput {
  place: number;
  values: Array<string>;
}

export interface PlanReport {
  coverage: Coverage;
  slots: Array<PlannedSlot>;
  windows: Array<Window>;
  rateTrend: number;
  serviceTrend: number;
  serverHours: number;
}

export interface PlanScopeInput {
  markets: Array<MarketInput>;
  isBaseline: boolean;
}

export interface PlannedSlot {
  rate: number;
  serviceSeconds: number;
  busyThreads: number;
  marginThreads: number;
  waitThreads: number;
  need: number;
  servers: number;
  isCapped: boolean;
  running: number;
}

export interface PostedSampleInput {
  process: string;
  atMs: number;
  spanMs: number;
  count: number;
  serviceMs?: number | null | undefined;
}

export interface Preferences {
  timeZone: string | null;
  quietHours: QuietHours | null;
  digest: DigestTime | null;
  mutedTypes: Array<string>;
  mutedKinds: Array<MutedKind>;
  deliver: Array<Choice>;
  pausedUntilMs: number | null;
  digestTimeMs: number;
}

export interface PreferencesChangeInput {
  timeZone?: string | null | undefined;
  quietHours?: QuietHoursInput | null | undefined;
  digest?: DigestTimeInput | null | undefined;
  mutedTypes?: Array<string> | null | undefined;
  mutedKinds?: Array<MutedKindInput> | null | undefined;
  deliver?: Array<ChoiceChangeInput> | undefined;
  digestTimeMs?: number | null | undefined;
  pausedUntilMs?: number | null | undefined;
}

export interface ProviderInput {
  name: string;
  sendsPerSecond: number;
}

export interface QuietHours {
  fromMs: number;
  toMs: number;
}

export interface QuietHoursInput {
  fromMs: number;
  toMs: number;
}

export interface RankedKind {
  number: number;
  type: string;
  pattern: string;
  count: number;
  firstAtMs: number;
  lastAtMs: number;
  level: "debug" | "info" | "warning" | "error" | "critical" | null;
  example: Excerpt;
  isNew: boolean;
  isUniform: boolean;
  isPersonal: boolean;
  oddity: Oddity | null;
  values: Array<Variation>;
  only: Array<Pin>;
  novelty: Novelty;
  turn: number;
  isAboveUsual: boolean;
  hasMixedLevels: boolean;
}

export interface ReadEvent {
  level: "debug" | "info" | "warning" | "error" | "critical" | null;
  index: number;
  atMs: number;
  json: string;
}

export interface ReadNeed {
  from: number;
  to: number;
  limit: number;
  maxBytes: number;
}

export interface ReasonTotal {
  reason: string;
  emails: number;
  events: number;
}

export interface Recipient {
  address: string | null;
  incarnation: number;
  timeZone: string;
  mayUnsubscribe: boolean;
  hasWeeklyDigest: boolean;
  tenant: string | null;
  locale: string | null;
  data: string | null;
}

export interface RefusedDelivery {
  firstAt: string;
  lastAt: string;
  attempts: number;
  code: string;
  detail: string;
  delivery: string | null;
  events: number;
  title: string | null;
  excerpt: string;
}

export interface RefusedDeliveryInput {
  firstAt?: string | undefined;
  lastAt?: string | undefined;
  attempts?: number | undefined;
  code: string;
  detail: string;
  delivery?: string | null | undefined;
  events: number;
  title?: string | null | undefined;
  excerpt: string;
}

export interface RenderNeed {
  number: number;
  channel: string;
  draft: unknown;
}

export interface RenderedInput {
  number: number;
  frozen?: number | null | undefined;
  error?: string | undefined;
  warning?: string | undefined;
}

export interface Renewal {
  message: Message;
  everyMs: number;
  heldMs: number;
}

export interface ReplanAnswerInput {
  windows?: unknown | null | undefined;
  problem?: string | undefined;
  trend?: number | null | undefined;
}

export interface ReplanQuestion {
  process: string;
  samples: Array<number>;
  options: unknown;
  replans: boolean;
  follows: boolean;
  nowMs: number;
}

export interface RosterChangeInput {
  name: string;
  app?: string | null | undefined;
}

export interface RuleInput {
  name: string;
  steps: Array<ConditionStepInput>;
  definition?: string | undefined;
  eventLine?: string | undefined;
  absence?: AbsenceInput | undefined;
  resumedLine?: string | undefined;
}

export interface RuleStatus {
  name: string;
  definition: string;
  holds: boolean;
}

export interface SamplesTaken {
  stored: number;
  tooOld: number;
}

export interface ScalingCallResultInput {
  running?: unknown | undefined;
  failure?: string | undefined;
  status?: number | undefined;
  retryAfterMs?: number | undefined;
}

export interface ScalingDecisionInput {
  order?: unknown | null | undefined;
  memoryBefore: unknown;
  changes: unknown;
  news: Array<string>;
  memory: unknown;
}

export interface ScalingLogLine {
  at: string;
  text: string;
}

export interface ScalingQuestion {
  claims: ScheduleClaims;
  running: unknown;
  memory: unknown;
  dryRun: boolean;
  stepDown: number;
  release: boolean;
}

export interface ScalingTrouble {
  message: string;
  since: string;
  failures: number;
  retryAt: string;
}

export interface ScheduleChangeInput {
  windows?: unknown | null | undefined;
  floor?: unknown | null | undefined;
  destination?: unknown | null | undefined;
  plan?: unknown | null | undefined;
  stepDown?: number | null | undefined;
  dryRun?: boolean | null | undefined;
  paused?: boolean | null | undefined;
}

export interface ScheduleClaims {
  windows: Array<unknown>;
  floor: unknown;
  trend: Record<string, number>;
  atMs: number;
}

export interface ScheduleReport {
  name: string;
  state: string;
  target: Record<string, number>;
  nextStepAt: string | null;
  destination: unknown;
  lastStep: LastScalingStep | null;
  error: ScalingTrouble | null;
  slackError: ScalingTrouble | null;
  dryRun: boolean;
  paused: boolean;
  stepDown: number;
  floor: unknown;
  plan: unknown;
  log: Array<ScalingLogLine>;
  windows: unknown;
  load: Array<ShownLoad>;
}

export interface ScheduleRoster {
  paused: boolean;
  entries: Array<ListedSchedule>;
}

export interface ScheduleTarget {
  at: string;
  target: Record<string, number>;
  causes: unknown;
  unclaimed: unknown;
}

export interface ScheduleTargetInput {
  at: string;
  target: Record<string, number>;
  causes: unknown;
  unclaimed: unknown;
}

export interface ScheduledPage {
  events: Array<ListedForLater>;
  next: number | null;
}

export interface Score {
  name: string;
  settings: string;
  emails: number;
  cost: number;
  costRatio: number;
  loneWaitSeconds: number;
  medianWaitSeconds: number;
  p95WaitSeconds: number;
  longestWaitSeconds: number;
  worstHourEmails: number;
}

export interface SearchInput {
  lower: string;
  upper: string;
}

export interface SeenRequestInput {
  ids: Array<string>;
  groups: Array<string>;
  types: Array<string>;
  all: boolean;
  untilMs?: number | null | undefined;
}

export interface SeriesView {
  samples: Array<number>;
  current: number;
  speed: number;
  acceleration: number;
}

export interface SettingsChangeInput {
  address?: string | null | undefined;
  overrides: Array<OverrideChangeInput>;
  rules: Array<RuleInput>;
  preferences: PreferencesChangeInput;
  destinations?: Array<DestinationChangeInput> | undefined;
  tenant?: string | null | undefined;
  locale?: string | null | undefined;
  data?: string | null | undefined;
}

export interface ShardTotals {
  usage: Usage;
  accounts: number;
  retryingAccounts: number;
  unreachableAccounts: number;
  pending: number;
  failed: number;
}

export interface ShownLoad {
  process: string;
  newestAt: string;
  plannedAt: string | null;
  problem: string | null;
}

export interface Silence {
  id: string;
  fromMs: number;
  untilMs: number;
  author: string | null;
  comment: string | null;
  labels: Record<string, string>;
  alerts: Array<string>;
}

export interface SilenceInput {
  id: string;
  fromMs: number;
  untilMs: number;
  author?: string | null | undefined;
  comment?: string | null | undefined;
  labels: Record<string, string>;
  alerts: Array<string>;
}

export interface SourceCall {
  at: string;
  delivery: string | null;
}

export interface SourceCallInput {
  at?: string | undefined;
  delivery?: string | null | undefined;
}

export interface SourceRefusals {
  refusals: Array<RefusedDelivery>;
  dropped: number;
  unverified: Array<UnverifiedCause>;
  lastAccepted: AcceptedDelivery | null;
}

export interface Step {
  action: "keep" | "raise" | "lower" | "wait" | "hold";
  from: number | null;
  to: number;
  goal: number;
  memory: StepMemory;
  settled: StepMemory;
}

export interface StepCommit {
  head: number | null;
  deletes: Array<KeyRange>;
  puts: Array<BlobRecord>;
  wakeAtMs: number | null;
  isLazy: boolean;
  isFleeting: boolean;
}

export interface StepMemory {
  written: number | null;
  attempted: number | null;
  manual: number | null;
  loweredMs: number | null;
}

export interface StepMemoryInput {
  written?: number | null | undefined;
  attempted?: number | null | undefined;
  manual?: number | null | undefined;
  loweredMs?: number | null | undefined;
}

export interface StepOutput {
  needs: Needs | null;
  commit: StepCommit | null;
  replies: Array<number>;
  next: Task | null;
  tasks: Array<Task>;
}

export interface StepQueryInput {
  nowMs: number;
  target?: number | null | undefined;
  running?: number | null | undefined;
  recentTarget: number;
  stepDown: number;
  releases: boolean;
}

export interface StepRequestInput {
  kind: string;
  name: string;
  isNameAnAddress?: boolean | undefined;
  head?: number | null | undefined;
  operation: string;
  payloads: Array<number>;
  note?: string | undefined;
  results?: Array<EffectResultInput> | undefined;
  isLate?: boolean | undefined;
  nowMs: number;
  random: number;
  cacheToken: number;
  deploymentId: number;
  sendRoom?: number | undefined;
  urgentRoom?: number | undefined;
  isBehind?: boolean | undefined;
  commitError?: string | undefined;
  commitErrorAtMs?: number | undefined;
  pages?: Array<PageReadInput> | undefined;
  zones?: Array<NamedZoneInput> | undefined;
  tenants?: Array<NamedTenantInput> | undefined;
  renderings?: Array<RenderedInput> | undefined;
  deployment?: number | null | undefined;
}

export interface StreamStatus {
  name: string;
  pending: number;
  rate: number;
  bucketSize: number;
  nextSendAtMs: number | null;
  reason: string;
  error: string | null;
  series: SeriesView;
  policy: Record<string, number | null>;
}

export interface SubscriberList {
  subscribers: Array<ListedSubscriber>;
  hasMore: boolean;
}

export interface SubscriberQueryInput {
  after?: string | undefined;
  failing: boolean;
}

export interface SubscriptionChangeInput {
  account: string;
  address?: string | null | undefined;
  keys?: Array<string> | undefined;
  types?: Array<string> | undefined;
}

export interface Summary {
  events: number;
  accounts: number;
  startTime: number;
  endTime: number;
  score: Score;
  largestEmailEvents: number;
  reasons: Array<ReasonTotal>;
  breaches: Breaches;
}

export interface Suppression {
  reason: string;
  detail: string | null;
  atMs: number;
}

export interface SuppressionChangeInput {
  suppression?: SuppressionInput | null | undefined;
  notice?: NoticeInput | undefined;
  deliveryNotice?: NoticeInput | undefined;
}

export interface SuppressionInput {
  reason: string;
  detail?: string | null | undefined;
  atMs?: number | undefined;
}

export interface SurgeRate {
  count: number;
  isHourly: boolean;
  usualPerHour: number;
}

export interface Task {
  calls: Array<Call>;
  deliver: Deliver | null;
  onward: Message | null;
  timeoutMs: number | null;
  patienceMs: number | null;
  renewal: Renewal | null;
  isSend: boolean;
  failureEvent: string;
}

export interface TenantHead {
  json: string;
  policy: TenantPolicy;
}

export interface TenantHeadInput {
  json: string;
  policy: TenantPolicyInput;
}

export interface TenantPolicy {
  policy: Record<string, number | null>;
  senderStamp: number;
  defaults: Defaults;
  isUnread: boolean;
}

export interface TenantPolicyInput {
  policy: Record<string, number | null>;
  senderStamp: number;
  defaults?: DefaultsInput | undefined;
  isUnread?: boolean | undefined;
}

export interface Thread {
  key: string;
  subject: string;
}

export interface TopicCounters {
  accepted: number;
  duplicates: number;
  unchanged: number;
  deliveries: number;
}

export interface TopicStatus {
  subscribers: number;
  failing: number;
  pending: number;
  counters: TopicCounters;
}

export interface TraceNews {
  atMs: number;
  event: number;
  news: "new" | "worse" | "back" | "surge";
}

export interface TracePage {
  rows: Array<TraceRow>;
  next: number | null;
}

export interface TraceQueryInput {
  number?: number | null | undefined;
  from: number;
  withEvents?: boolean | undefined;
}

export interface TraceRow {
  atMs: number;
  stream: string;
  type: string;
  json: string;
}

export interface Trial {
  servers: Array<number>;
  serverHours: number;
  shortSlots: number;
  worstShortfall: number;
}

export interface Trouble {
  kind: "sent" | "retry" | "refused" | "limited" | "held" | "deferred" | "gone";
  message: string;
  sinceMs: number;
  atMs: number;
}

export interface Try {
  provider: string;
  outcome: "sent" | "retry" | "refused" | "limited" | "held" | "deferred" | "gone";
  atMs: number;
}

export interface TunedPart {
  events: number;
  decisions: number;
  costRatioBefore: number;
  costRatioAfter: number;
}

export interface Tuning {
  outcome: "improved" | "no-gain" | "too-little-data";
  policy: Record<string, number | null>;
  splitTime: number;
  decisionsNeeded: number;
  fitted: TunedPart;
  heldBack: TunedPart;
}

export interface TypeTotal {
  type: string;
  count: number;
}

export interface UnverifiedCause {
  firstAt: string;
  lastAt: string;
  attempts: number;
  code: string;
  detail: string;
  delivery: string | null;
  calls: Array<SourceCall>;
}

export interface UnverifiedCauseInput {
  firstAt?: string | undefined;
  lastAt?: string | undefined;
  attempts?: number | undefined;
  code: string;
  detail: string;
  delivery?: string | null | undefined;
  calls?: Array<SourceCallInput> | undefined;
}

export interface Usage {
  events: number;
  emails: number;
  sendingMs: number;
}

export interface UsageSlot {
  startMs: number;
  usage: Usage;
}

export interface ValueCount {
  value: string;
  count: number;
}

export interface Variation {
  sort: "state" | "quantity" | "identifier";
  top: Array<ValueCount>;
  distinct: number;
  hasMore: boolean;
  min: string | null;
  max: string | null;
  isActor: boolean;
}

export interface WaitTargetInput {
  seconds: number;
  share: number;
}

export interface Window {
  days: number;
  startMinute: number;
  endMinute: number;
  servers: number;
}

export interface ZoneOffsetInput {
  fromMs: number;
  offsetMs: number;
}

export interface ZonedWindowInput {
  days: number;
  startMinute: number;
  endMinute: number;
  servers: number;
  offsetMs: number;
}
