import { dotted } from "../../../channels/email/listing.ts";
import { FEED } from "../../../channels/feed/feed.ts";
import type { AccountStatus } from "../../../service/api/schemas/accounts.ts";
import type { Params, SetParams } from "../address.ts";
import { formatCompact, formatCount, formatSeconds, localTime, plural } from "../format.ts";
import { whyWaiting } from "../reasons.ts";
import { Chart, countRange } from "../ui/chart.tsx";
import { Action, Badge, Card, Empty, Figures, Notice } from "../ui/parts.tsx";
import { usePolled } from "../ui/use-latest.ts";
import { AccountSilences } from "./account-silences.tsx";
import { Categories, Scheduled } from "./choices.tsx";
import type { Connection } from "./connection.ts";
import { DeliveryLog } from "./delivery-log.tsx";
import { Destinations } from "./destinations.tsx";
import { Facts } from "./facts.tsx";
import { Kinds } from "./kinds.tsx";
import { type LiveStreamOf, liveStreams, type ReadStream, streamsOf } from "./live-streams.ts";

const EVERY_MS = 1500;
const SERIES_MINUTES = 15;
/** Shown even at zero. */
const MAIN_COUNTERS = ["accepted", "emailed", "pending", "emails"];

export type OnReplay = (trace: File, liveStreamOf: LiveStreamOf) => void;

interface AccountProps {
  id: string;
  connection: Connection;
  params: Params;
  setParams: SetParams;
  onReplay: OnReplay;
}

export function Account({ id, connection, params, setParams, onReplay }: AccountProps) {
  const { client, readOnly } = connection;
  // Unlike `status`, this does not take an unknown account for a failure.
  const { value, error, refresh } = usePolled(() => client.statusOfAll([id]), [client], EVERY_MS);
  const [status] = Object.values(value?.accounts ?? {});
  if (!status) {
    return (
      <Card title={id}>
        {error && <Notice tone="bad" title={error} />}
        {value && (
          <Empty title="No such account">
            <p>An account exists from its first event or setting. Ids are case-sensitive.</p>
          </Empty>
        )}
      </Card>
    );
  }

  async function flush(): Promise<string> {
    const { flushed } = await client.flush(id);
    const { heldSince } = await client.mailerStatus();
    refresh();
    if (heldSince && flushed > 0)
      return `Nothing went, as sending was on hold. ${plural(flushed, "event")} fell due, to go on its release.`;
    return `Flushed ${plural(flushed, "event")}`;
  }
  async function replay(): Promise<undefined> {
    const trace = await new Response(await client.trace(id)).blob();
    onReplay(new File([trace], `${id}.csv`), liveStreams(await client.status(id)));
  }
  async function download(): Promise<undefined> {
    const href = URL.createObjectURL(await new Response(await client.exportAccount(id)).blob());
    Object.assign(document.createElement("a"), { href, download: `${id}.json` }).click();
    URL.revokeObjectURL(href);
  }
  const { email, standing, lastError, destinations } = status;
  const { tenant, locale, staging } = status;
  const acceptedInAll = Object.values(destinations).reduce(
    (sum, each) => sum + each.counters.accepted,
    0,
  );
  const hasDestinations = Object.keys(destinations).length > 0;
  // A refusal to flush holds only until an address or a URL is set.
  const reach = Object.values(destinations).map(({ to, state }) => state !== "stopped" && to);
  const actions = (
    <div class="row">
      <Action run={download}>Export its data</Action>
      <Action run={replay}>Replay in the preview</Action>
      <Action key={String(reach)} isPrimary run={flush} obstacle={readOnly}>
        Flush now
      </Action>
    </div>
  );
  return (
    <div class="stack">
      {staging && <Notice tone="warn" title={staging} />}
      <Card title={id} aside={actions}>
        {(email !== id || standing !== "subscribed") && (
          <p class="muted">
            {!hasDestinations && <Badge tone="warn">No address</Badge>}{" "}
            {standing !== "subscribed" && <Badge tone="warn">{standing}</Badge>}{" "}
            {email !== id && email}
          </p>
        )}
        {(tenant || locale) && (
          <p class="muted">
            {dotted(!!tenant && `Tenant ${tenant}`, !!locale && `Language ${locale}`)}
          </p>
        )}
        <Counters status={status} />
        {lastError && !hasDestinations && (
          <p class="muted">
            Last error, {localTime(lastError.at)}: <span class="bad">{lastError.message}</span>
          </p>
        )}
        {streamsOf(status).map((stream) => (
          <Stream key={stream.name} {...stream} />
        ))}
      </Card>
      <Destinations {...{ id, connection, destinations }} />
      <Categories status={status} />
      {status.counters.scheduled > 0 && (
        <Scheduled
          {...{ id, connection }}
          count={status.counters.scheduled}
          onCancelled={refresh}
        />
      )}
      <DeliveryLog
        {...{ id, connection, params, setParams }}
        destinations={Object.keys(destinations)}
        version={versionOf(status)}
        onResent={refresh}
      />
      <AccountSilences {...{ id, connection }} />
      <Kinds {...{ id, connection }} version={versionOf(status)} />
      <Facts {...{ id, client, params, setParams }} version={acceptedInAll} />
    </div>
  );
}

