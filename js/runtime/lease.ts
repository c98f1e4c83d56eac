import type { Renewal } from "../core/generated/messages.ts";

/** Not a setting: tests that kill real processes shorten the lease, so as not to wait it out. */
export function shortenedLeaseMs(env: object): number | undefined {
  return Number(Reflect.get(env, "SUMBUCKET_TEST_LEASE_MS")) || undefined;
}

/**
 * Renews a lease while work is under way. A replica that is cut off from shared storage cannot, and
 * another would then send the same email at the same time. So `lapse` aborts before it runs out.
 */
export class Lease {
  readonly lapse: AbortSignal | undefined;

  readonly #controller: AbortController | undefined;
  readonly #heldMs: number;
  readonly #renewals: ReturnType<typeof setInterval>;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isEnded = false;

  /** `renew` resolves to whether it got through. `sinceMs` is when the lease was written. */
  constructor(
    { everyMs, heldMs }: Renewal,
    sinceMs: number,
    isShared: boolean,
    renew: () => Promise<boolean>,
  ) {
    this.#controller = isShared && heldMs > 0 ? new AbortController() : undefined;
    this.lapse = this.#controller?.signal;
    this.#heldMs = heldMs;
    this.#heldSince(sinceMs);
    this.#renewals = setInterval(async () => {
      const askedAtMs = Date.now();
      if (await renew()) this.#heldSince(askedAtMs);
    }, everyMs);
  }

  end(): void {
    this.#isEnded = true;
    clearInterval(this.#renewals);
    clearTimeout(this.#timer);
  }

  #heldSince(sinceMs: number): void {
    clearTimeout(this.#timer);
    if (this.#isEnded || !this.#controller) return;
    const lapse = (): void => this.#controller?.abort(new Error("The lease could not be renewed"));
    const leftMs = sinceMs + this.#heldMs - Date.now();
    if (leftMs > 0) this.#timer = setTimeout(lapse, leftMs);
    else lapse();
  }
}
