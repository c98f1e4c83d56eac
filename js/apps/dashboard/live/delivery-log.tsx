import type { EmailSummary } from "../../../service/api/schemas/accounts.ts";
import { countIn, type Params, type SetParams } from "../address.ts";
import { localTime, plural } from "../format.ts";
import { whySent } from "../reasons.ts";
import { Action, Card, Empty, Head, Notice, Table } from "../ui/parts.tsx";
import { useAsked } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";
import { EventLookup, StateBadge } from "./event-lookup.tsx";
import { MessageEvents, NO_FILTERS } from "./message-events.tsx";

const EMAILS_PER_PAGE = 20;
const COLUMNS = ["Message", "Destination", "Closed", "State", "Reason", "Provider"];

interface DeliveryLogProps {
  id: string;
  connection: Connection;
  /** Their names. */
  destinations: string[];
  params: Params;
  setParams: SetParams;
  /** It is read again when this changes. */
  version: string;
  onResent(): void;
}

export function DeliveryLog({
  id,
  connection,
  destinations,
  params,
  setParams,
  version,
  onResent,
}: DeliveryLogProps) {
  const { client, readOnly } = connection;
  const state = params.log === "failed" ? "failed" : undefined;
  const before = countIn(params.before);
  const { value, error, refresh } = useAsked(
    () => client.emails(id, { state, before, limit: EMAILS_PER_PAGE }),
    [state, before, version],
  );
  /** It says nothing, as the email's row tells how the resend goes. */
  async function resend(number: number): Promise<undefined> {
    await client.resend(id, number);
    refresh();
    onResent();
  }
  const filter = (
    <label class="inline">
      <input
        type="checkbox"
        checked={!!state}
        onChange={() => setParams({ log: state ? undefined : "failed", before: undefined })}
      />
      Failed only
    </label>
  );
  const rowsOf = (email: EmailSummary) => {
    const isOpen = countIn(params.email) === email.number;
    const providers = email.history
      .map(({ provider }) => provider)
      .filter((name, index, all) => name !== all[index - 1]);
    return (
      <tbody key={email.number}>
        <tr>
          <th scope="row">
            <button
              type="button"
              class="link"
              aria-expanded={isOpen}
              onClick={() =>
                setParams({ ...NO_FILTERS, email: isOpen ? undefined : String(email.number) })
              }
            >
              #{email.number} · {plural(email.count, "event")}
            </button>
          </th>
          <td>{email.destination}</td>
          <td>{localTime(email.closedAt)}</td>
          <td>
            <StateBadge state={email.state} />{" "}
            {email.state === "failed" && (
              <Action key={email.settledAt} run={() => resend(email.number)} obstacle={readOnly}>
                Resend
              </Action>
            )}
          </td>
          <td title={whySent(email.reason)}>{email.reason}</td>
          <td class="wide">
            {providers.length > 0 && <code>{providers.join(" → ")} </code>}
            {email.state === "failed" && email.reason === "resend" && email.settledAt && (
              <b class="bad">The resend failed too, {localTime(email.settledAt)}: </b>
            )}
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
              <MessageEvents {...{ client, id, email, params, setParams }} />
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
        <EventLookup
          {...{ client, id, destinations, version }}
          eventId={params.event}
          onAsk={(event) => setParams({ event })}
        />
        {before && (
          <button type="button" onClick={() => setParams({ before: undefined })}>
            Newest
          </button>
        )}
        {value?.before && (
          <button type="button" onClick={() => setParams({ before: String(value.before) })}>
            Older
          </button>
        )}
      </div>
    </Card>
  );
}
