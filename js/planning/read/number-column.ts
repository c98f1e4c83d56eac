import { Convention } from "./convention.ts";
import { isUnknown, parseNumber } from "./numbers.ts";
import { DECIMAL_MARKS } from "./options.ts";
import { quote, type Reading } from "./reading.ts";
import { type Cell, textOf } from "./rows.ts";
import { parseAmount, type Unit } from "./units.ts";

const LARGEST = 1e15;

/** What to multiply a number by, given its own unit if it has one. Text is why it cannot be taken. */
export type Scaling = (unit: Unit | undefined) => number | string;

/** A column of amounts, with NaN for those that are unknown. */
export class NumberColumn {
  readonly #values: number[] = [];
  readonly #noun: string;
  readonly #scaling: Scaling;
  readonly #reading: Reading;
  readonly #mark: Convention<"point" | "comma">;
  readonly #isWhole: boolean;
  #hasComma = false;
  #hasBareWholeNumber = false;
  /** The first that is whole only if its mark sets thousands apart. */
  #firstGrouped: string | undefined;

  /** `isWhole` says that the column counts things, and so has no fractions. */
  constructor(noun: string, scaling: Scaling, reading: Reading, { isWhole = false } = {}) {
    this.#isWhole = isWhole;
    this.#noun = noun;
    this.#scaling = scaling;
    this.#reading = reading;
    this.#mark = new Convention({ choices: DECIMAL_MARKS, option: "decimalMark", noun }, reading);
  }

  /** Rows that were passed over are unknown. */
  set(rowIndex: number, cell: Cell): void {
    while (this.#values.length < rowIndex) this.#values.push(Number.NaN);
    this.#values[rowIndex] = this.#valueOf(cell, rowIndex, undefined);
  }

  /** For a log, which keeps no rows to settle later, and whose server writes a decimal point. */
  readNow(cell: Cell): number {
    return this.#valueOf(cell, 0, this.#reading.use("decimalMark") ?? "point");
  }

  finish(): number[] {
    const plain = this.#hasComma || this.#reading.mayUseDecimalComma ? undefined : "point";
    // Beside 812, hundreds of values such as 1,204 with never another length are thousands.
    const grouped = this.#hasComma ? "point" : "comma";
    const isGrouped =
      (this.#hasBareWholeNumber && this.#values.length > 100) || this.#firstGrouped !== undefined;
    if (!plain && this.#firstGrouped && !this.#hasBareWholeNumber && this.#mark.isOpen) {
      this.#reading.note(
        `the ${this.#noun} ${quote(this.#firstGrouped)} is taken as a whole number; --decimal-mark overrules that`,
      );
    }
    this.#mark.finish(
      (index, value) => {
        this.#values[index] = value;
      },
      plain ?? (isGrouped ? grouped : undefined),
    );
    return this.#values;
  }

  #valueOf(cell: Cell, rowIndex: number, mark: "point" | "comma" | undefined): number {
    const text = textOf(cell);
    const amount = typeof cell === "number" ? { number: cell, unit: undefined } : parseAmount(text);
    // A load balancer writes -1 for the time of a request that got no answer.
    if (text === "-1") return Number.NaN;
    if (amount === undefined) {
      if (isUnknown(text)) return Number.NaN;
      throw this.#complain(text, "is not a number");
    }
    const factor = this.#scaling(amount.unit);
    if (typeof factor === "string") throw this.#complain(text, factor);
    const scaled = (value: number | undefined) => {
      if (value === undefined) return value;
      if (value < 0) throw this.#complain(text, "is negative; leave an unknown one empty");
      if (value * factor > LARGEST) throw this.#complain(text, "is too large");
      return value * factor;
    };
    const readings = typeof amount.number === "number" ? amount.number : parseNumber(amount.number);
    if (typeof readings !== "object") {
      this.#hasBareWholeNumber ||= Number.isInteger(readings);
      return scaled(readings) as number;
    }
    const both = { point: scaled(readings.point), comma: scaled(readings.comma) };
    if (mark) return both[mark] ?? Number.NaN;
    if (this.#isWhole && Number.isInteger(readings.point) !== Number.isInteger(readings.comma)) {
      this.#firstGrouped ??= text;
    }
    this.#hasComma ||= text.includes(",");
    return this.#mark.choose(both, text, rowIndex) ?? Number.NaN;
  }

  #complain(text: string, cause: string): Error {
    return this.#reading.complain(`the ${this.#noun} ${quote(text)} ${cause}`);
  }
}
