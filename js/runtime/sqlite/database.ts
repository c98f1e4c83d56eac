import { closeSync, existsSync, fsyncSync, linkSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { messageOf, SumbucketError } from "../../core/errors.ts";
import { log } from "../log.ts";
import { IN_MEMORY, lockFolder } from "./data-folder.ts";
import { hasMark, setMark } from "./marks.ts";
import { DATA, migrate } from "./schema.ts";

export interface OpenDatabase {
  db: Sqlite.Database;
  file: string;
  close(): void;
}

/** Opens the SQLite file in `directory`, for this process alone, creating both if need be. */
export function openDatabase(directory: string): OpenDatabase {
  const lock = directory === IN_MEMORY ? undefined : lockFolder(directory);
  const file = lock ? join(directory, "sumbucket.db") : IN_MEMORY;
  // libsql keeps a connection's own file open while statements live. One that is attached can be
  // closed, or replaced, and the statements go on working.
  const db = new Sqlite(IN_MEMORY);
  try {
    const hadLog = existsSync(`${file}-wal`);
    attach(db, file);
    if (hasMark(db, "open") && !hadLog) {
      const message = `${file} was copied while in use, and without its -wal file. It may lack the latest changes, or be damaged: back up with sumbucket export`;
      log("warn", "copied-while-open", message);
    }
    setMark(db, "open", true);
    db.exec(`PRAGMA ${DATA}.wal_checkpoint(PASSIVE)`);
    return {
      db,
      file,
      close() {
        setMark(db, "open", false);
        db.exec(`PRAGMA ${DATA}.wal_checkpoint(TRUNCATE); DETACH ${DATA}`);
        db.close();
        lock?.close();
      },
    };
  } catch (error) {
    lock?.close();
    throw new SumbucketError("damaged", `Cannot open ${file}: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

function attach(db: Sqlite.Database, file: string): void {
  db.prepare(`ATTACH ? AS ${DATA}`).run([file]);
  migrate(db, DATA);
  // FULL syncs the log at each commit: an acknowledged event survives a power cut too.
  db.exec(`PRAGMA ${DATA}.journal_mode = WAL; PRAGMA ${DATA}.synchronous = FULL`);
  // Each account has an index page of its own. With room for a thousand of them, a checkpoint
  // rereads few. The log is copied into the file while that still takes only a moment.
  db.exec(`PRAGMA ${DATA}.cache_size = -8000; PRAGMA wal_autocheckpoint = 2000`);
}

/** Where `replaceFile` leaves the old file: freeing a large one takes too long to wait for. */
export const replacedFileOf = (file: string): string => `${file}-old`;

/** Puts `copy`, which is closed, in the file's place. A crash leaves either one whole. */
export function replaceFile({ db, file }: OpenDatabase, copy: string): void {
  sync(copy, "r+");
  db.exec(`DETACH ${DATA}`);
  try {
    // The last to close a database removes its log, which must not be applied to another file.
    if (existsSync(`${file}-wal`)) throw new Error(`Another program has ${file} open`);
    keepUnder(replacedFileOf(file), file);
    renameSync(copy, file);
    if (process.platform !== "win32") sync(dirname(file), "r");
  } finally {
    attach(db, file);
  }
  setMark(db, "open", true);
}

function keepUnder(name: string, file: string): void {
  try {
    rmSync(name, { force: true });
    linkSync(file, name);
  } catch {
    // On a file system without links, the rename frees the file.
  }
}

function sync(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
