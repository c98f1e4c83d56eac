// What one message of the delivery log holds: its attempts, its kinds and its events.
import { useLayoutEffect, useState } from "preact/hooks";
import { tallyOf, variationsText } from "../../../channels/email/variation.ts";
import { inEnglish } from "../../../channels/words/lookup.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import type { EmailSummary, EventPage } from "../../../service/api/schemas/accounts.ts";
import type { SumbucketClient } from "../../client/index.ts";
import { countIn, type Params, type SetParams } from "../address.ts";
import { formatCount, localTime } from "../format.ts";
import { whySent } from "../reasons.ts";
import { Badge } from "../ui/parts.tsx";
import { useAsked } from "../ui/use-latest.ts";

const LISTED_EVENTS = 20;
/** The filters belong to one message, and go when another is opened. */
export const NO_FILTERS = { kind: undefined, text: undefined };

interface MessageEventsProps {
  client: SumbucketClient;
  id: string;
  email: EmailSummary;
  params: Params;
  setParams: SetParams;
}

export function MessageEvents({ client, id, email, params, setParams }: MessageEventsProps) {
  const kind = countIn(params.kind);
  const search = params.text;
  const { value, error } = useAsked(
    () => firstMatches(client, id, email.number, { kind, search }),
    [email.count, email.state, kind, search],
  );
  const isFiltered = kind !== undefined || !!search;
  const unlisted = email.count - (value?.events.length ?? email.count);
  return (
    <div class="why">
      <p>
        {email.to && `To ${email.to}. `}
        {whySent(email.reason)}
      </p>
      <Attempts history={email.history} />
      {email.count > 1 && (
        <>
          <Kinds
            kinds={value?.kinds ?? []}
            picked={kind}
            onPick={(number) => setParams({ kind: number?.toString() })}
          />
          <Search text={search} onSearch={(text) => setParams({ text })} />
        </>
      )}
      {error && <p class="bad">{error}</p>}
      <ol class="events" aria-label="Events">
        {value?.events.map(({ index, receivedAt, event }) => (
          <li key={index}>
            <span class="muted">{localTime(receivedAt)}</span> {event.title || event.type}
          </li>
        ))}
      </ol>
      <p class="muted" role="status">
        {!isFiltered && unlisted > 0 && `and ${formatCount(unlisted)} more`}
        {isFiltered && value?.events.length === 0 && "No event matches."}
        {isFiltered && value?.next != null && `Only the first ${LISTED_EVENTS} are listed.`}
      </p>
    </div>
  );
}

/** A filtered page may be short or empty while later ones have matches. */
async function firstMatches(
  client: SumbucketClient,
  id: string,
  number: number,
  filters: { kind: number | undefined; search: string | undefined },
): Promise<EventPage> {
  const page = await client.events(id, number, { ...filters, limit: LISTED_EVENTS });
  while (page.next !== null && page.events.length < LISTED_EVENTS) {
    const limit = LISTED_EVENTS - page.events.length;
    const { events, next } = await client.events(id, number, {
      ...filters,
      limit,
      from: page.next,
    });
    page.events.push(...events);
    page.next = next;
  }
  return page;
}

function Attempts({ history }: Pick<EmailSummary, "history">) {
  if (history.length === 0) return null;
  return (
    <ul class="attempts" aria-label="Attempts">
      {history.map(({ at, provider, outcome }, index) => (
        <li key={index}>
          <span class="muted">{localTime(at)}</span> <code>{provider}</code>{" "}
          <Badge tone={outcome === "sent" ? "good" : "bad"}>{outcome}</Badge>
        </li>
      ))}
    </ul>
  );
}

interface KindsProps {
  kinds: EventPage["kinds"];
  picked: number | undefined;
  onPick(number: number | undefined): void;
}

function Kinds({ kinds, picked, onPick }: KindsProps) {
  if (kinds.length === 0) return null;
  return (
    <ul class="kinds" aria-label="Kinds">
      {kinds.map(({ number, title, type, level, news, isOdd, values, ...kind }) => (
        <li key={number}>
          <button
            type="button"
            class="small"
            aria-pressed={number === picked}
            onClick={() => onPick(number === picked ? undefined : number)}
          >
            {title || type || "Untitled"} <b>{tallyOf(kind, kind.pattern, inEnglish())}</b>
          </button>{" "}
          {level && <Badge>{level}</Badge>} {news && <Badge tone="warn">{news}</Badge>}{" "}
          {isOdd && <Badge tone="warn">odd</Badge>}{" "}
          <span class="muted">{variationsText(values, inEnglish())}</span>
        </li>
      ))}
    </ul>
  );
}

function Search(props: { text: string | undefined; onSearch(text: string | undefined): void }) {
  const [typed, setTyped] = useState("");
  // The address may change under it, as on Back.
  useLayoutEffect(() => setTyped(props.text ?? ""), [props.text]);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    props.onSearch(typed.trim() || undefined);
  }
  return (
    <form class="row" onSubmit={submit}>
      <input
        type="search"
        aria-label="Text in its events"
        placeholder="Text in its events"
        maxLength={LIMITS.searchCharacters}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit">Filter</button>
    </form>
  );
}
