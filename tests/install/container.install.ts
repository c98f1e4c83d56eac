// The Dockerfile's steps in clean folders, with the Compose file's settings, and no Docker engine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { createClient } from "../../js/apps/client/index.ts";
import { ROOT } from "../../js/scripts/run.ts";
import { startMailpit } from "../e2e/mailpit.ts";
import { eventually, freePort, Sandbox } from "../e2e/processes.ts";
import { HAS_POSTGRES, usePostgres } from "../postgres/server.ts";

const read = (name) => readFileSync(join(ROOT, name), "utf8");
const sandbox = new Sandbox();
const postgres = HAS_POSTGRES && usePostgres();
const IS_ROOT = process.getuid() === 0;
const DOT_ENV = {
  SUMBUCKET_TOKEN: "the-token",
  SUMBUCKET_SECRET: "the-secret",
  POSTGRES_PASSWORD: "word",
};
let image = null;

/** What .dockerignore lets through, of the files that a commit would hold. */
async function copyContext(folder) {
  const kept = Array.from(read(".dockerignore").matchAll(/^!(.+)/gm), ([, name]) => name);
  const { stdout } = await sandbox.run("git", [
    "ls-files",
    "-z",
    "-co",
    "--exclude-standard",
    ...kept,
  ]);
  for (const file of stdout.split("\0").filter(Boolean))
    cpSync(join(ROOT, file), join(folder, file));
}

/** Each stage has a folder for its root. An instruction that it does not know fails the test. */
async function build() {
  const stages = {};
  let stage = null;
  const instructions = {
    FROM(text) {
      const [base, , name] = text.split(" ");
      expect(base).toBe(`node:${process.versions.node.split(".")[0]}-slim`);
      stage = stages[name] = { root: sandbox.folder(), env: {} };
      chmodSync(stage.root, 0o755);
    },
    WORKDIR(path) {
      stage.cwd = join(stage.root, path);
      mkdirSync(stage.cwd);
    },
    async COPY(text) {
      if (text === ". .") return copyContext(stage.cwd);
      const [, name, from, to] = /^--from=(\w+) (\S+) (\S+)$/.exec(text);
      cpSync(join(stages[name].root, from), join(stage.cwd, to), {
        recursive: true,
        verbatimSymlinks: true,
      });
    },
    async RUN(text) {
      const script = text
        .replaceAll(" /", ` ${stage.root}/`)
        .replace("chown", IS_ROOT ? "chown" : ":");
      const { code, stderr } = await sandbox.run("sh", ["-c", script], {
        cwd: stage.cwd,
        env: { NODE_ENV: undefined },
      });
      expect(code, stderr).toBe(0);
    },
    USER: (text) => ([stage.uid, stage.gid] = text.split(":").map(Number)),
    VOLUME: (path) => (stage.volume = path),
    ENV: (text) =>
      Object.assign(stage.env, Object.fromEntries(text.split(" ").map((pair) => pair.split("=")))),
    EXPOSE: (port) => expect(port).toBe(stage.env.PORT),
    HEALTHCHECK: (text) => (stage.check = JSON.parse(text.split(" CMD ")[1])),
    ENTRYPOINT: (text) => (stage.entry = JSON.parse(text)),
    CMD: (text) => (stage.command = JSON.parse(text)),
  };
  for (const [, name, text] of read("Dockerfile").matchAll(/^([A-Z]+) (.+)/gm))
    await instructions[name](text);
  return stage;
}

/** As the image's user where that can be done, and on loopback alone. */
function exec([program, ...args], env) {
  expect(program).toBe("node");
  const local = args.map(
    (arg) =>
      ({ "0.0.0.0": "127.0.0.1", [image.volume]: join(image.root, image.volume) })[arg] ?? arg,
  );
  const user = IS_ROOT ? { uid: image.uid, gid: image.gid } : {};
  const child = spawn(image.node, local, {
    cwd: image.cwd,
    env: { ...image.env, ...env },
    stdio: ["ignore", "ignore", "inherit"],
    ...user,
  });
  return { child, ended: once(child, "exit").then(([code]) => code) };
}

beforeAll(async () => {
  image = await build();
  // The checkout's own Node may be where another user cannot reach it.
  image.node = join(image.root, "usr/bin/node");
  cpSync(realpathSync(process.execPath), image.node);
  symlinkSync(join(dirname(realpathSync(process.execPath)), "../lib"), join(image.root, "usr/lib"));
});
afterAll(() => sandbox.dispose());

test.for(["SQLite", "PostgreSQL"])(
  "on %s it is healthy, mails, stops cleanly and keeps its state",
  async (store, t) => {
    if (store === "PostgreSQL" && !postgres) t.skip();
    expect(image.uid).toBeGreaterThan(0);
    const [mailpit, port] = [await startMailpit(sandbox), await freePort()];
    const { services } = parse(read("compose.yaml"));
    const filled = (text) =>
      text.replace(/\$\{(\w+):[?-]([^}]*)\}/g, (_, name, fallback) => DOT_ENV[name] ?? fallback);
    const env = Object.fromEntries(
      Object.entries(services.sumbucket.environment).map(([name, text]) => [name, filled(text)]),
    );
    expect(services.sumbucket.env_file).toMatchObject([{ path: ".env" }]);
    const database = new URL(env.SUMBUCKET_DATABASE);
    const { POSTGRES_USER, POSTGRES_PASSWORD } = services[database.hostname].environment;
    expect([database.username, database.password, database.pathname]).toEqual([
      POSTGRES_USER,
      filled(POSTGRES_PASSWORD),
      `/${POSTGRES_USER}`,
    ]);
    expect(services).toHaveProperty(new URL(env.SUMBUCKET_MAILER).hostname);
    Object.assign(env, {
      PORT: String(port),
      SUMBUCKET_MAILER: mailpit.url,
      SUMBUCKET_DATABASE: store === "SQLite" ? "" : postgres.newSchema().database,
    });
    const api = createClient({ url: `http://127.0.0.1:${port}`, token: env.SUMBUCKET_TOKEN });

    for (const emails of [1, 2]) {
      expect(await exec(image.check, env).ended).toBe(1);
      const { child, ended } = exec([...image.entry, ...image.command], env);
      t.onTestFinished(() => child.kill("SIGKILL"));
      await eventually(async () => expect(await exec(image.check, env).ended).toBe(0));
      await api.push({ account: "ann@example.com", title: "Hello", urgent: true });
      expect((await api.status("ann@example.com")).counters.accepted).toBe(emails);
      child.kill("SIGTERM");
      expect(await ended).toBe(0);
      await mailpit.received("ann@example.com", emails);
    }
  },
);
