// What an account has chosen for each category, and its events for later.
import type { AccountStatus } from "../../../service/api/schemas/accounts.ts";
import { localTime, plural } from "../format.ts";
import { Action, Card, Head, Notice, Table } from "../ui/parts.tsx";
import { useAsked } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";

const LISTED_EVENTS = 20;

export function Categories({ status: { deliver, preferences } }: { status: AccountStatus }) {
  const rows = Object.entries(deliver);
  const { pausedUntil } = preferences;
  if (rows.length === 0 && !pausedUntil) return null;
  return (
    <Card title="Categories">
      {pausedUntil && <Notice tone="warn" title={`Paused until ${localTime(pausedUntil)}`} />}
      {rows.length > 0 && (
        <Table label="Modes in force" class="log">
          <Head names={["Category", ...Object.keys(rows[0]?.[1] ?? {})]} />
          <tbody>
            {rows.map(([category, modes]) => (
              <tr key={category}>
                <th scope="row">{category}</th>
                {Object.entries(modes).map(([destination, mode]) => (
                  <td key={destination}>
                    {mode}
                    {preferences.deliver[category]?.[destination] && (
                      <span class="muted"> (chosen)</span>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
    </Card>
  );
}

interface ScheduledProps {
  id: string;
  connection: Connection;
  count: number;
  onCancelled(): void;
}

export function Scheduled({ id, connection, count, onCancelled }: ScheduledProps) {
  const { client, readOnly } = connection;
  const { value, error } = useAsked(() => client.scheduled(id, { limit: LISTED_EVENTS }), [count]);
  async function cancel(eventId: string): Promise<string> {
    const { cancelled } = await client.cancel(id, { ids: [eventId] });
    onCancelled();
    return `Cancelled ${plural(cancelled, "event")}`;
  }
  return (
    <Card title="Scheduled">
      {error && <Notice tone="bad" title={error} />}
      <Table label="Events for later" class="log">
        <Head names={["Due", "Event", "Id"]} />
        <tbody>
          {value?.events.map(({ sendAt, event: { id: eventId, title, type } }, index) => (
            <tr key={eventId ?? index}>
              <th scope="row">{localTime(sendAt)}</th>
              <td class="wide">{title || type}</td>
              <td>
                {eventId && (
                  <>
                    <code>{eventId}</code>{" "}
                    <Action run={() => cancel(eventId)} obstacle={readOnly}>
                      Cancel
                    </Action>
                  </>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      {count > LISTED_EVENTS && (
        <p class="muted">
          These are the first {LISTED_EVENTS} that were posted, of {plural(count, "event")}.
        </p>
      )}
    </Card>
  );
}
