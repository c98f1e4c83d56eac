import { expect, test } from "vitest";
import { LogRecords } from "../../js/apps/cli/tail/records.ts";
import { LEVEL_WORDS } from "../../js/core/generated/messages.ts";
import { plainLevel } from "../../js/planning/read/levels.ts";

const AT = "2024-03-01 12:00:00,123";
const PYTHON = [
  "Traceback (most recent call last):",
  '  File "a.py", line 1',
  "    pay()",
  "shop.Declined: no card",
];
const JAVA = [
  "java.io.IOException: closed",
  "\tat a.B.run(B.java:7)",
  "Caused by: a.C: no",
  "\t... 3 more",
];
const journal = (PRIORITY, MESSAGE, SYSLOG_IDENTIFIER = "shop") =>
  JSON.stringify({ PRIORITY, MESSAGE, SYSLOG_IDENTIFIER });

/** Read in pieces that end within lines and letters. */
function eventsOf(lines, floor = "warning") {
  const events = [];
  const records = new LogRecords({ floor }, 0, (event) => events.push(event));
  const bytes = Buffer.from(lines.join("\r\n"));
  for (let at = 0; at < bytes.length; at += 7) records.push(bytes.subarray(at, at + 7));
  records.end();
  return events;
}

test.for([
  ["levels", [`${AT} INFO Up`, "more of it", `${AT} WARN Café is slow`], ["warning Café is slow"]],
  [
    "plain lines",
    ["Backup failed", "", "Retrying at 12:00:00", "No disk"],
    ["Backup failed", "Retrying at 12:00:00", "No disk"],
  ],
  [
    "Java",
    [`${AT} ERROR [main] a.Store: Lost`, ...JAVA, `${AT} INFO Retry`, ...JAVA],
    ["error Lost: java.io.IOException: closed"],
  ],
  [
    "Python",
    ["ERROR:root:Failed", ...PYTHON, "INFO:root:Next"],
    ["error Failed: shop.Declined: no card"],
  ],
  [
    "Python's chained exceptions",
    [
      `${AT} ERROR Failed`,
      ...PYTHON,
      "",
      "During handling of the above exception, another exception occurred:",
      "",
      ...PYTHON.slice(0, 3),
      "KeyError: 7",
    ],
    ["error Failed: KeyError: 7"],
  ],
  [
    "a crash after a routine line",
    [`${AT} INFO Up`, ...PYTHON, ...PYTHON],
    ["error shop.Declined: no card", "error shop.Declined: no card"],
  ],
  [
    "Node's crash",
    [
      '{"level":30,"msg":"Up"}',
      "/srv/a.js:3",
      "  throw e;",
      "  ^",
      "",
      "TypeError: no",
      "    at a.js:3:1 {",
      "  code: 7",
      "}",
      "",
      "Node.js v22.1.0",
    ],
    ["error /srv/a.js:3: TypeError: no"],
  ],
  [
    "Go's panic",
    ["panic: no map", "", "goroutine 1 [running]:", "main.main()", "\t/a.go:7 +0x1d", "Started"],
    ["critical panic: no map", "Started"],
  ],
  [
    "slog",
    [`time=2024-03-01T12:00:00Z level=ERROR msg="Not saved" err="disk full"`],
    ["error Not saved: disk full"],
  ],
  [
    "journald",
    [
      journal("6", "Tick"),
      journal("2", [...Buffer.from("\u001b[31mLost md0")], "mdadm"),
      journal("6", '{"level":50,"msg":"Down"}'),
      ...PYTHON.map((line) => journal("6", line)),
      journal("6", "Tock"),
    ],
    ["critical mdadm: Lost md0", "error shop: Down", "error shop: shop.Declined: no card"],
  ],
  [
    "syslog",
    ["Mar  1 12:00:00 db-3 sshd[7]: No such user", "Mar  1 12:00:00 db-3 sshd[7]: Closed"],
    ["sshd: No such user", "sshd: Closed"],
  ],
  [
    "Compose",
    [`${AT} ERROR Lost`, ...JAVA].map((line) => `web-1  | ${line}`),
    ["error web-1: Lost: java.io.IOException: closed"],
  ],
  [
    "JSON after a prefix",
    [
      'web  | {"level":"info","msg":"Up"}',
      `[pod/shop-1/app] {"level":"error","time":"${AT}","title":"A post","msg":"Lost"}`,
      `0|shop  | ${AT}: {"level":40,"msg":"Slow"}`,
      `${AT} [INFO] {"order":7}`,
      `error: No card {"timestamp":"${AT}"}`,
    ],
    ["error app: Lost", "warning shop: Slow", `error No card {"timestamp":"${AT}"}`],
  ],
  [
    "a time within a sentence",
    [`Backup FAILED ${AT} on db-3`, `Deadline (${AT}) passed`],
    [`Backup FAILED ${AT} on db-3`, `Deadline (${AT}) passed`],
  ],
  [
    "a message that journalctl leaves out",
    [journal("3", null)],
    ["error shop: A message of over 4 KB, which journalctl gives only with --all"],
  ],
  ["returns and zeros", [`INFO Up\rERROR Lost\n${"\0".repeat(9000)}INFO Up`], ["error Lost"]],
  ["a line of control characters", ["\u0001\u0002"], []],
  ["deep JSON", [`{"msg":"Deep","a":${"[".repeat(9000)}${"]".repeat(9000)}}`], ["Deep"]],
  ["Docker", [JSON.stringify({ log: "[error] Lost\n", stream: "stderr" })], ["error Lost"]],
  [
    "an access log",
    [200, 502].map(
      (status) => `192.0.2.1 - - [01/Mar/2024:12:00:00 +0000] "GET /a HTTP/1.1" ${status} 1`,
    ),
    ["error GET /a HTTP/1.1 502"],
  ],
])("reads %s", ([, lines, expected]) => {
  expect(eventsOf(lines).map(({ level = "", title }) => `${level} ${title}`.trim())).toEqual(
    expected,
  );
});

