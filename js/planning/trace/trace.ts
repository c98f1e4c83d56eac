import { SumbucketError } from "../../core/errors.ts";
import { pickTitles, TitleBuilder, type Titles, titleAt } from "./titles.ts";

/** Both keep the core within WebAssembly's 2 GB. */
export const MAX_EVENTS = 10_000_000;
export const MAX_NAMES = 1_000_000;

/** An index takes a byte. A column with more, or with longer ones, holds something else. */
const MAX_LEVELS = 256;
const LONGEST_LEVEL = 32;

/** The account of events that name none. */
export const DEFAULT_ACCOUNT = "default";

/** Recorded traffic, as `readTrace` returns it: event `i` is entry `i` of each array of numbers. */
export interface Trace extends Titles {
  readonly timesMs: Float64Array;
  readonly accountIndexes: Uint32Array;
  readonly typeIndexes: Uint32Array;
  /** Sorted, so that no result depends on the order of the events. */
  readonly accounts: readonly string[];
  /** The empty text stands for no type. */
  readonly types: readonly string[];
  /** Both are absent when no event has a level. The empty text stands for none. */
  readonly levelIndexes?: Uint8Array;
  readonly levels?: readonly string[];
  /** Likewise. In a title they count as values, and a group's events fold into one line. */
  readonly actorIndexes?: Uint32Array;
  readonly actors?: readonly string[];
  readonly groupIndexes?: Uint32Array;
  readonly groups?: readonly string[];
  /** The titles took too much room, and none was kept. */
  readonly lostTitles?: boolean;
}

/** What a trace may tell of an event, beside its time, account and type. */
export type Wording = { [Name in "title" | "level" | "actor" | "group"]?: string | undefined };

/** A column that most traces lack, so it takes no room until an event fills it. */
class SparseNames {
  #indexes = new Uint32Array(0);
  readonly #names = new Map([["", 0]]);

