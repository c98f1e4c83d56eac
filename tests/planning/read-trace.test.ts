import { describe, expect, test } from "vitest";
import { type ReadOptions, readTrace, type TraceSource } from "../../js/apps/preview/index.ts";
import { MAX_NAMES, TraceBuilder } from "../../js/planning/trace/trace.ts";

/** 2024-01-05T12:30:00Z */
const T = 1_704_457_800;
const CLEAN = [`${T} ann like`, `${T + 5} bo follow`];

async function eventsOf(source: TraceSource, options?: ReadOptions): Promise<string[]> {
  const { timesMs, accountIndexes, typeIndexes, accounts, types } = await readTrace(
    source,
    options,
  );
  const nameAt = (names: readonly string[], index: number | undefined) => names[index as number];
  return Array.from(timesMs, (timeMs, event) =>
    [timeMs / 1000, nameAt(accounts, accountIndexes[event]), nameAt(types, typeIndexes[event])]
      .join(" ")
      .trimEnd(),
  );
}

async function secondsOf(times: string[], options?: ReadOptions): Promise<number[]> {
  const { timesMs } = await readTrace(`time\n${times.map((t) => `"${t}"`).join("\n")}`, options);
  return Array.from(timesMs, (timeMs) => timeMs / 1000);
}

describe("the same events come from", () => {
  const rows = `${T},ann,like\n${T + 5},bo,follow\n`;
  const csv = `time,account,type\n${rows}`;
  const records = [
    { time: T, account: "ann", type: "like" },
    { time: T + 5, account: "bo", type: "follow" },
  ];

  test.for(
    Object.entries({
      CSV: csv,
      TSV: csv.replaceAll(",", "\t"),
      "a BOM and CRLF": `\uFEFF${csv.replaceAll("\n", "\r\n")}`,
      "CR alone": csv.replaceAll("\n", "\r"),
      "semicolons with sep=": `sep=;\n${csv.replaceAll(",", ";")}`,
      "quoted cells after spaces": csv.replace(/\w+/g, '"$&"').replaceAll(",", ", "),
      "no header": rows,
      "a title": `Events by time, account\nDate,2024-05-01\n,,\n${csv}`,
      "empty rows and comments": `# export\n${csv.replaceAll("\n", "\n,,\n\n# more\n")}`,
      "two files joined": `time,account,type\n${T},ann,like\ntime,account,type\n${T + 5},bo,follow`,
      "other names in another order": `id,Event Type,USER_ID,Created At (UTC)\n1,like,ann,${T}\n2,follow,bo,${T + 5}`,
      "a date beside a time of day":
        "Date,Time,Account,Type\n2024-01-05,12:30,ann,like\n2024-01-05,12:30:05,bo,follow",
      psql: `    time    | account | type\n------------+---------+------\n ${T} | ann     | like\n ${T + 5} | bo      | follow\n(2 rows)\n\n`,
      mysql: `+--+\n| time | account | type |\n+--+\n| ${T} | ann | like |\n| ${T + 5} | bo | follow |\n+--+\n2 rows in set (0.00 sec)`,
      NDJSON: `// export\n${records.map((record) => JSON.stringify(record)).join("\n\n")}`,
      "a JSON array": JSON.stringify(records, null, 2),
      "a JSON array in an object": JSON.stringify({ total: 2, events: records }),
    }),
  )("%s", async ([, text]) => {
    expect(await eventsOf(text)).toEqual(CLEAN);
  });

  test("columns named or numbered by options", async () => {
    const options = { timeColumn: "Seen", accountColumn: "3", typeColumn: "account" };
    const text = `account,seen,x\nlike,${T},ann\nfollow,${T + 5},bo`;
    expect(await eventsOf(text, options)).toEqual(CLEAN);
  });

  test("paths into JSON", async () => {
    const nested = records.map(({ time, account, type }) => ({
      m: { time },
      u: { account },
      type,
    }));
    const options = { timeColumn: "m.time", accountColumn: "u.account" };
    expect(await eventsOf(JSON.stringify(nested), options)).toEqual(CLEAN);
  });
});

test("bare times, as from git log, are one account", async () => {
  expect(await eventsOf(`${T + 5}\n${T}\n`)).toEqual([`${T + 5} default`, `${T} default`]);
});

