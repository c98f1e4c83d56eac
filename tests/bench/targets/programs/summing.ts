// One recap of a million pending events: of time-outs alone, and with one odd status among them,
// for which they are read once more.
import { HOLD_ALL } from "../events.ts";
import { openSumbucket } from "./runtime.ts";

const EVENTS = 1_000_000;
const EVENTS_PER_REQUEST = 5000;

let onSent = (): void => {};
const sumbucket = await openSumbucket(HOLD_ALL, () => onSent());

async function cpuSeconds(account: string, oddOne: number): Promise<number> {
  const eventOf = (n: number) => ({
    account,
    title: `Request ${n} to db-${n % 7} ended with ${n === oddOne ? 503 : 504} after ${n % 9973} ms`,
  });
  for (let first = 0; first < EVENTS; first += EVENTS_PER_REQUEST)
    await sumbucket.push(Array.from({ length: EVENTS_PER_REQUEST }, (_, n) => eventOf(first + n)));
  const sent = new Promise<void>((resolve) => {
    onSent = resolve;
  });
  const start = process.cpuUsage();
  await sumbucket.flush(account);
  await sent;
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const plain = await cpuSeconds("plain@example.com", -1);
const odd = await cpuSeconds("odd@example.com", EVENTS / 2);
await sumbucket.close();
console.log(JSON.stringify({ plain, odd }));
