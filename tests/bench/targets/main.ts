// `npm run bench`: each speed and cost target, beside what it is measured against.
import { cpus, loadavg } from "node:os";
import { Argument, Command } from "commander";
import { formatTable } from "../../../js/apps/cli/format.ts";
import { ROOT } from "../../../js/scripts/run.ts";
import { Sandbox } from "../../e2e/processes.ts";
import { billing } from "./billing.ts";
import { checkOut } from "./checkout.ts";
import { churn, millionth, summing, titles } from "./growth.ts";
import { loneRate, mailRate } from "./mail-rate.ts";
import type { Figure } from "./measure.ts";
import { replay, size } from "./module.ts";
import { moving } from "./moving.ts";
import { nodeRate } from "./node-rate.ts";
import { tail } from "./tail.ts";
import { workerRate } from "./worker-rate.ts";

const MEASURES = {
  worker: workerRate,
  node: nodeRate,
  mail: mailRate,
  lone: loneRate,
  replay,
  billing,
  churn,
  millionth,
  titles,
  summing,
  moving,
  tail,
  size,
};

const command = new Command("npm run bench --")
  .addArgument(new Argument("[measures...]", "default: all").choices(Object.keys(MEASURES)))
  .option("--against <commit>", "also measure this commit, in turns with the working tree")
  .option("--rounds <count>", "turns that each side takes", Number, 5)
  .option("--json", "print the figures as JSON")
  .parse();
const { against, rounds, json } = command.opts();
if (!Number.isInteger(rounds) || rounds < 1) command.error("--rounds must be 1 or more");

const rounded = (number: number): string =>
  number.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** With a peer, the target is for the ratio to it. */
function cellsOf({ name, values, peer, atLeast, atMost }: Figure): string[] {
  const judged = (values[0] as number) / (peer ?? 1);
  const times = peer === undefined ? "" : "x";
  const bound = atLeast ?? atMost;
  const isMet = atLeast === undefined ? judged <= (atMost as number) : judged >= atLeast;
  return [
    name,
    peer === undefined ? "" : rounded(peer),
    ...values.map((value) => rounded(value) + (times && ` (${(value / peer).toFixed(2)}x)`)),
    bound === undefined ? "" : `${atLeast === undefined ? "<=" : ">="} ${bound}${times}`,
    bound === undefined ? "" : isMet ? "met" : "MISSED",
  ];
}

const sandbox = new Sandbox();
// The servers are in process groups of their own, which a terminal's signal does not reach.
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => sandbox.dispose().then(() => process.exit(1)));
try {
  const checkouts = [{ name: "Working tree", root: ROOT }];
  if (against) checkouts.push(checkOut(sandbox, against));
  const figures: Figure[] = [];
  for (const name of command.args.length > 0 ? command.args : Object.keys(MEASURES)) {
    console.error(`Measuring ${name}, at a load average of ${loadavg()[0].toFixed(1)}`);
    figures.push(...(await MEASURES[name]({ sandbox, checkouts, rounds })));
  }
  const machine = `${cpus().length} x ${cpus()[0].model}, Node ${process.versions.node}`;
  const names = checkouts.map(({ name }) => name);
  const table = formatTable([["", "Peer", ...names, "Target", ""], ...figures.map(cellsOf)]);
  console.log(json ? JSON.stringify({ machine, names, figures }) : [machine, ...table].join("\n"));
} finally {
  await sandbox.dispose();
}
