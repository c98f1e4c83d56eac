import { useMemo, useState } from "preact/hooks";
import type { Column, Span, Timeline } from "../engine/timeline.ts";
import {
  formatCompact,
  formatCount,
  formatSeconds,
  plural,
  traceDay,
  traceTime,
} from "../format.ts";
import { Chart, type ChartProps, countRange, type Line } from "../ui/chart.tsx";
import { fitted, ZoomButtons } from "../ui/zoom.tsx";
import { type EmailPicker, NEWS_LEGEND, NewsLane, OurLane, RivalLanes } from "./lanes.tsx";

export const LEAST_SPAN_SECONDS = 300;

interface Panel {
  title: string;
  meaning: string;
  heightPx: number;
  lines: [Column, Line["color"], Line["look"]][];
  valueRange: ChartProps["valueRange"];
  readout(at: (column: Column) => number): string;
}

const signed = (up: number, down: number): string =>
  up > -down ? `+${formatCompact(up)}` : formatCompact(down);

function signedRange(least: number, most: number): [number, number] {
  const reach = 1.05 * Math.max(most, -least) || 1;
  return [-reach, reach];
}

const PANELS: Panel[] = [
  {
    title: "Events per minute",
    meaning: "",
    heightPx: 112,
    lines: [["events", "accent", "area"]],
    valueRange: countRange,
    readout: (at) => formatCount(at("events")),
  },
  {
    title: "Bucket size",
    meaning: "events held; dashed: expected in all",
    heightPx: 84,
    lines: [
      ["pending", "bucket", "area"],
      ["bucketSize", "bucket", "dashed"],
    ],
    // Early in a burst it expects far more than it gets, which would flatten the rest.
    valueRange: (least, most) => countRange(least, 1.4 * most),
    readout: (at) => `${formatCount(at("pending"))} of ${formatCount(at("bucketSize"))}`,
  },
  {
    title: "Speed",
    meaning: "change in events per minute",
    heightPx: 60,
    lines: [
      ["speedUp", "rising", "area"],
      ["speedDown", "falling", "area"],
    ],
    valueRange: signedRange,
    readout: (at) => signed(at("speedUp"), at("speedDown")),
  },
  {
    title: "Acceleration",
    meaning: "change in speed",
    heightPx: 54,
    lines: [
      ["accelerationUp", "rising", "area"],
      ["accelerationDown", "falling", "area"],
    ],
    valueRange: signedRange,
    readout: (at) => signed(at("accelerationUp"), at("accelerationDown")),
  },
];

/** The day is named where it changes. */
const utcLabels = (times: number[]): string[] =>
  times.map((time, index) => {
    const isNewDay = index === 0 || traceDay(time) !== traceDay(times[index - 1] as number);
    const withSeconds = times.some((tick) => tick % 60 !== 0);
    return traceTime(time, { withSeconds }) + (isNewDay ? `\n${traceDay(time)}` : "");
  });

interface TimelineChartsProps {
  timeline: Timeline;
  /** Quick presses of a zoom button take it ahead of the timeline's own. */
  askedSpan: Span | undefined;
  now: number | undefined;
  onZoom(span: Span | undefined): void;
  picker: EmailPicker;
}

export function TimelineCharts({ timeline, askedSpan, now, onZoom, picker }: TimelineChartsProps) {
  const { times, columns, span, whole, selected, upcoming, stepMinutes } = timeline;
  const [hovered, setHovered] = useState<number>();
  const hoveredTime = hovered === undefined ? undefined : times[hovered];
  const canZoom = now === undefined;
  const zoom = (wanted: Span | undefined) =>
    canZoom && onZoom(wanted && fitted(wanted, whole, LEAST_SPAN_SECONDS));
  const shades = selected
    ? [{ span: [selected.oldestTime, selected.time] as Span, color: "accent" }]
    : [];
  // They are hundreds of nodes, and need not follow the cursor.
  const ourLane = useMemo(() => <OurLane {...{ timeline, picker }} />, [timeline, picker.at]);
  const rivalLanes = useMemo(() => <RivalLanes timeline={timeline} />, [timeline]);
  return (
    <div class="timeline">
      <div class="panel-head">
        <h2>Emails</h2>
        <span class="muted grow">
          {upcoming && now !== undefined
            ? `${plural(upcoming.count, "event")} in the bucket, due in ${formatSeconds(Math.ceil(upcoming.time - now))} unless more come`
            : `click a mark to read it${canZoom ? "; drag on a chart to zoom" : ""}`}
        </span>
        {canZoom && (
          <ZoomButtons
            span={askedSpan ?? whole}
            {...{ whole, onZoom }}
            leastSeconds={LEAST_SPAN_SECONDS}
          />
        )}
      </div>
      {ourLane}
      {timeline.news.length > 0 && (
        <div>
          <div class="panel-head">
            <h2>News</h2>
            <span class="muted grow">{NEWS_LEGEND}</span>
          </div>
          <NewsLane timeline={timeline} />
        </div>
      )}
      {PANELS.map((panel) => (
        <div key={panel.title}>
          <div class="panel-head">
            <h2>{panel.title}</h2>
            <span class="muted grow">
              {panel.meaning ||
                (stepMinutes > 1 && `the peak of each ${formatSeconds(60 * stepMinutes)}`)}
            </span>
            {hoveredTime !== undefined && (
              <span class="readout">
                {panel === PANELS[0] && <span class="muted">{traceTime(hoveredTime)} </span>}
                {panel.readout((column) => columns[column][hovered as number] ?? 0)}
              </span>
            )}
          </div>
          <Chart
            label={`${panel.title}, over time`}
            heightPx={panel.heightPx}
            valueRange={panel.valueRange}
            lines={panel.lines.map(([name, color, look]) => ({
              values: columns[name],
              color,
              look,
            }))}
            {...{ times, span, shades }}
            timeLabels={panel === PANELS.at(-1) ? utcLabels : undefined}
            timeZone="Etc/UTC"
            group="timeline"
            onHover={setHovered}
            onZoom={zoom}
          />
        </div>
      ))}
      <div class="panel-head">
        <h2>When others would send</h2>
        <span class="muted grow">by models of their rules</span>
      </div>
      {rivalLanes}
    </div>
  );
}
