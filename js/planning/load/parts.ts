// Counts add up only where they are parts of one whole, such as its hosts or its statuses.
import { SumbucketError } from "../../core/errors.ts";
import type { Column } from "../read/columns.ts";
import { quote, quoteList } from "../read/reading.ts";
import type { Table } from "../read/table.ts";
import { labelsIn, wordsOf } from "../read/units.ts";
import { type Measure, NAMES, shareOneStem, WORDS } from "./measures.ts";

/** `values` are those of a column that labels the rows. */
export function checkRowsAddUp({ label, simpleName }: Column, values: string[]): void {
  if (values.length < 2) return;
  const namesMeasure = (value: string) =>
    !/^\/|[a-z]-[a-z\d]/.test(value) &&
    [WORDS.count, WORDS.subset].some((words) => words.test(wordsOf(value)));
  const areMetrics =
    NAMES.metric.test(simpleName) &&
    !shareOneStem(values) &&
    (simpleName.startsWith("metric") || values.some(namesMeasure));
  const cause =
    NAMES.overlapping.test(simpleName) || overlappingLabel(values)
      ? overlap(values)
      : areMetrics && "are different metrics";
  if (cause) throw new SumbucketError("invalid", refusal("rows", label, values, cause));
}

/** Of series that have a column each. */
export function checkSeriesAddUp(measures: Measure[], table: Table): void {
  const { label, values = [] } = overlappingLabel(measures.map(({ column }) => column.name)) ?? {};
  if (label) throw table.complain(refusal("series", label, values, overlap(values)));
}

function overlappingLabel(names: string[]): { label: string; values: string[] } | undefined {
  const labels = names.map(labelsIn);
  return [...new Set(labels.flatMap((one) => [...one.keys()]))]
    .filter((label) => NAMES.overlapping.test(label))
    .map((label) => ({ label, values: [...new Set(labels.map((one) => one.get(label) ?? ""))] }))
    .find(({ values }) => values.length > 1);
}

const isLastBucket = (value: string) => /\binf/i.test(value);

const overlap = (values: string[]) =>
  values.some(isLastBucket)
    ? "are a histogram's cumulative buckets"
    : "are buckets or statistics of the same requests";

function refusal(what: string, label: string, values: string[], cause: string): string {
  const likeliest =
    values.find(isLastBucket) ??
    values.find((one) => WORDS.count.test(wordsOf(one))) ??
    values.at(-1);
  return `the ${what} whose ${label} is ${quoteList(values)} ${cause}, and do not add up; pick one, as in --where ${quote(`${label}=${likeliest}`)}`;
}
