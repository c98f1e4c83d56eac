// What a user who made these calls may expect. It knows nothing of how the service decides.
import { type Clock, MINUTE, SECOND } from "./clock.ts";
import { LONGEST_MESSAGE_MS } from "./runtime.ts";

/** A message that was on its way can still say that something holds. */
export const NEWS_TRAVELS_MS = 6 * LONGEST_MESSAGE_MS;

/** Times are those of `Clock.elapsedMs`. */
export interface ExpectedEvent {
  id: string;
  stream: string;
  type: string;
  group?: string | undefined;
  topic?: string | undefined;
  hasFact: boolean;
  request: number;
  postedMs: number;
  isAfterQuiet?: boolean;
  /** When it was acknowledged. Without this, the account may or may not have it. */
  owedSinceMs?: number | undefined;
  mayBeCancelled?: boolean;
  /** The number of the email that holds it. */
  email?: number | undefined;
}

export interface ExpectedEmail {
  key: string;
  link: string;
  count: number;
  firstAttemptMs: number;
  isRefused: boolean;
  /** What it held when the provider took it. */
  takenCount: number;
}

/** Things that hold for a while, such as an opt-out, by name. */
export class Spells {
  readonly #clock: Clock;
  readonly #sureSinceMs = new Map<string, number>();
  readonly #possibleUntilMs = new Map<string, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  begin(name: string): void {
    this.#possibleUntilMs.set(name, Number.POSITIVE_INFINITY);
  }

  end(name: string): void {
    if (this.mayHaveHeld(name, this.#clock.elapsedMs))
      this.#possibleUntilMs.set(name, this.#clock.elapsedMs);
  }

  /** Until `request` is acknowledged, it may hold or not. */
  async set(name: string, holds: boolean, request: () => Promise<unknown>): Promise<void> {
    if (holds) this.begin(name);
    else this.#sureSinceMs.delete(name);
    await request();
    if (!holds) this.end(name);
    else if (!this.#sureSinceMs.has(name)) this.#sureSinceMs.set(name, this.#clock.elapsedMs);
  }

  /** At any moment from `sinceMs` until now. */
  mayHaveHeld(name: string, sinceMs: number): boolean {
    return (this.#possibleUntilMs.get(name) ?? Number.NEGATIVE_INFINITY) >= sinceMs;
  }

  /** At every moment from `sinceMs` until now. */
  hasHeld(name: string, sinceMs: number): boolean {
    return (this.#sureSinceMs.get(name) ?? Number.POSITIVE_INFINITY) <= sinceMs;
  }
}

/** An account from its creation to its erasure. */
export class Life {
  readonly events = new Map<string, ExpectedEvent>();
  readonly emails = new Map<number, ExpectedEmail>();
  /** The ids in the emails that the provider took. */
  readonly mailed = new Set<string>();
  readonly addresses = new Set<string>();
  /** Of its own settings. A hold has the name that a stream's status gives it. */
  readonly spells: Spells;
  readonly #lastPosted = new Map<string, ExpectedEvent>();
  /** The most events that a rule can have raised. */
  mostRaised = 0;
  hasSettings = false;
  /** The longest `maxWait` that it has had. */
  maxWaitMs: number;

  constructor(clock: Clock, maxWaitMs: number, address: string | undefined) {
    this.spells = new Spells(clock);
    this.maxWaitMs = maxWaitMs;
    if (address) this.addresses.add(address);
    else this.spells.begin("no-address");
  }

  /** Whether a topic may have been backing off from it since then. That outlasts an erasure. */
  mayHaveRefusedTopics(sinceMs: number): boolean {
    const longestBackOffMs = 5 * MINUTE;
    return ["full", "full before"].some((spell) =>
      this.spells.mayHaveHeld(spell, sinceMs - longestBackOffMs),
    );
  }

  expect(event: ExpectedEvent): ExpectedEvent {
    const last = this.#lastPosted.get(event.stream);
    const gapMs = event.postedMs - (last?.postedMs ?? Number.NEGATIVE_INFINITY);
    event.isAfterQuiet = gapMs >= 15 * MINUTE + SECOND;
    if (last && gapMs < SECOND && last.request !== event.request) {
      // Either may arrive first.
      for (const earlier of this.events.values())
        if (earlier.stream === event.stream) earlier.isAfterQuiet = false;
    }
    this.#lastPosted.set(event.stream, event);
    this.events.set(event.id, event);
    return event;
  }
}
