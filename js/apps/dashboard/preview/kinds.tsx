import type { ReplayOptions } from "../../preview/types.ts";
import { quickEngine } from "../engine/connect.ts";
import type { Traffic } from "../engine/traffic.ts";
import { traceDay, traceTime } from "../format.ts";
import { KindsTable } from "../ui/kinds-table.tsx";
import { useLatest } from "../ui/use-latest.ts";

function timeOf(instant: string): string {
  const time = Date.parse(instant) / 1000;
  return `${traceDay(time)}, ${traceTime(time)}`;
}

export function Kinds({ traffic, account, policy }: ReplayOptions & { traffic: Traffic }) {
  const { value } = useLatest(
    () => quickEngine(traffic).kinds({ account, policy }),
    [traffic, account, policy],
  );
  if (!value?.length) return null;
  return (
    <div class="across">
      <KindsTable kinds={value} timeOf={timeOf}>
        <p class="muted">What the stream remembers after its last event.</p>
      </KindsTable>
    </div>
  );
}
