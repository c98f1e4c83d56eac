// Emails that come due together are rendered in one go, and nothing else gets a turn meanwhile.
// So a tenant whose templates are slow rests after each email. Only it waits.
import type { Settings } from "./settings.ts";

const SLOW_MS = 20;
/** Long enough for a request to be read, committed and answered. */
const REST_MS = 20;

type Clock = Pick<Settings, "now">;

/** Times only: on Workers, one request cannot wait for another's promise. */
const restsByClock = new WeakMap<Clock, Map<string, number>>();

export async function withRests<Value>(
  clock: Clock,
  tenant: string,
  render: () => Value,
): Promise<Value> {
  const endsMs = restsByClock.get(clock) ?? new Map<string, number>();
  restsByClock.set(clock, endsMs);
  for (;;) {
    const leftMs = (endsMs.get(tenant) ?? 0) - clock.now();
    // A longer one means that the clock stepped back.
    if (leftMs <= 0 || leftMs > REST_MS) break;
    await new Promise((resolve) => setTimeout(resolve, leftMs));
  }
  endsMs.delete(tenant);
  const startedAtMs = clock.now();
  const value = render();
  if (clock.now() - startedAtMs >= SLOW_MS) endsMs.set(tenant, clock.now() + REST_MS);
  return value;
}
