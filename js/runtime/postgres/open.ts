import pg from "pg";
import { messageOf, SumbucketError } from "../../core/errors.ts";
import { shortenedLeaseMs } from "../lease.ts";
import { log } from "../log.ts";
import type { OpenStore } from "../process/store.ts";
import { PostgresSignals } from "./signals.ts";
import { FORMAT, STATEMENT_TIMEOUT_MS, type Statements, statementsFor } from "./sql.ts";
import { failureOf, PostgresStore } from "./store.ts";
import { MAX_CLOCK_SKEW_MS } from "./transaction.ts";
import { parseDatabaseUrl } from "./url.ts";

const CONNECT_TIMEOUT_MS = 5000;
const KEEP_ALIVE_MS = 30_000;
/** What a dead replica had taken is free for the others within this time. */
const TAKE_OVER_MS = 15_000;

/** Connects, and makes the schema if need be. Any number of replicas may do so at once. */
export async function openPostgres(url: string, shutdown: AbortSignal): Promise<OpenStore> {
  let pool: pg.Pool | undefined;
  try {
    const { connectionString, schema, connections } = parseDatabaseUrl(url);
    const takeOverMs = shortenedLeaseMs(process.env) ?? TAKE_OVER_MS;
    const sql = statementsFor(schema, Math.round((takeOverMs * 2) / 3));
    const opened = createPool(connectionString, connections);
    pool = opened;
    const client = await opened.connect().catch((error) => Promise.reject(failureOf(error)));
    await prepareSchema(client, sql).finally(() => client.release());
    const signals = new PostgresSignals(opened, sql);
    return {
      store: new PostgresStore(opened, sql, shutdown, takeOverMs),
      signals,
      close: () => signals.close().then(() => opened.end()),
    };
  } catch (error) {
    await pool?.end();
    // With no cause, since the driver's errors can hold the URL.
    const field = "SUMBUCKET_DATABASE";
    throw new SumbucketError("misconfigured", `${field}: ${messageOf(error)}`, { field });
  }
}

function createPool(connectionString: string, max: number): pg.Pool {
  const pool = new pg.Pool({
    connectionString,
    max,
    fallback_application_name: "sumbucket",
    idleTimeoutMillis: 0,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    // For a server that has gone silent, and so cannot time the statement out itself.
    query_timeout: STATEMENT_TIMEOUT_MS + CONNECT_TIMEOUT_MS,
  });
  // Unheard, a lost connection would end the process. Whoever needs the server next reports it.
  const ignore = (): void => {};
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}

async function prepareSchema(client: pg.ClientBase, sql: Statements): Promise<void> {
  await client.query(sql.begin(["the schema"]));
  const askedAtMs = Date.now();
  const [found] = (await client.query(sql.inspect)).rows;
  const skewMs = Math.max(askedAtMs - found.nowMs, found.nowMs - Date.now());
  if (found.isReadOnly) throw new Error("the server is read-only; give the primary's address");
  if (!["UTF8", "SQL_ASCII"].includes(found.encoding))
    throw new Error(`the database's encoding must be UTF8, not ${found.encoding}`);
  // Not IF NOT EXISTS, which takes the right to create even when there is nothing to do.
  if (!found.hasSchema) await client.query(sql.createSchema);
  if (!found.hasTables) await client.query(sql.createTables);
  const [{ version }] = (await client.query(sql.format)).rows;
  if (version > FORMAT) throw new Error(`the schema has format ${version}, from a newer release`);
  await client.query("COMMIT");
  if (skewMs > MAX_CLOCK_SKEW_MS) {
    const seconds = Math.round(skewMs / 1000);
    log(
      "warn",
      "clock-skew",
      `This clock is ${seconds} s off the database's; leases need them to agree`,
    );
  }
}
