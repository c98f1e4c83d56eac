// All that the host asks of a runtime. Adapters store opaque records and know no event field.

import type { Deliver } from "../core/generated/messages.ts";

export interface ActorId {
  kind: string;
  name: string;
}

/** The one name under which a runtime stores and finds an actor. */
export const actorKey = ({ kind, name }: ActorId): string => `${kind}:${name}`;

export function actorIdOf(key: string): ActorId {
  const kind = key.slice(0, key.indexOf(":"));
  return { kind, name: key.slice(kind.length + 1) };
}

/** From `from` up to, and without, `to`. Keys are whole numbers from 1 to 2^53. */
export interface KeyRange {
  from: number;
  to: number;
}

export interface ReadRequest extends KeyRange {
  limit: number;
  maxBytes: number;
}

export interface StoredRecord {
  key: number;
  bytes: Uint8Array;
}

export interface Writes {
  /** Null erases the actor, with all its records and its wake-up call. */
  head: Uint8Array | null;
  /** Applied before `puts`. */
  deletes: KeyRange[];
  puts: StoredRecord[];
  /** The index lists it for as long as it lasts, so a store need not. */
  isFleeting?: boolean;
}

export interface Loaded {
  /** 0, with no head, for an actor that has nothing stored. */
  version: number;
  head: Uint8Array | null;
}

/** One actor's records. Loading and reading write nothing. */
export interface Storage {
  load(): Promise<Loaded>;
  /** In key order, up to `limit` records, ending with the one that reaches `maxBytes`. */
  read(request: ReadRequest): Promise<StoredRecord[]>;
  /**
   * Applies all or nothing, and returns the new version. It is on disk before any reply or email
   * leaves the actor. The actor's `wake` is called at `wakeAtMs`, after a restart too, and may be
   * called early or twice. Throws if the stored version is another.
   */
  commit(expectedVersion: number, writes: Writes, wakeAtMs: number | null): Promise<number>;
  /**
   * Only on storage that several processes share, whose other methods work only within `work`. Runs
   * it after earlier work, with every other process kept out, and gives it the actor's time. It
   * settles once all that `work` saw or committed is on disk, and rejects if that is in doubt.
   */
  exclusively?<Value>(work: (nowMs: number) => Promise<Value>): Promise<Value>;
  /**
   * Notes that a message has come which can share a turn. Resolves, with all others that wait, once
   * they have stopped coming, or soon in any case.
   */
  lull?(): Promise<void>;
  onFailedCommit?(writes: Writes): void;
}

export interface NamePage {
  names: string[];
  /** Gives the next page. Only the directory that made it can read it. */
  after: string | null;
}

/** The actors that have something stored. One that is there throughout is listed exactly once. */
export interface Directory {
  list(kind: string, after: string, limit: number): Promise<NamePage>;
}

/** The order of SQLite, PostgreSQL and the core, which is not that of `<`. */
export const byBytes = (a: string, b: string): number =>
  Buffer.compare(Buffer.from(a), Buffer.from(b));

/** From keys in order, of which there are `limit` unless they are the last. */
export function namePage(kind: string, keys: string[], limit: number): NamePage {
  const names = keys.slice(0, limit).map((key) => key.slice(kind.length + 1));
  return { names, after: names.length < limit ? null : (names.at(-1) as string) };
}

/** The keys of a kind's actors after this name lie between these two. */
export const keysAfter = (kind: string, name: string): [string, string] => [
  actorKey({ kind, name }),
  `${kind};`,
];

export interface WakeUp {
  /** Asks for another call after a `wake` that could not commit. */
  retryAt(atMs: number): Promise<void>;
  /** Keeps the actor in memory until `work`, which never rejects, is done. */
  stayAwakeFor(work: Promise<unknown>): void;
}

/** Messages between actors. Strings, since they cross Durable Object RPC fastest. */
export interface Messenger {
  /** A call that may have failed in transit is made again, unless it is to be made `atMostOnce`. */
  call(to: ActorId, operation: string, payload: string, atMostOnce?: boolean): Promise<string>;
  /** Where a request may make only so many calls: see relay.ts. */
  hasRelays?: boolean;
}

export interface SendRoom {
  left(): { sendRoom: number; urgentRoom: number; isBehind: boolean };
  /** A negative count gives room back. */
  take(count: number): void;
}

export interface Ports {
  storage: Storage;
  wakeUp: WakeUp;
  messenger: Messenger;
  /** Where actors share a limit on sends. */
  sendRoom?: SendRoom;
}

/** What the service gives an actor, on every runtime. */
export interface Outside {
  /** `json` is the core's Deployment. The core keeps it under `id`. */
  deployment: { id: number; json: string };
  isNameAnAddress: boolean;
  /** The clock, in milliseconds. */
  now: () => number;
  /** The name of the actor of this kind that answers for an address, or for an account. */
  deriveName(kind: string, subject: string): string;
  render(
    channel: string,
    draft: unknown,
  ): Promise<{ frozen?: string; error?: string; warning?: string | undefined }>;
  /** Resolves to that tenant's reply to `policy`, which may be a little old. Never rejects. */
  tenantPolicy(tenant: string): Promise<string>;
  /** Resolves to a reply. */
  deliver(
    channel: string,
    frozen: string,
    context: Pick<Deliver, "attempt" | "via" | "target"> & { signal: AbortSignal },
  ): Promise<string>;
}

/** What a runtime drives. */
export interface Actor {
  /** Resolves to a reply in the form of replies.ts, for expected failures too. */
  receive(operation: string, payload: string): Promise<string>;
  /** Rejects only if `retryAt` does. Sends go on afterwards, under `stayAwakeFor`. */
  wake(): Promise<void>;
  /** Optional to call: frees cached memory early. */
  release(): void;
}

export class VersionConflict extends Error {
  constructor() {
    super("Another writer changed this actor's storage");
  }
}

/** The start of `records` that a ReadRequest's `maxBytes` allows. Reads no further than that. */
export function withinBytes<T>(
  records: Iterable<T>,
  maxBytes: number,
  bytesOf: (record: T) => number,
): T[] {
  const page: T[] = [];
  let pageBytes = 0;
  for (const record of records) {
    page.push(record);
    pageBytes += bytesOf(record);
    if (pageBytes >= maxBytes) break;
  }
  return page;
}
