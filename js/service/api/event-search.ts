// The events of one email: all, those of one kind or level, or those with some value or text.
import type { z } from "zod";
import type { EventPage, SearchInput } from "../../core/generated/messages.ts";
import type { Accounts } from "../../runtime/actor-client.ts";
import type { eventQuerySchema } from "./schemas/accounts.ts";

/** A filter's matches come a stretch of the log at a time. These many stretches make one page. */
const MAX_READS = 25;
const FULL_PAGE_CHARACTERS = 2_000_000;

export async function readEvents(
  accounts: Accounts,
  account: string,
  number: number,
  { from, limit, search, ...filters }: z.output<typeof eventQuerySchema>,
  showsKinds: boolean,
): Promise<EventPage> {
  const query = { number, ...filters, search: search ? inBothCases(search) : undefined };
  const page = await accounts.ask(account, "events", { ...query, from, limit, showsKinds });
  const hasRoom = (): boolean =>
    page.events.length < limit &&
    page.events.reduce((sum, { json }) => sum + json.length, 0) < FULL_PAGE_CHARACTERS;
  for (let reads = 1; reads < MAX_READS && page.next !== null && hasRoom(); reads++) {
    const rest = { from: page.next, limit: limit - page.events.length };
    const { events, next } = await accounts.ask(account, "events", { ...query, ...rest });
    page.events.push(...events);
    page.next = next;
  }
  return page;
}

/** The core has no tables of letter case. */
function inBothCases(text: string): SearchInput {
  const spelt = (convert: (letter: string) => string): string =>
    Array.from(text, (letter) =>
      Buffer.byteLength(convert(letter)) === Buffer.byteLength(letter) ? convert(letter) : letter,
    ).join("");
  return {
    lower: spelt((letter) => letter.toLowerCase()),
    upper: spelt((letter) => letter.toUpperCase()),
  };
}
