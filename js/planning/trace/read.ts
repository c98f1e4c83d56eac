// Collects a table's rows as events.
import { SumbucketError } from "../../core/errors.ts";
import { type Column, indexesNamedAs, isNamedAs } from "../read/columns.ts";
import type { ReadOptions } from "../read/options.ts";
import { quote, quoteChoice, Reading } from "../read/reading.ts";
import type { Cell, LogLine } from "../read/rows.ts";
import { type Collector, readTable, type Table } from "../read/table.ts";
import { NOT_UTF8, type TraceSource } from "../read/text.ts";
import { isCalendarTime } from "../read/times.ts";
import { MESSAGE_ROLES, MessageColumns } from "./messages.ts";
import { MAX_TITLES_MB } from "./titles.ts";
import { DEFAULT_ACCOUNT, type Trace, TraceBuilder } from "./trace.ts";

const ROLES = ["account", "type"] as const;
const REPLACEMENT_CHARACTER = "\uFFFD";

type Role = (typeof ROLES)[number];

export async function readTrace(source: TraceSource, options: ReadOptions = {}): Promise<Trace> {
  const reading = new Reading(options);
  reading.wantsMessages = true;
  const trace = await readTable(source, reading, (table) => new EventCollector(table));
  if (trace) return trace;
  throw new SumbucketError("invalid", "the trace holds no events");
}

class EventCollector implements Collector<Trace> {
  readonly #table: Table;
  readonly #builder = new TraceBuilder();
  /** A role keeps the first column that it gets. */
  readonly #columns: { [Name in Role]?: Column | undefined } = {};
  readonly #messages: MessageColumns;

  constructor(table: Table) {
    this.#table = table;
    this.#messages = new MessageColumns(table);
    // A later record may yet bring a field that a flag names.
    if (table.header.format !== "json") this.#checkChosen();
    const { accountColumn, typeColumn, timeColumn } = table.reading.options;
    const isChosen = (accountColumn ?? typeColumn ?? timeColumn) !== undefined;
    if (table.header.names || isChosen) this.onNewColumns();
    else this.#takePlainColumns();
  }

  #takePlainColumns(): void {
    this.#messages.find([]);
    const [account, type] = plainColumns(this.#table, this.#messages.all);
    Object.assign(this.#columns, { account, type });
  }

  onNewColumns(): void {
    const { otherColumns, reading, header } = this.#table;
    const wanted = [...ROLES, ...MESSAGE_ROLES].map((role) => reading.options[`${role}Column`]);
    const chosen = wanted.map((name) => (name === undefined ? undefined : this.#table.find(name)));
    // A key that is null beside `user.id` is an object's, and names nobody.
    const isFree = (column: Column) =>
      !chosen.includes(column) &&
      (column.values.length > 0 ||
        !otherColumns.some(({ name }) => name.startsWith(`${column.name}.`)));
    const freeNames = otherColumns.map((column) => (isFree(column) ? column.simpleName : ""));
    const hadAccount = this.#columns.account !== undefined;
    ROLES.forEach((role, at) => {
      const named = otherColumns[indexesNamedAs(role, freeNames)[0] ?? -1];
      const isStray = role === "account" && named && this.#isStrayInLog(named);
      this.#columns[role] ??= wanted[at] !== undefined ? chosen[at] : isStray ? undefined : named;
    });
    if (this.#columns.account && !hadAccount && this.#builder.size > 0) {
      throw reading.complain("the account is missing", header.place);
    }
    this.#messages.find(otherColumns.filter(isFree));
  }

  /** A `user=root` in some lines of a log is part of their messages. */
  #isStrayInLog(column: Column): boolean {
    return this.#table.header.format === "log" && !this.#isAlwaysNamed(column);
  }

  #isAlwaysNamed({ index }: Column): boolean {
    const isName = (cell: Cell) =>
      typeof cell === "number" || (typeof cell === "string" && cell !== "");
    return this.#table.firstRows.every((cells) => isName(cells[index]));
  }

  add(time: Cell, cells: Cell[], line: LogLine | undefined): void {
    const { times, reading } = this.#table;
    const timeMs = times.read(time, this.#builder.size);
    const account = this.#account(cells);
    // Names that differ only in their undecodable letters would merge.
    if (account.includes(REPLACEMENT_CHARACTER)) {
      throw reading.complain(`the account ${quote(account)} ${NOT_UTF8}`);
    }
    const wording = this.#messages.read(cells, line);
    this.#builder.add(timeMs ?? 0, account, this.#name(cells, "type"), wording);
  }

  finish(): Trace {
    this.#checkChosen();
    this.#table.times.finish((event, timeMs) => this.#builder.correctTime(event, timeMs));
    this.#noteUnusedColumns();
    const trace = this.#builder.build();
    noteLookAlikes(trace.accounts, this.#table.reading);
    if (trace.lostTitles) {
      this.#table.reading.note(`the titles take over ${MAX_TITLES_MB} MB, so none is used`);
    }
    return trace;
  }

  #account(cells: Cell[]): string {
    const { reading, header } = this.#table;
    const account = this.#columns.account ? this.#name(cells, "account") : DEFAULT_ACCOUNT;
    if (account !== "") return account;
    if (header.format !== "log") throw reading.complain("the account is missing");
    reading.note(`lines that name no account count as ${quote(DEFAULT_ACCOUNT)}`);
    return DEFAULT_ACCOUNT;
  }

  #checkChosen(): void {
    for (const role of [...ROLES, ...MESSAGE_ROLES]) this.#table.chosen(role);
  }

  #name(cells: Cell[], role: Role): string {
    const column = this.#columns[role];
    const cell = (column && cells[column.index]) ?? "";
    if (typeof cell === "string") return cell;
    const { reading } = this.#table;
    if (typeof cell !== "number") throw reading.complain(`the ${role} must be text or a number`);
    if (Math.abs(cell) <= Number.MAX_SAFE_INTEGER) return String(cell);
    throw reading.complain(`the ${role} has too many digits for a number; put it in quotes`);
  }