test("a name of three words is an account, and no message", async () => {
  expect(await eventsOf(`${T},Ann van Dijk`)).toEqual([`${T} Ann van Dijk`]);
});

test("a JSON type may first appear in a later record", async () => {
  const text = '{"time":1,"account":7}\n{"time":2,"account":7,"type":"like"}';
  expect(await eventsOf(text)).toEqual(["1 7", "2 7 like"]);
});

test("formula escapes are undone, and an account may start with #", async () => {
  const text = `account,time\n"'=1+1","'-5"\n'tis,1\n# general,-2`;
  expect(await eventsOf(text)).toEqual(["-5 =1+1", "1 'tis", "-2 # general"]);
});

test("a block may end inside a letter, a line ending or a quoted cell", async () => {
  const row = '1,"é\r\n€"\r\n';
  for (let shift = 0; shift < row.length; shift++) {
    const bytes = Buffer.from(`time,account${" ".repeat(shift)}\r\n${row.repeat(9000)}`);
    const pieces = async function* (last: string) {
      for (let at = 0; at < bytes.length; at += 11) yield bytes.subarray(at, at + 11);
      yield last;
    };
    const trace = await readTrace(pieces(""));
    expect([trace.timesMs.length, trace.accounts]).toEqual([9000, ["é\n€"]]);
    await expect(readTrace(pieces("soon,a"))).rejects.toThrow("line 18002: cannot read the time");
  }
});

describe("times", () => {
  test.for([
    ...[`${T}000`, `${T}000000`, `${T}000000000`, `${T}.0`, "1.7044578e9", "1,704,457,800"],
    ...["2024-01-05T12:30:00Z", "2024-01-05 12:30:00", "2024-01-05 12:30:00.000000+00"],
    ...["2024-01-05T14:30:00+0200", "2024-01-05 09:00:00 -03:30", "2024-01-05 12:30:00 UTC"],
    ...["2024-01-05 12:30:00 +0000 UTC", "2024-01-05 12:30:00,000", "2024/1/5 12:30"],
    ...["20240105T123000Z", "5.1.2024 12:30", "05-Jan-24 12:30", "January 5th, 2024 at 12:30 PM"],
    ...["Fri, 05 Jan 2024 12:30:00 GMT", "Fri Jan 5 13:30:00 2024 +0100"],
    ...["05/Jan/2024:12:30:00 +0000", "Fri Jan 05 2024 07:30:00 GMT-0500 (Eastern Standard Time)"],
  ])("reads %s", async (time) => {
    expect(await secondsOf([time])).toEqual([T]);
  });

  test("a stated format holds for every row, with a header or without", async () => {
    const options = { timeFormat: "yyyyMMddHHmmss" };
    expect(await secondsOf(["20240105123000"], options)).toEqual([T]);
    expect(
      await eventsOf("5 1 2024 13h30 +01:00;ann", { timeFormat: "d M yyyy H'h'mm ZZ" }),
    ).toEqual([`${T} ann`]);
    await expect(secondsOf(["20240105123000", "20241305123000"], options)).rejects.toThrow(
      'line 3: the time "20241305123000" does not fit --time-format',
    );
  });

  test("12 AM is midnight", async () => {
    expect(await secondsOf(["2024-01-05 12:30 AM"])).toEqual([T - 12 * 3600]);
  });

  test("a clock that starts near 0 is in seconds, unless told otherwise", async () => {
    expect(await secondsOf(["0", "1.234", "86400"])).toEqual([0, 1.234, 86_400]);
    expect(await secondsOf(["0", "1500"], { timeUnit: "ms" })).toEqual([0, 1.5]);
  });

  test("a later value, or an option, settles an ambiguous one", async () => {
    expect((await secondsOf(["05/01/2024 12:30", "13/01/2024"]))[0]).toBe(T);
    expect((await secondsOf(["1/5/24 12:30", "1/13/24"]))[0]).toBe(T);
    expect(await secondsOf(["01/05/2024 12:30"], { dateOrder: "mdy" })).toEqual([T]);
    expect(await secondsOf(["1,234", "2,5"])).toEqual([1.234, 2.5]);
    expect(await secondsOf(["1.234", "1.234.567"])).toEqual([1234, 1_234_567]);
    expect(await secondsOf(["1,234"], { decimalMark: "point" })).toEqual([1234]);
  });
});

