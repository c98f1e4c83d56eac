// What is firing at each source, and its silences.
import { useState } from "preact/hooks";
import type { Alert } from "../../../service/api/schemas/alerts.ts";
import { type SourceList, sendsAlerts } from "../../../service/api/schemas/sources.ts";
import { formatCount, localTime } from "../format.ts";
import { Action, Badge, Card, Empty, Head, Notice, Table } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";
import { labelsText, Silences } from "./silences.tsx";

const EVERY_MS = 3000;

interface AlertsProps {
  connection: Connection;
  sources: SourceList["sources"] | undefined;
}

export function Alerts({ connection, sources }: AlertsProps) {
  const [name, setName] = useState("");
  const own = sources?.filter(({ kind }) => sendsAlerts(kind));
  if (!own) return null;
  if (own.length === 0) {
    return (
      <div class="card">
        <Empty title="No source of alerts">
          <p>
            Add Alertmanager or Grafana under <code>sources</code> in <code>SUMBUCKET_CONFIG</code>.
            What is firing then shows here.
          </p>
        </Empty>
      </div>
    );
  }
  return (
    <>
      <div class="row">
        <input
          aria-label="Your name"
          placeholder="Your name"
          autocomplete="name"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <span class="muted">It goes with what you acknowledge or silence.</span>
      </div>
      {own.map(({ name: source }) => (
        <SourceAlerts key={source} {...{ connection, source }} author={name.trim() || undefined} />
      ))}
    </>
  );
}

interface SourceProps {
  connection: Connection;
  source: string;
  author: string | undefined;
}

function SourceAlerts({ connection: { client, readOnly }, source, author }: SourceProps) {
  const [from, setFrom] = useState<string>();
  const { value, error, refresh } = usePolled(
    async () => ({
      ...(await client.alerts(source, { from })),
      ...(await client.sourceSilences(source)),
    }),
    [client, source, from],
    EVERY_MS,
  );
  async function change(work: Promise<unknown>): Promise<undefined> {
    await work;
    refresh();
  }
  const silence = ({ id, title }: Alert) =>
    client.silenceSource(source, { match: { alerts: [id] }, for: "1h", author, comment: title });
  const count = value && (
    <Badge tone={value.total > 0 ? "bad" : "good"}>
      {value.total > 0 ? `${formatCount(value.total)} firing` : "Nothing is firing"}
    </Badge>
  );
  return (
    <Card title={source} aside={count}>
      {error && <Notice tone="bad" title={error} />}
      {value && value.alerts.length > 0 && (
        <Table label={`Firing at ${source}`} class="log">
          <Head names={["Alert", "Since", "Told", "Acknowledged", "Silenced"]} />
          <tbody>
            {value.alerts.map((alert) => (
              <tr key={alert.id}>
                <td class="wide">
                  {alert.title} {alert.state === "flapping" && <Badge tone="warn">flapping</Badge>}
                  <div class="muted">{labelsText(alert.labels)}</div>
                </td>
                <td>{localTime(alert.since)}</td>
                <td>{toldOf(alert)}</td>
                <td>
                  {alert.acknowledged ? (
                    `Acknowledged${alert.acknowledged.by ? ` by ${alert.acknowledged.by}` : ""}, ${localTime(alert.acknowledged.at)}`
                  ) : (
                    <Action
                      run={() => change(client.acknowledge(source, alert.id, { by: author }))}
                      obstacle={readOnly}
                    >
                      Acknowledge
                    </Action>
                  )}
                </td>
                <td>
                  {alert.silencedUntil ? (
                    `Silenced until ${localTime(alert.silencedUntil)}`
                  ) : (
                    <Action run={() => change(silence(alert))} obstacle={readOnly}>
                      Silence for 1 hour
                    </Action>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {(from || value?.next) && (
        <div class="row">
          <button type="button" disabled={!from} onClick={() => setFrom(undefined)}>
            Newest
          </button>
          <button
            type="button"
            disabled={!value?.next}
            onClick={() => setFrom(value?.next ?? undefined)}
          >
            Older
          </button>
        </div>
      )}
      <Silences
        of={source}
        silences={value?.silences ?? []}
        match={{ label: "Labels to silence", example: "instance=db-*, env=staging" }}
        onAdd={(typed, terms) =>
          change(client.silenceSource(source, { match: { labels: labelsIn(typed) }, ...terms }))
        }
        onEnd={(id) => change(client.endSourceSilence(source, id))}
        {...{ readOnly, author }}
      />
    </Card>
  );
}

function toldOf({ told }: Alert) {
  if (told.length === 0) return <span class="muted">Nobody yet</span>;
  return told.map(({ account, topic, at, isEscalation }) => (
    <div key={`${isEscalation} ${account ?? topic}`}>
      {account ?? `topic ${topic}`}, {localTime(at)}{" "}
      {isEscalation && <Badge tone="warn">escalated</Badge>}
    </div>
  ));
}

function labelsIn(typed: string): Record<string, string> {
  const pairs = typed.split(",").map((pair) => /^\s*([^=\s]+)\s*=\s*(.*?)\s*$/.exec(pair));
  if (pairs.includes(null)) throw new Error("Write labels such as instance=db-*, env=staging");
  return Object.fromEntries(pairs.map((pair) => [pair?.[1], pair?.[2]]));
}
