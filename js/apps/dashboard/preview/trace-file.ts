import { useState } from "preact/hooks";
import type { ReadOptions } from "../../preview/index.ts";
import { type Params, pickParams } from "../address.ts";
import { quickEngine } from "../engine/connect.ts";
import type { LiveStreamOf } from "../live/live-streams.ts";
import { copyOf } from "../ui/chosen-file.tsx";
import { useLatest } from "../ui/use-latest.ts";

export const TRACE_OPTIONS: (keyof ReadOptions)[] = [
  "timeColumn",
  "accountColumn",
  "typeColumn",
  "titleColumn",
  "levelColumn",
  "where",
  "timeFormat",
  "timeUnit",
  "dateOrder",
  "decimalMark",
];

export type TraceFile = ReturnType<typeof useTraceFile>;

/** The reader's own trace, which is read in a worker and sent nowhere. */
export function useTraceFile(params: Params) {
  const [{ file, liveStreamOf }, setChosen] = useState<{
    file?: File;
    /** For a trace that came from the service. */
    liveStreamOf?: LiveStreamOf | undefined;
  }>({});
  const options = pickParams(params, TRACE_OPTIONS);
  const reading = useLatest(
    // As they were typed: the reader says if one is wrong.
    async () => file && quickEngine().readTraffic(await copyOf(file), options),
    [file, ...Object.values(options)],
  );
  return {
    ...{ file, liveStreamOf, reading },
    open: (file: File, liveStreamOf?: LiveStreamOf) => setChosen({ file, liveStreamOf }),
    traffic: reading.isBusy ? undefined : reading.value,
  };
}
