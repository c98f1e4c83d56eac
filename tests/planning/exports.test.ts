// One load and one trace, each written as monitoring tools, web servers and spreadsheets write them.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readLoad, readTrace } from "../../js/apps/preview/index.ts";
import { rowsOf } from "../../js/planning/load/load.ts";

const START_MS = Date.UTC(2024, 3, 8);
const SLOT_MS = 1_800_000;
const COUNTS = [
  18_000, 36_000, 21_600, 900, 54_000, 19_800, 3600, 7200, 1_800_000, 1800, 9000, 360,
];
const SLOTS = COUNTS.map((count, slot) => moment(START_MS + slot * SLOT_MS, { count }));

function moment(ms, rest) {
  const iso = new Date(ms).toISOString();
  const [date, clock] = [iso.slice(0, 10), iso.slice(11, 19)];
  const server = `08/Apr/2024:${clock} +0000`;
  return {
    ms,
    iso,
    date,
    clock,
    server,
    plain: `${date} ${clock}`,
    day: ms / 864e5 + 25_569,
    ...rest,
  };
}

const table = (header, row, rows = SLOTS) => [header, ...rows.map(row)].flat().join("\n");
const lines = (record, rows = SLOTS) =>
  rows
    .flatMap(record)
    .map((one) => JSON.stringify(one))
    .join("\n");
const pretty = (value) => JSON.stringify(value, null, 2);
const short = (n, gap, million) =>
  n >= 1e6 ? `${n / 1e6}${gap}${million}` : n >= 1e3 ? `${n / 1e3}${gap}K` : n;
const datapoints = (point, rows = SLOTS) =>
  pretty({
    Label: "x",
    Datapoints: rows.toReversed().map((s) => ({ Timestamp: s.iso, ...point(s) })),
  });
const metric = (Label, value, rows = SLOTS) => ({
  Id: "m",
  Label,
  Timestamps: rows.map((s) => s.iso),
  Values: rows.map(value),
  StatusCode: "Complete",
});
const frame = (pod) => ({
  schema: {
    fields: [
      { name: "Time", type: "time" },
      { name: "Value", type: "number", labels: { pod }, config: { unit: "reqps" } },
    ],
  },
  data: { values: [SLOTS.map((s) => s.ms), SLOTS.map((s) => s.count / 3600)] },
});

async function read(text, options = {}) {
  const notes = [];
  const { series } = await readLoad(text, { ...options, onNote: (note) => notes.push(note) });
  const round = (value) => Number(value.toFixed(3));
  const samples = series.flatMap((one) =>
    rowsOf(one.samples, 4).map((row) => [one.process, ...row.map(round)]),
  );
  return { samples, notes: notes.join("\n") };
}

const expected = (serviceMs) =>
  SLOTS.map(({ ms, count }) => ["web", ms, SLOT_MS, count, serviceMs]);

