import { loadPreviewCore } from "../../js/apps/preview/core.ts";
import { traceOf } from "../../js/apps/preview/traffic.ts";
import { eventLine } from "../../js/service/api/event-lines.ts";
import { START_MS } from "./drafts.ts";

const core = await loadPreviewCore();
const RECIPIENT = { address: "ann@example.com", incarnation: 0, timeZone: "Europe/Paris" };

/**
 * The core's draft of these events. They come 200 ms apart, unless they have an `atMs`.
 * With a `past`, of events with a `time` in seconds, the stream remembers those and these.
 */
export function summed(events, email = {}, past = undefined) {
  const timesMs = Float64Array.from(events, ({ atMs }, index) => atMs ?? START_MS + 200 * index);
  const lines = events.map((event) => eventLine(event, JSON.stringify(event), "")).join("");
  const drafter = new core.EmailDrafter(events.length, timesMs[0], timesMs.at(-1));
  try {
    if (past) {
      const own = events.map((event, index) => ({ ...event, time: timesMs[index] / 1000 }));
      drafter.recollect(core.traceMemory(traceOf([...past, ...own], undefined), {}, 0));
    }
    drafter.learn(lines);
    while (!drafter.isDone()) drafter.add(lines, timesMs);
    const draft = drafter.draft();
    const numbered = { ...draft.email, number: 2, reason: "rate-fell", ...email };
    return { ...draft, email: numbered, recipient: RECIPIENT };
  } finally {
    drafter.delete();
  }
}