  #noteUnusedColumns(): void {
    const { otherColumns, reading } = this.#table;
    const { account, type } = this.#columns;
    const used = [account, type, ...this.#messages.all];
    // In a log, these are the words of its messages.
    const isWords = (column: Column) =>
      /^field \d+$/.test(column.name) || this.#isStrayInLog(column);
    const unused = otherColumns.filter(
      (column) =>
        !used.includes(column) && !isWords(column) && (column.name || column.values.length > 0),
    );
    if (!account) {
      this.#noteNoAccount(unused);
      return;
    }
    const hasRival =
      account.simpleName !== "account" && unused.some(({ name }) => isNamedAs("account", name));
    if (hasRival && reading.options.accountColumn === undefined) {
      reading.note(
        `${quote(account.name)} is taken as the account; --account-column names another`,
      );
    }
    this.#table.noteUnusedNumbers(unused, "each row is one event");
  }

  /** Offers only the columns that have a name in every row, since the flag would refuse the rest. */
  #noteNoAccount(unused: Column[]): void {
    const { reading } = this.#table;
    const filled = unused.filter(({ values }) => values.length > 0);
    const offered = filled.filter((column) => this.#isAlwaysNamed(column));
    const taken = "each row is one event, and all count as one account";
    const rest = filled.filter((column) => !offered.includes(column));
    if (offered.length > 0) {
      const which = quoteChoice(offered.map(({ label }) => label));
      reading.note(`${taken}; if ${which} is the recipient, name it with --account-column`);
    } else if (rest.length > 0) {
      reading.note(`${taken}, since no other column is filled in every row`);
    }
    this.#table.noteUnusedNumbers(rest, "each row is one event");
  }
}

function noteLookAlikes(accounts: readonly string[], reading: Reading): void {
  const spellings = new Map<string, string>();
  for (const account of accounts) {
    const plain = account.normalize("NFKC").toLowerCase();
    const other = spellings.get(plain);
    if (other !== undefined) {
      const cause = "differ only in letter case or Unicode form, and count as two";
      reading.note(`the accounts ${quote(other)} and ${quote(account)} ${cause}`);
      return;
    }
    spellings.set(plain, account);
  }
}

/** With no header, a row is `time[,account[,type]]`, or `account,time`. */
function plainColumns(table: Table, taken: Column[]): Column[] {
  const others = table.otherColumns.filter(
    (column) => !taken.includes(column) && (column.values.length > 0 || table.columns.length <= 3),
  );
  const isFirst = table.timeColumns.time.index < (others[0]?.index ?? Infinity);
  const isPlain =
    others.length <= (isFirst ? ROLES.length : 1) &&
    !others.some((column) => column.holds(isCalendarTime));
  if (isPlain) return others;
  throw table.complain(
    "there is no header, and the row is not time[,account[,type]]; add a header, or give --time-column and --account-column as numbers",
  );
}
