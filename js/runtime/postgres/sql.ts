// Every statement. Only `listen` relies on a session, so a pooler in transaction mode may stand between.
import { createHash } from "node:crypto";

export const FORMAT = 1;
export const STATEMENT_TIMEOUT_MS = 15_000;

export type Statements = ReturnType<typeof statementsFor>;

/**
 * `schema` has been checked to hold nothing that needs escaping. The server ends a transaction whose
 * replica has gone silent for `silenceMs`, and frees its locks.
 */
export function statementsFor(schema: string, silenceMs: number) {
  const [actors, records, format] = ["actors", "records", "format"].map(
    (table) => `"${schema}".${table}`,
  );
  const lockOf = (name: string): bigint =>
    createHash("sha256").update(`sumbucket ${schema} ${name}`).digest().readBigInt64BE();

  return {
    /**
     * Locks names, not rows, since an actor may have no row yet. All replicas lock in one order,
     * so none can deadlock. The server's defaults must weaken neither isolation nor durability.
     */
    begin: (names: string[]): string => `
      BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = ${silenceMs};
      SET LOCAL statement_timeout = ${STATEMENT_TIMEOUT_MS};
      SET LOCAL jit = off;
      SELECT set_config('synchronous_commit', 'on', true)
        WHERE current_setting('synchronous_commit') = 'off';
      SELECT count(pg_advisory_xact_lock(id))
        FROM unnest('{${new BigInt64Array(names.map(lockOf)).sort().join()}}'::bigint[]) AS id`,

    inspect: `SELECT
      to_regnamespace('"${schema}"') IS NOT NULL AS "hasSchema",
      EXISTS (SELECT FROM pg_tables WHERE schemaname = '${schema}' AND tablename = 'format')
        AS "hasTables",
      current_setting('server_encoding') AS encoding,
      current_setting('transaction_read_only')::boolean AS "isReadOnly",
      (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS "nowMs"`,
    createSchema: `CREATE SCHEMA "${schema}"`,
    // A row of actors is rewritten at each commit; the spare room keeps that within its page.
    createTables: `
      CREATE TABLE ${actors} (
        name text COLLATE "C" PRIMARY KEY, version bigint NOT NULL, written_at_ms bigint NOT NULL,
        wake_at_ms bigint, head bytea NOT NULL) WITH (fillfactor = 70);
      CREATE INDEX actors_by_wake ON ${actors} (wake_at_ms) WHERE wake_at_ms IS NOT NULL;
      CREATE TABLE ${records} (
        actor text COLLATE "C", key bigint, bytes bytea NOT NULL, PRIMARY KEY (actor, key));
      CREATE TABLE ${format} (version integer PRIMARY KEY);
      INSERT INTO ${format} VALUES (${FORMAT})`,
    format: `SELECT max(version) AS version FROM ${format}`,

    load: `SELECT name, version::float8, written_at_ms::float8 AS "writtenAtMs", head
      FROM ${actors} WHERE name = ANY($1)`,
    names: `SELECT name FROM ${actors} WHERE name > $1 AND name < $2 ORDER BY name LIMIT $3`,
    // The length of a value is known without fetching it.
    read: `SELECT request::integer, key::float8, bytes
      FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[])
        WITH ORDINALITY AS asked (name, low, high, max_count, max_bytes, request),
      LATERAL (
        SELECT key, bytes, sum(length(bytes)) OVER (ORDER BY key) - length(bytes) AS bytes_before
        FROM ${records} WHERE actor = name AND key >= low AND key < high
        ORDER BY key LIMIT max_count) AS page
      WHERE bytes_before = 0 OR bytes_before < max_bytes ORDER BY request, page.key`,
    // OFFSET 0 keeps the planner to one look-up a range, whatever its statistics say.
    remove: `WITH erased AS (DELETE FROM ${actors} WHERE name = ANY($1))
      DELETE FROM ${records} WHERE ctid = ANY(ARRAY(
        SELECT found.ctid FROM unnest($2::text[], $3::bigint[], $4::bigint[]) AS gone (name, low, high),
        LATERAL (SELECT ctid FROM ${records}
          WHERE actor = name AND key >= low AND key < high OFFSET 0) AS found))`,
    put: `WITH put AS (
        INSERT INTO ${records} SELECT * FROM unnest($1::text[], $2::bigint[], $3::bytea[])
        ON CONFLICT (actor, key) DO UPDATE SET bytes = excluded.bytes)
      INSERT INTO ${actors}
        SELECT * FROM unnest($4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::bytea[])
      ON CONFLICT (name) DO UPDATE SET version = excluded.version, head = excluded.head,
        written_at_ms = excluded.written_at_ms, wake_at_ms = excluded.wake_at_ms`,

    // Taking a call puts it off, so that it comes again if this replica dies before it commits.
    takeDue: `WITH due AS MATERIALIZED (
        SELECT name FROM ${actors} WHERE wake_at_ms <= $1 AND name <> ALL($2)
        ORDER BY wake_at_ms LIMIT $3 FOR UPDATE SKIP LOCKED),
      taken AS (
        UPDATE ${actors} SET wake_at_ms = $4 WHERE name = ANY(ARRAY(SELECT name FROM due))
        RETURNING name)
      SELECT ARRAY(SELECT name FROM taken) AS actors,
        (SELECT min(wake_at_ms)::float8 FROM ${actors} WHERE wake_at_ms > $1) AS "nextAtMs"`,
    postpone: `UPDATE ${actors} SET wake_at_ms = $2 WHERE name = $1`,

    listen: `LISTEN "${schema}"`,
    notify: `SELECT count(pg_notify('${schema}', payload)) FROM unnest($1::text[]) AS payload`,
  };
}
