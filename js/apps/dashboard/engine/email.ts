// A replayed email, summed up by the core and rendered by the service's own templates and channels.

import { type Rendered, renderEmail } from "../../../channels/email/render.ts";
import { previewRecap } from "../../../channels/preview.ts";
import { parsePolicy } from "../../../core/policy.ts";
import { DEFAULT_STREAM, type EventContent } from "../../../core/schemas/events.ts";
import { wordingAt } from "../../../planning/trace/trace.ts";
import { eventLine } from "../../../service/api/event-lines.ts";
import { loadPreviewCore } from "../../preview/core.ts";
import { sampleEvent } from "../sample-events.ts";
import type { Mark, Outcome } from "./outcome.ts";

const EVENTS_PER_CALL = 5000;
const RECIPIENT = {
  address: "ann@example.com",
  incarnation: 0,
  timeZone: "UTC",
  mayUnsubscribe: true,
  hasWeeklyDigest: false,
  tenant: null,
  locale: null,
  data: null,
};
const LINKS = {
  all: "https://acme.example/r",
  unsubscribe: "https://acme.example/u",
  preferences: "https://acme.example/p",
};

export type RenderedSend = { mark: Mark; channel: string } & (Rendered | { payload: unknown });

export async function renderSend(
  outcome: Outcome,
  number: number,
  channel = "email",
  stream = DEFAULT_STREAM,
): Promise<RenderedSend | undefined> {
  const mark = outcome.marks[number - 1];
  if (!mark) return undefined;
  const { firstEvent, count, reason } = mark;
  const timesMs = outcome.trace.timesMs.subarray(firstEvent, firstEvent + count);
  const lineAt = linesOf(outcome);
  const core = await loadPreviewCore();
  const drafter = new core.EmailDrafter(count, timesMs[0] as number, timesMs.at(-1) as number);
  const eachPage = (take: (lines: string, timesMs: Float64Array) => void) => {
    for (let done = 0; done < count; done += EVENTS_PER_CALL) {
      const someTimesMs = timesMs.subarray(done, done + EVENTS_PER_CALL);
      const lines = Array.from(someTimesMs, (_, offset) => lineAt(firstEvent + done + offset));
      take(lines.join(""), someTimesMs);
    }
  };
  try {
    drafter.recollect(
      core.traceMemory(outcome.trace, parsePolicy(core, outcome.policy ?? {}), number),
    );
    // An event's kind is known only once all the titles have been seen.
    eachPage((lines) => drafter.learn(lines));
    while (!drafter.isDone()) eachPage((lines, someTimesMs) => drafter.add(lines, someTimesMs));
    const draft = drafter.draft();
    const email = { ...draft.email, number, reason, stream };
    const whole = { ...draft, email, recipient: RECIPIENT };
    const rendered =
      channel === "email" ? renderEmail(whole, LINKS) : previewRecap(channel, whole, LINKS.all);
    return { mark, channel, ...rendered };
  } finally {
    drafter.delete();
  }
}

/** Each event as the core takes it, by its index. */
function linesOf({ trace, isGenerated }: Outcome): (index: number) => string {
  const lineOf = (event: EventContent) => eventLine(event, JSON.stringify(event), "");
  const byType: string[] = [];
  return (index) => {
    const typeIndex = trace.typeIndexes[index] as number;
    const type = trace.types[typeIndex] as string;
    const wording = wordingAt(trace, index);
    if (Object.keys(wording).length > 0) return lineOf({ ...(type && { type }), ...wording });
    if (isGenerated) return lineOf(sampleEvent(type, index));
    byType[typeIndex] ??= lineOf({ type });
    return byType[typeIndex];
  };
}
