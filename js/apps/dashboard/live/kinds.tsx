import type { RememberedKind } from "../../../service/api/schemas/kinds.ts";
import { localTime } from "../format.ts";
import { KindsTable } from "../ui/kinds-table.tsx";
import { Action, Notice } from "../ui/parts.tsx";
import { useAsked } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";

/** A storm's titles are read twice a minute. */
const EVERY_MS = 15_000;

interface KindsProps {
  id: string;
  connection: Connection;
  /** They are read again when this changes. */
  version: string;
}

export function Kinds({ id, connection: { client, readOnly }, version }: KindsProps) {
  async function readAll(): Promise<RememberedKind[]> {
    const all: RememberedKind[] = [];
    for (let query: { after?: string } | null = {}; query; ) {
      const { kinds, after } = await client.kinds(id, query);
      all.push(...kinds);
      query = after === null ? null : { after };
    }
    return all;
  }
  const { value, error, refresh } = useAsked(readAll, [version], EVERY_MS);
  const doing = (change: () => Promise<void>) => async (): Promise<undefined> => {
    await change();
    refresh();
  };
  const actionsOf = (kind: RememberedKind) => (
    <div class="row">
      <Action
        run={doing(() => client[kind.isMuted ? "unmuteKind" : "muteKind"](id, kind.id))}
        obstacle={kind.pattern === null ? "Its text returns with its next event" : readOnly}
      >
        {kind.isMuted ? "Unmute" : "Mute"}
      </Action>
      <Action run={doing(() => client.forgetKind(id, kind.id))} obstacle={readOnly}>
        Forget
      </Action>
    </div>
  );
  return (
    <KindsTable kinds={value ?? []} timeOf={localTime} actionsOf={actionsOf}>
      {error && <Notice tone="bad" title={error} />}
      {value?.length === 0 && <p class="muted">Nothing yet. Each kind of event is listed here.</p>}
    </KindsTable>
  );
}
