// From a load file to a scaling schedule, in the browser.
import { useMemo } from "preact/hooks";
import type { LoadOptions, PlanOptions } from "../../preview/index.ts";
import { numberIn, type Params, type SetParams, spanIn, spanParams } from "../address.ts";
import type { Planned } from "../engine/capacity.ts";
import { slowEngine } from "../engine/connect.ts";
import { formatCount, plural } from "../format.ts";
import { type ChosenFile, FileCard } from "../ui/chosen-file.tsx";
import { DropAnywhere, FileButton } from "../ui/file-input.tsx";
import { Empty, Notice, TextField } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";
import { Backtest } from "./backtest.tsx";
import { sampleLoad } from "./sample-load.ts";
import { Week } from "./week.tsx";

/** Options of `plan`, by their names there, which its complaints use. */
const FIELDS = [
  { name: "serviceTime", hint: "A request's time on a thread", usual: "As in the file" },
  { name: "threads", hint: "Requests a server takes at once", usual: "1", isNumber: true },
  { name: "risk", hint: "Share of slots that may be short", usual: "0.01", isNumber: true },
  { name: "lead", hint: "How early servers start", usual: "0s" },
  { name: "floor", hint: "The fewest servers", usual: "1", isNumber: true },
  { name: "timeZone", hint: "Whose clocks the load follows", usual: "UTC" },
];
const READ_OPTIONS: (keyof LoadOptions)[] = [
  "timeColumn",
  "countColumn",
  "durationColumn",
  "processColumn",
  "durationUnit",
  "countPer",
  "interval",
  "timeUnit",
  "dateOrder",
  "decimalMark",
];
const FRESH_VIEW = { process: undefined, ...spanParams(undefined) };

interface PlannerProps {
  params: Params;
  setParams: SetParams;
  loadFile: ChosenFile<LoadOptions>;
}

export function Planner({ params, setParams, loadFile }: PlannerProps) {
  const isOwn = params.load === "file";
  const sample = useMemo(sampleLoad, []);
  const file = isOwn ? loadFile.file : sample;
  const { timeZone } = params;
  const read = useLatest(
    async () =>
      file && slowEngine().readLoadFile(file, { ...(isOwn && loadFile.options), timeZone }),
    [file, loadFile.options, timeZone],
  );
  const load = read.isBusy || read.error ? undefined : read.value?.load;
  const planning = useLatest(
    async () => load && slowEngine().planAndBacktest(load, optionsIn(params)),
    [load, ...FIELDS.map(({ name }) => params[name])],
  );
  const planned = load && !planning.error ? planning.value : undefined;
  const processes = planned?.plan.processes ?? [];
  const own = processes.find(({ process }) => process === params.process) ?? processes[0];
  const error = (!isOwn && read.error) || planning.error;

  const openFile = (chosen: File) => {
    loadFile.open(chosen);
    setParams({ ...FRESH_VIEW, load: "file" });
  };
  const source = (label: string, value: string | undefined) => (
    <button
      type="button"
      aria-pressed={isOwn === !!value}
      onClick={() => setParams({ ...FRESH_VIEW, load: value })}
    >
      {label}
    </button>
  );
  return (
    <>
      <DropAnywhere onFile={openFile}>Drop a load file. It stays in this browser.</DropAnywhere>
      <div class="intro">
        <h1>
          {own ? (
            <>
              Next week takes <em>{plural(Math.round(own.serverHours), "server-hour")}</em>, with{" "}
              {formatCount(own.peakServers)} at the peak
            </>
          ) : (
            "Plan next week's servers"
          )}
        </h1>
        <p>
          {!isOwn && "Five generated weeks of a lunch service. "}Each half hour gets the servers
          that its usual load keeps busy, plus a margin for how wrong past forecasts were.
        </p>
      </div>
      <div class="row">
        <div class="joined">
          {source("Sample load", undefined)}
          {source("Your own load", "file")}
        </div>
        {processes.length > 1 && (
          <label class="inline">
            Process type
            <select
              value={own?.process}
              onChange={(event) => setParams({ process: event.currentTarget.value })}
            >
              {processes.map(({ process }) => (
                <option key={process}>{process}</option>
              ))}
            </select>
          </label>
        )}
        <span class="grow" />
        {planned && (
          <button type="button" class="primary" onClick={() => download(planned)}>
            Download the schedule
          </button>
        )}
      </div>
      {isOwn && !file && <NoFile onFile={openFile} />}
      {isOwn && file && (
        <FileCard chosen={loadFile} optionNames={READ_OPTIONS} reading={read} onFile={openFile} />
      )}
      {file && <Fields {...{ params, setParams }} />}
      {error && (
        <Notice tone="bad" title="No plan yet:">
          {error}
        </Notice>
      )}
      {planned && own && (
        <div class="stack" aria-busy={planning.isBusy}>
          <Week key={own.process} plan={own} timeZone={planned.plan.timeZone} />
          <Backtest
            history={
              typeof planned.histories === "string"
                ? planned.histories
                : planned.histories[processes.indexOf(own)]
            }
            timeZone={planned.plan.timeZone}
            method={params.method}
            span={spanIn(params)}
            onMethod={(method) => setParams({ method })}
            onZoom={(span) => setParams(spanParams(span))}
          />
        </div>
      )}
    </>
  );
}

function NoFile({ onFile }: { onFile(file: File): void }) {
  return (
    <div class="card">
      <Empty title="Drop a load file anywhere on this page">
        <p>
          A week or more of counts per interval, single requests, or Heroku router logs. It is read
          in this browser and never uploaded.
        </p>
        <pre>{"time,count\n2026-01-05 12:00,5210\n2026-01-05 12:30,6034"}</pre>
        <FileButton isPrimary onFile={onFile}>
          Choose a file
        </FileButton>
      </Empty>
    </div>
  );
}

function Fields({ params, setParams }: Omit<PlannerProps, "loadFile">) {
  return (
    <section class="card fields" aria-label="Sizing">
      {FIELDS.map(({ name, hint, usual }) => (
        <TextField
          key={name}
          {...{ name, hint }}
          value={params[name]}
          placeholder={usual}
          onChange={(text) => setParams({ [name]: text })}
        />
      ))}
    </section>
  );
}

/** As they were typed: `plan` says if one is wrong. */
function optionsIn(params: Params): PlanOptions {
  return Object.fromEntries(
    FIELDS.map(({ name, isNumber }) => [
      name,
      (isNumber ? numberIn(params[name]) : undefined) ?? params[name],
    ]),
  );
}

function download({ plan }: Planned): void {
  const json = `${JSON.stringify(plan.schedule, null, 2)}\n`;
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "schedule.json" }).click();
  URL.revokeObjectURL(href);
}
