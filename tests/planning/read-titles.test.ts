// Titles and levels, from tables and from plain logs.
import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { type ReadOptions, readLoad, readTrace } from "../../js/apps/preview/index.ts";
import { titleAt } from "../../js/planning/trace/titles.ts";
import { onlyAccount, type Trace } from "../../js/planning/trace/trace.ts";

const NOON = "2024-03-01T12:00:00";
const DISK = "Disk failed on db-3";

function eventsIn(trace: Trace) {
  return Array.from(trace.timesMs, (timeMs, event) => ({
    time: new Date(timeMs).toISOString().replace(/(?:\.000)?Z/, ""),
    account: trace.accounts[trace.accountIndexes[event]],
    type: trace.types[trace.typeIndexes[event]],
    title: titleAt(trace, event),
    level: trace.levels?.[trace.levelIndexes[event]] ?? "",
  }));
}

async function read(text: string | string[], options?: ReadOptions) {
  const notes: string[] = [];
  const onNote = (note: string) => notes.push(note);
  const trace = await readTrace([text].flat().join("\n"), { ...options, onNote });
  const events = eventsIn(trace);
  return { trace, events, notes, all: (name: string) => events.map((event) => event[name]) };
}

function todayIs(date: string): void {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(date) });
}
afterEach(() => vi.useRealTimers());

describe("a table", () => {
  test.for(
    Object.entries({
      CSV: `time,account,title,level\n${NOON},ann,${DISK},ERROR`,
      TSV: `Severity\tMessage\tUser\tTime\nERROR\t${DISK}\tann\t${NOON}`,
      NDJSON: JSON.stringify({ ts: NOON, user: "ann", msg: DISK, log: { level: "ERROR" } }),
      JSON: JSON.stringify([{ time: NOON, to: "ann", body: "x", subject: DISK, lvl: "ERROR" }]),
    }),
  )("has titles and levels as %s", async ([, text]) => {
    const { events, notes } = await read(text);
    expect(events).toEqual([{ time: NOON, account: "ann", type: "", title: DISK, level: "ERROR" }]);
    expect(notes).toEqual([]);
  });

  test("takes the columns that flags name, with a header or without", async () => {
    const event = { time: NOON, account: "ann", type: "", title: DISK, level: "error" };
    const row = `${NOON},ann,${DISK},error`;
    const named = { titleColumn: "event", levelColumn: "how" };
    expect((await read(["time,account,event,how", row], named)).events).toEqual([event]);
    expect((await read(row, { titleColumn: "3", levelColumn: "4" })).events).toEqual([event]);
    await expect(read("time,a\n1,b", { titleColumn: "what" })).rejects.toThrow(
      '--title-column "what" is not among "time", "a"',
    );
  });

  test("with neither has no more members than it needs", async () => {
    const { trace } = await read("time,account,title,level\n1,ann,,");
    expect(Object.keys(trace).join()).toBe("timesMs,accountIndexes,typeIndexes,accounts,types");
  });

  test("may have records that differ in their keys, and in what they hold", async () => {
    const records = [{}, { msg: "a", level: 50 }, { message: 7, level: {} }, { msg: ["b", "c"] }];
    const { all } = await read(records.map((record, time) => JSON.stringify({ time, ...record })));
    expect(all("title")).toEqual(["", "a", "7", '["b","c"]']);
    expect(all("level")).toEqual(["", "error", "", ""]);
  });

  test("may have a `level` of any number of values", async () => {
    const rows = Array.from({ length: 300 }, (_, row) => `${row},L${row}`);
    const levels = (await read(["time,level", ...rows, "300,L1"])).all("level");
    expect([levels[254], levels[255], levels[300]]).toEqual(["L254", "", "L1"]);
  });

  test("keeps the whole characters of a title's first 1,000 bytes", async () => {
    const { all } = await read(["time,title", `1,a${"😀".repeat(300)}`, '2,"x,\ny"']);
    expect(all("title")).toEqual([`a${"😀".repeat(249)}`, "x,\ny"]);
  });

  test("gives one account its own titles and levels", async () => {
    const { trace } = await read("time,user,title,level\n1,a,é,info\n2,b,x,\n3,a,,\n4,a,z,error");
    const own = eventsIn(onlyAccount(trace, "a")).map(({ title, level }) => title + level);
    expect(own).toEqual(["éinfo", "", "zerror"]);
  });

  test("goes on without titles that take over 256 MB", async () => {
    const rows = `1,${"x".repeat(1000)}\n`.repeat(1000);
    const source = async function* () {
      yield "time,title\n";
      for (let count = 0; count < 270; count++) yield rows;
    };
    const onNote = vi.fn();
    const { timesMs, titleBytes, lostTitles } = await readTrace(source(), { onNote });
    expect([timesMs.length, titleBytes, lostTitles]).toEqual([270_000, undefined, true]);
    expect(onNote.mock.calls).toEqual([["the titles take over 256 MB, so none is used"]]);
  });

  test.for([
    ["titles that are a log's lines", `time,user,title\n5,ann,[${NOON}] up\n6,ann,[${NOON}] up`],
    ["such a title first", "title,user,time\nMar  1 12:00:00 db up,ann,5\n12:00:00 up,ann,6"],
    ["a stamped heading", "Mar 1 12:00:00 export of events\n1709294400,ann\n1709294401,ann"],
    ["dates with spaces", "Fri Mar 1 12:00:00 2024 +0100,ann\nFri Mar 1 12:00:05 2024 +0100,ann"],
    ["a twelve-hour clock", "3/13/2024 1:00:00 PM\tann\n3/13/2024 1:00:05 PM\tann"],
  ])("is no log for having %s", async ([, text]) => {
    expect((await read(text)).all("account")).toEqual(["ann", "ann"]);
  });

  test("of three cells with a level in the second is a log, with flags or without", async () => {
    const text = `${NOON} | ERROR | ${DISK}`;
    for (const options of [{}, { levelColumn: "2", titleColumn: "3" }]) {
      const { events } = await read(text, options);
      expect(events).toMatchObject([{ account: "default", title: DISK, level: "ERROR" }]);
    }
  });
});