/** Those of each destination, under its name where there are several. */
function Counters({ status }: { status: AccountStatus }) {
  const entries = Object.entries(status.destinations);
  const hasFeed = entries.some(([, { channel }]) => channel === FEED);
  const figuresOf = ({ counters }: Pick<AccountStatus, "counters">) =>
    Object.entries(counters)
      .filter(
        ([name, count]) =>
          count > 0 || MAIN_COUNTERS.includes(name) || (hasFeed && name === "seen"),
      )
      .map(([name, count]): [string, string] => [name, formatCount(count)]);
  if (entries.length <= 1) return <Figures figures={figuresOf(status)} />;
  return (
    <>
      {entries.map(([name, destination]) => (
        <section key={name} aria-label={`Counters of ${name}`}>
          <h3>To {name}</h3>
          <Figures figures={figuresOf(destination)} />
        </section>
      ))}
    </>
  );
}

/** Changes whenever the delivery log, or what has become of an event, may have. */
function versionOf(status: AccountStatus): string {
  return JSON.stringify(
    [status, ...Object.values(status.destinations)].map(({ counters, lastError, streams }) => [
      counters,
      lastError,
      Object.values(streams).map(({ reason, nextSendAt }) => [reason, nextSendAt]),
    ]),
  );
}

const minuteLabels = (times: number[]): string[] =>
  times.map((time) => new Date(time * 1000).toTimeString().slice(0, 5));

function Stream({ name, destination, status }: ReadStream) {
  const { pending, rate, bucketSize, nextSendAt, reason, error, policy, series } = status;
  const isOfEmail = destination === "email";
  const nextMinute = 60 * Math.floor(Date.now() / 60_000) + 60;
  // The last is only where the open minute's step ends.
  const counts = [...series.samples, series.current, series.current];
  const times = counts.map((_, index) => nextMinute - 60 * (counts.length - 1 - index));
  const inSeconds = nextSendAt && Math.ceil((Date.parse(nextSendAt) - Date.now()) / 1000);
  return (
    <section class="stream" aria-label={`Stream ${name}`}>
      <div>
        <div class="panel-head">
          <h3>
            Stream {name}
            {!isOfEmail && ` to ${destination}`}
          </h3>
          <span class="muted">events per minute</span>
        </div>
        <Chart
          label={`Events in each of the last minutes: ${counts.slice(0, -1).join(", ")}`}
          heightPx={96}
          valueRange={countRange}
          times={times}
          lines={[{ values: counts, color: "accent", look: "area" }]}
          span={[nextMinute - 60 * (SERIES_MINUTES + 1), nextMinute]}
          timeLabels={minuteLabels}
        />
        <p class="muted">
          Rate <b>{formatCompact(rate)}</b> a minute · speed <b>{formatCompact(series.speed)}</b> ·
          acceleration <b>{formatCompact(series.acceleration)}</b>
        </p>
      </div>
      <div class="why">
        <p class="big">
          {pending > 0 ? `${plural(pending, "event")} waiting` : "The bucket is empty"}
        </p>
        {bucketSize > pending && pending > 0 && (
          <p class="muted">At this pace it will hold {formatCount(bucketSize)}.</p>
        )}
        <p>
          {typeof inSeconds === "number" && (
            <b>
              Next {isOfEmail ? "email" : "message"}{" "}
              {inSeconds > 0 ? `in ${formatSeconds(inSeconds)}` : "now"}{" "}
            </b>
          )}
          <Badge tone={error ? "bad" : "plain"}>{reason}</Badge>
        </p>
        <p>{whyWaiting(reason)}</p>
        {error && <p class="bad">{error}</p>}
        <p class="muted">
          {dotted(
            `emailCost ${policy.emailCost}`,
            `maxWait ${policy.maxWait}`,
            policy.minWait !== "0s" && `minWait ${policy.minWait}`,
          )}
        </p>
      </div>
    </section>
  );
}
