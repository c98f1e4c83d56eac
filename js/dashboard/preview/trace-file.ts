import { useState } from "preact/hooks";
import type { ReadOptions } from "../../trace/options.ts";
import { quickEngine } from "../engine/connect.ts";
import { useLatest } from "../ui/use-latest.ts";

export type TraceFile = ReturnType<typeof useTraceFile>;

/** The reader's own trace, which is read in a worker and sent nowhere. */
export function useTraceFile() {
  const [{ file, options }, setInput] = useState<{ file?: File; options: ReadOptions }>({
    options: {},
  });
  const reading = useLatest(
    async () => file && quickEngine().readTraffic(file, options),
    [file, options],
  );
  return {
    name: file?.name,
    options,
    isReading: !!file && reading.isBusy,
    traffic: reading.isBusy || reading.error ? undefined : reading.value,
    error: reading.isBusy ? undefined : reading.error,
    open: (chosen: File) => setInput({ file: chosen, options: {} }),
    setOptions: (changed: ReadOptions) => setInput((old) => ({ ...old, options: changed })),
  };
}
