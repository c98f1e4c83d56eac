// Finds the wording of each row: in its columns, or in the line of a log.
import { type Column, indexesOfMessage, simplify } from "../read/columns.ts";
import { levelOfValue } from "../read/levels.ts";
import { journalText, messageOfLine } from "../read/log-message.ts";
import { type Cell, type LogLine, textOf } from "../read/rows.ts";
import type { Table } from "../read/table.ts";
import type { Wording } from "./trace.ts";

export const MESSAGE_ROLES = ["title", "level"] as const;
type Role = (typeof MESSAGE_ROLES)[number];

const titleOf = (cell: Cell, name: string) => textOf(name === "MESSAGE" ? journalText(cell) : cell);

export class MessageColumns {
  readonly #table: Table;
  /** A row's value is in the first of these that it fills, as records may differ in their keys. */
  readonly #columns: Record<Role, Column[]> = { title: [], level: [] };
  /** Only under the names that events give them. */
  #actor: Column | undefined;
  #group: Column | undefined;

  constructor(table: Table) {
    this.#table = table;
  }

  get all(): Column[] {
    return [...this.#columns.title, ...this.#columns.level];
  }

  /** Takes those that a flag names, or else those among `free` that have a usual name. */
  find(free: Column[]): void {
    const { reading, header } = this.#table;
    // In a log's message, `text=hello` is only some of its words.
    const names = header.format.endsWith("log") ? [] : free.map(({ name }) => name);
    const named = (wanted: string) => free[names.findIndex((name) => simplify(name) === wanted)];
    this.#actor = named("actor");
    this.#group = named("group");
    for (const role of MESSAGE_ROLES) {
      const wanted = reading.options[`${role}Column`];
      const found =
        wanted === undefined
          ? indexesOfMessage(role, names).map((index) => free[index])
          : [this.#table.find(wanted)];
      this.#columns[role] = found.filter((column) => column !== undefined);
    }
  }

  read(cells: Cell[], line: LogLine | undefined): Wording {
    const ofLine = line && messageOfLine(line);
    return {
      title: this.#first("title", cells, titleOf) || (ofLine?.title ?? ""),
      level: this.#first("level", cells, levelOfValue) || (ofLine?.level ?? ""),
      actor: this.#actor && textOf(cells[this.#actor.index]),
      group: this.#group && textOf(cells[this.#group.index]),
    };
  }

  #first(role: Role, cells: Cell[], read: (cell: Cell, name: string) => string): string {
    for (const { index, name } of this.#columns[role]) {
      const text = read(cells[index], name);
      if (text !== "") return text;
    }
    return "";
  }
}