describe("the same counts come from", () => {
  test.for(
    Object.entries({
      "Grafana, as a rate": table(
        '"Time","web"',
        (s) => `${s.plain},${short(s.count / 1800, "", "M")} req/s`,
      ),
      "Grafana, per minute": table(
        '"Time","A-series"',
        (s) => `${s.plain},${short(s.count / 30, "", "M")} req/m`,
      ),
      "Grafana, shortened": table(
        '"Time","requests"',
        (s) => `${s.plain},${short(s.count, " ", "Mil")}`,
      ),
      "Grafana, for Excel": table('sep=,\n"Time","{}"', (s) => `${s.ms},${s.count}`),
      "Grafana, under a rate query": table(
        '"Time","sum(rate(http_requests_total{code=~""2..""}[5m]))"',
        (s) => `${s.ms},${s.count / 1800}`,
      ),
      "Grafana, under an increase query": table(
        '"Time","sum(increase(http_requests_total[1h]))"',
        (s) => `${s.ms},${s.count * 2}`,
      ),
      "Grafana, with equal hosts in rows": table("Series;Time;Value", (s) =>
        ["node-a", "node-b"].map((host) => `${host};${s.iso};${s.count / 2}.0`),
      ),
      "Grafana, with a total among the rows": table("Series;Time;Value", (s) => [
        `a;${s.iso};1`,
        `b;${s.iso};${s.count - 1}`,
        `Total;${s.iso};${s.count}`,
      ]),
      "Grafana, with hosts in columns": table(
        '"Time","10.0.0.1:9100","10.0.0.2:9100"',
        (s) => `${s.plain},${s.count / 3600} req/s,${s.count / 3600} req/s`,
      ),
      "Grafana, with a host that stops": table("Time,node-a,node-b", (s, i) =>
        i < 4 ? `${s.plain},${s.count - 5},5` : `${s.plain},${s.count},`,
      ),
      "Grafana, with labels in columns": table(
        '"Time","{code=""200""}","{code=""500""}"',
        (s) => `${s.plain},${s.count - 5},5`,
      ),
      "Grafana, beside a share and a size": table(
        "Time,cpu,api,sent",
        (s) => `${s.plain},12.5%,${s.count / 1800} ops/s,3 MB/s`,
      ),
      "Grafana, under a query with a variable": table(
        '"Time","sum(rate(http_requests_total[$__rate_interval]))"',
        (s) => `${s.ms},${s.count / 1800}`,
      ),
      "Grafana, with other metrics among the rows": table("Time,Metric,Value", (s) => [
        `${s.plain},requests,${s.count}`,
        `${s.plain},latency,400 ms`,
        `${s.plain},cpu_percent,12`,
      ]),
      Graphite: JSON.stringify([
        { target: "web.hits", datapoints: SLOTS.map((s) => [s.count, s.ms / 1000]) },
      ]),
      "CloudWatch statistics with no unit": pretty({
        Label: "RequestCount",
        Datapoints: SLOTS.map((s) => ({
          Timestamp: s.iso,
          Sum: s.count,
          SampleCount: 30,
          Unit: "None",
        })),
      }),
      "a Splunk timechart of two measures": table(
        '_time,"count: eu","count: us","dc(user): eu","dc(user): us"',
        (s) => `${s.iso},${s.count - 1},1,7,1`,
      ),
      "Splunk's columns": JSON.stringify({
        fields: ["_time", "count"],
        columns: [SLOTS.map((s) => s.iso), SLOTS.map((s) => String(s.count))],
      }),
      "a day number beside a fraction": table(
        "Date,Time,count",
        (s) => `45390,${(s.day % 1).toFixed(5)},${s.count}`,
      ),
      "a day number beside a clock": table("Date,Time,count", (s) => `45390,${s.clock},${s.count}`),
      "a units row in words": table("time,count\n,orders", (s) => `${s.iso},${s.count}`),
      "a units row in SI": table("time,count\ns,1", (s) => `${s.ms / 1000},${s.count}`),
      "Grafana's data frames": JSON.stringify({
        results: { A: { status: 200, frames: [frame("a"), frame("b")] } },
      }),
      Prometheus: JSON.stringify({
        status: "success",
        data: {
          resultType: "matrix",
          result: ["a", "b"].map((pod) => ({
            metric: { pod },
            values: SLOTS.map((s) => [s.ms / 1000, String(s.count / 2)]),
          })),
        },
      }),
      "Kibana Lens": table(
        '"@timestamp per 30 minutes","Count of records"',
        (s) => `"${s.plain.slice(0, -3)}","${s.count.toLocaleString("en")}"`,
      ),
      "Kibana Lens, by status": table(
        '"Top 5 values of status","@timestamp per 30 minutes","Count of records"',
        (s) => [200, 404].map((status) => `${status},${s.ms},${s.count / 2}`),
      ),
      "Kibana Lens, with hosts in columns": table(
        '"order_date per 30 minutes","eu › Count of records","us › Count of records"',
        (s) => `${s.iso},${s.count - 1},1`,
      ),
      "Kibana Lens, beside a unique count": table(
        '"@timestamp per 30 minutes","Unique count of client.ip","Count of url.path"',
        (s) => `"Apr 8, 2024 @ ${s.clock}.000",7,${s.count}`,
      ),
      "an Elasticsearch histogram": pretty({
        took: 3,
        hits: { hits: [] },
        aggregations: {
          2: {
            buckets: SLOTS.map((s) => ({ key_as_string: s.iso, key: s.ms, doc_count: s.count })),
          },
        },
      }),
      "CloudWatch statistics of a count": datapoints((s) => ({
        SampleCount: 30,
        Average: s.count / 30,
        Sum: s.count,
        Unit: "Count",
      })),
      "CloudWatch statistics of a rate": datapoints((s) => ({
        Average: s.count / 1800,
        Unit: "Count/Second",
      })),
      "two pages of CloudWatch statistics": [SLOTS.slice(0, 5), SLOTS.slice(5)]
        .map((page) => datapoints((s) => ({ Sum: s.count, Unit: "Count" }), page))
        .join("\n"),
      "CloudWatch's text output": table(
        "RequestCount",
        (s) => `DATAPOINTS\t${s.count}.0\t${s.iso}\tCount`,
      ),
      "CloudWatch metric data in pages": pretty({
        MetricDataResults: [SLOTS.slice(5), SLOTS.slice(0, 5)].map((page) =>
          metric("RequestCount", (s) => s.count, page),
        ),
        Messages: [],
      }),
      "Lambda's metrics": pretty({
        MetricDataResults: [metric("Errors", () => 2), metric("Invocations", (s) => s.count)],
      }),
      "Logs Insights as CSV": table("bin(30m),count(*)", (s) => `${s.plain}.000,${s.count}`),
      "Logs Insights as JSON": pretty({
        results: SLOTS.map((s) => [
          { field: "bin(30m)", value: `${s.plain}.000` },
          { field: "count()", value: String(s.count) },
        ]),
        status: "Complete",
      }),
      "a Splunk timechart": table(
        '"_time",count,"_span"',
        (s) => `"${s.iso.replace("Z", "+0000")}",${s.count},1800`,
      ),
      "a Splunk timechart by status": table(
        '"_time",200,404,OTHER,"_span"',
        (s) => `"${s.iso}",${s.count - 3},2,1,1800`,
      ),
      "a Splunk timechart in a named zone": table(
        "_time,per_second(hits)",
        (s) => `${moment(s.ms - 7 * 3600e3).plain}.000 PDT,${s.count / 1800}`,
      ),
      "Splunk's export stream": `${lines((s) =>
        [true, false].map((preview) => ({
          preview,
          result: { _time: `${s.plain}.000 GMT`, count: preview ? "9999999" : String(s.count) },
        })),
      )}\n{"preview":false,"lastrow":true}`,
      "Splunk's results": JSON.stringify({
        preview: false,
        messages: [],
        fields: [{ name: "_time" }, { name: "count" }],
        results: SLOTS.map((s) => ({ _time: s.iso, count: String(s.count) })),
      }),
      "Splunk's rows": JSON.stringify({
        fields: ["_time", "count"],
        rows: SLOTS.map((s) => [s.iso, String(s.count)]),
      }),
      "uniq -c": table([], (s) => `${String(s.count).padStart(8)} ${s.server.slice(0, -6)}`),
      "day numbers": table("time,count", (s) => `${s.day},${s.count}`),
      "short day numbers under any name": table(
        "Zeit;Anzahl",
        (s) => `${s.day.toFixed(5).replace(".", ",")};${s.count}`,
      ),
      "a units row": table("time,load\nUTC,req/s", (s) => `${s.plain},${s.count / 1800}`),
      "a units row under unknown names": table(
        "Zeit,Last\n[yyyy-mm-dd],[1/min]",
        (s) => `${s.plain},${s.count / 30}`,
      ),
      "a date and a time of day under unknown names": table(
        "Von,2024-04-08\nBis,2024-04-09\nDatum,Uhrzeit,Anzahl",
        (s) => `${s.date},${s.clock},${s.count}`,
      ),
      "a title that names a period": table(
        "Period,30 minutes\n\ntime,count",
        (s) => `${s.iso},${s.count}`,
      ),
      "a data frame with its index": table(",when,orders", (s, i) => `${i},${s.iso},${s.count}`),
    }),
  )("%s", async ([, text]) => {
    expect((await read(text)).samples).toEqual(expected(NaN));
  });
});

