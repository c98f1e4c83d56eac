// A request on Cloudflare's Free plan may make 1,000 calls. Work that may need more has a relay,
// with an allowance of its own, make them in batches.
import { messageOf, SumbucketError } from "../core/errors.ts";
import { forEachLimited } from "./concurrency.ts";
import type { ActorId, Messenger } from "./ports.ts";
import { faultReply } from "./replies.ts";

export const RELAY = "relay";
const MOST_DIRECT_ITEMS = 16;
/** Each call may be made four times. */
const ITEMS_PER_BATCH = 250;

type Call = Parameters<Messenger["call"]>;

/** As `forEachLimited`, for a list of any length. `work` must make its calls one after another. */
export async function forEachRelayed<Item>(
  messenger: Messenger,
  items: Item[],
  work: (item: Item, messenger: Messenger) => Promise<unknown>,
): Promise<void> {
  if (!messenger.hasRelays || items.length <= MOST_DIRECT_ITEMS)
    return forEachLimited(items, (item) => work(item, messenger));
  const relayed = gathering(messenger, { kind: RELAY, name: crypto.randomUUID() });
  for (let start = 0; start < items.length; start += ITEMS_PER_BATCH) {
    const some = items.slice(start, start + ITEMS_PER_BATCH);
    await Promise.all(some.map((item) => work(item, relayed)));
  }
}

/** Calls that are made together go to `relay` as one. */
function gathering(messenger: Messenger, relay: ActorId): Messenger {
  let open: { calls: Call[]; replies: Promise<string[]> } | undefined;
  async function sendSoon(calls: Call[]): Promise<string[]> {
    await new Promise((resolve) => setTimeout(resolve));
    open = undefined;
    const atMostOnce = calls.some((call) => call[3]);
    return JSON.parse(await messenger.call(relay, RELAY, JSON.stringify(calls), atMostOnce));
  }
  return {
    async call(...call) {
      const calls = open?.calls ?? [];
      open ??= { calls, replies: sendSoon(calls) };
      const place = calls.push(call) - 1;
      return (await open.replies)[place] as string;
    },
  };
}

/** The relay's side. It stores nothing. */
export async function answerAsRelay(messenger: Messenger, payload: string): Promise<string> {
  const calls: Call[] = JSON.parse(payload);
  const replies: string[] = [];
  await forEachLimited([...calls.entries()], async ([place, call]) => {
    replies[place] = await messenger
      .call(...call)
      .catch((error) => faultReply(new SumbucketError("overloaded", messageOf(error))));
  });
  return JSON.stringify(replies);
}
