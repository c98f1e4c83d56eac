import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { learnFile } from "../../js/apps/cli/tail/learn.ts";
import { Outbox } from "../../js/apps/cli/tail/outbox.ts";
import { openUnpacked } from "../../js/apps/cli/tail/spool.ts";
import { timeFormat } from "../../js/planning/read/dates.ts";
import { sandboxOf } from "../e2e/processes.ts";

const CHANGED = new Date("2024-03-01T12:00:00Z");
const AN_HOUR_BEFORE = "2024-03-01T11:00:00.000Z";

// An error, and an hour later the last line.
test.for([
  [
    "a zone ahead",
    ["2024-03-01 20:00:00 ERROR Lost", "\tat 09:00:00", "2024-03-01 21:00:00 INFO Up"],
  ],
  ["no year", ["Dec 31 23:30:00 db-3 [error] Lost", "Jan  1 00:30:00 db-3 [info] Up"]],
  ["no date", ["23:30:00 ERROR Lost", "00:30:00 INFO Up"]],
  ["the day first", ["01/03/2024 23:30:00 ERROR Lost", "02/03/2024 00:30:00 INFO Up"]],
  [
    "pino's",
    ['{"level":50,"time":1709290800000,"msg":"Lost"}', '{"level":30,"time":1709294400000}'],
  ],
  ["a stated form", ["1 Mar 11h00 ERROR Lost", "1 Mar 12h00 INFO Up"], "d MMM HH'h'mm"],
  ["none", ["ERROR Lost", "INFO Up"]],
])(
  "an old log's times, with %s, count back from its last change",
  async ([name, lines, format], t) => {
    const path = join(sandboxOf(t).folder(), "app.log.gz");
    writeFileSync(path, gzipSync(lines.join("\n")));
    utimesSync(path, CHANGED, CHANGED);
    const file = await openUnpacked(path);
    t.onTestFinished(() => file.close());
    const learnt = [];
    const stopper = new AbortController();
    const outbox = new Outbox(async (events) => learnt.push(...events), console.log, stopper);
    const options = { floor: "warning", timeFormat: format && timeFormat(format) };
    await learnFile(file, options, outbox, stopper.signal);
    const at = name === "none" ? undefined : AN_HOUR_BEFORE;
    expect(learnt).toEqual([{ title: "Lost", level: "error", at }]);
  },
);