describe("the same counts and service times come from", () => {
  test.for(
    Object.entries({
      "CloudWatch statistics of a latency": datapoints((s) => ({
        SampleCount: s.count,
        Maximum: 9,
        Average: 0.4,
        Sum: 0.4 * s.count,
        Unit: "Seconds",
      })),
      "the same with no average": datapoints((s) => ({
        Sum: 400 * s.count,
        SampleCount: s.count,
        Unit: "Milliseconds",
      })),
      "CloudWatch metric data": pretty({
        MetricDataResults: [
          metric("TargetResponseTime", () => 0.4),
          metric("RequestCount", (s) => s.count),
        ],
      }),
      "two statistics of one metric": pretty({
        MetricDataResults: [
          metric("TargetResponseTime Average", () => 0.4),
          metric("TargetResponseTime SampleCount", (s) => s.count),
        ],
      }),
      "CloudWatch's console": table(
        "Id,m1,m2\nStatusCode,Complete,Complete\nMessages,,\nFull label,a,b\nLabel,RequestCount,TargetResponseTime",
        (s) => `${s.plain.replaceAll("-", "/")},${s.count},0.4`,
      ),
      "Logs Insights on Lambda": table(
        "bin(30m),max(@duration),avg(@duration),count(*)",
        (s) => `${s.plain}.000,900,400,${s.count}`,
      ),
      Grafana: table(
        "Time,p99,mean,traffic",
        (s, i) => `${s.plain},1.2 s,${i % 2 ? "400 ms" : "0.4 s"},${s.count / 1800} req/s`,
      ),
      "a ratio of sums in PromQL": table(
        "Time,sum(rate(req_seconds_count[5m])),sum(rate(req_seconds_sum[5m])) / sum(rate(req_seconds_count[5m]))",
        (s) => `${s.ms},${s.count / 1800},0.4`,
      ),
      Kibana: table(
        '"@timestamp per 30 minutes","Average of event.duration","Count of records"',
        (s) => `${s.iso},400000000,${s.count}`,
      ),
      Splunk: table('_time,count,"avg(response_time_ms)"', (s) => `${s.iso},${s.count},400`),
      "a units row": table("time,value,latency\n,1/s,s", (s) => `${s.plain},${s.count / 1800},0.4`),
    }),
  )("%s", async ([, text]) => {
    expect((await read(text)).samples).toEqual(expected(400));
  });
});

