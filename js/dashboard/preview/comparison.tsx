import { useState } from "preact/hooks";
import type { NamedScore, ReplayOptions } from "../../preview/types.ts";
import { slowEngine } from "../engine/connect.ts";
import type { Traffic } from "../engine/traffic.ts";
import { formatCount, formatSeconds } from "../format.ts";
import { Card, Empty, Head, Notice, Table } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";

/** A longer bar would leave the others too short to compare. */
const LONGEST_BAR_RATIO = 5;

export function Comparison({ traffic, options }: { traffic: Traffic; options: ReplayOptions }) {
  const [isOfAll, setIsOfAll] = useState(false);
  const { policy } = options;
  const account = isOfAll ? undefined : options.account;
  const { value, error, isBusy } = useLatest(
    () => slowEngine(traffic).compare({ account, policy }),
    [traffic, account, policy],
  );
  const scope = traffic.trace.accounts.length > 1 && (
    <label class="inline">
      <input type="checkbox" checked={isOfAll} onChange={() => setIsOfAll(!isOfAll)} />
      All accounts
    </label>
  );
  return (
    <Card title="Beside other batchers" aside={scope}>
      {error && (
        <Notice tone="bad" title="The comparison failed.">
          {error}
        </Notice>
      )}
      {!value?.ours.emails && <Empty title={isBusy ? "Comparing…" : "No events to compare yet"} />}
      {!!value?.ours.emails && (
        <div aria-busy={isBusy}>
          <Table label="Comparison" class="scores">
            <Head names={["Rule", "Cost", "Emails", "Lone event waits", "Longest wait"]} />
            <tbody>
              <Row score={value.optimum} note="knows the future" />
              {[value.ours, ...value.peers]
                .sort((a, b) => a.cost - b.cost)
                .map((score) => (
                  <Row key={score.name} score={score} isOurs={score === value.ours} />
                ))}
              <Row
                score={{ ...value.bestTunedPeer, name: `${value.bestTunedPeer.name}, tuned` }}
                note={`in hindsight: ${value.bestTunedPeer.settings}`}
              />
            </tbody>
          </Table>
        </div>
      )}
      <p class="muted">
        Cost counts emails and waiting, as a multiple of the optimum's; lower is better. Peers are
        models of their documented rules, not the products themselves.
      </p>
    </Card>
  );
}

function Row({ score, note, isOurs }: { score: NamedScore; note?: string; isOurs?: boolean }) {
  const { name, settings, costRatio } = score;
  return (
    <tr class={isOurs ? "ours" : undefined}>
      <th scope="row">
        {name} <span class="muted">{note ?? settings}</span>
      </th>
      <td>
        <span class="meter">
          <i style={{ width: `${100 * Math.min(costRatio / LONGEST_BAR_RATIO, 1)}%` }} />
        </span>
        {costRatio < 100 ? costRatio.toFixed(2) : formatCount(Math.round(costRatio))}×
      </td>
      <td>{formatCount(score.emails)}</td>
      <td>{formatSeconds(score.loneWaitSeconds)}</td>
      <td>{formatSeconds(score.longestWaitSeconds)}</td>
    </tr>
  );
}
