import { messageOf, SumbucketError } from "../../js/core/errors.ts";
import { SECOND } from "./clock.ts";
import { injected } from "./faults.ts";
import type { World } from "./world.ts";

export const isInjected = (error: unknown): boolean => messageOf(error).includes("injected");

/** Repeats a request until it is acknowledged, as a client does, and sometimes once more. */
export async function insist(
  world: World,
  request: () => Promise<unknown>,
  toleratedCodes: string[] = [],
): Promise<void> {
  for (;;) {
    try {
      const reply = await request();
      if (reply instanceof Response && reply.status >= 500) throw injected("a page failed");
      if (reply instanceof Response && !reply.ok) throw new Error(`A page is ${reply.status}`);
      if (!world.faults.strikes("re-sent request")) return;
    } catch (error) {
      if (error instanceof SumbucketError && toleratedCodes.includes(error.code)) return;
      if (!isInjected(error)) throw error;
      await world.clock.sleep(world.faults.lasts(world.dice.below(20 * SECOND)));
    }
  }
}
