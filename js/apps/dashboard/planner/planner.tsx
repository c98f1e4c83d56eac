// From a load file to a scaling schedule, in the browser.
import { useEffect, useMemo, useState } from "preact/hooks";
import { isTimeZone } from "../../../core/time-zone.ts";
import { duration, number, share } from "../../cli/typed-values.ts";
import type { LoadOptions, PlanOptions } from "../../preview/index.ts";
import {
  type Params,
  pickParams,
  type SetParams,
  spanIn,
  spanParams,
  withoutParams,
} from "../address.ts";
import type { Planned } from "../engine/capacity.ts";
import { slowEngine } from "../engine/connect.ts";
import { formatCount, plural } from "../format.ts";
import { copyOf, FileCard, isAwaited } from "../ui/chosen-file.tsx";
import { DropAnywhere, FileButton } from "../ui/file-input.tsx";
import { Empty, Notice, TextField } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";
import { Backtest } from "./backtest.tsx";
import { sampleLoad } from "./sample-load.ts";
import { Week } from "./week.tsx";

/** Options of `plan`, by their names there, which its complaints use. */
const FIELDS = [
  {
    name: "serviceTime",
    hint: "A request's time on a thread",
    usual: "As in the file",
    read: duration,
  },
  { name: "threads", hint: "Requests a server takes at once", usual: "1", read: number },
  { name: "risk", hint: "Share of slots that may be short", usual: "1%", read: share },
  { name: "lead", hint: "How early servers start", usual: "0s", read: duration },
  { name: "floor", hint: "The fewest servers", usual: "1", read: number },
  { name: "timeZone", hint: "Whose clocks the load follows", usual: "UTC", read: String },
];
const READ_OPTIONS: (keyof LoadOptions)[] = [
  "timeColumn",
  "countColumn",
  "durationColumn",
  "processColumn",
  "durationUnit",
  "countPer",
  "interval",
  "where",
  "timeFormat",
  "timeUnit",
  "dateOrder",
  "decimalMark",
];
const FRESH_VIEW = { process: undefined, slot: undefined, ...spanParams(undefined) };

interface PlannerProps {
  params: Params;
  setParams: SetParams;
  loadFile: File | undefined;
  setLoadFile(file: File): void;
}

/** The plan of `file` under the address's settings. While it `isBusy`, it may be an earlier one. */
function usePlan(file: File | undefined, params: Params, readOptions: Params) {
  // A zone that is none is for `plan` to refuse: the reader's refusal would blame the file.
  const timeZone = isTimeZone(params.timeZone ?? "") ? params.timeZone : undefined;
  const reading = useLatest(
    async () => file && slowEngine().readLoadFile(await copyOf(file), { ...readOptions, timeZone }),
    [file, JSON.stringify(readOptions), timeZone],
  );
  const load = reading.isBusy ? undefined : reading.value?.load;
  const planning = useLatest(
    async () => load && { load, ...(await slowEngine().planAndBacktest(load, optionsIn(params))) },
    [load, ...FIELDS.map(({ name }) => params[name])],
  );
  return {
    reading,
    planned: planning.value?.load === load ? planning.value : undefined,
    error: planning.error,
    isBusy: reading.isBusy || planning.isBusy,
  };
}

export function Planner({ params, setParams, loadFile, setLoadFile }: PlannerProps) {
  const isOwn = params.load === "file";
  const sample = useMemo(sampleLoad, []);
  const file = isOwn ? loadFile : sample;
  const { reading, planned, error, isBusy } = usePlan(
    file,
    params,
    isOwn ? pickParams(params, READ_OPTIONS) : {},
  );
  const processes = planned?.plan.processes ?? [];
  const own = processes.find(({ process }) => process === params.process) ?? processes[0];
  const problem = (!isOwn && reading.error) || error;

  const openFile = (chosen: File) => {
    setLoadFile(chosen);
    if (isOwn && isAwaited(chosen, loadFile)) return;
    setParams({ ...FRESH_VIEW, ...withoutParams(READ_OPTIONS), load: "file" });
  };
  const source = (label: string, value: string | undefined) => (
    <button
      type="button"
      aria-pressed={isOwn === !!value}
      onClick={() => isOwn !== !!value && setParams({ ...FRESH_VIEW, load: value })}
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
        {file && <DownloadButton {...{ planned, isBusy }} />}
      </div>
      {isOwn && !file && <NoFile onFile={openFile} />}
      {isOwn && file && (
        <FileCard
          {...{ file, params, setParams, reading }}
          optionNames={READ_OPTIONS}
          onFile={openFile}
        />
      )}
      {file && <Fields {...{ params, setParams }} />}
      {problem && (
        <Notice tone="bad" title="No plan yet:">
          {problem}
        </Notice>
      )}
      {own && params.process && params.process !== own.process && (
        <Notice tone="warn" title={`This load has no process type “${params.process}”.`}>
          “{own.process}” is shown instead.
        </Notice>
      )}
      {planned && own && (
        <div class="stack" aria-busy={isBusy}>
          <Week
            plan={own}
            timeZone={planned.plan.timeZone}
            picked={params.slot}
            onPick={(slot, step) => setParams({ slot }, step)}
          />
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

function Fields({ params, setParams }: Pick<PlannerProps, "params" | "setParams">) {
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
    FIELDS.map(({ name, read }) => [name, params[name] && read(params[name])]),
  );
}

/** The click may itself end the typing of a setting, so it waits for the plan that follows. */
function DownloadButton({ planned, isBusy }: { planned: Planned | undefined; isBusy: boolean }) {
  const [isWanted, setIsWanted] = useState(false);
  useEffect(() => {
    if (!isWanted || isBusy) return;
    setIsWanted(false);
    if (planned) download(planned);
  }, [isWanted, isBusy]);
  return (
    <button
      type="button"
      class="primary"
      aria-busy={isWanted}
      // Not `disabled`: a click must still end the typing of a setting that mends the plan.
      aria-disabled={!planned && !isBusy}
      onClick={() => setIsWanted(true)}
    >
      Download the schedule
    </button>
  );
}

function download({ plan }: Planned): void {
  const json = `${JSON.stringify(plan.schedule, null, 2)}\n`;
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "schedule.json" }).click();
  URL.revokeObjectURL(href);
}
