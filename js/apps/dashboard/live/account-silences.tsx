import { Card, Notice } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";
import { Silences } from "./silences.tsx";

const EVERY_MS = 5000;

export function AccountSilences({ id, connection }: { id: string; connection: Connection }) {
  const { client, readOnly } = connection;
  const { value, error, refresh } = usePolled(
    () => client.accountSilences(id),
    [client, id],
    EVERY_MS,
  );
  async function change(work: Promise<unknown>): Promise<void> {
    await work;
    refresh();
  }
  return (
    <Card title="Silences">
      {error && <Notice tone="bad" title={error} />}
      <Silences
        of={id}
        silences={value?.silences ?? []}
        readOnly={readOnly}
        match={{ label: "Types or streams to silence", example: "type=deploy.*, stream=staging" }}
        onAdd={(typed, terms) =>
          change(client.silenceAccount(id, { match: matchIn(typed), ...terms }))
        }
        onEnd={(silence) => change(client.endAccountSilence(id, silence))}
      />
    </Card>
  );
}

function matchIn(typed: string): Record<string, string[]> {
  const match: Record<string, string[]> = {};
  for (const pair of typed.split(",")) {
    const [, name, value] = /^(type|stream)\s*=\s*(.+)$/.exec(pair.trim()) ?? [];
    if (!value) throw new Error("Write such as type=deploy.*, stream=staging");
    match[`${name}s`] = [...(match[`${name}s`] ?? []), value];
  }
  return match;
}
