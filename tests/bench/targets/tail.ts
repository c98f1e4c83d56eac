// `sumbucket tail` with its own service, from its start until the last line has been mailed.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSumbucket } from "../../../js/apps/node/index.ts";
import { localKeys } from "../../../js/apps/node/local-keys.ts";
import { type Measure, median } from "./measure.ts";

const LINES = 500_000;
const ACCOUNT = "me@example.com";
const START_MS = Date.UTC(2024, 2, 1);

const messageOf = (line: number): string =>
  [
    `Payment gateway timed out after ${3000 + (line % 97)} ms for order ${line}`,
    `GET /v2/carts/${line.toString(16)} failed with status 502 from 192.0.2.${line % 250}`,
    `Job ${line} failed: no route to postgres://app:hunter@db-${line % 4}/shop`,
  ][line % 3] as string;

const FORMATS = {
  text: (line: number, isError: boolean) =>
    `${new Date(START_MS + line).toISOString()} ${isError ? "ERROR" : "INFO"} [worker-${line % 8}] org.acme.Shop: ${messageOf(line)}`,
  pino: (line: number, isError: boolean) =>
    JSON.stringify({
      ...{ level: isError ? 50 : 30, time: START_MS + line, pid: 71, hostname: "web-1" },
      ...{ order: line, msg: messageOf(line) },
    }),
};

export const tail: Measure = async ({ sandbox, checkouts: [{ root }], rounds }) => {
  async function linesPerSecond(path: string, errors: number) {
    const data = sandbox.folder();
    const command = `"${process.execPath}" "${root}/js/apps/cli/main.ts" tail - --account ${ACCOUNT} --port 0 --data ${data}`;
    const script = `TIMEFORMAT="%R %U %S"; time ${command} <${path} >/dev/null`;
    const { code, stderr } = await sandbox.run("bash", ["-c", script]);
    const service = await createSumbucket({
      data,
      send() {},
      ...localKeys(data),
      url: "http://127.0.0.1",
    });
    const { emailed } = (await service.status(ACCOUNT).finally(service.close)).counters;
    if (code !== 0 || emailed !== errors) throw new Error(`${emailed} were mailed. ${stderr}`);
    const [clock, user, system] = stderr.trim().split(/\s/).slice(-3).map(Number);
    return { byClock: LINES / clock, byCpu: LINES / (user + system) };
  }

  const figures = [];
  for (const [name, lineOf] of Object.entries(FORMATS)) {
    for (const every of [10, 1]) {
      const path = join(sandbox.folder(), "app.log");
      const lines = Array.from({ length: LINES }, (_, line) => lineOf(line, line % every === 0));
      writeFileSync(path, lines.join("\n"));
      const rates = [];
      while (rates.length < rounds) rates.push(await linesPerSecond(path, LINES / every));
      figures.push(
        {
          name: `tail, ${name}, ${100 / every}% errors: lines/s`,
          values: [median(rates.map(({ byClock }) => byClock))],
          atLeast: 50_000,
        },
        { name: "  lines per CPU second", values: [median(rates.map(({ byCpu }) => byCpu))] },
      );
    }
  }
  return figures;
};
