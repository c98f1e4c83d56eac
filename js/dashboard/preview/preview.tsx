// What the policy would do to some traffic. All of it is worked out in the browser.
import { useMemo } from "preact/hooks";
import type { PolicySettings } from "../../core/policy.ts";
import { numberIn, type Params, type SetParams, spanIn, spanParams } from "../address.ts";
import { quickEngine } from "../engine/connect.ts";
import type { Span, Timeline } from "../engine/timeline.ts";
import type { Traffic } from "../engine/traffic.ts";
import { formatCount, plural } from "../format.ts";
import { DropAnywhere } from "../ui/file-input.tsx";
import { Notice } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";
import { Comparison } from "./comparison.tsx";
import { EmailPanel } from "./email-panel.tsx";
import { useFastClock } from "./fast-clock.ts";
import type { EmailPicker } from "./lanes.tsx";
import { FileControls, FireControls, TrafficPicker } from "./pickers.tsx";
import { eventsOf, generatedTraffic, SCENARIOS, type Scenario, START_TIME } from "./scenarios.ts";
import { Settings, Sliders } from "./settings.tsx";
import { TimelineCharts } from "./timeline-charts.tsx";
import type { TraceFile } from "./trace-file.ts";

/** What belongs to one traffic, and goes when another is picked. */
const FRESH_VIEW = { account: undefined, email: undefined, ...spanParams(undefined) };
const CLOCK_SPAN_SECONDS = 3600;

interface PreviewProps {
  params: Params;
  setParams: SetParams;
  traceFile: TraceFile;
}

export function Preview({ params, setParams, traceFile }: PreviewProps) {
  const named = params.traffic ?? "";
  const isKnown = named === "file" || named === "fire" || Object.hasOwn(SCENARIOS, named);
  const kind = isKnown ? named : "spike";
  const scenario: Scenario | undefined = SCENARIOS[kind as keyof typeof SCENARIOS];
  const generated = useMemo(() => scenario && generatedTraffic(eventsOf(scenario)), [scenario]);
  const clock = useFastClock(kind === "fire");
  const traffic = generated ?? (kind === "fire" ? clock.traffic : traceFile.traffic);
  const accounts = kind === "file" ? (traceFile.traffic?.accounts ?? []) : [];
  const account = useMemo(
    () => (accounts.find(({ name }) => name === params.account) ?? accounts[0])?.name,
    [traffic === traceFile.traffic && traffic, params.account],
  );
  const defaults = useLatest(() => quickEngine().defaultPolicy(), []);

  const openFile = (file: File) => {
    traceFile.open(file);
    setParams({ ...FRESH_VIEW, traffic: "file" });
  };
  const controls = (
    <>
      <TrafficPicker kind={kind} onPick={(name) => setParams({ ...FRESH_VIEW, traffic: name })} />
      {kind === "fire" && <FireControls clock={clock} />}
      {kind === "file" && (
        <FileControls
          {...{ traceFile, account }}
          onFile={openFile}
          onAccount={(name) => setParams({ ...FRESH_VIEW, account: name })}
        />
      )}
    </>
  );
  return (
    <>
      <DropAnywhere onFile={openFile}>Drop a trace. It stays in this browser.</DropAnywhere>
      {defaults.error && (
        <Notice tone="bad" title="This browser cannot run the preview.">
          {defaults.error}
        </Notice>
      )}
      {defaults.value && (
        <Replay
          {...{ params, setParams, traffic, account, controls }}
          defaults={defaults.value}
          story={
            scenario?.story ??
            (accounts.length > 1
              ? `That is one account of ${formatCount(accounts.length)}.`
              : undefined)
          }
          now={kind === "fire" ? clock.now : undefined}
        />
      )}
    </>
  );
}

interface ReplayProps extends Omit<PreviewProps, "traceFile"> {
  traffic: Traffic | undefined;
  account: string | undefined;
  defaults: PolicySettings;
  story: string | undefined;
  now: number | undefined;
  controls: preact.ComponentChildren;
}

function Replay(props: ReplayProps) {
  const { params, setParams, traffic, account, defaults, now } = props;
  const names = Object.keys(defaults);
  const policy = useMemo(
    () => policyIn(params, defaults),
    names.map((name) => params[name]),
  );
  const span = now === undefined ? spanIn(params) : spanAround(now);
  const email = /^[1-9]\d*$/.test(params.email ?? "") ? Number(params.email) : undefined;
  const replay = useLatest(async () => {
    if (!traffic) return undefined;
    const options = { account, policy };
    const timeline = await quickEngine(traffic).timeline(options, { span, email, now });
    return { traffic, options, timeline };
  }, [traffic, account, policy, span?.[0], span?.[1], email, now]);
  const shown = traffic && replay.value;

  const setPolicy = (changed: PolicySettings) => {
    const changes = Object.entries(changed).map(([name, value]) => [
      name,
      value === defaults[name] ? undefined : String(value),
    ]);
    setParams({ ...Object.fromEntries(changes), email: undefined });
  };
  const onZoom = (to: Span | undefined) => setParams(spanParams(to));
  const picker: EmailPicker = {
    // From the email last asked for, which quick key presses take ahead of the one shown.
    at: Math.min(email ?? shown?.timeline.selected?.number ?? 1, shown?.timeline.emails ?? 1),
    pick: (number) => setParams({ email: String(number) }),
  };

  return (
    <>
      <div class="intro">
        <h1>{headline(shown?.timeline)}</h1>
        <p>
          {props.story} After a quiet spell, an event is emailed at once. When events spike, the
          bucket grows and one recap carries them all.
        </p>
      </div>
      {props.controls}
      {replay.error && (
        <Notice tone="bad" title="These settings cannot be used.">
          {replay.error}{" "}
          <button type="button" class="small" onClick={() => setPolicy(defaults)}>
            Use the defaults
          </button>
        </Notice>
      )}
      {shown && (
        <div class="split" aria-busy={replay.isBusy && now === undefined}>
          <section class="card" aria-label="Timeline">
            <Sliders policy={{ ...defaults, ...policy }} onChange={setPolicy} />
            <TimelineCharts timeline={shown.timeline} {...{ now, onZoom, picker }} />
          </section>
          <EmailPanel {...shown} picker={picker} onZoom={now === undefined ? onZoom : undefined} />
          <Comparison traffic={shown.traffic} options={shown.options} />
          <Settings
            traffic={shown.traffic}
            {...shown.options}
            {...{ defaults }}
            onChange={setPolicy}
          />
        </div>
      )}
    </>
  );
}

function headline(timeline: Timeline | undefined) {
  if (!timeline?.events) return "See what the policy would do";
  const { events, emails } = timeline;
  return (
    <>
      {plural(events, "event")} became <em>{plural(emails, "email")}</em>
    </>
  );
}

/** The settings that the address names, as they are: the core says if one is wrong. */
function policyIn(params: Params, defaults: PolicySettings): PolicySettings {
  const policy: PolicySettings = {};
  for (const [name, usual] of Object.entries(defaults)) {
    const text = params[name];
    if (text) policy[name] = typeof usual === "number" ? (numberIn(text) ?? text) : text;
  }
  return policy;
}

/** With room ahead for the email that is due. */
function spanAround(now: number): Span {
  const from = Math.max(START_TIME - 60, now - 0.8 * CLOCK_SPAN_SECONDS);
  return [from, from + CLOCK_SPAN_SECONDS];
}
