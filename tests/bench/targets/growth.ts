import { join } from "node:path";
import type { Bench, Measure } from "./measure.ts";

/** In a process of its own for each checkout. It prints its result as JSON. */
async function runProgram({ sandbox, checkouts }: Bench, name: string) {
  const results: Record<string, number>[] = [];
  for (const { root } of checkouts) {
    const args = [join(import.meta.dirname, "programs", name), root, sandbox.folder()];
    const { code, stdout, stderr } = await sandbox.run(process.execPath, args);
    if (code !== 0) throw new Error(stderr);
    results.push(JSON.parse(stdout.trimEnd().split("\n").at(-1)));
  }
  return (read: (result: Record<string, number>) => number) => results.map(read);
}

export const millionth: Measure = async (bench) => {
  const each = await runProgram(bench, "millionth.ts");
  return [
    {
      name: "Millionth pending event: CPU, over the thousandth's",
      values: each((cost) => cost.millionth / cost.thousandth),
      atMost: 1.5,
    },
    { name: "  the thousandth, in µs", values: each((cost) => cost.thousandth) },
  ];
};

export const titles: Measure = async (bench) => {
  const each = await runProgram(bench, "titles.ts");
  return [
    {
      name: "Titles of 100 characters: CPU, over the same text as a body",
      values: each((cost) => cost.title / cost.body),
      atMost: 1.15,
    },
    { name: "  with titles, in µs an event", values: each((cost) => cost.title) },
  ];
};

export const summing: Measure = async (bench) => {
  const each = await runProgram(bench, "summing.ts");
  return [
    { name: "Summing a million events: CPU seconds", values: each(({ plain }) => plain) },
    { name: "  with an odd one among them", values: each(({ odd }) => odd) },
  ];
};

export const churn: Measure = async (bench) => {
  const each = await runProgram(bench, "churn.ts");
  return [
    {
      name: "100,000 accounts come and go: WASM memory, over halfway's",
      values: each(({ atEnd, halfway }) => atEnd / halfway),
      atMost: 1,
    },
    { name: "  WASM memory, in MB", values: each(({ atEnd }) => atEnd / 2 ** 20) },
    { name: "  timers left", values: each(({ timers }) => timers), atMost: 0 },
    { name: "  rows left", values: each(({ rows }) => rows), atMost: 0 },
  ];
};
