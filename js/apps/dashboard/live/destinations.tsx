// Where an account's messages go, and how each place is doing.
import { FEED } from "../../../channels/feed/feed.ts";
import type { DestinationStatus } from "../../../service/api/schemas/accounts.ts";
import { formatCount, localTime } from "../format.ts";
import { whyWaiting } from "../reasons.ts";
import { Action, Badge, Card, Head, Table, type Tone } from "../ui/parts.tsx";
import type { Connection } from "./connection.ts";

const COLUMNS = ["Destination", "State", "Pending", "Next send", "Last error and test"];
const TONES: Record<DestinationStatus["state"], Tone> = {
  active: "good",
  failing: "bad",
  stopped: "bad",
  "no-address": "warn",
  unsubscribed: "warn",
  suppressed: "warn",
};

interface DestinationsProps {
  id: string;
  connection: Connection;
  destinations: Record<string, DestinationStatus>;
}

export function Destinations({ id, connection, destinations }: DestinationsProps) {
  const { client, readOnly } = connection;
  const entries = Object.entries(destinations);
  if (entries.length === 0) return null;

  async function sendTest(name: string): Promise<string> {
    const { sent, error } = await client.testDestination(id, name);
    if (!sent) throw new Error(`The test failed: ${error}`);
    return "The test was sent";
  }
  return (
    <Card title="Destinations">
      <Table label="Destinations" class="log destinations">
        <Head names={COLUMNS} />
        <tbody>
          {entries.map(([name, { channel, to, state, pending, nextSendAt, lastError }]) => (
            <tr key={name}>
              <th scope="row">
                <b>{name}</b> {channel !== name && <span class="muted">{channel}</span>}
                {channel !== FEED && <p class="muted">{to}</p>}
              </th>
              <td>
                <Badge tone={TONES[state]}>{state}</Badge>
              </td>
              <td>{formatCount(pending)} waiting</td>
              <td>
                {nextSendAt ? `Due ${localTime(nextSendAt)}` : <span class="muted">None due</span>}
              </td>
              <td class="wide">
                {lastError && (
                  <p>
                    <span class="muted">{localTime(lastError.at)}: </span>
                    <span class="bad">{lastError.message}</span>
                  </p>
                )}
                {state === "stopped" && <p>{whyWaiting(state)}</p>}
                {channel !== FEED && (
                  <Action
                    key={`${to} ${state === "stopped"}`}
                    run={() => sendTest(name)}
                    obstacle={state === "stopped" ? "Set its URL again first." : readOnly}
                  >
                    Send a test
                  </Action>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
