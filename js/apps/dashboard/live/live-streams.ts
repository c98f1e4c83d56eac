// An account's streams, each as the one destination that stands for it has it.
import type { PolicySettings } from "../../../core/policy.ts";
import { DEFAULT_STREAM } from "../../../core/schemas/events.ts";
import type { AccountStatus, StreamStatus } from "../../../service/api/schemas/accounts.ts";

export interface ReadStream {
  name: string;
  /** Email if the stream goes there, and otherwise the first that it does go to. */
  destination: string;
  channel: string;
  status: StreamStatus;
}

export function streamsOf({ destinations }: AccountStatus): ReadStream[] {
  const all = Object.entries(destinations).flatMap(
    ([destination, { channel, settings, streams }]) =>
      Object.entries(streams).map(([name, status]) => {
        const takesAll = !settings.urgentOnly && (settings.streams?.includes(name) ?? true);
        return {
          name,
          destination,
          channel,
          status,
          rank: (takesAll ? 0 : 2) + (destination === "email" ? 0 : 1),
        };
      }),
  );
  const chosen = new Map<string, ReadStream>();
  for (const { rank: _, ...stream } of all.toSorted((a, b) => a.rank - b.rank)) {
    if (!chosen.has(stream.name)) chosen.set(stream.name, stream);
  }
  return [...chosen.values()];
}

/** What the preview needs, to replay a stream as the service ran it. */
export type LiveStream = Omit<ReadStream, "status"> & { policy: PolicySettings };
/** By its account in the trace, which for a named stream is `ID/STREAM`. */
export type LiveStreamOf = (account: string) => LiveStream;

export function liveStreams(status: AccountStatus): LiveStreamOf {
  const { account } = status;
  const streams = streamsOf(status);
  return (traced) => {
    // An id that a spreadsheet would take for a formula has a quotation mark before it.
    const name = traced.slice(traced.indexOf(account) + account.length + 1) || DEFAULT_STREAM;
    const stream = streams.find((each) => each.name === name);
    const { destination = "email", channel = "email" } = stream ?? {};
    const { policy } = stream?.status ?? status;
    return { name, destination, channel, policy: policy as PolicySettings };
  };
}
