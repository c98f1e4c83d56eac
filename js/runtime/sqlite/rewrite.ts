// What `VACUUM` does, a slice in each turn of the event loop, while commits go on.
import { open, rm, stat, statfs, writeFile } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import type Sqlite from "libsql";
import { type OpenDatabase, replacedFileOf, replaceFile } from "./database.ts";
import { setMark } from "./marks.ts";
import { migrate, readPragma } from "./schema.ts";
import { COPY, TableCopy } from "./table-copy.ts";

/** A commit's own sync may have to wait for all that is unsynced. */
const SLICES_PER_SYNC = 16;
/** Commits must not meet a disk that the copy has filled. */
const SPARE_DISK_BYTES = 256 * 1024 * 1024;

export function sizeOf(db: Sqlite.Database): { fileBytes: number; usedBytes: number } {
  const pageBytes = readPragma(db, "page_size");
  const fileBytes = pageBytes * readPragma(db, "page_count");
  return { fileBytes, usedBytes: fileBytes - pageBytes * readPragma(db, "freelist_count") };
}

const copyOf = (file: string): string => `${file}-new`;

/** A crash may have left these. */
export async function removeLeftovers(file: string): Promise<void> {
  for (const name of [copyOf(file), replacedFileOf(file)]) await rm(name, { force: true });
}

/**
 * Replaces the file with one that has its rows and nothing else. `holdsErased` is asked at the
 * last moment, since what is erased meanwhile may have been copied already.
 */
export async function rewrite(
  database: OpenDatabase,
  holdsErased: () => boolean,
  signal: AbortSignal,
): Promise<void> {
  const { db, file } = database;
  await removeLeftovers(file);
  const { bavail, bsize } = await statfs(file);
  const neededBytes = sizeOf(db).usedBytes + SPARE_DISK_BYTES;
  if (bavail * bsize < neededBytes)
    throw new Error(`Rewriting ${file} needs ${Math.ceil(neededBytes / 1e6)} MB of free disk`);

  await writeFile(copyOf(file), "", { mode: (await stat(file)).mode });
  const tables: TableCopy[] = [];
  try {
    db.prepare(`ATTACH ? AS ${COPY}`).run([copyOf(file)]);
    try {
      // It is of no use until it is whole, so it needs no journal.
      db.exec(`PRAGMA ${COPY}.journal_mode = OFF; PRAGMA ${COPY}.synchronous = OFF`);
      db.exec(`PRAGMA ${COPY}.cache_size = -8000`);
      migrate(db, COPY);
      for (const name of tableNames(db)) tables.push(new TableCopy(db, name));
      await copyAll(tables, copyOf(file), signal);
      // No commit can come between the last of the changes and the replacement.
      while (!copyChanges(tables)) await pause(signal);
      setMark(db, "holdsErased", holdsErased(), COPY);
    } finally {
      for (const table of tables) table.stop();
      db.exec(`DETACH ${COPY}`);
    }
    replaceFile(database, copyOf(file));
  } finally {
    await removeLeftovers(file);
  }
}

function tableNames(db: Sqlite.Database): string[] {
  const rows = db.prepare(`SELECT name FROM ${COPY}.sqlite_schema WHERE type = 'table'`).all([]);
  return (rows as { name: string }[]).map(({ name }) => name);
}

async function pause(signal: AbortSignal): Promise<void> {
  await nextTurn();
  signal.throwIfAborted();
}

const copyChanges = (tables: TableCopy[]): boolean =>
  tables.map((table) => table.copyChanges()).every(Boolean);

async function copyAll(tables: TableCopy[], copy: string, signal: AbortSignal): Promise<void> {
  let slices = 0;
  for (const table of tables) {
    while (table.copySlice()) {
      await (++slices % SLICES_PER_SYNC === 0 ? sync(copy) : pause(signal));
      copyChanges(tables);
    }
  }
  await sync(copy);
}

async function sync(file: string): Promise<void> {
  const handle = await open(file, "r+");
  await handle.sync().finally(() => handle.close());
}
