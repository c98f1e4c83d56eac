// The coming week as a heat map, and the working behind one of its half hours.
import type { PlannedSlot, ProcessPlan } from "../../preview/index.ts";
import { formatCompact, formatCount, formatSeconds, plural } from "../format.ts";
import type { HistoryStep } from "../history.ts";
import { isShortcut } from "../ui/keys.ts";
import { Card } from "../ui/parts.tsx";

const DAYS = 7;
const SLOTS_PER_LABEL = 6;

const dayOf = ({ day }: PlannedSlot): string => day.charAt(0).toUpperCase() + day.slice(1);
const nameOf = (slot: PlannedSlot): string => `${dayOf(slot)} ${slot.time}`;
/** Such as `tue-1230`. */
const idOf = ({ day, time }: PlannedSlot): string => `${day}-${time.replace(":", "")}`;

interface WeekProps {
  plan: ProcessPlan;
  timeZone: string;
  /** A half hour's id. Default: the hottest spot. */
  picked: string | undefined;
  onPick(id: string, step?: HistoryStep): void;
}

export function Week({ plan, timeZone, picked, onPick }: WeekProps) {
  const { slots, peakServers, hotSpots } = plan;
  const perDay = slots.length / DAYS;
  const ids = slots.map(idOf);
  const usual = hotSpots[0] ? ids.indexOf(idOf(hotSpots[0])) : 0;
  const at = picked && ids.includes(picked) ? ids.indexOf(picked) : usual;
  const fewest = Math.min(...slots.map(({ running }) => running));
  const heatOf = ({ running }: PlannedSlot) => (running - fewest) / (peakServers - fewest || 1);
  const days = Array.from({ length: DAYS }, (_, day) =>
    slots.slice(day * perDay, (day + 1) * perDay),
  );

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perDay, ArrowDown: perDay }[event.key];
    if (!step || isShortcut(event)) return;
    event.preventDefault();
    onPick(idOf(slots[(at + step + slots.length) % slots.length] as PlannedSlot), "gesture");
  }
  const legend = (
    <span class="inline muted">
      {formatCount(fewest)} <i class="heat-scale" /> {plural(peakServers, "server")}
    </span>
  );
  return (
    <div class="split">
      <Card
        title={
          <>
            The week <span class="muted">{timeZone}</span>
          </>
        }
        aside={legend}
      >
        <table
          class="heat"
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table is how a grid is made
          role="grid"
          aria-label="Servers for each half hour"
          aria-activedescendant={`slot-${at}`}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <thead>
            <tr>
              <td />
              {days[0]
                ?.filter((_, index) => index % SLOTS_PER_LABEL === 0)
                .map(({ time }) => (
                  <th key={time} scope="col" colSpan={SLOTS_PER_LABEL}>
                    {time}
                  </th>
                ))}
            </tr>
          </thead>
          <tbody>
            {days.map((own, day) => (
              <tr key={own[0]?.day}>
                <th scope="row">{own[0] && dayOf(own[0])}</th>
                {own.map((slot, half) => (
                  // biome-ignore lint/a11y/useKeyWithClickEvents: the grid takes the keys
                  <td
                    key={slot.time}
                    id={`slot-${day * perDay + half}`}
                    class={day * perDay + half === at ? "picked" : undefined}
                    title={`${nameOf(slot)}: ${plural(slot.running, "server")}`}
                    style={{ "--heat": heatOf(slot) }}
                    onClick={() => onPick(idOf(slot))}
                  />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        <div class="row">
          <span class="muted">Hot spots</span>
          {hotSpots.map((spot) => (
            <button
              key={nameOf(spot)}
              type="button"
              class="small"
              onClick={() => onPick(idOf(spot))}
            >
              {nameOf(spot)} · {formatCount(spot.running)}
            </button>
          ))}
        </div>
      </Card>
      <Working slot={slots[at] as PlannedSlot} threads={plan.threads} />
    </div>
  );
}

function Working({ slot, threads }: { slot: PlannedSlot; threads: number }) {
  const { rate, serviceSeconds, busyThreads, marginThreads, servers, running } = slot;
  const serviceTime =
    serviceSeconds < 1
      ? `${formatCompact(1000 * serviceSeconds)}ms`
      : formatSeconds(serviceSeconds);
  const lines = [
    ["Requests a second", formatCompact(rate)],
    ["× time on a thread", serviceTime],
    ["= busy threads", formatCompact(busyThreads)],
    ["+ margin for past errors", formatCompact(marginThreads)],
    ["÷ threads a server", formatCompact(threads)],
    ["Rounded up, and at least the floor", plural(servers, "server")],
    ...(running > servers
      ? [["+ started early, by the lead", formatCount(running - servers)]]
      : []),
  ];
  return (
    <Card title={`Why ${plural(running, "server")} on ${nameOf(slot)}`}>
      <dl class="working">
        {lines.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p class="muted">That is Little's law. Pick any half hour to see its figures.</p>
    </Card>
  );
}
