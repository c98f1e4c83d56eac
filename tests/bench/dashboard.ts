// How long the dashboard takes from a chosen trace to its plot, and how long it keeps the page busy.
// Usage: node tests/bench/dashboard.ts TRACE
import { readFileSync } from "node:fs";
import { readTrace } from "../../js/preview/index.ts";
import buildPage from "../dashboard/build.ts";
import { launchChromium, STATIC_PAGE } from "../dashboard/chromium.ts";

const RUNS = 5;

/** In the page: from the next such event, until the frame after the headline changes to a result. */
function watch(eventType: string) {
  const headline = document.querySelector("h1");
  const before = headline.textContent;
  globalThis.measured = new Promise((resolve) => {
    addEventListener(
      eventType,
      () => {
        const startMs = performance.now();
        let [lastMs, longestFrameMs, isDrawn] = [startMs, 0, false];
        requestAnimationFrame(function frame() {
          const nowMs = performance.now();
          longestFrameMs = Math.max(longestFrameMs, nowMs - lastMs);
          lastMs = nowMs;
          if (isDrawn) return resolve({ tookMs: nowMs - startMs, longestFrameMs });
          isDrawn = headline.textContent !== before && headline.textContent.includes("became");
          requestAnimationFrame(frame);
        });
      },
      { capture: true, once: true },
    );
  });
}

async function measure(page, eventType: string, act: () => Promise<unknown>) {
  await page.evaluate(watch, eventType);
  await act();
  return page.evaluate("measured");
}

const [path] = process.argv.slice(2);
if (!path) throw new Error("Usage: node tests/bench/dashboard.ts TRACE");
buildPage();
const browser = await launchChromium();
const runs = [];
try {
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
    await page.goto(`${STATIC_PAGE}#preview?traffic=file`);
    const input = page.locator("input[type=file]");
    await input.waitFor({ state: "attached" });
    const load = await measure(page, "change", () => input.setInputFiles(path));
    await page.getByRole("region", { name: "Comparison" }).waitFor();
    const slider = page.getByRole("slider", { name: "emailCost" });
    const slide = await measure(page, "input", () => slider.press("Home"));
    await page.close();

    const startMs = performance.now();
    await readTrace(readFileSync(path));
    runs.push({
      "From the file to its plot": load.tookMs,
      "Longest gap between frames meanwhile": load.longestFrameMs,
      "From a slider's move to the new plot": slide.tookMs,
      "Reading the file alone, in Node": performance.now() - startMs,
    });
  }
} finally {
  await browser.close();
}
for (const name of Object.keys(runs[0])) {
  const sorted = runs.map((run) => Math.round(run[name])).sort((a, b) => a - b);
  console.log(`${name}: median ${sorted[RUNS >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)}`);
}
