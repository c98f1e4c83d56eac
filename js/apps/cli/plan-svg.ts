// The week as a picture. Its only text from outside is process types and zones, which hold no markup.
import { DAY_SLOTS } from "../../core/duration.ts";
import { formatCount } from "../../core/text.ts";
import type { Plan, PlannedSlot, ProcessPlan } from "../preview/index.ts";
import { costText, figure, planTitle, titled } from "./plan-report.ts";

const LEFT = 60;
const SLOT_WIDTH = 2.5;
const PLOT_WIDTH = 7 * DAY_SLOTS * SLOT_WIDTH;
const WIDTH = LEFT + PLOT_WIDTH + 24;
const CHART = { top: 76, height: 170 };
const MAP = { top: 300, cell: PLOT_WIDTH / DAY_SLOTS };
const PANEL_HEIGHT = 446;
const INK = "#1f4fa8";
const STYLE = `text{font:12px system-ui,sans-serif;fill:#4a5261}.title{font-size:16px;font-weight:600;fill:#161b26}.middle{text-anchor:middle}.end{text-anchor:end}.rule{stroke:#dde1e8}.need{fill:#c6d6f2}.plan{fill:none;stroke:${INK};stroke-width:1.5}`;

export function planSvg(plan: Plan): string {
  const height = plan.processes.length * PANEL_HEIGHT;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>Servers for each half hour of the week</title><style>${STYLE}</style>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...plan.processes.flatMap((own, index) => [
      `<g transform="translate(${LEFT} ${index * PANEL_HEIGHT})">`,
      text(0, 28, planTitle(own, plan), "title"),
      text(0, 47, costText(own)),
      ...chart(own),
      ...heatMap(own),
      "</g>",
    ]),
    "</svg>\n",
  ].join("\n");
}

function chart({ slots, hotSpots }: ProcessPlan): string[] {
  const highest = Math.max(...slots.map(({ servers, need }) => Math.max(servers, need)));
  const tick = [1, 2, 5, 10]
    .map((n) => n * 10 ** Math.floor(Math.log10(highest / 4)))
    .find((n) => n >= highest / 4);
  const tickSize = Math.max(tick ?? 1, 1);
  const ticks = Array.from({ length: Math.ceil(highest / tickSize) + 1 }, (_, n) => n * tickSize);
  const y = (servers: number) =>
    Number((CHART.top + CHART.height * (1 - servers / (ticks.at(-1) ?? 1))).toFixed(1));
  const steps = (pick: (slot: PlannedSlot) => number) =>
    slots.map((slot) => `V${y(pick(slot))}h${SLOT_WIDTH}`).join("");
  const dayStarts = [...slots.keys()].filter((index) => index % DAY_SLOTS === 0);
  return [
    `<rect class="need" x="${PLOT_WIDTH - 230}" y="37" width="18" height="11"/>`,
    text(PLOT_WIDTH - 206, 47, "expected need"),
    `<path class="plan" d="M${PLOT_WIDTH - 90} 43h18"/>`,
    text(PLOT_WIDTH - 66, 47, "planned"),
    ...ticks.map(
      (n) =>
        `<path class="rule" d="M0 ${y(n)}h${PLOT_WIDTH}"/>${text(-8, y(n) + 4, formatCount(n), "end")}`,
    ),
    `<path class="need" d="M0 ${y(0)}${steps(({ need }) => need)}V${y(0)}z"/>`,
    ...dayStarts.map(
      (index) =>
        `<path class="rule" d="M${index * SLOT_WIDTH} ${CHART.top}v${CHART.height + 6}"/>` +
        text(
          (index + DAY_SLOTS / 2) * SLOT_WIDTH,
          y(0) + 17,
          titled(slots[index]?.day ?? ""),
          "middle",
        ),
    ),
    `<path class="plan" d="M0 ${y(slots[0]?.running ?? 0)}${steps(({ running }) => running)}"/>`,
    ...hotSpots.map(({ day, time, running }) => {
      const x =
        (slots.findIndex((slot) => slot.day === day && slot.time === time) + 0.5) * SLOT_WIDTH;
      return text(x, y(running) - 6, formatCount(running), "middle");
    }),
  ];
}

function heatMap({ slots, peakServers }: ProcessPlan): string[] {
  const { top, cell } = MAP;
  return slots.map((slot, index) => {
    const [row, column] = [Math.floor(index / DAY_SLOTS), index % DAY_SLOTS];
    const [x, y] = [column * cell, top + row * cell];
    const opacity = (0.04 + (0.96 * slot.running) / (peakServers || 1)).toFixed(2);
    const early = slot.running > slot.servers ? `${slot.running} with the lead, ` : "";
    const tip = `${titled(slot.day)} ${slot.time}: ${early}${slot.servers} for ${figure(slot.rate)}/s x ${figure(slot.serviceSeconds)}s`;
    return [
      row === 0 && column % 6 === 0 ? text(x, top - 6, slot.time) : "",
      column === 0 ? text(-8, y + 13, titled(slot.day), "end") : "",
      `<rect x="${x}" y="${y}" width="${cell - 1}" height="${cell - 1}" fill="${INK}" fill-opacity="${opacity}"><title>${tip}</title></rect>`,
    ].join("");
  });
}

function text(x: number, y: number, content: string, style = ""): string {
  return `<text x="${x}" y="${y}"${style && ` class="${style}"`}>${content}</text>`;
}
