import type Sqlite from "libsql";

/** The name under which the file is attached. Queries find its tables without it. */
export const DATA = "data";

/** Each leads from one format to the next. A database's `user_version` counts those it has had. */
const migrationsOf = (schema: string): string[] => [
  `CREATE TABLE ${schema}.actors (
    name TEXT PRIMARY KEY, version INTEGER NOT NULL, wake_at_ms INTEGER, head BLOB NOT NULL);
  CREATE INDEX ${schema}.actors_by_wake ON actors (wake_at_ms) WHERE wake_at_ms IS NOT NULL;
  CREATE TABLE ${schema}.records (
    actor TEXT NOT NULL, key INTEGER NOT NULL, bytes BLOB NOT NULL, UNIQUE (actor, key));`,
  `CREATE TABLE ${schema}.journal (id INTEGER PRIMARY KEY, entries BLOB NOT NULL);`,
];

export function readPragma(db: Sqlite.Database, name: string, schema = DATA): number {
  const [row] = db.prepare(`PRAGMA ${schema}.${name}`).all([]) as [Record<string, number>];
  return row[name] as number;
}

/** Brings a database, new or old, to the present format. Throws if it has a newer one. */
export function migrate(db: Sqlite.Database, schema: string): void {
  const migrations = migrationsOf(schema);
  const version = readPragma(db, "user_version", schema);
  if (version > migrations.length)
    throw new Error(`it has format ${version}, from a newer release`);
  // Only a new file takes this size, which holds a typical email in one page.
  db.exec(`PRAGMA ${schema}.page_size = 8192`);
  const steps = migrations.slice(version).join("");
  if (steps)
    db.exec(`BEGIN; ${steps} PRAGMA ${schema}.user_version = ${migrations.length}; COMMIT`);
}
