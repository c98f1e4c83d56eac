import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";

export interface Latest<Value> {
  /** The last that was worked out. It stays while another is under way, and after a failure. */
  value: Value | undefined;
  error: string | undefined;
  isBusy: boolean;
}

/**
 * Runs `work` when `inputs` change, one run at a time. Inputs that come and go during a run are
 * passed over, so a slider that moves faster than the work builds no queue.
 */
export function useLatest<Value>(work: () => Promise<Value>, inputs: unknown[]): Latest<Value> {
  const wanted = useMemo(() => ({ work }), inputs);
  const [done, setDone] = useState<{ run?: typeof wanted; value?: Value; error?: string }>({});
  const isRunning = useRef(false);
  useEffect(() => {
    if (isRunning.current || done.run === wanted) return;
    isRunning.current = true;
    void wanted
      .work()
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ value: done.value, error: messageOf(error) }),
      )
      .then((result) => {
        isRunning.current = false;
        setDone({ run: wanted, ...result });
      });
  }, [wanted, done]);
  return { value: done.value, error: done.error, isBusy: done.run !== wanted };
}

/** Also runs it `everyMs` after each answer, while the page is in sight, and on `refresh`. */
export function usePolled<Value>(work: () => Promise<Value>, inputs: unknown[], everyMs: number) {
  const [round, setRound] = useState(0);
  const refresh = () => setRound((count) => count + 1);
  const latest = useLatest(work, [...inputs, round]);
  useEffect(() => {
    if (latest.isBusy) return;
    const timer = setInterval(() => document.hidden || refresh(), everyMs);
    return () => clearInterval(timer);
  }, [latest.isBusy, everyMs]);
  return { ...latest, refresh };
}
