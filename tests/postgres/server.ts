import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import pg from "pg";
import { afterAll, beforeAll } from "vitest";
import { eventually, freePort } from "../e2e/processes.ts";

// Debian keeps the server's programs off PATH.
const BIN = [...process.env.PATH.split(delimiter), ...globSync("/usr/lib/postgresql/*/bin")].find(
  (folder) => existsSync(join(folder, "initdb")),
);
if (!BIN && process.env.SUMBUCKET_REQUIRE_POSTGRES) throw new Error("PostgreSQL is not installed");
export const HAS_POSTGRES = BIN !== undefined;

const NOBODY = 65_534;
/** The server refuses to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
export const PASSWORD = "p@ss/word";

/** For the tests of a file or a `describe`. */
export function usePostgres() {
  const server = {};
  beforeAll(async () => void Object.assign(server, await startPostgres()));
  afterAll(() => server.dispose?.());
  return server;
}

/** A real server of the test's own, on a free loopback port and with no socket file. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), "sumbucket-postgres-"));
  if (OWNER.uid) chownSync(folder, OWNER.uid, OWNER.gid);
  const options = { ...OWNER, cwd: folder, env: {}, stdio: "ignore" };
  const flags = ["--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
  execFileSync(join(BIN, "initdb"), ["-D", folder, ...flags], { ...options, stdio: "pipe" });
  const port = await freePort();
  const url = `postgres://test:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/postgres`;
  // What the system has been handed outlives a killed server, so the tests need no fsync.
  const settings = [
    "listen_addresses=127.0.0.1",
    `port=${port}`,
    "unix_socket_directories=",
    "fsync=off",
  ];
  const pool = new pg.Pool({ connectionString: url, idleTimeoutMillis: 0 }).on("error", () => {});
  let [child, ended, schemas] = [undefined, undefined, 0];

  const server = {
    port,
    url,
    query: async (text, values?) => (await pool.query(text, values)).rows,
    newSchema() {
      const schema = `test_${++schemas}`;
      return { schema, database: `${url}?schema=${schema}` };
    },
    async start() {
      const args = ["-D", folder, ...settings.flatMap((setting) => ["-c", setting])];
      child = spawn(join(BIN, "postgres"), args, options);
      ended = once(child, "exit");
      await eventually(() => server.query("SELECT 1"));
    },
    /** With no checkpoint: the next start recovers from the write-ahead log. */
    async crash() {
      child.kill("SIGQUIT");
      await ended;
    },
    async dispose() {
      await pool.end();
      await server.crash();
      rmSync(folder, { recursive: true });
    },
  };
  await server.start();
  return server;
}
