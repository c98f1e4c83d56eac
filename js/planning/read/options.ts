import { invalid } from "../../core/errors.ts";

export const TIME_UNITS = ["s", "ms", "us", "ns"] as const;
export const DATE_ORDERS = ["dmy", "mdy"] as const;
export const DECIMAL_MARKS = ["point", "comma"] as const;

export type TimeUnit = (typeof TIME_UNITS)[number];

export interface ReadOptions {
  /** A column's name or its position from 1. In JSON, a key or a path such as `user.id`. */
  timeColumn?: string | undefined;
  accountColumn?: string | undefined;
  typeColumn?: string | undefined;
  titleColumn?: string | undefined;
  levelColumn?: string | undefined;
  /** Such as `dd.MM.yyyy HH:mm:ss`, in Luxon's tokens, for times that are not read without it. */
  timeFormat?: string | undefined;
  /** Such as `le=+Inf`: only the rows, or the series, with this value in this column or label. */
  where?: string | undefined;
  /** Of times that are numbers. By default their size decides. */
  timeUnit?: TimeUnit | undefined;
  /** Settles 01/02/2024, where no other date in the trace does. */
  dateOrder?: (typeof DATE_ORDERS)[number] | undefined;
  /** Settles 1,234, where no other number in the trace does. */
  decimalMark?: (typeof DECIMAL_MARKS)[number] | undefined;
  /** Told of each assumption that the user might want to overrule. */
  onNote?: ((note: string) => void) | undefined;
  onProgress?: ((eventsRead: number) => void) | undefined;
}

/** The options that name a column, such as `time` for `timeColumn`. */
export type Role =
  "time" | "account" | "type" | "title" | "level" | "count" | "duration" | "process";

/** All that the table reader looks at, whoever collects its rows. */
export type TableOptions = ReadOptions & {
  [Name in `${Role}Column`]?: string | undefined;
} & {
  durationUnit?: TimeUnit | undefined;
  countPer?: string | undefined;
  interval?: string | undefined;
};

const CHOICES = [
  ["timeUnit", TIME_UNITS],
  ["durationUnit", TIME_UNITS],
  ["dateOrder", DATE_ORDERS],
  ["decimalMark", DECIMAL_MARKS],
] as const;

export function checkChoices(options: TableOptions): void {
  if (options.where?.includes("=") === false) throw invalid("where", "must be NAME=VALUE");
  for (const [name, choices] of CHOICES) {
    const value = options[name];
    if (value !== undefined && !choices.some((choice) => choice === value)) {
      throw invalid(name, `must be one of ${choices.join(", ")}`);
    }
  }
}

/** The command's spelling of an option, which messages use. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}