describe("refuses", () => {
  test.for([
    ["time\n1\n\n2024-02-30T00:00:00Z", /^line 4: cannot read the time "2024-02-30/],
    ["time\n2024-01-05 12:30 CET", /^line 2: cannot read the time/],
    ["time\n01/01/2024\n01/02/2024", /^line 3: .* is ambiguous; give --date-order/],
    ["time\n13/01/2024\n01/13/2024", /^line 3: .* at odds with "13\/01\/2024" in line 2/],
    ["time;account\n1.234;a", /^line 2: .* is ambiguous; give --decimal-mark/],
    [`time\n${T}\n${T}000`, /^line 3: .* looks like milliseconds, but that in line 2 like seconds/],
    ["time\n20240105123000", /^line 2: .* is in the year 2611, .* --time-format$/],
    ["time\n2024-01-05\n17", /^line 3: the time is a small number, but that in line 2 is a date/],
    ["time\n1.70446E+09", /^line 2: .* rounded by a spreadsheet/],
    ["time,account\n#REF!,a", /^line 2: cannot read the time "#REF!"/],
    ["time,account\n,a", /^line 2: the time is missing/],
    ["time,account\n1,a\n2", /^line 3: the account is missing/],
    ["time,account\n1,5,a", /^line 2: the row has 3 cells but the header has 2/],
    ['time,account\n1,a\n2,"b\n3,c\n', /^line 3: a quoted cell is not closed/],
    ["Report\nseen,who\n1,a", /^line 2: no time column among "seen", "who"; .* --time-column/],
    [`7,${T},ann`, /^line 1: there is no header/],
    ['{"time":1}\n{"time":', /^line 2: broken JSON/],
    ['{"time":1}\n{"time":2,"account":"a"}', /^line 1: the account is missing/],
    ['[{"time":1},{"time":true}]', /^item 2: the time must be text or a number/],
    ['{"time":1,"account":12345678901234567890}', /^line 1: the account has too many digits/],
    ["time,account\n", /holds no events/],
    ["", /no header and no events/],
  ] as const)("%j", async ([text, message]) => {
    await expect(readTrace(text)).rejects.toThrow(message);
  });

  test("a column that the options name and the trace lacks", async () => {
    for (const text of ["time,who\n1,a", '{"time":1,"who":"a"}']) {
      await expect(readTrace(text, { accountColumn: "user" })).rejects.toThrow(
        '--account-column "user" is not among "time", "who"',
      );
    }
  });

  test.for(["utf16le", "latin1"] as const)("%s", async (encoding) => {
    const bytes = Buffer.from("time,account\n1,José\n", encoding);
    await expect(readTrace(bytes)).rejects.toThrow("is not UTF-8 text");
  });

  test("an unclosed quote without reading on to the end", async () => {
    const endless = async function* () {
      yield 'time,account\n1,"a\n';
      for (;;) yield "2,b\n".repeat(10_000);
    };
    await expect(readTrace(endless())).rejects.toThrow("line 2: a quoted cell is not closed");
  });

  test("more accounts than the limit", () => {
    const builder = new TraceBuilder();
    for (let account = 0; account < MAX_NAMES; account++) builder.add(0, String(account), "");
    builder.add(0, "0", "");
    expect(() => builder.add(0, "one more", "")).toThrow("at most 1,000,000 accounts");
  });
});

test.for([
  ["time,device\n1,a", /one account; if "device" is the recipient/],
  ["time,user,recipient\n1,a,b", /"recipient" is taken as the account/],
  ["time\n45292.5\n45293.25", /a spreadsheet's day numbers/],
  ["time\n45292\n45293", /taken as seconds; if they are a spreadsheet's day numbers/],
  ["time,device,city\n1,a,\n2,,b", /one account, since no other column is filled in every row$/],
  ["time,account,user\n1,a,b", /^$/],
  ["time,account\n1,Ann\n2,ann", /"Ann" and "ann" differ only in letter case/],
  ["time,account\n1,Jos\u00e9\n2,Jose\u0301", /or Unicode form/],
] as const)("notes a doubtful assumption, and only that, in %j", async ([text, note]) => {
  const notes: string[] = [];
  await readTrace(text, { onNote: (one) => notes.push(one) });
  expect(notes.join()).toMatch(note);
});