test("a trace is its record's body, with its secrets masked", () => {
  const [event] = eventsOf(
    [`${AT} DEBUG As Bearer a1b2`, ...JAVA, "\turl=https://ann:pw@db"],
    "debug",
  );
  expect(event.title).toBe("As Bearer [secret]: java.io.IOException: closed");
  expect(event.body).toBe([...JAVA, "\turl=https://ann:[secret]@db"].join("\n"));
});

test("a private key's lines are masked as one", () => {
  const lines = ["-----BEGIN PRIVATE KEY-----", "MIIEvQ+/", "AB==", "-----END PRIVATE KEY-----"];
  for (const start of ["Read ", `${AT} ERROR Read `]) {
    const events = eventsOf([start + lines.join("\n")]);
    expect(events).toMatchObject([{ title: "Read [secret]", body: undefined }]);
  }
});

test("a bare line that comes a while after a routine one is not left out with it", () => {
  const titles = [];
  const records = new LogRecords({ floor: "warning" }, 0, ({ title }) => titles.push(title));
  records.push(Buffer.from(`${AT} INFO Up\n`));
  records.tellOpen();
  records.push(Buffer.from("Segmentation fault\n"));
  records.end();
  expect(titles).toEqual(["Segmentation fault"]);
});

test("a line or a trace with no end is not held whole", () => {
  const events = [];
  const records = new LogRecords({ floor: "warning" }, 0, (event) => events.push(event));
  records.push(Buffer.from(`ERROR Lost\n${"\tat a.B.run(B.java:7)\n".repeat(10_000)}`));
  for (let count = 0; count < 10; count++) records.push(Buffer.alloc(1 << 18, "x"));
  expect(events.map(({ level }) => level)).toEqual([...Array(4).fill("error"), undefined]);
});

test("every level that the core knows has a rank", () => {
  expect([...LEVEL_WORDS].filter((word) => !plainLevel(word))).toEqual([]);
});
