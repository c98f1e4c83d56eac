import Papa from "papaparse";
import { bareUnit, cleanCell, findLayout, isDecoration, type Layout } from "./layout.ts";
import { quoteList, type Reading } from "./reading.ts";
import type { RowSink } from "./rows.ts";
import { type BlockReader, countLineFeeds, MAX_ROW_LENGTH } from "./text.ts";
import { looksLikeTime } from "./times.ts";

const UNCLOSED_QUOTE = 'a quoted cell is not closed properly; write a quote inside one as ""';
const TOTAL = /^(?:(?:grand )?totals?|sum):?$/i;

/** Reads CSV and its kin. `head` is the first block, which is pushed like any other. */
export class DelimitedReader implements BlockReader {
  readonly #layout: Layout;
  readonly #rows: RowSink;
  readonly #reading: Reading;
  readonly #parser: Papa.Parser;
  #unread = "";
  #linesToSkip: number;

  constructor(head: string, rows: RowSink, reading: Reading) {
    const layout = findLayout(head, reading);
    const { delimiter, skippedLines, header, units } = layout;
    this.#layout = layout;
    this.#rows = rows;
    this.#reading = reading;
    this.#parser = new Papa.Parser({ delimiter, newline: "\n" });
    this.#linesToSkip = skippedLines;
    reading.place = skippedLines + 1;
    reading.mayUseDecimalComma = delimiter === ";";
    if (units) reading.note(`line ${units.number} is taken as the columns' units`);
    const names = header?.cells.map((name, index) =>
      units?.cells[index] ? `${name} (${bareUnit(units.cells[index])})` : name,
    );
    rows.start({ names, place: header?.number ?? reading.place, format: "table" });
  }

  push(block: string): void {
    const rows =
      this.#linesToSkip > 0 ? block.split("\n").slice(this.#linesToSkip).join("\n") : block;
    this.#linesToSkip = 0;
    this.#read(this.#unread + rows, { isLast: false });
    if (this.#unread.length <= MAX_ROW_LENGTH) return;
    const isQuoted = this.#unread.includes("\n");
    throw this.#reading.complain(isQuoted ? UNCLOSED_QUOTE : "the row is longer than 1 MB");
  }

  finish(): void {
    this.#read(this.#unread, { isLast: true });
  }

  #read(text: string, { isLast }: { isLast: boolean }): void {
    const parsed: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, !isLast);
    const brokenRow = parsed.errors[0]?.row;
    const mayHaveLongRows = text.includes('"');
    parsed.data.forEach((cells, index) => {
      if (index === brokenRow) throw this.#reading.complain(UNCLOSED_QUOTE);
      this.#readRow(cells);
      this.#reading.place++;
      if (!mayHaveLongRows) return;
      for (const cell of cells) this.#reading.place += countLineFeeds(cell);
    });
    // V8 may put this array in its old generation, where it would keep the rows until a full collection.
    parsed.data.length = 0;
    this.#unread = text.slice(parsed.meta.cursor);
  }

  #readRow(written: string[]): void {
    const { timeIndex, width, header } = this.#layout;
    const cells = written.map(cleanCell);
    // The usual row is spared the slower look.
    const isUsual = cells.length === width && /^\d/.test(cells[timeIndex] ?? "");
    if (!isUsual && this.#isNotData(written, cells)) return;
    if (cells.length > width && cells.slice(width).some(Boolean)) {
      const expected = `${header ? "the header" : "the first row"} has ${width}`;
      throw this.#reading.complain(
        `the row has ${cells.length} cells but ${expected}; quote any value that holds the delimiter`,
      );
    }
    while (cells.length < width) cells.push("");
    this.#rows.add(cells);
  }

  /** The header and its units come again where files were joined. */
  #isNotData(written: string[], cells: string[]): boolean {
    const { delimiter, header, units, timeIndex } = this.#layout;
    const time = cells[timeIndex] ?? "";
    // An account such as "#general" in the first column does not make its row a comment.
    if (timeIndex > 0 && looksLikeTime(time)) return false;
    if (isDecoration(written.join(delimiter))) return true;
    if (TOTAL.test(time || (cells[0] ?? ""))) return true;
    const heads = [header, units].filter((line) => line?.cells[timeIndex] === time);
    const spelling = (names: string[] = []) => names.join().replace(/,+$/, "").toLowerCase();
    if (heads.some((line) => spelling(line?.cells) === spelling(cells))) return true;
    if (!heads[0] || time === "") return false;
    throw this.#reading.complain(
      `the columns change from ${quoteList(heads[0].cells)} to ${quoteList(cells)}; files that are read as one need the same header`,
    );
  }
}