const VISITS = [
  ["ann", 7],
  ["bob", 19],
  ["ann", 64],
].map(([user, seconds]) => moment(START_MS + seconds * 1000, { user }));
const combined = (v) =>
  `192.0.2.1 - ${v.user} [${v.server}] "GET /a,b;c?rt=9.000 HTTP/1.1" 200 206 "-" "Mozilla/5.0 (X11; Linux) (KHTML, like Gecko)"`;
const log = (line) => table([], line, VISITS);
const hit = (v) => ({
  "@timestamp": v.iso,
  user: { name: v.user },
  event: { duration: 4e8 },
  http: { status_code: 200 },
});

/** The text, and the column of its users where no usual name finds it. */
const REQUESTS = {
  "nginx with named fields": [
    log((v) => `${combined(v)} rt=0.400 uct="0.001" urt="0.100, 0.250"`),
    "remote_user",
  ],
  "nginx with a bare time": [log((v) => `${combined(v)} "-" 0.400 0.398 .`), "remote_user"],
  "ingress-nginx": [
    log((v) => `${combined(v)} 412 0.400 [shop-80] [] 10.0.0.7:80 206 0.399 200 5f3a`),
    "remote_user",
  ],
  "a container's output, with errors between": [
    log((v) => [
      `web-1  | ${combined(v)} 0.400`,
      ...(v.user === "bob" ? ["2024/04/08 00:00:20 [error] 7#7: *1 open() failed"] : []),
    ]),
    "remote_user",
  ],
  "nginx in a format of its own": [
    log((v) => `[${v.server}] user=${v.user} "GET / HTTP/1.1" 200 206 0.400`),
  ],
  "nginx with several upstream attempts": [
    lines(
      (v) => ({
        time: v.iso,
        user: v.user,
        upstream_response_time: v.user === "bob" ? "0.100, 0.300" : "0.400",
      }),
      VISITS,
    ),
  ],
  "nginx as JSON": [
    lines(
      (v) => ({
        time_local: v.server,
        remote_user: v.user,
        request: "GET / HTTP/1.1",
        status: "200",
        request_time: "0.400",
      }),
      VISITS,
    ),
    "remote_user",
  ],
  "nginx as JSON with numbers": [
    lines(
      (v) => ({
        msec: v.ms / 1000,
        remote_addr: "192.0.2.1",
        user: v.user,
        connection: 5,
        request_length: 80,
        request_time: 0.4,
      }),
      VISITS,
    ),
  ],
  "JSON whose time is a duration": [
    lines((v) => ({ time: "400ms", logged: v.iso, user: v.user }), VISITS),
  ],
  "key=value lines": [
    log((v) => `ts=${v.iso} level=info msg="done, ok" user=${v.user} duration=400ms`),
  ],
  "Kibana Discover": [
    table(
      '"@timestamp","user.name","event.duration",_score',
      (v) => `"Apr 8, 2024 @ ${v.clock}.000",${v.user},400000000,-`,
      VISITS,
    ),
  ],
  "Elasticsearch hits": [
    JSON.stringify({
      took: 3,
      hits: { total: { value: 3 }, hits: VISITS.map((v) => ({ _index: "logs", _source: hit(v) })) },
    }),
  ],
  "Splunk events with the line inside": [
    table(
      '"_raw","_time",user,linecount,request_time',
      (v) => `"${combined(v).replaceAll('"', '""')}",${v.iso},${v.user},1,0.400`,
      VISITS,
    ),
  ],
};

