// What a stream remembers, for a live account and for a replay.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { usualRate } from "../../../channels/email/news.ts";
import { inEnglish } from "../../../channels/words/lookup.ts";
import type { RememberedKind } from "../../../service/api/schemas/kinds.ts";
import { formatCount, plural } from "../format.ts";
import { Badge, Card, Head, Table } from "./parts.tsx";

const FIRST_ROWS = 12;
const MORE_ROWS = 100;

interface KindsTableProps {
  kinds: RememberedKind[];
  /** Writes an instant. */
  timeOf(instant: string): string;
  actionsOf?(kind: RememberedKind): ComponentChildren;
  children?: ComponentChildren;
}

export function KindsTable({ kinds, timeOf, actionsOf, children }: KindsTableProps) {
  const [search, setSearch] = useState("");
  const [room, setRoom] = useState(FIRST_ROWS);
  const found = kinds.filter(({ stream, type, pattern, news }) =>
    [stream, type, pattern, news].join(" ").toLowerCase().includes(search.toLowerCase()),
  );
  const hasStreams = kinds.some(({ stream }) => stream !== kinds[0]?.stream);
  const searchBox = (search || kinds.length > FIRST_ROWS) && (
    <input
      type="search"
      aria-label="Search the kinds"
      placeholder={`Search ${plural(kinds.length, "kind")}`}
      value={search}
      onInput={(event) => setSearch(event.currentTarget.value)}
    />
  );
  return (
    <Card title="What is normal" aside={searchBox}>
      {children}
      {search && found.length === 0 && <p class="muted">No kind matches.</p>}
      {found.length > 0 && (
        <Table label="Remembered kinds" class="log memory">
          <Head
            names={["Kind", "30 days", "2 hours", "Usually", ...(actionsOf ? ["Change"] : [])]}
          />
          <tbody>
            {found.slice(0, room).map((kind) => (
              <tr key={kind.id}>
                <th scope="row" class="wide">
                  <Name {...{ kind, timeOf, hasStreams }} />
                </th>
                <td>
                  <Bars counts={kind.days} span="30 days" step="a day" />
                </td>
                <td>
                  <Bars counts={kind.recent} span="2 hours" step="five minutes" />
                </td>
                <td>{usually(kind)}</td>
                {actionsOf && <td>{actionsOf(kind)}</td>}
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {found.length > room && (
        <button type="button" class="small" onClick={() => setRoom(room + MORE_ROWS)}>
          Show more of {formatCount(found.length)}
        </button>
      )}
    </Card>
  );
}

function usually({ usualPerHour }: RememberedKind): string {
  if (usualPerHour === null) return "–";
  const { unit, count } = usualRate(usualPerHour);
  return inEnglish().say(unit, { count });
}

type NameProps = Pick<KindsTableProps, "timeOf"> & { kind: RememberedKind; hasStreams: boolean };

function Name({ kind, timeOf, hasStreams }: NameProps) {
  const { pattern, type, level, news, newsAt } = kind;
  const facts = [hasStreams && kind.stream, pattern && type, plural(kind.count, "event")];
  return (
    <>
      {pattern || type || <span class="muted">Its text is no longer kept</span>}{" "}
      {level && level !== "info" && <Badge>{level}</Badge>} {kind.isMuted && <Badge>muted</Badge>}{" "}
      {kind.isRoutine ? (
        <Badge tone="good">routine</Badge>
      ) : (
        news && <Badge tone="warn">{news}</Badge>
      )}
      <small class="muted">
        {[...facts, `last ${timeOf(kind.lastAt)}`, newsAt && `${news} ${timeOf(newsAt)}`]
          .filter(Boolean)
          .join(" · ")}
      </small>
    </>
  );
}

function Bars({ counts, span, step }: { counts: number[]; span: string; step: string }) {
  const most = Math.max(...counts);
  const label = `In ${span}: ${most > 0 ? `at most ${formatCount(most)} in ${step}` : "none"}`;
  // A single event still shows beside a surge.
  const bars = counts.map((count, place) =>
    count > 0 ? `M${place + 0.5} 1v-${Math.max(count / most, 0.1).toFixed(2)}` : "",
  );
  return (
    <svg class="bars" role="img" viewBox={`0 0 ${counts.length} 1`} preserveAspectRatio="none">
      <title>{label}</title>
      <path d={bars.join("")} />
    </svg>
  );
}
