// What the policy would do to some traffic. All of it is worked out in the browser.
import { useMemo } from "preact/hooks";
import type { PolicySettings } from "../../../core/policy.ts";
import {
  countIn,
  numberIn,
  type Params,
  type SetParams,
  spanIn,
  spanParams,
  withoutParams,
} from "../address.ts";
import { quickEngine } from "../engine/connect.ts";
import type { Span, Timeline } from "../engine/timeline.ts";
import type { Traffic } from "../engine/traffic.ts";
import { formatCount, plural } from "../format.ts";
import type { HistoryStep } from "../history.ts";
import type { LiveStream } from "../live/live-streams.ts";
import { isAwaited } from "../ui/chosen-file.tsx";
import { DropAnywhere } from "../ui/file-input.tsx";
import { Notice } from "../ui/parts.tsx";
import { useLatest } from "../ui/use-latest.ts";
import { Comparison } from "./comparison.tsx";
import { EmailPanel } from "./email-panel.tsx";
import type { FastClock } from "./fast-clock.ts";
import { Kinds } from "./kinds.tsx";
import type { EmailPicker } from "./lanes.tsx";
import { FileControls, FireControls, TrafficPicker } from "./pickers.tsx";
import { eventsOf, generatedTraffic, SCENARIOS, type Scenario, START_TIME } from "./scenarios.ts";
import { Settings, Sliders } from "./settings.tsx";
import { TimelineCharts } from "./timeline-charts.tsx";
import { TRACE_OPTIONS, type TraceFile } from "./trace-file.ts";

/** What belongs to one traffic, and goes when another is picked. */
const FRESH_VIEW = { account: undefined, email: undefined, ...spanParams(undefined) };
const CLOCK_SPAN_SECONDS = 3600;
const USUAL_STORY =
  "After a quiet spell, an event is emailed at once. When events spike, the bucket grows and one recap carries them all.";
const liveStory = ({ destination }: LiveStream): string =>
  `It starts from the policy now in force for these events, on their way to ${destination}. Flushes, urgent events, heads-ups and the recipient's hours are not replayed.`;

interface PreviewProps {
  params: Params;
  setParams: SetParams;
  traceFile: TraceFile;
  clock: FastClock;
}

export function Preview({ params, setParams, traceFile, clock }: PreviewProps) {
  const named = params.traffic ?? "";
  const isKnown = named === "file" || named === "fire" || Object.hasOwn(SCENARIOS, named);
  const kind = isKnown ? named : "spike";
  const scenario: Scenario | undefined = SCENARIOS[kind as keyof typeof SCENARIOS];
  const generated = useMemo(() => scenario && generatedTraffic(eventsOf(scenario)), [scenario]);
  const traffic = generated ?? (kind === "fire" ? clock.traffic : traceFile.traffic);
  const accounts = kind === "file" ? (traceFile.traffic?.accounts ?? []) : [];
  const account = useMemo(
    () => (accounts.find(({ name }) => name === params.account) ?? accounts[0])?.name,
    [traffic === traceFile.traffic && traffic, params.account],
  );
  const defaults = useLatest(() => quickEngine().defaultPolicy(), []);
  const live = account === undefined ? undefined : traceFile.liveStreamOf?.(account);

  const openFile = (file: File) => {
    traceFile.open(file);
    if (kind === "file" && isAwaited(file, traceFile.file)) return;
    setParams({ ...FRESH_VIEW, ...withoutParams(TRACE_OPTIONS), traffic: "file" });
  };
  const controls = (
    <>
      <TrafficPicker
        kind={kind}
        onPick={(name) => name !== kind && setParams({ ...FRESH_VIEW, traffic: name })}
      />
      {kind === "fire" && <FireControls clock={clock} />}
      {kind === "file" && (
        <FileControls
          {...{ params, setParams, traceFile, account }}
          onFile={openFile}
          onAccount={(name) => setParams({ ...FRESH_VIEW, account: name })}
        />
      )}
    </>
  );
  const share =
    accounts.length > 1 &&
    `That is one ${live ? "stream" : "account"} of ${formatCount(accounts.length)}.`;
  return (
    <>
      <DropAnywhere onFile={openFile}>
        Drop a trace or a log. It stays in this browser.
      </DropAnywhere>
      {defaults.error && (
        <Notice tone="bad" title="This browser cannot run the preview.">
          {defaults.error}
        </Notice>
      )}
      {defaults.value && (
        <Replay
          {...{ params, setParams, traffic, account, live, controls }}
          basePolicy={live?.policy ?? defaults.value}
          story={`${scenario?.story ?? (share || "")} ${live ? liveStory(live) : USUAL_STORY}`}
          now={kind === "fire" ? clock.now : undefined}
        />
      )}
    </>
  );
}

