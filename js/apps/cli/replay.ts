import { Command, Option } from "commander";
import { plural } from "../../core/text.ts";
import {
  compare,
  type ReplayOptions,
  replay,
  replayNews,
  replaySends,
  replaySeries,
  type Trace,
} from "../preview/index.ts";
import { kindRows } from "../preview/kinds.ts";
import { csvLines, jsonArrayLines, jsonLines, printLines } from "./output.ts";
import { addPolicyFlags, type PolicyFlags, policyOfFlags } from "./policy-flags.ts";
import { type Progress, withProgress } from "./progress.ts";
import { comparisonLines, PEERS_ARE_MODELS, summaryLines } from "./replay-report.ts";
import { addTraceInput, readTraceInput, type TraceFlags } from "./trace-input.ts";

interface ReplayFlags extends TraceFlags, PolicyFlags {
  sends?: boolean;
  series?: boolean;
  kinds?: boolean;
  news?: boolean;
  compare?: boolean;
  account?: string;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  sumbucket replay events.csv
  sumbucket replay events.csv --sends --max-wait 10m > emails.csv
  sumbucket replay app.log --kinds
  sumbucket replay app.log --news
  git log --format=%ct | sumbucket replay - --compare`;

export function replayCommand(): Command {
  const command = new Command("replay")
    .summary("show which emails recorded traffic would have caused")
    .description("Runs recorded events through the real core on a virtual clock. Sends nothing.")
    .addOption(new Option("--sends", "print CSV, a row per email").conflicts(["series", "compare"]))
    .addOption(
      new Option("--series", "print CSV, a row per account and minute").conflicts("compare"),
    )
    .addOption(
      new Option("--kinds", "print CSV, each event's kind in a recap of them all").conflicts([
        "sends",
        "series",
        "compare",
      ]),
    )
    .addOption(
      new Option(
        "--news",
        "print CSV, a row for each kind that is new, surges or is back",
      ).conflicts(["sends", "series", "kinds", "compare"]),
    )
    .option("--compare", "set the policy beside models of other batchers, and the optimum")
    .option("--account <id>", "replay this account alone")
    .option("--json", "print JSON")
    .addHelpText("after", EXAMPLES);
  return addTraceInput(addPolicyFlags(command)).action(runReplay);
}

async function runReplay(path: string, flags: ReplayFlags): Promise<void> {
  const options = { policy: await policyOfFlags(flags), account: flags.account };
  await withProgress(async (progress) => {
    const trace = await readTraceInput(path, flags, progress);
    progress.announce(flags.compare ? "Comparing" : "Replaying");
    const lines = await report(trace, options, flags);
    progress.clear();
    await printLines(process.stdout.isTTY ? lines : counted(lines, progress));
  });
}

async function report(
  trace: Trace,
  options: ReplayOptions,
  flags: ReplayFlags,
): Promise<Iterable<string>> {
  if (flags.sends) {
    const rows = await replaySends(trace, options);
    return flags.json
      ? jsonArrayLines(rows)
      : csvLines(["time", "account", "count", "reason"], rows);
  }
  if (flags.series) {
    const rows = await replaySeries(trace, options);
    if (flags.json) return jsonArrayLines(rows);
    return csvLines(["time", "account", "count", "speed", "acceleration"], rows);
  }
  if (flags.kinds) {
    const rows = await kindRows(trace, options.account);
    return flags.json ? jsonArrayLines(rows) : csvLines(["row", "kind"], rows);
  }
  if (flags.news) {
    const rows = await replayNews(trace, options);
    return flags.json ? jsonArrayLines(rows) : csvLines(["time", "account", "news", "title"], rows);
  }
  if (flags.compare) {
    const comparison = await compare(trace, options);
    if (flags.json) return jsonLines({ ...comparison, note: PEERS_ARE_MODELS });
    return comparisonLines(comparison);
  }
  const summary = await replay(trace, options);
  if (Object.values(summary.breaches).some((events) => events > 0)) process.exitCode = 1;
  return flags.json ? jsonLines(summary) : summaryLines(summary);
}

function* counted(lines: Iterable<string>, progress: Progress): Generator<string> {
  let count = 0;
  for (const line of lines) {
    if (++count % 10_000 === 0) progress.update(() => `Writing: ${plural(count, "row")}`);
    yield line;
  }
}
