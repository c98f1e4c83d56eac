import type Sqlite from "libsql";
import { DATA, readPragma } from "./schema.ts";

/** Bits of the file's `application_id`, which is in its header. */
const BITS = { open: 1, holdsErased: 2 };
type Mark = keyof typeof BITS;

export const hasMark = (db: Sqlite.Database, mark: Mark): boolean =>
  (readPragma(db, "application_id") & BITS[mark]) !== 0;

export function setMark(db: Sqlite.Database, mark: Mark, isSet: boolean, schema = DATA): void {
  const bits = readPragma(db, "application_id", schema);
  const wanted = isSet ? bits | BITS[mark] : bits & ~BITS[mark];
  if (wanted !== bits) db.exec(`PRAGMA ${schema}.application_id = ${wanted}`);
}
