import type { SumbucketError } from "../../core/errors.ts";
import type { PushResult } from "../../core/schemas/events.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { NotStoredError } from "../../service/api/not-stored.ts";
import { mayPass, pauseMs } from "./failures.ts";
import type { Packed } from "./pack.ts";
import type { Transport } from "./transport.ts";

/** As many as a Worker may have waiting. */
const REQUESTS_AT_ONCE = 6;
/** What the service takes at once on Workers, where it has the least memory. */
const BYTES_AT_ONCE = 8 * 1024 * 1024;
const LARGEST_LONE_EVENT_BYTES = LIMITS.eventBytes + "[]".length;

/** One call of `push` or `publish`, or the queue of `enqueue`. Only its events share a request. */
export interface Sender {
  readonly path: string;
  /** Told each request's counts, with the events that it carried, before any of them is settled. */
  count?(result: PushResult, carried: Parcel[]): void;
  /** The error that has ended the posting of this owner's events, if one has. */
  endOf?(owner: string): SumbucketError | undefined;
}

export interface Parcel extends Packed {
  sender: Sender;
  /** Called once: when it is on disk, or with the error that it was given up for. */
  settle(error?: SumbucketError): void;
  refusals?: number;
}

/** One owner's events, oldest first. At any time it is ready, in one request, or pausing. */
interface Lane {
  key: string;
  parcels: Parcel[];
}

type Load = Map<Lane, Parcel[]>;

interface Outcome {
  refused: Set<Parcel>;
  refusal?: NotStoredError;
}

/** Posts events: each owner's in order, and with none held up by another's refusal. */
export class Courier {
  readonly #transport: Transport;
  readonly #maxRetries: number;
  readonly #lanes = new Map<string, Lane>();
  /** By the sender of their oldest event. Senders take turns. */
  readonly #ready = new Map<Sender, Set<Lane>>();
  readonly #draining: (() => void)[] = [];
  #requests = 0;
  #freeBytes = BYTES_AT_ONCE;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(transport: Transport, maxRetries: number) {
    this.#transport = transport;
    this.#maxRetries = maxRetries;
  }

  /** It leaves with the next `dispatch`. */
  add(parcel: Parcel): void {
    const key = `${parcel.sender.path} ${parcel.owner}`;
    const known = this.#lanes.get(key);
    if (known) {
      known.parcels.push(parcel);
      return;
    }
    const lane = { key, parcels: [parcel] };
    this.#lanes.set(key, lane);
    this.#release(lane);
  }

  dispatchWithin(delayMs: number): void {
    this.#timer ??= setTimeout(() => this.dispatch(), delayMs);
  }

  dispatch(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [sender, lanes] of this.#ready) {
      if (this.#requests === REQUESTS_AT_ONCE || this.#freeBytes < LARGEST_LONE_EVENT_BYTES) break;
      this.#ready.delete(sender);
      const { load, bytes } = takeLoad(
        sender,
        lanes,
        Math.min(this.#freeBytes, LIMITS.requestBytes),
      );
      if (lanes.size > 0) this.#ready.set(sender, lanes);
      this.#requests++;
      this.#freeBytes -= bytes;
      void this.#post(sender, load).then(() => {
        this.#requests--;
        this.#freeBytes += bytes;
        this.dispatch();
      });
    }
    if (this.#lanes.size === 0) for (const resolve of this.#draining.splice(0)) resolve();
  }

  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.#draining.push(resolve);
      this.dispatch();
    });
  }

  async #post(sender: Sender, load: Load): Promise<void> {
    const { refused, refusal } = await this.#request(sender, [...load.values()].flat());
    const pausing: Lane[] = [];
    for (const [lane, parcels] of load) {
      const left = parcels.filter((parcel) => refused.has(parcel));
      if (refusal && this.#putBack(lane, left, left[0] !== parcels[0], refusal)) pausing.push(lane);
      else this.#release(lane);
    }
    if (refusal && pausing.length > 0) this.#pause(pausing, refusal);
  }

  /** Settles all but those that the service names as not stored. */
  async #request(sender: Sender, parcels: Parcel[]): Promise<Outcome> {
    const carried = parcels.filter((parcel) => {
      const end = sender.endOf?.(parcel.owner);
      if (end) parcel.settle(end);
      return !end;
    });
    const outcome: Outcome = { refused: new Set() };
    if (carried.length === 0) return outcome;

    const json = `[${carried.map((parcel) => parcel.json).join(",")}]`;
    let failure: SumbucketError | undefined;
    try {
      const call = { method: "POST", path: sender.path, json };
      const result = await this.#transport.call<PushResult>(call);
      sender.count?.(result, carried);
    } catch (error) {
      if (error instanceof NotStoredError) {
        sender.count?.(error.stored, carried);
        outcome.refusal = error;
        outcome.refused = new Set(error.notStored.map((index) => carried[index] as Parcel));
      } else {
        failure = error as SumbucketError;
      }
    }
    for (const parcel of carried) if (!outcome.refused.has(parcel)) parcel.settle(failure);
    return outcome;
  }

  /** Gives up those that are out of retries, and returns whether any is left to try again. */
  #putBack(lane: Lane, left: Parcel[], hasMovedOn: boolean, refusal: NotStoredError): boolean {
    const kept = left.filter((parcel) => {
      parcel.refusals = hasMovedOn ? 1 : (parcel.refusals ?? 0) + 1;
      const mayRetry =
        parcel.refusals <= this.#maxRetries && mayPass(refusal, refusal.retryAfterSeconds);
      if (!mayRetry) parcel.settle(refusal);
      return mayRetry;
    });
    if (kept.length > 0) lane.parcels = kept.concat(lane.parcels);
    return kept.length > 0;
  }

  #pause(lanes: Lane[], { retryAfterSeconds }: NotStoredError): void {
    const refusals = Math.max(...lanes.map(({ parcels }) => parcels[0]?.refusals ?? 1));
    setTimeout(
      () => {
        for (const lane of lanes) this.#release(lane);
        this.dispatch();
      },
      pauseMs(refusals, retryAfterSeconds),
    );
  }

  #release(lane: Lane): void {
    const [oldest] = lane.parcels;
    if (!oldest) this.#lanes.delete(lane.key);
    else this.#ready.set(oldest.sender, (this.#ready.get(oldest.sender) ?? new Set()).add(lane));
  }
}

/** Takes the sender's events from the front of its ready lanes, up to the limits of a request. */
function takeLoad(
  sender: Sender,
  lanes: Set<Lane>,
  maxBytes: number,
): { load: Load; bytes: number } {
  const load: Load = new Map();
  let events = 0;
  let bytes = "[".length;
  for (const lane of lanes) {
    let taken = 0;
    for (const parcel of lane.parcels) {
      const withIt = bytes + parcel.bytes + ",".length;
      const fits = events < LIMITS.eventsPerRequest && withIt <= maxBytes;
      if (parcel.sender !== sender || !fits) break;
      bytes = withIt;
      events++;
      taken++;
    }
    if (taken === 0) break;
    lanes.delete(lane);
    load.set(lane, lane.parcels.splice(0, taken));
    if (load.size === LIMITS.accountsPerRequest) break;
  }
  return { load, bytes };
}
