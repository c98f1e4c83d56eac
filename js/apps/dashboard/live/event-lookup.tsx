// What happened to one event.
import { useLayoutEffect, useState } from "preact/hooks";
import type {
  EmailSummary,
  EventHistory,
  EventProgress,
} from "../../../service/api/schemas/accounts.ts";
import type { SumbucketClient } from "../../client/index.ts";
import { localTime } from "../format.ts";
import { whySent, whyWaiting } from "../reasons.ts";
import { Badge, type Tone } from "../ui/parts.tsx";
import { useAsked } from "../ui/use-latest.ts";

const TONES: Record<string, Tone> = { sent: "good", pending: "warn", failed: "bad" };

/** Of an email, or of an event. */
export function StateBadge({ state }: { state: string }) {
  return <Badge tone={TONES[state] ?? "plain"}>{state}</Badge>;
}

interface EventLookupProps {
  client: SumbucketClient;
  /** The account's. */
  id: string;
  /** The names of the account's. */
  destinations: string[];
  eventId: string | undefined;
  onAsk(eventId: string | undefined): void;
  /** It is looked up again when this changes. */
  version: string;
}

export function EventLookup(props: EventLookupProps) {
  const { client, id, destinations, eventId, onAsk, version } = props;
  const { value, error, refresh } = useAsked(
    async () => (eventId ? client.eventHistory(id, eventId) : undefined),
    [eventId, version],
  );
  const [typed, setTyped] = useState("");
  // The address may change under it, as on Back.
  useLayoutEffect(() => setTyped(eventId ?? ""), [eventId]);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const asked = typed.trim() || undefined;
    if (asked === eventId) refresh();
    else onAsk(asked);
  }
  return (
    <form class="row grow" aria-label="Look up an event" onSubmit={submit}>
      <input
        aria-label="An event's id"
        placeholder="An event's or a delivery's id"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        required
      />
      <button type="submit">What happened to it?</button>
      <div role="status">
        {error && <span class="bad">{error}</span>}
        {value && <Answer history={value} destinations={destinations} />}
      </div>
    </form>
  );
}

/** An event that went to a feed or a chat was not emailed by that. */
const nameOf = ({ number, destination }: EmailSummary): string =>
  destination === "email" ? `email #${number}` : `message #${number} to ${destination}`;

function Answer({ history, destinations }: { history: EventHistory; destinations: string[] }) {
  const entries = Object.entries(history.destinations);
  const others = destinations.filter((name) => !Object.hasOwn(history.destinations, name));
  const isPlain = entries.length === 0 || entries.length + others.length === 1;
  return (
    <>
      <code>{history.id}</code> {isPlain && <Progress {...history} />}
      {!isPlain &&
        entries.map(([name, progress]) => (
          <p key={name}>
            <b>{name}</b> <Progress {...progress} />
          </p>
        ))}
      {!isPlain && others.length > 0 && (
        <p class="muted">
          It is not kept for {others.join(" or ")}: it was not meant for there, was seen or withheld
          first, or has expired.
        </p>
      )}
    </>
  );
}

function Progress({ state, email, nextSendAt, reason }: EventHistory | EventProgress) {
  const explain = email?.settledAt ? whySent : whyWaiting;
  const hasTrouble = state === "failed" || state === "pending";
  return (
    <>
      <StateBadge state={state} /> {email && `In ${nameOf(email)}. `}
      {nextSendAt && `Due ${localTime(nextSendAt)}. `}
      {state === "seen" && "It was seen in the app, so it is not emailed. "}
      {state !== "failed" && explain(reason ?? "")}{" "}
      {hasTrouble && email?.error && <span class="bad">{email.error}</span>}
    </>
  );
}
