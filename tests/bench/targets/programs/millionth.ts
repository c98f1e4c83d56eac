// Single events, in turns: to accounts with about a thousand pending, and to one with a million.
import { benchEvent, benchEvents, HOLD_ALL } from "../events.ts";
import { openSumbucket } from "./runtime.ts";

/** Enough in all to include the large account's rewriting of its ids, which is rare. */
const TURNS = 40;
const EVENTS_PER_TURN = 500;

const sumbucket = await openSumbucket(HOLD_ALL);
let posted = 0;

async function fill(account: number, count: number): Promise<void> {
  await sumbucket.push(benchEvents(posted, count, account));
  posted += count;
}

async function cpuMicroseconds(account: number): Promise<number> {
  const start = process.cpuUsage();
  for (let left = EVENTS_PER_TURN; left > 0; left--)
    await sumbucket.push(benchEvent(posted++, account));
  const { user, system } = process.cpuUsage(start);
  return (user + system) / EVENTS_PER_TURN / TURNS;
}

while (posted < 1_000_000) await fill(0, 10_000);
const cost = { thousandth: 0, millionth: 0 };
for (let account = 1; account <= TURNS; account++) {
  await fill(account, 1000 - EVENTS_PER_TURN / 2);
  cost.thousandth += await cpuMicroseconds(account);
  cost.millionth += await cpuMicroseconds(0);
}
await sumbucket.close();
console.log(JSON.stringify(cost));
