// Whether "New" means new: an account gets all the normal runs of a job, and then one faulty run.
import { renderSend } from "../../../js/apps/dashboard/engine/email.ts";
import { outcomeOf } from "../../../js/apps/dashboard/engine/outcome.ts";
import { traceOf } from "../../../js/apps/preview/traffic.ts";

const RUN_GAP_SECONDS = 6 * 3600;
const OPENING_WORDS = 8;

export type JobRow = Record<"run" | "label" | "time" | "level" | "title", string>;

/** A title is unseen if its first eight plain words began no normal one. */
const openingOf = (title: string): string =>
  title
    .split(/\s+/)
    .filter((word) => /^[a-z]+[.,:;!]?$/i.test(word))
    .slice(0, OPENING_WORDS)
    .join(" ");

const eventsOf = (run: JobRow[], place: number) =>
  run.map(({ time, level, title }) => ({
    time: place * RUN_GAP_SECONDS + Number(time),
    level,
    title,
  }));

/** The subject has only the start of a long title. */
function isNamedBy(subject: string, title: string): boolean {
  const named = subject.replace(/^(New|New at this level|Surge|Back|Repeat): /, "");
  return title
    .replace(/\s+/g, " ")
    .startsWith(named.replace(/…?(, and [\d,]+ more)?$/, "").split("…")[0] ?? "");
}

export async function measureJobs(rows: JobRow[]) {
  const runs = [...Map.groupBy(rows, ({ run }) => run).values()];
  const normal = runs.filter(([first]) => first?.label === "normal");
  const seen = new Set(normal.flat().map(({ title }) => openingOf(title)));
  const past = normal.flatMap(eventsOf);
  const figures = { headedNew: 0, wronglyNew: [] as string[], withUnseen: 0, named: 0 };
  for (const run of runs.filter((each) => !normal.includes(each))) {
    const unseen = run.filter(({ title }) => !seen.has(openingOf(title)));
    const trace = traceOf([...past, ...eventsOf(run, normal.length)], undefined);
    const outcome = await outcomeOf({ trace, isGenerated: false }, {});
    let isNamed = false;
    for (const { number, time } of outcome.marks) {
      if (time < normal.length * RUN_GAP_SECONDS) continue;
      const { subject } = (await renderSend(outcome, number)) as { subject: string };
      const namesUnseen = unseen.some(({ title }) => isNamedBy(subject, title));
      isNamed ||= namesUnseen;
      if (!subject.startsWith("New")) continue;
      ++figures.headedNew;
      if (!namesUnseen) figures.wronglyNew.push(subject);
    }
    figures.withUnseen += unseen.length > 0 ? 1 : 0;
    figures.named += isNamed ? 1 : 0;
  }
  return figures;
}
