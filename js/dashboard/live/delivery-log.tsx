import { useState } from "preact/hooks";
import type { EmailSummary } from "../../api/schemas/accounts.ts";
import type { SumbucketClient } from "../../client/index.ts";
import { formatCount, localTime, plural } from "../format.ts";
import { whySent, whyWaiting } from "../reasons.ts";
import { Action, Badge, Card, Empty, Head, Notice, Table, type Tone } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";
import type { Connection } from "./session.ts";

const EMAILS_PER_PAGE = 20;
const LISTED_EVENTS = 20;
const COLUMNS = ["Email", "Closed", "State", "Reason", "Provider"];
const TONES: Record<string, Tone> = { sent: "good", pending: "warn", failed: "bad" };

interface DeliveryLogProps {
  id: string;
  connection: Connection;
  /** It is read again when this changes. */
  version: string;
  onResent(): void;
}

export function DeliveryLog({ id, connection, version, onResent }: DeliveryLogProps) {
  const { client, readOnly } = connection;
  const [query, setQuery] = useState<{ state?: "failed"; before?: number }>({});
  const [opened, setOpened] = useState<number>();
  const { value, error } = useLatest(
    () => client.emails(id, { ...query, limit: EMAILS_PER_PAGE }),
    [query, version],
  );
  async function resend(number: number): Promise<string> {
    await client.resend(id, number);
    onResent();
    return "Queued";
  }
  const { state, before } = query;
  const filter = (
    <label class="inline">
      <input
        type="checkbox"
        checked={!!state}
        onChange={() => setQuery(state ? {} : { state: "failed" })}
      />
      Failed only
    </label>
  );
  const rowsOf = (email: EmailSummary) => {
    const isOpen = opened === email.number;
    return (
      <tbody key={email.number}>
        <tr>
          <th scope="row">
            <button
              type="button"
              class="link"
              aria-expanded={isOpen}
              onClick={() => setOpened(isOpen ? undefined : email.number)}
            >
              #{email.number} · {plural(email.count, "event")}
            </button>
          </th>
          <td>{localTime(email.closedAt)}</td>
          <td>
            <Badge tone={TONES[email.state] ?? "plain"}>{email.state}</Badge>{" "}
            {email.state === "failed" && (
              <Action run={() => resend(email.number)} obstacle={readOnly}>
                Resend
              </Action>
            )}
          </td>
          <td title={whySent(email.reason)}>{email.reason}</td>
          <td class="wide">
            <span class={email.state === "sent" ? "muted" : "bad"}>
              {email.state === "sent" ? (email.response ?? "Taken") : email.error}
            </span>
            {email.attempts > 1 && <span class="muted"> ({email.attempts} attempts)</span>}
            {email.warning && <p class="bad">{email.warning}</p>}
          </td>
        </tr>
        {isOpen && (
          <tr>
            <td colSpan={COLUMNS.length} class="wide">
              <Events {...{ client, id, email }} />
            </td>
          </tr>
        )}
      </tbody>
    );
  };
  return (
    <Card title="Delivery log" aside={filter}>
      {error && <Notice tone="bad" title={error} />}
      {value?.emails.length === 0 && (
        <Empty title={state ? "No failed emails here" : "No emails yet"} />
      )}
      {!!value?.emails.length && (
        <Table label="Delivery log" class="log">
          <Head names={COLUMNS} />
          {value.emails.map(rowsOf)}
        </Table>
      )}
      <div class="row">
        <EventLookup {...{ client, id }} />
        {before && (
          <button type="button" onClick={() => setQuery({ ...(state && { state }) })}>
            Newest
          </button>
        )}
        {value?.before && (
          <button
            type="button"
            onClick={() => setQuery({ ...query, before: value.before as number })}
          >
            Older
          </button>
        )}
      </div>
    </Card>
  );
}

interface OfAccount {
  client: SumbucketClient;
  id: string;
}

function Events({ client, id, email }: OfAccount & { email: EmailSummary }) {
  const { value, error } = useLatest(
    () => client.events(id, email.number, { limit: LISTED_EVENTS }),
    [],
  );
  const unlisted = email.count - (value?.events.length ?? email.count);
  return (
    <div class="why">
      <p>
        {email.to && `To ${email.to}. `}
        {whySent(email.reason)}
      </p>
      {error && <p class="bad">{error}</p>}
      <ol class="events">
        {value?.events.map(({ index, receivedAt, event }) => (
          <li key={index}>
            <span class="muted">{localTime(receivedAt)}</span> {event.title || event.type}
          </li>
        ))}
      </ol>
      {unlisted > 0 && <p class="muted">and {formatCount(unlisted)} more</p>}
    </div>
  );
}

function EventLookup({ client, id }: OfAccount) {
  const [asked, setAsked] = useState<{ eventId: string }>();
  const { value, error } = useLatest(
    async () => asked && client.eventHistory(id, asked.eventId),
    [asked],
  );
  function submit(event: SubmitEvent) {
    event.preventDefault();
    setAsked({
      eventId: String(new FormData(event.currentTarget as HTMLFormElement).get("id")).trim(),
    });
  }
  const explain = value?.email?.settledAt ? whySent : whyWaiting;
  return (
    <form class="row grow" onSubmit={submit}>
      <input name="id" aria-label="An event's id" placeholder="An event's id" required />
      <button type="submit">What happened to it?</button>
      <span role="status">
        {error && <span class="bad">{error}</span>}
        {value && !error && (
          <>
            <Badge tone={TONES[value.state] ?? "plain"}>{value.state}</Badge>{" "}
            {value.email && `In email #${value.email.number}. `}
            {value.nextSendAt && `Due ${localTime(value.nextSendAt)}. `}
            {explain(value.reason ?? "")}
          </>
        )}
      </span>
    </form>
  );
}