interface ReplayProps extends Pick<PreviewProps, "params" | "setParams"> {
  traffic: Traffic | undefined;
  account: string | undefined;
  live: LiveStream | undefined;
  /** Every setting, as it is unless the address names another value. */
  basePolicy: PolicySettings;
  story: string;
  now: number | undefined;
  controls: preact.ComponentChildren;
}

function Replay(props: ReplayProps) {
  const { params, setParams, traffic, account, live, basePolicy, story, now } = props;
  const wanted = policyIn(params, basePolicy);
  const policy = useMemo(() => wanted, [JSON.stringify(wanted)]);
  const span = now === undefined ? spanIn(params) : spanAround(now);
  const email = countIn(params.email);
  const replay = useLatest(async () => {
    if (!traffic) return undefined;
    const options = { account, policy };
    const timeline = await quickEngine(traffic).timeline(options, { span, email, now });
    return { traffic, options, timeline, story };
  }, [traffic, account, policy, span?.[0], span?.[1], email, now]);
  // It may be of the last inputs, so what the reader does starts from the inputs and not from it.
  const shown = traffic && replay.value;

  const setPolicy = (changed: PolicySettings, step?: HistoryStep) => {
    const changes = Object.entries(changed).map(([name, value]) => [
      name,
      value === basePolicy[name] ? undefined : String(value),
    ]);
    setParams({ ...Object.fromEntries(changes), email: undefined }, step);
  };
  const onZoom = (to: Span | undefined) => setParams(spanParams(to));
  const picker: EmailPicker = {
    // From the email last asked for, which quick key presses take ahead of the one shown.
    at: Math.min(email ?? shown?.timeline.selected?.number ?? 1, shown?.timeline.emails ?? 1),
    pick: (number, step) => setParams({ email: String(number) }, step),
  };

  return (
    <>
      <div class="intro">
        <h1>{headline(shown?.timeline)}</h1>
        <p>{shown?.story ?? story}</p>
      </div>
      {props.controls}
      {traffic && (shown || replay.error) && (
        <div class="split" aria-busy={replay.isBusy && now === undefined}>
          <section class="card" aria-label="Timeline">
            <Sliders policy={policy} onChange={(changed) => setPolicy(changed, "gesture")} />
            {shown ? (
              <TimelineCharts
                timeline={shown.timeline}
                askedSpan={span}
                {...{ now, onZoom, picker }}
              />
            ) : (
              <Notice tone="bad" title="These settings cannot be used.">
                {replay.error}{" "}
                <button type="button" class="small" onClick={() => setPolicy(basePolicy)}>
                  Use the defaults
                </button>
              </Notice>
            )}
          </section>
          {shown && (
            <>
              <EmailPanel
                {...shown}
                picker={picker}
                stream={live?.name}
                channel={params.channel ?? live?.channel}
                onChannel={(channel) => setParams({ channel: channel ?? (live && "email") })}
                onZoom={now === undefined ? onZoom : undefined}
              />
              <Comparison
                traffic={shown.traffic}
                {...shown.options}
                isOfAll={params.compare === "all"}
                onScope={(isOfAll) => setParams({ compare: isOfAll ? "all" : undefined })}
              />
              <Settings {...{ traffic, policy, basePolicy }} onChange={setPolicy} />
              {now === undefined && <Kinds traffic={shown.traffic} {...shown.options} />}
            </>
          )}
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

/** With the settings that the address names, as they are: the core says if one is wrong. */
function policyIn(params: Params, basePolicy: PolicySettings): PolicySettings {
  const policy = { ...basePolicy };
  for (const [name, usual] of Object.entries(basePolicy)) {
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
