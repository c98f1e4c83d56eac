import { useEffect, useRef, useState } from "preact/hooks";
import { hrefOf, type Params, useAddress } from "./address.ts";
import { Live } from "./live/live.tsx";
import { useSession } from "./live/session.ts";
import { Planner } from "./planner/planner.tsx";
import { useFastClock } from "./preview/fast-clock.ts";
import { Preview } from "./preview/preview.tsx";
import { useTraceFile } from "./preview/trace-file.ts";

const VIEWS = { preview: "Preview", planner: "Planner", live: "Live" };
type View = keyof typeof VIEWS;

export function App() {
  const [{ view: named, params }, setParams] = useAddress();
  const view = Object.hasOwn(VIEWS, named) ? (named as View) : "preview";
  // Settings, files and fired events outlast a visit to another view.
  const lastParams = useRef<Partial<Record<View, Params>>>({}).current;
  lastParams[view] = params;
  const traceFile = useTraceFile(lastParams.preview ?? {});
  const clock = useFastClock(view === "preview" && params.traffic === "fire");
  const [loadFile, setLoadFile] = useState<File>();
  const session = useSession(params.token, () => setParams({ token: undefined }, "none"));

  useEffect(() => {
    document.title = `${VIEWS[view]} · sumbucket`;
  }, [view]);

  return (
    <>
      <header class="top">
        <span class="logo">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M3 9h18l-2.4 12H5.4zM7 2h2v5H7zm4 2h2v3h-2zm4-3h2v6h-2z" />
          </svg>
          sumbucket
        </span>
        <nav class="tabs" aria-label="Views">
          {(Object.keys(VIEWS) as View[]).map((name) => (
            <a
              key={name}
              href={hrefOf(name, lastParams[name])}
              aria-current={name === view && "page"}
            >
              {VIEWS[name]}
            </a>
          ))}
        </nav>
      </header>
      <main>
        {view === "preview" && <Preview {...{ params, setParams, traceFile, clock }} />}
        {view === "planner" && <Planner {...{ params, setParams, loadFile, setLoadFile }} />}
        {view === "live" && (
          <Live
            {...{ params, setParams, session }}
            onReplay={(file, liveStreamOf) => {
              traceFile.open(file, liveStreamOf);
              location.hash = hrefOf("preview", { traffic: "file" });
            }}
          />
        )}
      </main>
    </>
  );
}