describe.for(Object.entries(REQUESTS))("%s", ([, [text, accountColumn]]) => {
  test("is three requests", async () => {
    expect((await read(text)).samples).toEqual([["web", START_MS, 300_000, 3, 400]]);
  });

  test("is three events of two accounts", async () => {
    const { timesMs, accounts } = await readTrace(text, { accountColumn });
    expect([[...timesMs], accounts]).toEqual([VISITS.map(({ ms }) => ms), ["ann", "bob"]]);
  });
});

test.for(
  Object.entries({
    "a load balancer's log": log((v) => `https ${v.iso} app/lb 0.001 0.4 200 34 "GET / HTTP/1.1"`),
    "a log with bare numbers": log((v) => `${v.plain} 192.0.2.1 GET 200 400`),
    "a log whose type is no process": table("_time,type", (v) => `${v.iso},access log`, VISITS),
    "Loki's streams": JSON.stringify({
      data: {
        result: [{ stream: { app: "a" }, values: VISITS.map((v) => [`${v.ms}000000`, "ok"]) }],
      },
    }),
  }),
)("each line is a request in %s", async ([, text]) => {
  expect((await read(text)).samples).toEqual([["web", START_MS, 300_000, 3, NaN]]);
});

test("whole day numbers are the days of a load", async () => {
  expect((await read("time,count\n45390,7\n45391,9")).samples).toEqual([
    ["web", START_MS, 864e5, 7, NaN],
    ["web", START_MS + 864e5, 864e5, 9, NaN],
  ]);
});

