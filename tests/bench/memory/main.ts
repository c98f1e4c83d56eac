// Measures the memory of kinds by replay: `node tests/bench/memory/main.ts FILE...`. A file, which
// may be gzipped, is one of:
// - CSV with `run,label,time,level,title`: runs of one job, of which some are labelled `normal`;
// - CSV with `time,count,labelled`: counts in five minutes, and 1 inside a window that is an anomaly;
// - a log, which is replayed under each setting of `repeats`.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { readTrace, replay } from "../../../js/apps/preview/index.ts";
import { type JobRow, measureJobs } from "./jobs.ts";
import { measureSurges, type SeriesRow, scoreOf } from "./surges.ts";

const rowsOf = <Row>(text: string): Row[] =>
  Papa.parse<Row>(text, { header: true, skipEmptyLines: true }).data;

const total = { points: 0, windows: 0, falseAlarms: 0 };

async function report(text: string): Promise<string> {
  if (text.startsWith("run,label,")) {
    const { headedNew, wronglyNew, named, withUnseen } = await measureJobs(rowsOf<JobRow>(text));
    return [
      `${wronglyNew.length} of ${headedNew} emails headed New name something seen before`,
      `in ${named} of ${withUnseen} runs with an unseen title, a subject names one`,
      ...wronglyNew,
    ].join("\n  ");
  }
  if (text.startsWith("time,count,labelled")) {
    const rows = rowsOf<SeriesRow & { time: string }>(text);
    const startSeconds = Date.parse(`${rows[0]?.time}Z`) / 1000;
    const { points, windows, found, falseAlarms } = await measureSurges(rows, startSeconds);
    total.points += points;
    total.windows += windows;
    total.falseAlarms += falseAlarms;
    return `score ${scoreOf(points, windows).toFixed(1)}, ${found} of ${windows} windows, ${falseAlarms} false alarms`;
  }
  const trace = await readTrace(text);
  const counts = [];
  for (const repeats of ["off", "identical", "kind"] as const)
    counts.push(`${repeats} ${(await replay(trace, { policy: { repeats } })).emails}`);
  return `emails with repeats ${counts.join(", ")}`;
}

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error("Usage: node tests/bench/memory/main.ts FILE...");
  process.exit(1);
}
for (const path of paths) {
  const bytes = readFileSync(path);
  const text = (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  console.log(`${basename(path)}: ${await report(text)}`);
}
if (total.windows > 0) {
  const score = scoreOf(total.points, total.windows).toFixed(1);
  console.log(`All series: score ${score}, ${total.falseAlarms} false alarms`);
}
