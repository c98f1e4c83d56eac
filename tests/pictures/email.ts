// Draws docs/email.png: a made-up outage, summed up by the real core, on a desktop and on a phone.
//   node tests/pictures/email.ts
import { join } from "node:path";
import { renderEmail } from "../../js/channels/email/render.ts";
import type { EventContent } from "../../js/core/schemas/events.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { launchChromium } from "../dashboard/chromium.ts";
import { summed } from "../mail/summed.ts";

const START_MS = Date.UTC(2026, 2, 12, 13, 2, 10);
const VIEWS = [
  { width: 660, colorScheme: "light" },
  { width: 360, colorScheme: "dark" },
] as const;
const LINKS = {
  all: "https://acme.example/r",
  unsubscribe: "https://acme.example/u",
  preferences: "https://acme.example/p",
};

/** Events that swell and ebb between two seconds of the outage. */
function wave(count: number, [from, to]: [number, number], event: (n: number) => EventContent) {
  return Array.from({ length: count }, (_, n) => {
    const share = Math.acos(1 - (2 * (n + 0.5)) / count) / Math.PI;
    return { atMs: START_MS + Math.round(1000 * (from + share * (to - from))), event: event(n) };
  });
}

const OUTAGE = [
  ...wave(4310, [0, 240], (n) => ({
    level: "error",
    title: `Request to db-${n % 14 < 13 ? 3 : 1 + 6 * (n % 3 === 0 ? 1 : 0)} timed out after ${5000 + ((n * 37) % 4215)} ms`,
  })),
  ...wave(612, [50, 150], (n) => ({ level: "warning", title: `Retrying job ${88_100 + n}` })),
  ...wave(64, [110, 230], (n) => ({
    level: "error",
    title: `Payment for order ${51_200 + 3 * n} failed with status ${n === 40 ? 402 : 504}`,
  })),
  ...wave(12, [30, 200], (n) => ({
    level: "warning",
    title: `Replica db-${4 + (n % 2)} is ${20 + 9 * n} seconds behind`,
  })),
  ...wave(1, [20, 22], () => ({ level: "critical", title: "Disk failed on db-3" })),
].sort((a, b) => a.atMs - b.atMs);

const draft = summed(OUTAGE.map(({ atMs, event }) => ({ ...event, atMs })));
const { html } = renderEmail(draft, LINKS, { brand: { name: "Acme", color: "#3b5bdb" } });
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  const show = async ({ width, colorScheme }: (typeof VIEWS)[number], height: number) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    await page.setContent(html);
    await page.addStyleTag({ content: ".card > div:last-child { visibility: hidden }" });
  };
  // Both end below the phone's button, which is the lower. The list of events is left out.
  await show(VIEWS[1], 1);
  const button = await page.getByRole("link", { name: "See all" }).boundingBox();
  if (!button) throw new Error("The recap has no button to end the picture at");
  const height = Math.ceil(button.y + button.height) + 20;
  const images: string[] = [];
  for (const view of VIEWS) {
    await show(view, height);
    images.push(
      `<img src="data:image/png;base64,${(await page.screenshot()).toString("base64")}">`,
    );
  }
  await page.setViewportSize({ width: VIEWS[0].width + VIEWS[1].width, height });
  await page.setContent(`<body style="margin:0;display:flex">${images.join("")}`);
  await page.screenshot({ path: join(ROOT, "docs/email.png") });
} finally {
  await browser.close();
}
