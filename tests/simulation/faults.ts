// Which faults a run has, and when they strike.
import { type Clock, MINUTE } from "./clock.ts";
import type { Dice } from "./dice.ts";

/** The chance at each opportunity, in a run that has the fault at its usual rate. */
const USUAL_RATES = {
  "crash before commit": 0.01,
  "crash after commit": 0.01,
  "crash before send": 0.05,
  "crash after send": 0.05,
  eviction: 0.1,
  "failed read": 0.02,
  "failed write": 0.02,
  "write reported as failed": 0.02,
  "slow storage": 0.01,
  "lost message": 0.02,
  "lost reply": 0.02,
  "slow message": 0.02,
  "late alarm": 0.1,
  "early alarm": 0.1,
  "repeated alarm": 0.1,
  "clock forward": 0.04,
  "clock back": 0.04,
  "provider outage": 0.04,
  "provider error": 0.1,
  "provider time-out": 0.05,
  "provider slow": 0.15,
  "provider limit": 0.05,
  "provider refusal": 0.05,
  "provider set-up": 0.03,
  "app not listening": 0.3,
  "re-sent request": 0.2,
};

export type Fault = keyof typeof USUAL_RATES;
export const FAULTS = Object.keys(USUAL_RATES) as Fault[];

/** These excuse no delay, and no repeated email. */
const HARMLESS = new Set<Fault>([
  "eviction",
  "early alarm",
  "repeated alarm",
  "app not listening",
  "re-sent request",
]);

/** The longest back-off, a lease, and a failed wake-up's retry: for a topic, then for an account. */
const RECOVERY_MS = 2 * (5 * MINUTE + 15_000 + 30_000);

export const injected = (what: string): Error => new Error(`injected: ${what}`);

export class Faults {
  readonly struck = new Map<Fault, number>();
  /** The commits and sends so far, each counted before and after. */
  crashPoints = 0;
  /** From when the service owes every promise in full. */
  recoveredMs = Number.NEGATIVE_INFINITY;

  readonly #clock: Clock;
  readonly #dice: Dice;
  readonly #note: (text: string) => void;
  readonly #crashAt: number | undefined;
  #rates: Partial<Record<Fault, number>> = {};

  /** With `crashAt`, the only fault is a crash at that point. */
  constructor(clock: Clock, dice: Dice, note: (text: string) => void, crashAt?: number) {
    this.#clock = clock;
    this.#dice = dice;
    this.#note = note;
    this.#crashAt = crashAt;
    if (crashAt !== undefined) return;
    // Some faults hide others, so each run leaves most of them out.
    const share = dice.pick([0, 0.1, 0.25, 0.25, 0.5, 1]);
    for (const fault of FAULTS) {
      if (dice.chance(share)) this.#rates[fault] = USUAL_RATES[fault] * dice.pick([0.3, 1, 1, 3]);
    }
  }

  strikes(fault: Fault): boolean {
    const isChosenCrash = fault.startsWith("crash") && ++this.crashPoints === this.#crashAt;
    if (!isChosenCrash && !this.#dice.chance(this.#rates[fault] ?? 0)) return false;
    this.#note(`FAULT ${fault}`);
    this.struck.set(fault, (this.struck.get(fault) ?? 0) + 1);
    if (!HARMLESS.has(fault)) this.lasts(0);
    return true;
  }

  /** For a fault that takes time. */
  lasts(spanMs: number): number {
    this.recoveredMs = Math.max(this.recoveredMs, this.#clock.elapsedMs + spanMs + RECOVERY_MS);
    return spanMs;
  }

  heal(): void {
    this.#rates = {};
  }
}
