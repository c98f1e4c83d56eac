import Papa from "papaparse";
import { type EventCollector, looksLikeTime } from "./collector.ts";
import { noteAccountColumn, simplify } from "./columns.ts";
import type { Position } from "./complaint.ts";
import { isTimeOfDay } from "./dates.ts";
import { cleanCell, isDecoration, type Layout } from "./layout.ts";
import type { ReadOptions } from "./options.ts";
import { type BlockReader, countLineFeeds, MAX_ROW_LENGTH } from "./text.ts";
import { DEFAULT_ACCOUNT } from "./trace.ts";

const UNCLOSED_QUOTE = 'a quoted cell is not closed properly; write a quote inside one as ""';

/** Reads delimited rows, starting at the first row of data. */
export class TableReader implements BlockReader {
  readonly #layout: Layout;
  readonly #options: ReadOptions;
  readonly #events: EventCollector;
  readonly #position: Position;
  readonly #parser: Papa.Parser;
  /** Spreadsheets often keep the date apart from the time of day. */
  readonly #dateColumn: number;
  #unread = "";

  constructor(layout: Layout, options: ReadOptions, events: EventCollector, position: Position) {
    this.#layout = layout;
    this.#options = options;
    this.#events = events;
    this.#position = position;
    this.#parser = new Papa.Parser({ delimiter: layout.delimiter, newline: "\n" });
    position.number = layout.skippedLines + 1;
    if (layout.delimiter === ";") events.suspectDecimalComma();

    const { header = [] } = layout;
    this.#dateColumn = header.findIndex((name) => /^(?:event)?(?:date|day)$/.test(simplify(name)));
  }

  push(block: string): void {
    this.#read(this.#unread + block, { isLast: false });
    if (this.#unread.length <= MAX_ROW_LENGTH) return;
    const isQuoted = this.#unread.includes("\n");
    throw this.#position.complain(isQuoted ? UNCLOSED_QUOTE : "the row is longer than 1 MB");
  }

  finish(): void {
    this.#read(this.#unread, { isLast: true });
    const { header = [], time, account, type } = this.#layout;
    const used = [time, account, type, this.#dateColumn];
    const otherNames = header.filter((_, index) => !used.includes(index));
    noteAccountColumn(header[account], otherNames, this.#options);
  }

  #read(text: string, { isLast }: { isLast: boolean }): void {
    const parsed: Papa.ParseResult<string[]> = this.#parser.parse(text, 0, !isLast);
    const brokenRow = parsed.errors[0]?.row;
    const mayHaveLongRows = text.includes('"');
    parsed.data.forEach((cells, index) => {
      if (index === brokenRow) throw this.#position.complain(UNCLOSED_QUOTE);
      this.#readRow(cells);
      this.#position.number++;
      if (!mayHaveLongRows) return;
      for (const cell of cells) this.#position.number += countLineFeeds(cell);
    });
    this.#unread = text.slice(parsed.meta.cursor);
  }

  #readRow(cells: string[]): void {
    const { time, account, type, width } = this.#layout;
    let timeText = cleanCell(cells[time]);
    // The usual row is spared the slower look.
    if ((cells.length !== width || !/^\d/.test(timeText)) && this.#isNotData(cells)) return;
    if (cells.length > width && cells.slice(width).some((cell) => cell.trim() !== "")) {
      const expected = `${this.#layout.header ? "the header" : "the first row"} has ${width}`;
      throw this.#position.complain(
        `the row has ${cells.length} cells but ${expected}; quote any value that holds the delimiter`,
      );
    }
    if (this.#dateColumn >= 0 && isTimeOfDay(timeText)) {
      timeText = `${cleanCell(cells[this.#dateColumn])} ${timeText}`;
    }
    this.#events.add(
      timeText,
      account < 0 ? DEFAULT_ACCOUNT : cleanCell(cells[account]),
      type < 0 ? "" : cleanCell(cells[type]),
    );
  }

  /** The header comes again where files were joined. */
  #isNotData(cells: string[]): boolean {
    const { delimiter, header, time } = this.#layout;
    const timeText = cleanCell(cells[time]);
    // An account such as "#general" in the first column does not make its row a comment.
    if (time > 0 && looksLikeTime(timeText)) return false;
    return isDecoration(cells.join(delimiter)) || timeText === header?.[time];
  }
}