describe("a log", () => {
  // The line, with $ for the message; its level; and the fraction of its second.
  test.for([
    ["2024-03-01T12:00:00Z $", ""],
    ["2024-03-01 12:00:00,123 ERROR [main] org.acme.Store: $", "ERROR", ".123"],
    ["2024-03-01 12:00:00,123 - store - WARNING - $", "WARNING", ".123"],
    ["2024-03-01 12:00:00,123 - WARN  [peer[id=1]/0:2181:Store@7] - $", "WARN", ".123"],
    ["2024-03-01 12:00:00 ERROR:root:$", "ERROR"],
    ["2024-03-01 12:00:00 PANIC $", "critical"],
    ["2024-03-01T13:00:00.123+01:00  INFO 71 --- [ main] o.a.Store   : $", "INFO", ".123"],
    ["[2024-03-01 12:00:00] production.ERROR: $", "ERROR"],
    ["[ERROR] 2024-03-01 12:00:00 $", "ERROR"],
    ["E, [2024-03-01T12:00:00.123000 #71] ERROR -- : $", "ERROR", ".123"],
    ["2024-03-01 12:00:00.123 UTC [71] FATAL:  $", "FATAL", ".123"],
    ["2024-03-01 07:00:00 EST [71] LOG:  $", "info"],
    ["2024/03/01 12:00:00 store.go:12: $", ""],
    ["2024/03/01 12:00:00 [error] 7#7: *1 $", "error"],
    ["2024-03-01T12:00:00.000Z\terror\tdb/store.go:12\t$", "error"],
    ["\u001b[0;32m2024-03-01 12:00:00\u001b[0m \u001b[31mWRN\u001b[0m $", "warning"],
    ['time="2024-03-01T12:00:00Z" level=warn msg="$" disk=3', "warn"],
    ['level=error ts=2024-03-01T12:00:00Z caller=a.go:1 msg="$"', "error"],
    ['2024-03-01T12:00:00.000000001Z {"level":50,"msg":"$"}', "error"],
    ["2024-03-01T12:00:00.000000001Z 2024-03-01 12:00:00,001 WARN $", "WARN"],
    ["2024-03-01T12:00:00Z stderr F E0301 12:00:00.000000   1 store.go:12] $", "error"],
    ["db-1  | 2024-03-01 12:00:00 [Warning] $", "Warning"],
    ["2024-03-01T12:00:00+00:00 app[web.1]: $", ""],
    ["2024-03-01T12:00:00+00:00 db-3 smartd[71]: $", ""],
    ["<34>1 2024-03-01T12:00:00Z db-3 smartd 71 - - $", "critical"],
    ["Mar  1 12:00:00 db-3 smartd[71]: error: $", "error"],
    ["Mar\u00a0 1\u00a012:00:00\u00a0db-3 smartd: $", ""],
    ["<11>Mar 01 12:00:00 db-3 smartd: $", "error"],
    ["Mar  1 12:00:00 db-3 kernel: [  12.345678] $", ""],
    ["[Fri Mar 01 12:00:00 2024] [notice] $", "notice"],
    ["[Fri Mar 01 12:00:00.123000 2024] [core:crit] [pid 71:tid 9] $", "crit", ".123"],
    ["01-Mar-2024 12:00:00.123 SEVERE [main] $", "SEVERE", ".123"],
    ["1:M 01 Mar 2024 12:00:00.123 # $", "", ".123"],
    ["24/03/01 12:00:00 WARN storage.Store: $", "WARN"],
    ["1.3.2024 12:00:00 $", ""],
    ["F0301 12:00:00.123000    71 store.go:12] $", "critical", ".123"],
    ["03-01 12:00:00.123  1702  2395 W Store: $", "warning", ".123"],
    ["[1709294400] $", ""],
    ["[2024-03-01T12:00:00Z ERROR shop::disk] $", "ERROR"],
    ["[2024-03-01 12:00:00,123: WARNING/Worker-2] $", "WARNING", ".123"],
    ["[ERROR]\t2024-03-01T12:00:00Z\t$", "ERROR"],
    ["2024-03-01T12:00:00Z info $", "info"],
    [`${"\0".repeat(9)}2024-03-01T12:00:00Z $`, ""],
    ['[2024-03-01 12:00:00] {"level":50,"msg":"$"}', "error"],
    ['2024-03-01 12:00:00 WARN {"msg":"$"}', "WARN"],
    ['{"time":1709294400,"level":"http","title":"A post","msg":"$"}', "debug"],
    [
      JSON.stringify({
        time: 1709294400,
        PRIORITY: "2",
        MESSAGE: [...Buffer.from(`\x1b[31m${DISK}`)],
      }),
      "critical",
    ],
    ["240301 120000 71 WARN store.Writer: $", "WARN"],
    ["- 1709294400 2024.03.01 R1-N2 2024-03-01-04.00.00.123456 R1-N2 RAS APP FATAL $", "FATAL"],
    ["DISK 1709294400 2024.03.01 db3 Mar 1 04:00:00 db3/db3 smartd(pam)[71]: $", ""],
    ["- 1709294400 2024.03.01 #3# Mar 1 04:00:00 local@db3 smartd: $", ""],
    ["4711 node-3 unix.hw state_change.down 1709294400 $", ""],
    ["2024-03-01 12:00:00, Warning               SETUP  $", "Warning"],
    ["2024-03-01 12:00:00, $", ""],
    ["2024-03-01 12:00:00;error;$", "error"],
    ["20240301-12:0:0:7|Store_Disk|4711|$", "", ".007"],
    ["[03.01 12:00:00] $", ""],
    [
      "api.log.2024-03-02_01:00:00 2024-03-01 12:00:00.123 71 INFO store.disk [req-7 a - -] $",
      "INFO",
      ".123",
    ],
    ["Mar  1 12:00:00 db-3 Disk Utility[71]: $", ""],
    ["Mar  1 12:00:00 db-3 com.acme.launch[1] (com.acme.store[71]): $", ""],
    ['db-1  | {"ts":1709294400,"level":"ERROR+2","msg":"$"}', "ERROR"],
    ['Mar  1 12:00:00 db-3 store[71]: {"log":{"level":"warn"},"fields":{"message":"$"}}', "warn"],
    ['{"time":1709294400,"record":{"level":{"name":"ERROR"},"message":"$"}}', "ERROR"],
    ['{"time":1709294400,"priority":"2","message":"$"}', ""],
  ])("reads %j", async ([form, level, fraction = ""]) => {
    todayIs("2024-06-01");
    const line = form.replace("$", DISK);
    const event = { time: NOON + fraction, account: "default", type: "", title: DISK, level };
    expect((await read([line, line])).events).toEqual([event, event]);
  });

  test.for([
    "Error reading the file",
    "3 retries left",
    "Connection failed: no route",
    "Sent the error: none",
    "config.yaml: no such file",
    "java.io.IOException: closed",
    "[done]",
    "Start now, please",
  ])("keeps all of the message %j, and finds no level in it", async (title) => {
    expect((await read(`2024-03-01 12:00:00 ${title}`)).events).toMatchObject([
      { title, level: "" },
    ]);
  });

  test.for(["2024-03-01 12:00:00,000", "12:00:00.000", "Mar  1 12:00:00"])(
    "stamped %s makes no events of a banner or a stack trace",
    async (stamp) => {
      const frames = Array.from({ length: 60 }, (_, line) => `\tat a.B.run(B.java:${line})`);
      const { all, notes } = await read([
        ...["Acme 2.1", `${stamp} ERROR Failed`, "java.io.IOException: 5, 6", ...frames],
        `${stamp} INFO Recovered`,
      ]);
      expect(all("title")).toEqual(["Failed", "Recovered"]);
      expect(notes).toContain("lines skipped as having no time: 62");
    },
  );

  test.for([
    ["2025-01-09", ["Dec 31", "Jan  1", "Dec 31"], ["2024-12-31", "2025-01-01", "2024-12-31"]],
    ["2025-06-01", ["Feb 28", "Mar  1"], ["2025-02-28", "2025-03-01"]],
    ["2025-06-01", ["Feb 29", "Mar  1"], ["2024-02-29", "2024-03-01"]],
    ["2025-06-01", ["Feb 28", "Feb 29", "Mar  1"], ["2025-02-28", "2025-03-01", "2025-03-02"]],
  ] as const)("with no years, read on %s, keeps the gaps of %j", async ([today, days, dates]) => {
    todayIs(today);
    const { all, notes } = await read(days.map((day) => `${day} 12:00:00 db cron: ran`));
    expect(all("time")).toEqual(dates.map((date) => `${date}T12:00:00`));
    expect(notes).toEqual([
      `the log has no years, so it is taken to start in ${dates[0].slice(0, 4)}`,
    ]);
  });

  test("with no dates goes on past midnight", async () => {
    const { all } = await read(["[23:59:59 INF] a", "[23:59:58 WRN] b", "[00:00:01 ERR] c"]);
    expect(all("time").map((time) => time.slice(8))).toEqual([
      "01T23:59:59",
      "01T23:59:58",
      "02T00:00:01",
    ]);
    expect(all("level")).toEqual(["info", "warning", "ERR"]);
  });

  test("of the kernel counts seconds from its start", async () => {
    const { trace, all } = await read(["[    0.000000] Booting", "[   12.345678] Up"]);
    expect([[...trace.timesMs], all("title")]).toEqual([
      [0, 12_346],
      ["Booting", "Up"],
    ]);
  });

  test("has accounts only where every line names one, or a flag asks for them", async () => {
    const lines = [`${NOON} login failed user=root`, `${NOON} restarted`];
    const { all, notes } = await read(lines);
    expect([all("account"), notes]).toEqual([["default", "default"], []]);
    const asked = await read(lines, { accountColumn: "user" });
    expect(asked.all("account")).toEqual(["root", "default"]);
    expect(asked.notes).toEqual(['lines that name no account count as "default"']);
  });

  test("of requests has each with its status", async () => {
    const line = '192.0.2.1 - - [01/Mar/2024:12:00:00 +0000] "GET /a HTTP/1.1" 503 12 "-" "curl"';
    expect((await read(line)).events).toMatchObject([
      { title: "GET /a HTTP/1.1 503", level: "error" },
    ]);
  });

  test("of Heroku has an event in each line, and a request in the router's", async () => {
    const app = `${NOON}Z app[web.1]: working\n`.repeat(5000);
    const router = `${NOON}Z heroku[router]: at=info dyno=web.1 connect=0ms service=5ms`;
    expect((await read(app + router)).events).toHaveLength(5001);
    expect((await readLoad(app + router)).series[0].samples[2]).toBe(1);
    await expect(readLoad(app)).rejects.toThrow("no counts and no requests");
  });

  test.for([
    ["comma-level.log", 6, "Info"],
    ["flag-prefix.log", 10, "FATAL"],
    ["compose-json.log", 4, "info"],
    ["journal.ndjson", undefined, "critical"],
  ])("such as %s is one account's", async ([name, count, level]) => {
    const text = readFileSync(new URL(`cases/${name}`, import.meta.url), "utf8");
    const { trace, all } = await read(text);
    expect([trace.accounts, trace.timesMs.length]).toEqual([
      ["default"],
      count ?? text.trim().split("\n").length,
    ]);
    expect(all("level")).toContain(level);
  });

  test("makes no event of a time that is far into a stack trace's line", async () => {
    const line = `${NOON} ERROR Failed`;
    const { events } = await read([line, `Caused by: a lease that ended ${NOON} and more`, line]);
    expect(events).toHaveLength(2);
  });

  test("with no time that is known says so, and is read by a stated format", async () => {
    const lines = [
      '1 of 3, 2024 12h00 ERROR Disk "a" failed, "badly',
      "1 of 3, 2024 12h01 up again",
    ];
    await expect(read(lines)).rejects.toThrow(
      /^no line has a time in a known form; .*--time-format/,
    );
    const { events } = await read(lines, { timeFormat: "d 'of' M, yyyy HH'h'mm" });
    expect(events[0]).toMatchObject({
      time: NOON,
      title: 'Disk "a" failed, "badly',
      level: "ERROR",
    });
    await expect(read(lines, { timeFormat: "yyyy-MM-dd" })).rejects.toThrow('as in "2024-01-31"');
    await expect(read(lines, { timeFormat: "%Y-%m-%d" })).rejects.toThrow("must be like");
  });

  test("says what it cannot make of a stamp", async () => {
    expect((await read("2024-03-01 12:00:00 CET [7] LOG:  up")).notes).toEqual([
      "the zone CET is not known, so its times are taken as UTC",
    ]);
    await expect(read(["Apr 30 12:00:00 a b: c", "Apr 31 12:00:00 a b: c"])).rejects.toThrow(
      /^line 2: cannot read the time "Apr 31/,
    );
    await expect(read("01/03/2024 12:00:00 INFO up")).rejects.toThrow("give --date-order");
  });
});
