// Says less and less, until the message is within a service's limits.

import type { Draft } from "../../core/generated/messages.ts";
import type { RenderContext } from "../channel.ts";
import type { Detail } from "../email/listing.ts";
import { inEnglish, type Words } from "../words/lookup.ts";
import { type Recap, recapOf } from "./recap.ts";

const EVENT_BODY_CHARACTERS = 20_000;
const LEAST_BODY_CHARACTERS = 300;
const BODY_STEP_CHARACTERS = 50;
const EVENT: Detail = { title: 500, body: 0, label: 128, url: 2000, lines: 1, kinds: 0 };
const EVENT_DETAILS: Detail[] = [
  { title: 200, body: 300, label: 64, url: 500, lines: 1, kinds: 0 },
  { title: 100, body: 60, label: 24, url: 0, lines: 1, kinds: 0 },
];
// Words go before kinds do, since a rare kind is often the news.
const RECAP_DETAILS: Detail[] = [
  { title: 200, body: 300, label: 64, url: 1000, lines: 25, kinds: 50 },
  { title: 150, body: 200, label: 48, url: 500, lines: 25, kinds: 50, described: 20 },
  { title: 120, body: 150, label: 48, url: 500, lines: 20, kinds: 50, described: 8 },
  { title: 100, body: 100, label: 32, url: 200, lines: 15, kinds: 40, described: 5 },
  { title: 80, body: 80, label: 32, url: 200, lines: 10, kinds: 30, described: 5 },
  { title: 80, body: 80, label: 24, url: 200, lines: 5, kinds: 20, described: 3 },
  { title: 60, body: 0, label: 24, url: 0, lines: 10, kinds: 20, described: 3 },
  { title: 60, body: 0, label: 16, url: 0, lines: 5, kinds: 10, described: 1 },
  { title: 40, body: 0, label: 16, url: 0, lines: 2, kinds: 5, described: 0 },
  { title: 20, body: 0, label: 8, url: 0, lines: 0, kinds: 1, described: 0 },
];
/** A link is longer than its row, and the page of all events has every one of them. */
const LINKED_KINDS = [30, 20, 10, 5];

/** `layOut` gives undefined for what is too large. Only the first `linkedKinds` get a link. */
export function fitted<Payload>(
  draft: Draft,
  context: RenderContext,
  layOut: (recap: Recap, linkedKinds: number, language: Words) => Payload | undefined,
): Payload {
  const isOfOne = draft.email.count === 1 && draft.first.length === 1;
  const { words = inEnglish() } = context;
  const roomy =
    isOfOne && longestBody((body) => layOut(recapOf(draft, context, { ...EVENT, body }), 0, words));
  if (roomy) return roomy;
  let recap: Recap | undefined;
  for (const detail of isOfOne ? EVENT_DETAILS : RECAP_DETAILS) {
    recap = recapOf(draft, context, detail);
    const unlinked = layOut(recap, 0, words);
    if (!unlinked) continue;
    const { length } = recap.kinds;
    for (const linkedKinds of [length, ...LINKED_KINDS].filter((count) => count <= length)) {
      const payload = linkedKinds > 0 && layOut(recap, linkedKinds, words);
      if (payload) return payload;
    }
    return unlinked;
  }
  const lists = { leading: [], kinds: [], otherKinds: "", facts: [], events: [], unlisted: 0 };
  const bare = recap && layOut({ ...recap, ...lists }, 0, words);
  if (!bare) throw new Error("SUMBUCKET_URL is too long for the message to fit");
  return bare;
}

/** Finds by halving how much of a body the service has room for. */
function longestBody<Payload>(layOut: (body: number) => Payload | undefined): Payload | undefined {
  let best = layOut(EVENT_BODY_CHARACTERS);
  let [fits, fails] = [best ? EVENT_BODY_CHARACTERS : LEAST_BODY_CHARACTERS, EVENT_BODY_CHARACTERS];
  while (fails - fits > BODY_STEP_CHARACTERS) {
    const middle = (fits + fails) >> 1;
    const payload = layOut(middle);
    if (payload) [best, fits] = [payload, middle];
    else fails = middle;
  }
  return best;
}
