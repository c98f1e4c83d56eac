import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { Command, Option } from "commander";
import { invalid, messageOf, SumbucketError } from "../../core/errors.ts";
import { validate } from "../../core/schemas/validate.ts";
import { isTimeZone } from "../../core/time-zone.ts";
import { causeText, type Due, dueAt } from "../../planning/capacity/due.ts";
import { floorSchema, zoneSchema } from "../../planning/capacity/options.ts";
import { parseSchedule, type Window } from "../../planning/capacity/schedule.ts";
import { parseDate, statesOffset } from "../../planning/read/dates.ts";
import { ZoneClock } from "../../planning/read/local-times.ts";
import { quote } from "../../planning/read/reading.ts";
import { isObject } from "../../planning/read/records.ts";
import { HEROKU_URL } from "../../planning/scaling/destinations.ts";
import { loadPreviewCore } from "../preview/core.ts";
import { formatTable } from "./format.ts";
import { jsonLines, printable, printLines } from "./output.ts";
import { namingFlags, pairs } from "./plan-flags.ts";
import { withProgress } from "./progress.ts";
import { type ApplyFlags, DEFAULT_STATE_FILE, runStep } from "./scale-step.ts";
import { readInput } from "./trace-input.ts";
import { number, share } from "./typed-values.ts";

interface ScaleFlags extends ApplyFlags {
  at?: string;
  tz?: string;
  floor?: Record<string, number>;
  json?: boolean;
}

const MAX_SCHEDULE_BYTES = 32 * 2 ** 20;
const EXAMPLES = `
Examples:
  sumbucket scale schedule.json --at 2024-01-05T17:00:00-05:00 --floor web=15,worker=5
  HEROKU_API_KEY=... sumbucket scale schedule.json --heroku-app acme --apply`;

export function scaleCommand(): Command {
  const command = new Command("scale")
    .summary("say what a schedule asks for, and carry it out")
    .description("For each process type, the highest of all windows in force and the floor.")
    .argument("<schedule>", "a JSON file; - for standard input")
    .option("--at <time>", "such as 2024-01-05T17:00:00Z (default: now)")
    .option("--tz <zone>", "of an --at with no offset (default: UTC)")
    .option(
      "--floor <type=servers>",
      "never fewer, as in web=15,worker=5",
      pairs(number, "web=15,worker=5"),
    )
    .option("--json", "print JSON")
    .optionsGroup("Carrying it out:")
    .option("--apply", "take one step; without it, a destination makes a dry run")
    .addOption(
      new Option("--heroku-app <name>", "scale this app, with HEROKU_API_KEY").conflicts("webhook"),
    )
    .addOption(
      new Option("--heroku-url <url>", "of the API")
        .env("SUMBUCKET_HEROKU_URL")
        .default(HEROKU_URL),
    )
    .option("--webhook <url>", "post the target here, signed with SUMBUCKET_WEBHOOK_SECRET")
    .addOption(
      new Option("--slack <url>", "announce changes to this incoming webhook").env(
        "SUMBUCKET_SLACK_URL",
      ),
    )
    .option("--step-down <share>", "of the servers that one step may stop (default: 25%)", share)
    .option("--release", "take back counts that a person raised")
    .option("--state <file>", "where it remembers what it wrote", DEFAULT_STATE_FILE)
    .addHelpText("after", EXAMPLES);
  return command.action(async (path: string, flags: ScaleFlags) => {
    const windows = await readWindows(path);
    await namingFlags(command, () => runScale(windows, basename(path, ".json"), flags));
  });
}

async function runScale(windows: Window[], name: string, flags: ScaleFlags): Promise<void> {
  const core = await loadPreviewCore();
  const claims = { windows, floor: validate(floorSchema, flags.floor ?? {}, "floor") };
  const atMs = timeOf(flags);
  const due = dueAt(core, claims, atMs);
  const isStep = flags.apply || flags.herokuApp !== undefined || flags.webhook !== undefined;
  const step = isStep ? await runStep(core, { name, claims, atMs }, flags) : undefined;
  const told = step?.changes.map((change) =>
    printable(`${step.dryRun ? "Dry run: " : ""}${change.text}`),
  );
  await printLines(
    flags.json
      ? jsonLines({ ...due, ...step })
      : [...dueLines(due), ...(told?.length ? ["", ...told] : [])],
  );
  if (step?.error) throw new Error(step.error);
}

function readWindows(path: string): Promise<Window[]> {
  return withProgress((progress) =>
    readInput([path], progress, "bytes", async (source) => {
      const json = await text(limited(source));
      const given = parseJson(json);
      refuseRepeatedZones(json);
      // All that `plan --json` prints will do too.
      return parseSchedule(isObject(given) && isObject(given.schedule) ? given.schedule : given);
    }),
  );
}

async function* limited(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const piece of source) {
    bytes += piece.length;
    if (bytes > MAX_SCHEDULE_BYTES)
      throw new SumbucketError("too-large", "a schedule is at most 32 MB");
    yield piece;
  }
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new SumbucketError("invalid", `not JSON in UTF-8: ${messageOf(error)}`);
  }
}

/** `JSON.parse` keeps only the last list of a zone, and the others' spikes would go unserved. */
function refuseRepeatedZones(json: string): void {
  const seen = new Set<string>();
  for (const [, key = ""] of json.matchAll(/"([\w/+-]{1,64})"\s*:\s*\[/g)) {
    if (seen.has(key) && key !== "days" && isTimeZone(key)) {
      throw invalid(key, "comes twice; put its windows in one list");
    }
    seen.add(key);
  }
}

function timeOf({ at, tz }: ScaleFlags): number {
  const zone = validate(zoneSchema, tz ?? "UTC", "tz");
  if (at === undefined || at === "now") return Date.now();
  if (/^\d{9,10}$/.test(at)) return Number(at) * 1000;
  const readMs = parseDate(at.trim());
  if (typeof readMs !== "number") {
    throw invalid("at", `is ${quote(at)}, but must be a time such as 2024-01-05T17:00:00Z`);
  }
  const atMs = statesOffset(at) ? readMs : new ZoneClock(zone).instantOf(readMs);
  if (Number.isNaN(atMs)) throw invalid("at", `is ${quote(at)}, which the clocks of ${zone} skip`);
  return atMs;
}

function dueLines({ at, target, causes, unclaimed }: Due): string[] {
  const rows = Object.entries(target).flatMap(([process, servers]) =>
    causes
      .filter((cause) => cause.process === process)
      .map((cause, index) => ({
        cells: index === 0 ? [process, String(servers)] : ["", ""],
        why: `${cause.decides ? "" : `above ${cause.servers} from `}${causeText(cause)}`,
      })),
  );
  for (const process of unclaimed)
    rows.push({ cells: [process, "-"], why: "no window and no floor" });
  const lines = formatTable(rows.map(({ cells }) => cells));
  const width = Math.max(...lines.map((line) => line.length));
  return [`At ${at}`, ...rows.map(({ why }, index) => `  ${lines[index]?.padEnd(width)}  ${why}`)];
}
