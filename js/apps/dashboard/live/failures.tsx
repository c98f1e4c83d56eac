// What has failed or is held, across all accounts.
import { useState } from "preact/hooks";
import {
  FAILURE_CAUSES,
  type Failure,
  type FailureQuery,
} from "../../../service/api/schemas/failures.ts";
import { readFailures, retryAll, tally } from "../../client/failure-lists.ts";
import { hrefOf, type Params, type SetParams, withoutParams } from "../address.ts";
import { formatCount, localTime } from "../format.ts";
import { Action, Badge, Empty, Head, Notice, Table } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";
import type { Connection } from "./connection.ts";

/** Each reading asks every account that has had trouble. */
const EVERY_MS = 15_000;
const MOST_SHOWN = 500;
const PERIODS = {
  "1h": "Last hour",
  "12h": "Last 12 hours",
  "1d": "Last day",
  "7d": "Last week",
  "": "All that is kept",
};

interface FailuresProps {
  connection: Connection;
  params: Params;
  setParams: SetParams;
}

const keyOf = ({ account, destination, stream, number, at }: Failure): string =>
  JSON.stringify([account, destination, stream, number ?? at]);

export function Failures({ connection: { client, readOnly }, params, setParams }: FailuresProps) {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const query = {
    since: params.since || undefined,
    cause: (params.cause || undefined) as FailureQuery["cause"],
    provider: params.provider?.trim() || undefined,
    tenant: params.tenant?.trim() || undefined,
  };
  const { value, error, refresh } = usePolled(
    async () => ({ ...(await readFailures(client, query, MOST_SHOWN)), query }),
    [client, JSON.stringify(query)],
    EVERY_MS,
  );
  const shown = value?.failures.slice(0, MOST_SHOWN) ?? [];
  // Of the answer in hand, which may be to the filters of a moment ago.
  const isNarrowed = Object.values(value?.query ?? {}).some(Boolean);
  const retriable = shown.filter(({ number }) => number !== null);
  const selection = retriable.filter((failure) => chosen.has(keyOf(failure)));

  function toggle(key: string) {
    setChosen(
      new Set(chosen.has(key) ? [...chosen].filter((other) => other !== key) : [...chosen, key]),
    );
  }
  async function retry(): Promise<string> {
    const { retried, skipped } = await retryAll(client, selection);
    const reasons = tally(skipped.map(({ reason }) => `(${reason})`));
    setChosen(new Set());
    refresh();
    return `Retried ${retried}.${reasons && ` Skipped: ${reasons}.`}`;
  }

  return (
    <section class="card stack" aria-label="Failures">
      <Filters {...{ params, setParams }} />
      <div class="row">
        <label class="inline">
          <input
            type="checkbox"
            checked={selection.length > 0 && selection.length === retriable.length}
            onChange={({ currentTarget }) =>
              setChosen(new Set(currentTarget.checked ? retriable.map(keyOf) : []))
            }
          />
          Choose all
        </label>
        <Action
          run={retry}
          obstacle={readOnly ?? (selection.length === 0 ? "Choose some first." : undefined)}
        >
          Retry {formatCount(selection.length)} chosen
        </Action>
        <span class="grow muted">{tally(shown.map(({ cause }) => cause))}</span>
      </div>
      {error && <Notice tone="bad" title={error} />}
      {value && shown.length === 0 && isNarrowed && (
        <Empty title="Nothing matches these filters">
          <p>
            <button type="button" onClick={() => setParams(withoutParams(Object.keys(query)))}>
              Show all
            </button>
          </p>
        </Empty>
      )}
      {value && shown.length === 0 && !isNarrowed && (
        <Empty title="Nothing has failed, and nothing is held">
          <p>A failure is listed within a minute, until its email's retention ends.</p>
        </Empty>
      )}
      {shown.length > 0 && (
        <Table label="Deliveries" class="log">
          <Head names={["Retry", "When", "Account", "Cause", "Provider", "Events", "Error"]} />
          <tbody>
            {shown.map((failure) => (
              <Row
                key={keyOf(failure)}
                failure={failure}
                isChosen={chosen.has(keyOf(failure))}
                onToggle={() => toggle(keyOf(failure))}
              />
            ))}
          </tbody>
        </Table>
      )}
      {value && (value.hasMore || value.failures.length > shown.length) && (
        <p class="muted">
          There are more. Narrow the list, or run <code>sumbucket failures</code> for all.
        </p>
      )}
    </section>
  );
}

function Filters({ params, setParams }: Omit<FailuresProps, "connection">) {
  const choices = {
    since: ["Period", Object.entries(PERIODS)],
    cause: ["Cause", [["", "Any cause"], ...FAILURE_CAUSES.map((cause) => [cause, cause])]],
  } as const;
  return (
    <div class="row">
      {Object.entries(choices).map(([name, [label, options]]) => (
        <select
          key={name}
          aria-label={label}
          value={params[name] ?? ""}
          onChange={({ currentTarget }) => setParams({ [name]: currentTarget.value || undefined })}
        >
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ))}
      {["provider", "tenant"].map((name) => (
        <input
          key={name}
          type="search"
          aria-label={`Only this ${name}`}
          placeholder={`Only this ${name}`}
          autocapitalize="none"
          value={params[name] ?? ""}
          onInput={({ currentTarget }) =>
            setParams({ [name]: currentTarget.value || undefined }, "gesture")
          }
        />
      ))}
    </div>
  );
}

function Row({
  failure,
  isChosen,
  onToggle,
}: {
  failure: Failure;
  isChosen: boolean;
  onToggle: () => void;
}) {
  const { account, tenant, destination, number, state, cause, provider, at, count, error } =
    failure;
  return (
    <tr>
      <td>
        {number !== null && (
          <input
            type="checkbox"
            aria-label={`Choose ${number} of ${account}`}
            checked={isChosen}
            onChange={onToggle}
          />
        )}
      </td>
      <td>{localTime(at)}</td>
      <td>
        <a href={hrefOf("live", { account })}>{account}</a>
        {destination !== "email" && `, to ${destination}`}
        {tenant && <span class="muted">, tenant {tenant}</span>}
      </td>
      <td>
        <Badge tone={state === "failed" ? "bad" : "warn"}>{state}</Badge> {cause}
      </td>
      <td>{provider}</td>
      <td>{formatCount(count)}</td>
      <td class="wide">{error}</td>
    </tr>
  );
}