test("a count is whole, so its mark sets thousands apart", async () => {
  const text = table("Time,Count of records", (s) => `${s.iso},"22,545"`);
  const { samples, notes } = await read(text);
  expect([samples[0][3], notes]).toEqual([22_545, expect.stringContaining("as a whole number")]);
  expect((await read(text, { decimalMark: "comma" })).samples[0][3]).toBe(22.545);
});

const wide = table("Time,eu west,us east", (s) => `${s.plain},${s.count - 1},1`);
const clean = table("time,count", (s) => `${s.iso},${s.count}`);

test.for(["+", "eu west+us east", "2+3"])(
  "--count-column %s adds columns up",
  async (countColumn) => {
    expect(await read(wide, { countColumn })).toEqual({ samples: expected(NaN), notes: "" });
  },
);

const caseOf = (name) => readFileSync(new URL(`cases/${name}`, import.meta.url), "utf8");

test("a load balancer's -1 is an unknown duration", async () => {
  const { samples } = await read(caseOf("alb.log"), {
    durationColumn: "field 7",
    durationUnit: "s",
  });
  expect(new Set(samples.map((sample) => sample[4]))).toEqual(new Set([2500, NaN]));
});

test("a histogram's buckets are never added up", async () => {
  for (const countColumn of [undefined, "+"]) {
    await expect(read(caseOf("prom-buckets.json"), { countColumn })).rejects.toThrow(
      /cumulative buckets.* --where "le=\+Inf"$/,
    );
  }
  const { samples } = await read(caseOf("prom-buckets.json"), { where: "le=+Inf" });
  expect(samples[0].slice(2, 4)).toEqual([3_600_000, 36_000]);
});

test.for([
  ["le", "0.5", "+Inf"],
  ["Metric", "logins", "orders"],
  ["Series", "errors", "requests"],
  ["Series", "{le=0.5}", "{le=+Inf}"],
])("rows whose %s is %s or %s are refused, until one is picked", async ([name, part, whole]) => {
  const text = table(`Time,${name},Value`, (s) => [
    `${s.iso},${part},7`,
    `${s.iso},${whole},${s.count}`,
  ]);
  const where = `${name}=${whole}`;
  await expect(read(text)).rejects.toThrow(`do not add up; pick one, as in --where "${where}"`);
  expect(await read(text, { where })).toEqual({ samples: expected(NaN), notes: "" });
  await expect(read(text, { where: `${name}=x` })).rejects.toThrow(`no row has ${name}=x`);
});

test("each host's rows pass through a repeated hour on their own", async () => {
  const clocks = ["00:30", "01:00", "01:30", "01:00", "01:30", "02:00"];
  const rows = ["a", "b"].flatMap((host) => clocks.map((clock) => `2024-11-03 ${clock},${host},1`));
  const { samples } = await read(["time,host,count", ...rows].join("\n"), {
    timeZone: "America/New_York",
  });
  expect(samples.map(([, atMs, , count]) => [atMs, count])).toEqual(
    clocks.map((_, slot) => [Date.UTC(2024, 10, 3, 4, 30 + 30 * slot), 2]),
  );
});

test("day numbers are on the zone's clocks, unless they are said to be seconds", async () => {
  const text = table("time,count", (s) => `${s.day + 9 / 24},${s.count}`);
  expect((await read(text, { timeZone: "Asia/Tokyo" })).samples).toEqual(expected(NaN));
  const { timesMs } = await readTrace("time\n45390.5", { timeUnit: "s" });
  expect([...timesMs]).toEqual([45_390_500]);
});

test("a time's unit may be in its name or in the row below", async () => {
  for (const header of ["time_ms", "time (ms)", "time\nms"]) {
    expect([...(await readTrace(`${header}\n0\n1500`)).timesMs]).toEqual([0, 1500]);
  }
});

