import { DAY_SLOTS } from "../../core/duration.ts";
import { formatCount, plural } from "../../core/text.ts";
import type { HistorySpan } from "../../planning/capacity/plan-schema.ts";
import type { Backtest, BacktestMethod, Plan, ProcessPlan } from "../preview/index.ts";
import { formatTable } from "./format.ts";

const BARS = "▁▂▃▄▅▆▇█";
const WEEK_HOURS = 7 * 24;
const METHOD_NAMES: Record<BacktestMethod, string> = {
  follow: "follow (trend-following)",
  weekly: "weekly (fixed schedule)",
  baseline: "baseline (The Little Lawyer)",
  peak: "peak (of the last 7 days)",
};

export const figure = (value: number): string =>
  value < 1000 ? String(Number(value.toPrecision(3))) : formatCount(Math.round(value));

export const titled = (day: string): string => day.charAt(0).toUpperCase() + day.slice(1);

export function planLines(plan: Plan, writtenTo: string | undefined): string[] {
  const windows = plural(Object.values(plan.schedule).flat().length, "window");
  return [
    ...plan.processes.flatMap((process) => [...processLines(process, plan), ""]),
    writtenTo
      ? `Wrote ${windows} to ${writtenTo}.`
      : `The schedule has ${windows}; --out FILE writes it.`,
  ];
}

export function planTitle(own: ProcessPlan, { method, timeZone }: Plan): string {
  const fewest = Math.min(...own.slots.map(({ running }) => running));
  const range = fewest === own.peakServers ? "" : `${formatCount(fewest)} to `;
  return `${own.process}: ${range}${plural(own.peakServers, "server")} (${method}, ${timeZone})`;
}

export function costText({ serverHours, peakServers }: ProcessPlan): string {
  const share = Math.round((100 * serverHours) / (peakServers * WEEK_HOURS || 1));
  return `${formatCount(Math.round(serverHours))} server-hours a week, ${share}% of always running at its peak`;
}

function processLines(own: ProcessPlan, plan: Plan): string[] {
  const capped = own.slots.filter(({ isCapped }) => isCapped).length;
  const trend = `x${own.rateTrend.toFixed(2)} in rate and x${own.serviceTrend.toFixed(2)} in service time`;
  return [
    planTitle(own, plan),
    `  ${costText(own)}`,
    `  History: ${historyText(own.history)}`,
    ...(plan.method === "weekly" ? [`  Recent trend: ${trend}`] : []),
    ...(capped > 0 ? [`  Warning: the ceiling holds ${plural(capped, "slot")} down`] : []),
    "",
    ...weekLines(own),
    "",
    ...hotSpotLines(own),
  ];
}

function weekLines({ slots, peakServers }: ProcessPlan): string[] {
  const hours = [0, 3, 6, 9, 12, 15, 18, 21].map((hour) => String(hour).padStart(2, "0").padEnd(6));
  const bar = (servers: number) =>
    BARS[Math.ceil((servers / peakServers) * BARS.length) - 1] ?? " ";
  const days = Array.from({ length: 7 }, (_, day) => {
    const own = slots.slice(day * DAY_SLOTS, (day + 1) * DAY_SLOTS);
    const servers = own.map((slot) => slot.running);
    const most = formatCount(Math.max(...servers));
    return `  ${titled(own[0]?.day ?? "")}  ${servers.map(bar).join("")}  ${most.padStart(4)}`;
  });
  return [`       ${hours.join("")}  most`, ...days];
}

function hotSpotLines({ hotSpots, threads }: ProcessPlan): string[] {
  const waits = hotSpots.some(({ waitThreads }) => waitThreads > 0);
  const header = [
    "Hot spots",
    "rate",
    "x service",
    "= busy",
    "+ margin",
    "+ wait",
    "/ threads",
    "servers",
    "in 1 h",
  ];
  const rows = hotSpots.map((spot) => [
    `${titled(spot.day)} ${spot.time}`,
    `${figure(spot.rate)}/s`,
    spot.serviceSeconds < 1
      ? `${figure(spot.serviceSeconds * 1000)}ms`
      : `${figure(spot.serviceSeconds)}s`,
    ...[spot.busyThreads, spot.marginThreads, spot.waitThreads, threads].map(figure),
    formatCount(spot.servers),
    `${spot.rise < 0 ? "" : "+"}${formatCount(spot.rise)}`,
  ]);
  const shown = [header, ...rows].map((row) =>
    row.filter((_, i) => waits || header[i] !== "+ wait"),
  );
  return formatTable(shown).map((line) => `  ${line}`);
}

export function backtestLines({ processes }: Backtest): string[] {
  return processes.flatMap(({ process, history, scoredSlots, neededHours, scores }, index) => [
    ...(index > 0 ? [""] : []),
    `${process}: ${plural(scoredSlots, "slot")} from day 15 on needed ${formatCount(neededHours)} server-hours`,
    `  History: ${historyText(history)}`,
    ...(scoredSlots < 7 * DAY_SLOTS
      ? ["  Warning: under a week is scored, so these figures say little"]
      : []),
    "",
    ...formatTable([
      ["Method", "server-hours", "x need", "slots short", "worst shortfall"],
      ...Object.entries(scores).map(([method, score]) => [
        METHOD_NAMES[method as BacktestMethod],
        formatCount(Math.round(score.serverHours)),
        score.ratio.toFixed(3),
        `${(100 * score.shortShare).toFixed(2)}%`,
        formatCount(score.worstShortfall),
      ]),
    ]).map((line) => `  ${line}`),
  ]);
}

function historyText({ from, to, slots, unknownSlots }: HistorySpan): string {
  const unknown =
    unknownSlots > 0 ? `; ${formatCount(unknownSlots)} of ${plural(slots, "slot")} unknown` : "";
  return `${figure(slots / DAY_SLOTS)} days, ${from.slice(0, 10)} to ${to.slice(0, 10)}${unknown}`;
}
