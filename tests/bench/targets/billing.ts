import type { Figure, Measure } from "./measure.ts";
import { bundle, startWorkerd } from "./workerd.ts";

/** Dollars for a million of each on Workers Paid, past what the plan includes. December 2026. */
const PRICES = { workerRequests: 0.3, objectRequests: 0.15, rowsWritten: 1, rowsRead: 0.001 };

/** One a second, each to an account of its own, with the pacer on. */
export const loneEvents = (count: number) => ({
  requests: count,
  accounts: count,
  eventsPerRequest: 1,
  everyMs: 1000,
  config: { sendsPerSecond: 10 },
});

/** What Cloudflare would bill for, until nothing is stored. `script` is a bundle of metered.ts. */
export async function meter(sandbox, script, { config = {}, ...traffic }) {
  const { origin, stop } = await startWorkerd(sandbox, script, config);
  const response = await fetch(origin, { method: "POST", body: JSON.stringify(traffic) });
  const counts = { ...(await response.json()), workerRequests: traffic.requests };
  await stop();
  return counts;
}

const TRAFFIC = [
  {
    name: "Storm, 1 event a second",
    requests: 4000,
    eventsPerRequest: 1,
    everyMs: 1000,
    atMost: 4,
  },
  {
    name: "Storm, 1,000 a second",
    requests: 1000,
    eventsPerRequest: 1000,
    everyMs: 1000,
    atMost: 4,
  },
  { name: "1,000 every 10 seconds", requests: 400, eventsPerRequest: 1000, everyMs: 10_000 },
  { name: "Trickle, 1 every 6 hours", requests: 200, eventsPerRequest: 1, everyMs: 21_600_000 },
  { name: "Lone events to new accounts, paced", ...loneEvents(4000), atMost: 8 },
];

/** Accounts under the default settings, with every actor that works on their behalf. */
export const billing: Measure = async ({ sandbox, checkouts }) => {
  const scripts = [];
  for (const checkout of checkouts) scripts.push(await bundle(sandbox, checkout, "metered.ts"));
  const figures: Figure[] = [];
  for (const { name, atMost, ...traffic } of TRAFFIC) {
    const counts: Record<string, number>[] = [];
    for (const script of scripts) counts.push(await meter(sandbox, script, traffic));
    const perRequest = (unit: string) => counts.map((all) => all[unit] / traffic.requests);
    const dollars = counts.map((all) =>
      Object.entries(PRICES).reduce((sum, [unit, price]) => sum + all[unit] * price, 0),
    );
    figures.push(
      { name: `${name}: rows written a request`, values: perRequest("rowsWritten"), atMost },
      { name: "  object requests a request", values: perRequest("objectRequests") },
      { name: "  rows read a request", values: perRequest("rowsRead") },
      { name: "  emails", values: counts.map(({ emails }) => emails) },
      {
        name: "  dollars a million events, for requests and rows",
        values: dollars.map((sum) => sum / traffic.requests / traffic.eventsPerRequest),
      },
    );
  }
  return figures;
};