test.for([
  [clean, {}, /^$/],
  [clean, { countPer: "30m", interval: "30m" }, /^$/],
  [
    table("time,count,errors", (s) => `${s.iso},${s.count},3`),
    {},
    /numbers in "errors" are not used/,
  ],
  [
    table("time,status", (s) => `${s.iso},200`),
    {},
    /each row is one request; the numbers in "status"/,
  ],
  [table("time,web", (s) => `${s.iso},400 ms`), {}, /no column holds counts/],
  [table("time,web", (s) => `${s.iso},1.5`), {}, /has fractions.*--count-per/],
  [
    table("time,web", (s) => `${s.iso},2 req/s`),
    { countPer: "1m" },
    /--count-per overrules the file/,
  ],
  [table("time,web-1,web-2", (s) => `${s.iso},2,3`), {}, /"web-1", "web-2" are added up/],
  [table("time,count,p99", (s) => `${s.iso},2,3 s`), {}, /"p99" is taken as the service time/],
  [
    table("time,process,count", (s) => `${s.iso},web,2`),
    { process: "worker" },
    /"worker" is not used/,
  ],
  [datapoints(() => ({ Average: 1, Unit: "Count" })), {}, /should be each interval's total/],
  [
    table("time,hits", (_, i) => `${START_MS + i * SLOT_MS},${i % 150}`, Array(200).fill(0)),
    {},
    /running total/,
  ],
  [table("time,count", (s) => `${s.iso},`), {}, /"count" is empty in every row/],
  [log(combined), { countPer: "1s" }, /^--count-per has no effect/],
  [clean, { timeUnit: "ms" }, /^--time-unit has no effect/],
  [clean, { dateOrder: "dmy" }, /^--date-order has no effect/],
  [clean, { decimalMark: "comma" }, /^--decimal-mark has no effect/],
  [clean, { durationUnit: "s" }, /^--duration-unit has no effect/],
  [
    log((v) => `${v.iso} heroku[router]: dyno=web.1 service=5ms`),
    { countColumn: "n" },
    /^--count-column has no effect/,
  ],
])("says what it assumed or left unused, and only that: %#", async ([text, options, note]) => {
  expect((await read(text, options)).notes).toMatch(note);
});

test.for([
  [wide, /which of "eu west", "us east" holds the counts\? .* add up every column of counts$/],
  [datapoints((s) => ({ SampleCount: 30, Sum: s.count })), /which of "SampleCount", "Sum"/],
  [
    datapoints(() => ({ Sum: 8000, Average: 0.4, Unit: "Seconds" })),
    /no column counts their requests/,
  ],
  [
    datapoints(() => ({ SampleCount: 30, Average: 12, Unit: "Percent" })),
    /no column counts their requests/,
  ],
  [table("Series,Time,Value", (s) => `latency,${s.iso},12`), /rows of "latency" count no requests/],
  [datapoints(() => ({}), []), /there are no counts/],
  [`${table("time,count", (s) => `${s.day},1`)}\n2958465,0`, /line 14: .* is in the year 9999/],
  [table("Time,cpu", (s) => `${s.iso},12%`), /"cpu" measures something else, as in "12%"/],
  [
    table("Time,requests", (s, i) => `${s.iso},${i === 3 ? "1.2m" : "850k"}`),
    /line 5: .* "1.2m" is a length of time/,
  ],
  [table("Time,sum(rate(hits[5m])) * 60", (s) => `${s.iso},5`), /is a rate with no unit/],
  [`${clean}\n9999-12-31 23:59:59,0`, /line 14: .* is in the year 9999/],
  [`time,count\n${START_MS / 1000},1\n253402300799,0`, /line 3: .* is in the year 9999/],
  [
    '"@timestamp per minute",Count\n09:00,1\n09:01,2',
    /holds "09:00", but a time needs its date(?!.*--)/,
  ],
  ["name,city\nann,Oslo", /none holds dates or numbers(?!.*--)/],
])("refuses by its cause, with advice that can work: %#", async ([text, message]) => {
  await expect(readLoad(text)).rejects.toThrow(message);
});
