/** The limits of one request. The core holds those of one account. */
export const LIMITS = {
  requestBytes: 5 * 1024 * 1024,
  eventsPerRequest: 10_000,
  accountsPerRequest: 500,
  eventBytes: 64 * 1024,
  nesting: 32,
  /** Of all the lists and records in one value. An import's part can hold nearly this many. */
  entries: 150_000,
  /** In one change to an account: enough to remove all that it may have, and add as many. */
  changed: { streams: 200, destinations: 100, rules: 2000 },
  policySettings: 100,
  /** With its kind in front, an account or topic must fit a Durable Object's name of 1,024 bytes. */
  nameCharacters: 256,
  idCharacters: 512,
  /** The totals of dropped events, 100 types in each of 100 streams, must fit the head record. */
  typeBytes: 128,
  streamCharacters: 64,
  subscriptionsPerRequest: 10_000,
  /** Of keys, and of types, that one subscriber lists. */
  filterEntries: 200,
  stepsPerRule: 200,
  /** Of the rules in one change. The core keeps no more for an account. */
  ruleCharacters: 900_000,
  /** That one destination lists. */
  streams: 100,
  sendsPerSecond: { min: 0.001, max: 500 },
  /** Ids, or groups, in one request to mark them seen. */
  marks: 1000,
  accountDataBytes: 4096,
  /** Of a deployment, or of a tenant. Each of an account's turns reads its tenant's. */
  categories: 50,
  categoryTypes: 100,
  categoryCharacters: 64_000,
  defaultDestinations: 11,
  labelCharacters: 80,
  labelLanguages: 50,
  /** Of an event for later, and of a pause. */
  daysAhead: 366,
  mutedTypes: 100,
  mutedKinds: 100,
  patternCharacters: 300,
  searchCharacters: 200,
  /** A token or a signing key shorter than this is warned of. */
  safeKeyCharacters: 24,
} as const;
