// Makes events of a log's bytes, which may end anywhere: a record is a line with its stack trace.
import type { EventContent } from "../../../core/schemas/events.ts";
import { oneLine } from "../../../core/text.ts";
import type { TimeFormat } from "../../../planning/read/dates.ts";
import { type Line, readLine } from "../../../service/logs/lines.ts";
import { masked } from "../../../service/logs/mask.ts";
import { EXCEPTION_LINE, isBelow, wordingOf } from "../../../service/logs/wording.ts";

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
/** A byte order mark, or the zeros that a crash or a truncation leaves in a file. */
const NO_TEXT = /^[\uFEFF\0]+/;
/** Past these, the rest makes another line, or another record. */
const LONGEST_LINE_BYTES = 1 << 20;
const LONGEST_TRACE = 1 << 16;

/** Python and Node give the place first, and the exception after it. */
const PLACE_FIRST = /^Traceback \(most recent call last\):|^(?:file:|node:|\/)\S*:\d+$/;
const CRASH =
  /^(?:panic: |fatal error: |Exception in thread |Uncaught |Unhandled exception|thread '.*' panicked)/;
const CHAINED = /^(?:During handling of the above exception|The above exception was)/;
const TRACE_LINE = /^(?:\s|$|[\]}),]+$|Caused by: |\.\.\. \d+ |Node\.js v\d)/;
const GO_FRAME = /^(?:goroutine \d|created by |\[signal |exit status |[\w./*()-]{1,200}\(.*\)$)/;
/** A key is masked only if it is kept in one record. */
const KEY_LINE = /^[\w+/]+=*$|^-----END /;

interface OpenRecord {
  first: Line;
  written: string;
  offset: number;
  trace: string;
  isCrash: boolean;
  hasFrames: boolean;
  awaitsException: boolean;
  isTold: boolean;
}

/** `written` is the record's first line, and `offset` where that starts. */
export type OnEvent = (event: EventContent, written: string, offset: number) => void;

export interface RecordOptions {
  /** Records below this level are left out. */
  floor: string;
  timeFormat?: TimeFormat | undefined;
}

export class LogRecords {
  readonly #floor: string;
  readonly #timeFormat: TimeFormat | undefined;
  readonly #onEvent: OnEvent;
  #unread: Buffer = Buffer.alloc(0);
  #offset: number;
  #open: OpenRecord | undefined;

  constructor({ floor, timeFormat }: RecordOptions, offset: number, onEvent: OnEvent) {
    this.#floor = floor;
    this.#timeFormat = timeFormat;
    this.#offset = offset;
    this.#onEvent = onEvent;
  }

  /** All before this offset has been told, or left out. */
  get doneBytes(): number {
    return this.#open && !this.#open.isTold ? this.#open.offset : this.#offset;
  }

  push(more: Buffer): void {
    const bytes = Buffer.concat([this.#unread, more]);
    const next = (byte: number, from: number) => bytes.indexOf(byte, from) + 1 || Infinity;
    let [start, afterFeed, afterReturn] = [0, 0, 0];
    for (;;) {
      if (afterFeed <= start) afterFeed = next(LINE_FEED, start);
      if (afterReturn <= start) afterReturn = next(CARRIAGE_RETURN, start);
      let end = afterReturn < Math.min(afterFeed - 1, bytes.length) ? afterReturn : afterFeed;
      if (end === Infinity && bytes.length - start <= LONGEST_LINE_BYTES) break;
      end = Math.min(end, bytes.length);
      this.#addLine(bytes.toString("utf8", start, end).trimEnd().replace(NO_TEXT, ""));
      this.#offset += end - start;
      start = end;
    }
    this.#unread = bytes.subarray(start);
  }

  /** Tells the last record without waiting any longer for more of it. */
  tellOpen(): void {
    const open = this.#open;
    if (!open || open.isTold) return;
    open.isTold = true;
    const { first, trace } = open;
    if (isBelow(first.level, this.#floor)) return;
    const { title, body, level } = wordingOf(first, trace);
    // A line may be all header, as a trace's first is when its exception never comes.
    const event = {
      id: first.cursor,
      title: title || oneLine(masked(first.text), 100),
      body,
      level,
    };
    if (event.title) this.#onEvent(event, open.written, open.offset);
  }

  /** The last line may have no line feed. */
  end(): void {
    if (this.#unread.length > 0) this.push(Buffer.of(LINE_FEED));
    this.tellOpen();
  }

  #addLine(written: string): void {
    const line = readLine(written, this.#timeFormat);
    const { text } = line;
    const open = this.#open;
    const isPlace = line.form === "bare" && PLACE_FIRST.test(text);
    const isCrash =
      isPlace || (line.form === "bare" && (CRASH.test(text) || EXCEPTION_LINE.test(text)));
    const belongs = open !== undefined && this.#belongs(line, isCrash, open);
    if (belongs && !open.isTold && open.trace.length < LONGEST_TRACE) {
      open.trace += `${text}\n`;
      open.hasFrames ||= /^\s/.test(text);
      if (/^\S/.test(text)) open.awaitsException = isPlace || CHAINED.test(text);
      return;
    }
    if (text.trim() === "") return;
    this.tellOpen();
    if (belongs) line.level = open.first.level;
    else if (isCrash && (!line.level || isBelow(line.level, "error"))) line.level = "error";
    const isTraceback = isPlace && text.startsWith("Traceback");
    if (isCrash) line.message = isTraceback ? "" : text;
    this.#open = {
      first: line,
      written,
      offset: this.#offset,
      trace: isTraceback ? `${text}\n` : "",
      isCrash,
      hasFrames: false,
      awaitsException: isPlace,
      isTold: false,
    };
  }

  #belongs(line: Line, isCrash: boolean, open: OpenRecord): boolean {
    const { text } = line;
    const { first } = open;
    if (line.form !== "bare" || (line.service && line.service !== first.service)) return false;
    if (open.awaitsException || TRACE_LINE.test(text) || CHAINED.test(text)) return true;
    if (first.text.includes("-----BEGIN ") && KEY_LINE.test(text)) return true;
    if (!isCrash) {
      // A message's lines come together. One that comes later, such as "Killed", stands alone.
      const isMessage = first.form === "stamped" && !open.isTold;
      return !line.hasOwnLevel && (isMessage || (open.isCrash && GO_FRAME.test(text)));
    }
    if (open.isCrash || open.hasFrames || open.isTold) return false;
    if (first.form === "structured" || (first.form === "bare" && !first.hasOwnLevel)) return false;
    // A crash must not be left out with the routine line before it. Java's loggers name a package.
    return !isBelow(first.level, this.#floor) || /^\w+\.\w/.test(text);
  }
}