  /** Past the limit, a new name counts as none. */
  set(event: number, name: string | undefined): void {
    if (!name || (this.#names.size === MAX_NAMES && !this.#names.has(name))) return;
    if (event >= this.#indexes.length)
      this.#indexes = copyInto(new Uint32Array(2 * event + 1), this.#indexes);
    this.#indexes[event] = indexOfName(this.#names, name, "names");
  }

  build(size: number): { indexes: Uint32Array; names: string[] } | undefined {
    if (this.#names.size === 1) return undefined;
    const indexes = copyInto(new Uint32Array(size), this.#indexes.subarray(0, size));
    return { indexes, names: [...this.#names.keys()] };
  }
}

/** Gathers events in 21 bytes each, plus their titles, and each distinct name once. */
export class TraceBuilder {
  #size = 0;
  #timesMs = new Float64Array(1024);
  #accountIndexes = new Uint32Array(1024);
  #typeIndexes = new Uint32Array(1024);
  #levelIndexes = new Uint8Array(1024);
  #titleEnds = new Uint32Array(1024);
  #titles: TitleBuilder | undefined = new TitleBuilder();
  readonly #levels = new Map([["", 0]]);
  readonly #actors = new SparseNames();
  readonly #groups = new SparseNames();
  readonly #accounts = new Map<string, number>();
  readonly #types = new Map<string, number>();

  get size(): number {
    return this.#size;
  }

  add(timeMs: number, account: string, type: string, wording: Wording = {}): void {
    const { title = "", level = "", actor, group } = wording;
    if (this.#size === this.#timesMs.length) this.#grow();
    this.#timesMs[this.#size] = timeMs;
    this.#accountIndexes[this.#size] = indexOfName(this.#accounts, account, "accounts");
    this.#typeIndexes[this.#size] = indexOfName(this.#types, type, "types");
    this.#levelIndexes[this.#size] = this.#indexOfLevel(level);
    this.#actors.set(this.#size, actor);
    this.#groups.set(this.#size, group);
    const titleEnd = this.#titles?.add(title);
    if (titleEnd === undefined) this.#titles = undefined;
    else this.#titleEnds[this.#size] = titleEnd;
    this.#size++;
  }

  correctTime(eventIndex: number, timeMs: number): void {
    this.#timesMs[eventIndex] = timeMs;
  }

  build(): Trace {
    const accounts = [...this.#accounts.keys()].sort();
    const sortedIndexes = new Uint32Array(accounts.length);
    accounts.forEach((name, sorted) => {
      sortedIndexes[this.#accounts.get(name) as number] = sorted;
    });
    const [actors, groups] = [this.#actors.build(this.#size), this.#groups.build(this.#size)];
    return {
      timesMs: this.#timesMs.subarray(0, this.#size),
      accountIndexes: this.#accountIndexes
        .subarray(0, this.#size)
        .map((index) => sortedIndexes[index] as number),
      typeIndexes: this.#typeIndexes.subarray(0, this.#size),
      accounts,
      types: [...this.#types.keys()],
      ...(this.#levels.size > 1 && {
        levelIndexes: this.#levelIndexes.subarray(0, this.#size),
        levels: [...this.#levels.keys()],
      }),
      ...(actors && { actorIndexes: actors.indexes, actors: actors.names }),
      ...(groups && { groupIndexes: groups.indexes, groups: groups.names }),
      ...this.#builtTitles(),
    };
  }

  #builtTitles(): Pick<Trace, keyof Titles | "lostTitles"> {
    const titleBytes = this.#titles?.bytes;
    if (!titleBytes) return { lostTitles: true };
    if (titleBytes.length === 0) return {};
    return { titleBytes, titleEnds: this.#titleEnds.subarray(0, this.#size) };
  }

  #indexOfLevel(level: string): number {
    const hasRoom = this.#levels.size < MAX_LEVELS && level.length <= LONGEST_LEVEL;
    return hasRoom ? indexOfName(this.#levels, level, "levels") : (this.#levels.get(level) ?? 0);
  }

  #grow(): void {
    if (this.#size === MAX_EVENTS) throw tooMany(MAX_EVENTS, "events");
    const capacity = Math.min(2 * this.#size, MAX_EVENTS);
    this.#timesMs = copyInto(new Float64Array(capacity), this.#timesMs);
    this.#accountIndexes = copyInto(new Uint32Array(capacity), this.#accountIndexes);
    this.#typeIndexes = copyInto(new Uint32Array(capacity), this.#typeIndexes);
    this.#levelIndexes = copyInto(new Uint8Array(capacity), this.#levelIndexes);
    this.#titleEnds = copyInto(new Uint32Array(capacity), this.#titleEnds);
  }
}

/** The indexes of one account's events. */
export function eventsOfAccount(trace: Trace, account: string): Uint32Array {
  const wanted = trace.accounts.indexOf(account);
  const all = trace.accountIndexes.map((_, event) => event);
  return all.filter((event) => trace.accountIndexes[event] === wanted);
}

/** One account's events; undefined when it has none. */
export function onlyAccount(trace: Trace, account: string): Trace | undefined {
  if (!trace.accounts.includes(account)) return undefined;
  const own = pickEvents(trace, eventsOfAccount(trace, account));
  return { ...own, accountIndexes: own.accountIndexes.fill(0), accounts: [account] };
}

/** A copy of these events, in this order. */
export function pickEvents(trace: Trace, events: Uint32Array): Trace {
  const { timesMs, accountIndexes, typeIndexes, levelIndexes, actorIndexes, groupIndexes } = trace;
  const pick = <Numbers extends Column>(picked: Numbers, all: Column) => {
    for (let at = 0; at < events.length; at++) picked[at] = all[events[at] as number] as number;
    return picked;
  };
  return {
    ...trace,
    timesMs: pick(new Float64Array(events.length), timesMs),
    accountIndexes: pick(new Uint32Array(events.length), accountIndexes),
    typeIndexes: pick(new Uint32Array(events.length), typeIndexes),
    ...(levelIndexes && { levelIndexes: pick(new Uint8Array(events.length), levelIndexes) }),
    ...(actorIndexes && { actorIndexes: pick(new Uint32Array(events.length), actorIndexes) }),
    ...(groupIndexes && { groupIndexes: pick(new Uint32Array(events.length), groupIndexes) }),
    ...pickTitles(trace, events),
  };
}

/** Only what the event has. */
export function wordingAt(trace: Trace, event: number): Wording {
  const title = titleAt(trace, event);
  const level = trace.levels?.[trace.levelIndexes?.[event] ?? 0];
  const actor = trace.actors?.[trace.actorIndexes?.[event] ?? 0];
  const group = trace.groups?.[trace.groupIndexes?.[event] ?? 0];
  return {
    ...(title && { title }),
    ...(level && { level }),
    ...(actor && { actor }),
    ...(group && { group }),
  };
}

type Column = Float64Array | Uint32Array | Uint8Array;

function indexOfName(indexes: Map<string, number>, name: string, plural: string): number {
  const known = indexes.get(name);
  if (known !== undefined) return known;
  if (indexes.size === MAX_NAMES) throw tooMany(MAX_NAMES, plural);
  // A name cut from a block of text would keep that whole block in memory; a clone does not.
  indexes.set(structuredClone(name), indexes.size);
  return indexes.size - 1;
}

function copyInto<Numbers extends Column>(larger: Numbers, old: Numbers) {
  larger.set(old);
  return larger;
}

function tooMany(limit: number, plural: string): SumbucketError {
  const most = limit.toLocaleString("en-US");
  return new SumbucketError("too-large", `a trace holds at most ${most} ${plural}; split it`);
}
