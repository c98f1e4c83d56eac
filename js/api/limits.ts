/** The limits of one request. The core holds those of one account. */
export const LIMITS = {
  requestBytes: 5 * 1024 * 1024,
  eventsPerRequest: 10_000,
  accountsPerRequest: 500,
  eventBytes: 64 * 1024,
  nesting: 32,
  /** With its kind in front, an id must fit a Durable Object's name of 1,024 bytes. */
  accountCharacters: 256,
  idCharacters: 512,
  /** 100 types in each of 100 streams must fit the head record, and so one row of 2 MB. */
  typeBytes: 128,
  streamCharacters: 64,
} as const;
