import type Sqlite from "libsql";
import { withinBytes } from "../ports.ts";
import { DATA } from "./schema.ts";

/** The name under which the new file is attached. */
export const COPY = "copy";

/** Some milliseconds of work. */
const SLICE = { rows: 500, bytes: 1024 * 1024 };
/** More than a transaction changes, so that the copy gains on the busiest writer. */
const CHANGES = { rows: 20_000, bytes: 16 * 1024 * 1024 };

interface Row {
  id: number;
  bytes: number;
}

/** Copies a table while it is in use: its rows in order, and again those that triggers saw change. */
export class TableCopy {
  readonly #db: Sqlite.Database;
  readonly #changed: string;
  readonly #triggers: string[] = [];
  readonly #sql: Record<"slice" | "copySlice" | "changes", Sqlite.Statement>;
  readonly #copyChanges: Sqlite.Statement[];
  /** Later rows are copied as changes. */
  readonly #lastId: number;
  #copiedToId = 0;

  constructor(db: Sqlite.Database, table: string) {
    this.#db = db;
    const [from, to, changed] = [`${DATA}.${table}`, `${COPY}.${table}`, `changed_${table}`];
    this.#changed = changed;
    const columns = db.prepare(`PRAGMA ${DATA}.table_info(${table})`).all([]) as { name: string }[];
    const names = columns.map(({ name }) => name);
    const bytes = names.map((name) => `coalesce(length(${name}), 0)`).join(" + ");
    const copy = `INSERT OR REPLACE INTO ${to} (rowid, ${names}) SELECT rowid, ${names} FROM ${from}`;
    const isChanged = `rowid IN (SELECT changed_id FROM ${changed} WHERE changed_id <= ?)`;

    db.exec(`CREATE TEMP TABLE IF NOT EXISTS ${changed} (changed_id INTEGER PRIMARY KEY)`);
    for (const [verb, row] of Object.entries({ INSERT: "new", UPDATE: "new", DELETE: "old" })) {
      this.#triggers.push(`${changed}_${verb}`);
      db.exec(`CREATE TEMP TRIGGER IF NOT EXISTS ${changed}_${verb} AFTER ${verb} ON ${from} BEGIN
        INSERT INTO ${changed} VALUES (${row}.rowid) ON CONFLICT DO NOTHING; END`);
    }
    this.#sql = {
      slice: db.prepare(`SELECT rowid AS id, ${bytes} AS bytes FROM ${from}
        WHERE rowid > ? AND rowid <= ? ORDER BY rowid LIMIT ${SLICE.rows}`),
      copySlice: db.prepare(`${copy} WHERE rowid > ? AND rowid <= ?`),
      changes: db.prepare(`SELECT changed_id AS id, ${bytes} AS bytes FROM ${changed}
        LEFT JOIN ${from} ON ${from}.rowid = changed_id ORDER BY changed_id LIMIT ${CHANGES.rows}`),
    };
    this.#copyChanges = [
      `DELETE FROM ${to} WHERE ${isChanged}`,
      `${copy} WHERE ${isChanged}`,
      `DELETE FROM ${changed} WHERE changed_id <= ?`,
    ].map((sql) => db.prepare(sql));
    const [{ id }] = db.prepare(`SELECT max(rowid) AS id FROM ${from}`).all([]) as [Row];
    this.#lastId = id ?? 0;
  }

  /** False when none is left. */
  copySlice(): boolean {
    const rows = this.#sql.slice.all([this.#copiedToId, this.#lastId]) as Row[];
    const last = withinBytes(rows, SLICE.bytes, ({ bytes }) => bytes).at(-1);
    if (last) this.#sql.copySlice.run([this.#copiedToId, last.id]);
    this.#copiedToId = last?.id ?? this.#lastId;
    return last !== undefined;
  }

  /** True if that was all of them. */
  copyChanges(): boolean {
    const rows = this.#sql.changes.all([]) as Row[];
    const some = withinBytes(rows, CHANGES.bytes, ({ bytes }) => bytes);
    const last = some.at(-1);
    if (last) for (const statement of this.#copyChanges) statement.run([last.id]);
    return some.length === rows.length && rows.length < CHANGES.rows;
  }

  stop(): void {
    for (const trigger of this.#triggers) this.#db.exec(`DROP TRIGGER temp.${trigger}`);
    this.#db.exec(`DROP TABLE temp.${this.#changed}`);
  }
}
