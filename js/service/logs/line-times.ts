// When each line of an old log was written. A line whose time cannot be read has none.
import { indexesNamedAs, simplify } from "../../planning/read/columns.ts";
import { parseDate, type TimeFormat } from "../../planning/read/dates.ts";
import { LogCalendar } from "../../planning/read/log-calendar.ts";
import { fieldsOfRecord, plainLine, recordIn } from "../../planning/read/log-message.ts";
import { Reading } from "../../planning/read/reading.ts";
import { splitAtStamp } from "../../planning/read/stamps.ts";
import { roughTimeMs } from "../../planning/read/times.ts";
import { startsLine } from "./lines.ts";

export class LineTimes {
  readonly #calendar = new LogCalendar(new Reading({}));
  readonly #format: TimeFormat | undefined;
  /** Of the two readings of 01/02/2024, the one nearer to this is taken. */
  #nearMs: number;

  constructor(nearMs: number, format: TimeFormat | undefined) {
    this.#nearMs = nearMs;
    this.#format = format;
  }

  /** Lines must come in their order. */
  of(written: string): number | undefined {
    const text = this.#timeIn(plainLine(written));
    const date = parseDate(text) ?? roughTimeMs(text);
    const distance = (timeMs = Infinity) => Math.abs(timeMs - this.#nearMs);
    const timeMs =
      typeof date === "number"
        ? date
        : distance(date.dmy) < distance(date.mdy)
          ? date.dmy
          : date.mdy;
    if (timeMs === undefined || !Number.isFinite(timeMs)) return undefined;
    this.#nearMs = timeMs;
    return timeMs;
  }

  #timeIn(text: string): string {
    const stamped = /^[\s{]/.test(text) ? undefined : splitAtStamp(text, this.#format);
    if (stamped && startsLine(stamped)) return this.#calendar.timeOf(stamped);
    const fields = fieldsOfRecord(recordIn(text) ?? {});
    const names = fields.map(({ name = "" }) => simplify(name));
    const value = String(fields[indexesNamedAs("time", names)[0] ?? -1]?.value ?? "");
    return this.#format?.respell(value) ?? value;
  }
}
