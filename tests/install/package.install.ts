// Real installs outside the checkout, with nothing on PATH but Node, git and a shell.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ROOT } from "../../js/scripts/run.ts";
import { startMailpit } from "../e2e/mailpit.ts";
import { Sandbox, sandboxOf } from "../e2e/processes.ts";
import { startWrangler } from "../e2e/wrangler.ts";
import { HAS_POSTGRES, usePostgres } from "../postgres/server.ts";

const NODES = { 20: join(ROOT, "build/node-20/bin"), 24: dirname(process.execPath) };
const IS_RELEASE_CHECK = process.env.SUMBUCKET_RELEASE_CHECK === "1";
const INSTALLS = IS_RELEASE_CHECK
  ? [20, 24].flatMap((node) => ["tarball", "git"].map((source) => [node, source]))
  : [[20, "tarball"]];
/** What npm and git call. */
const TOOLS = ["git", "sh", "env", "basename", "sed", "uname"];
const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const pinned = (name) => `${name}@${devDependencies[name]}`;

const sandbox = new Sandbox();
const sources = {};
const postgres = HAS_POSTGRES && usePostgres();
let mailpit = null;

async function succeed(command, args, options) {
  const { code, stdout, stderr } = await sandbox.run(command, args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

function bareEnvironment(node) {
  const PATH = sandbox.folder();
  for (const name of ["node", "npm", "npx"])
    symlinkSync(realpathSync(join(NODES[node], name)), join(PATH, name));
  for (const name of TOOLS)
    symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), join(PATH, name));
  // `npm run` leaves the checkout's own paths in these.
  const ofCheckout = Object.keys(process.env).filter((name) => process.env[name].includes(ROOT));
  const cleared = Object.fromEntries(ofCheckout.map((name) => [name, undefined]));
  return { ...cleared, PATH, NODE_ENV: undefined, npm_config_update_notifier: "false" };
}

/** The working tree as a commit would hold it, so that nothing ignored by git can help. */
async function commitWorkingTree() {
  const repository = sandbox.folder();
  const git = (...args) => succeed("git", ["-C", repository, ...args]);
  const listed = await succeed("git", ["ls-files", "-z", "-co", "--exclude-standard"]);
  for (const file of listed.split("\0").filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(repository, file));
  await git("init", "--quiet");
  await git("add", "--all");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await git(...author, "commit", "--quiet", "--no-gpg-sign", "--message=Test");
  return `git+file://${repository}`;
}

beforeAll(async () => {
  mailpit = await startMailpit(sandbox);
  const folder = sandbox.folder();
  const [{ filename }] = JSON.parse(
    await succeed("npm", ["pack", "--json", "--pack-destination", folder]),
  );
  sources.tarball = join(folder, filename);
  if (IS_RELEASE_CHECK) sources.git = await commitWorkingTree();
});
afterAll(() => sandbox.dispose());

test("publint finds nothing in the tarball", () =>
  succeed("publint", ["run", sources.tarball, "--strict"]));

test("each entry point's types resolve", () =>
  succeed("attw", [
    sources.tarball,
    "--profile",
    "esm-only",
    "--no-definitely-typed",
    "--exclude-entrypoints",
    "dashboard.html",
  ]));

describe.each(INSTALLS)("on Node %i, from the %s", (node, source) => {
  const project = { cwd: sandbox.folder(), env: {} };
  const settings = () => ({
    SUMBUCKET_TOKEN: "token",
    SUMBUCKET_SECRET: "secret",
    SUMBUCKET_MAILER: mailpit.url,
    SUMBUCKET_FROM: "notify@acme.example",
  });
  const withSettings = (more) => ({ ...project, env: { ...project.env, ...settings(), ...more } });
  const install = (...packages) => succeed("npm", ["install", "--no-audit", ...packages], project);

  /** Posts an event, and follows the link in its email. `origin` stands in for the link's own. */
  async function expectEmail(url, name, origin?) {
    const account = `${name}.${node}.${source}@example.com`;
    const response = await fetch(url, {
      method: "POST",
      headers: { authorization: "Bearer token", "content-type": "application/json" },
      body: JSON.stringify({ account, title: "Bo liked your post" }),
    });
    expect(await response.json()).toMatchObject({ accepted: 1 });
    const [{ Subject, link }] = await mailpit.received(account);
    expect(Subject).toBe("Bo liked your post");
    const page = await fetch(origin ? origin + new URL(link).pathname : link);
    expect(await page.text()).toContain("Bo liked your post");
  }

  beforeAll(async () => {
    project.env = bareEnvironment(node);
    cpSync(join(import.meta.dirname, "../package/project"), project.cwd, { recursive: true });
    cpSync(join(import.meta.dirname, "app"), project.cwd, { recursive: true });
    await install(sources[source], pinned("express"));
  });

  test.for(["SQLite", "PostgreSQL"])("serve sends an email, on %s", async (store, t) => {
    t.skip(store === "PostgreSQL" && !postgres);
    const more = store === "PostgreSQL" && { SUMBUCKET_DATABASE: postgres.newSchema().database };
    const args = ["--no", "sumbucket", "serve", "--port", "0", "--data", sandbox.folder()];
    const server = sandboxOf(t).launch("npx", args, withSettings(more));
    const [, url] = await server.printed(/listening on (\S+)/);
    await expectEmail(`${url}/v1/events`, store.toLowerCase());
    expect((await fetch(url)).status).toBe(200);
    await succeed("npx", ["--no", "sumbucket", "doctor", url], withSettings());
  });

  test("the library sends one from an Express app, and lets it end", async (t) => {
    const app = sandboxOf(t).launch("node", ["express.js"], withSettings());
    const [, url] = await app.printed(new RegExp(`^v${node}\\.\\S+ at (\\S+)`));
    await expectEmail(`${url}/like`, "express");
    app.signal("SIGTERM");
    expect([await app.ended, app.stderr]).toEqual([0, ""]);
  });

  // Wrangler itself needs Node 22.
  test.runIf(node === 24)("sumbucket/worker sends one from a new Wrangler project", async (t) => {
    await install("--save-dev", pinned("wrangler"));
    const wrangler = {
      program: join(project.cwd, "node_modules/wrangler/bin/wrangler.js"),
      entry: "worker.js",
      env: project.env,
    };
    const { url } = await startWrangler(sandboxOf(t), project.cwd, settings(), wrangler);
    await expectEmail(`${url}/notify/v1/events`, "worker", url);
  });

  test.runIf(node === 24 && source === "tarball").for([
    ["client.ts", "node"],
    ["library.ts", "node"],
    ["worker.ts", "@cloudflare/workers-types"],
  ])("the declarations that %s uses have no error of their own", async ([file, types]) => {
    await install(
      "--save-dev",
      ...["typescript", "@types/node", "@cloudflare/workers-types"].map(pinned),
    );
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--lib", "esnext"];
    await succeed("npx", ["--no", "--", "tsc", ...flags, "--types", types, file], project);
  });
});
