import { SumbucketError } from "../../core/errors.ts";
import { type TimeFormat, timeFormat } from "./dates.ts";
import { checkChoices, flagOf, type TableOptions } from "./options.ts";

const LONGEST_QUOTE = 60;
const LONGEST_LIST = 12;

const FIXED_FIELDS = "a router log has fixed fields";
/** Why an option that was given may never be needed. */
const UNUSED_BECAUSE = {
  timeUnit: "no time is a bare number",
  dateOrder: "no date is written like 01/02/2024",
  decimalMark: "no number is text with a point or a comma",
  durationUnit: "no duration is a bare number",
  countPer: "no column holds counts",
  timeColumn: FIXED_FIELDS,
  countColumn: FIXED_FIELDS,
  durationColumn: FIXED_FIELDS,
  processColumn: FIXED_FIELDS,
};

/** One pass over a file: its options, the place that has been reached, and what the user is told. */
export class Reading {
  /** Items are those of a JSON array, which may be all on one line. */
  placeKind: "line" | "item" = "line";
  place = 1;
  /** Makes 1.234 a question. Otherwise it is a decimal, unless another number shows it is not. */
  mayUseDecimalComma = false;
  /** Each line of any log is an event with a message, and need not be a request. */
  wantsMessages = false;
  readonly options: TableOptions;
  /** Whether any option names a column. */
  readonly namesColumns: boolean;
  readonly timeFormat: TimeFormat | undefined;
  readonly where: { name: string; value: string } | undefined;
  readonly #usedOptions = new Set<string>();
  readonly #notes = new Set<string>();

  constructor(options: TableOptions) {
    checkChoices(options);
    this.options = options;
    this.timeFormat = options.timeFormat ? timeFormat(options.timeFormat) : undefined;
    const [, name, value = ""] = /^(.*?) *= *"?(.*?)"?$/.exec(options.where ?? "") ?? [];
    this.where = name ? { name, value } : undefined;
    this.namesColumns = Object.entries(options).some(
      ([name, value]) => name.endsWith("Column") && value !== undefined,
    );
  }

  /** An option's value, at the moment when it has an effect. */
  use<Name extends keyof TableOptions>(name: Name): TableOptions[Name] {
    const value = this.options[name];
    if (value !== undefined) this.#usedOptions.add(name);
    return value;
  }

  noteUnusedOptions(): void {
    for (const [name, cause] of Object.entries(UNUSED_BECAUSE)) {
      if (this.options[name as keyof TableOptions] === undefined) continue;
      if (!this.#usedOptions.has(name)) this.note(`${flagOf(name)} has no effect: ${cause}`);
    }
  }

  /** Tells the user of an assumption, once. */
  note(text: string): void {
    if (!this.#notes.has(text)) this.options.onNote?.(text);
    this.#notes.add(text);
  }

  complain(cause: string, place = this.place): SumbucketError {
    return new SumbucketError("invalid", `${this.nameOf(place)}: ${cause}`);
  }

  nameOf(place: number): string {
    return `${this.placeKind} ${place}`;
  }
}

/** A value from a file, short enough for a one-line message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text);
}

export function quoteChoice(texts: readonly string[]): string {
  return `${texts.length > 1 ? "one of " : ""}${quoteList(texts)}`;
}

export function quoteList(texts: readonly string[]): string {
  const shown = texts.slice(0, LONGEST_LIST).map(quote).join(", ") || "none";
  return texts.length > LONGEST_LIST ? `${shown}, ...` : shown;
}
