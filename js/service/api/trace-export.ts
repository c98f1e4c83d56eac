import Papa from "papaparse";
import { DEFAULT_STREAM, type EventContent } from "../../core/schemas/events.ts";
import type { Accounts } from "../../runtime/actor-client.ts";

/** What tells an event's kind, and so a recap's time and subject. */
const WORDING = ["title", "level", "actor", "group"] as const;
export const TRACE_HEADER = ["time", "account", "type", ...WORDING].join();

const wordingOf = (event: EventContent): string[] =>
  WORDING.map((name) => event[name]).map((value) => (typeof value === "string" ? value : ""));

/**
 * Stored events as a trace, a page at a time. Streams are batched apart, so
 * a named one is its own account in the trace: `ACCOUNT/STREAM`.
 */
export async function exportTrace(
  accounts: Accounts,
  account: string,
  number: number | undefined,
): Promise<ReadableStream<Uint8Array>> {
  const pageFrom = (from: number) =>
    accounts.ask(account, "trace", { number, from, withEvents: true });
  // Fetched first, so that an unknown account fails the call rather than the stream.
  let page = await pageFrom(0);
  let isFresh = true;
  const utf8 = new TextEncoder();
  return new ReadableStream({
    start: (controller) => controller.enqueue(utf8.encode(`${TRACE_HEADER}\n`)),
    async pull(controller) {
      if (!isFresh) page = await pageFrom(page.next ?? 0);
      isFresh = false;
      const rows = page.rows.map(({ atMs, stream, type, json }) => [
        atMs / 1000,
        stream === DEFAULT_STREAM ? account : `${account}/${stream}`,
        type,
        ...wordingOf(JSON.parse(json)),
      ]);
      const csv = Papa.unparse(rows, { newline: "\n", escapeFormulae: true });
      if (csv) controller.enqueue(utf8.encode(`${csv}\n`));
      if (page.next === null) controller.close();
    },
  });
}
