// The commands of docs/backup.md, against real processes.
import { once } from "node:events";
import { globSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createClient } from "../../js/apps/client/index.ts";
import { HAS_POSTGRES, usePostgres } from "../postgres/server.ts";
import { startMailpit } from "./mailpit.ts";
import { eventually, sandboxOf } from "./processes.ts";
import {
  ascending,
  eventsBehind,
  NODE,
  numberedEvents,
  range,
  startService,
  WORKER,
} from "./service.ts";

const KEYS = { SUMBUCKET_TOKEN: "the-token", SUMBUCKET_SECRET: "the-secret" };
const postgres = HAS_POSTGRES && usePostgres();

async function start(sandbox, runtime, env = {}, options = {}) {
  const service = await startService(sandbox, runtime, { env: { ...KEYS, ...env }, ...options });
  return { ...service, api: createClient({ url: service.url, token: KEYS.SUMBUCKET_TOKEN }) };
}

function commandsIn(sandbox, env = {}) {
  const launch = (service, ...args) =>
    sandbox.launch(process.execPath, ["js/apps/cli/main.ts", ...args, "--url", service.url], {
      env: { ...KEYS, ...env },
    });
  async function run(...args) {
    const launched = launch(...args);
    return Object.assign(launched, { code: await launched.ended });
  }
  async function ok(...args) {
    const result = await run(...args);
    expect(result.code, result.stderr).toBe(0);
    return result;
  }
  function saved(contents) {
    const file = join(sandbox.folder(), "backup.ndjson");
    writeFileSync(file, contents);
    return file;
  }
  return { launch, run, ok, saved };
}

test("a loaded service moves from Node to the Worker and back to Node, and mails every event once", async (t) => {
  const sandbox = sandboxOf(t);
  const { ok, saved } = commandsIn(sandbox);
  const mailpit = await startMailpit(sandbox);
  const env = { SUMBUCKET_MAILER: mailpit.url, SUMBUCKET_FROM: "notify@example.com" };
  const people = range(0, 8).map((number) => `p${number}@example.com`);
  const [gone, bounced] = ["gone@example.com", "bounced@example.com"];
  const everyone = [...people, gone, bounced];
  let next = 0;

  /** It goes on until it is refused, and leaves that round to be sent again. */
  async function load({ url }, isDone) {
    const api = createClient({ url, token: KEYS.SUMBUCKET_TOKEN, maxRetries: 0 });
    for (; !isDone(); next += 4) {
      await api.push(everyone.flatMap((account) => numberedEvents(account, next, 3)));
      await api.publish("news", { id: String(next + 3), title: `event-${next + 3}` });
      await api.flush(people[(next / 4) % people.length]);
    }
  }

  async function move(source, runtime, ownEnv = {}) {
    let isHeld = false;
    const loading = load(source, () => isHeld);
    await ok(source, "hold", "on");
    isHeld = true;
    await loading;
    await source.process.killGroup("SIGTERM");
    const readOnly = { ...source.env, SUMBUCKET_CONFIG: '{"readOnly": true}' };
    const closed = await start(sandbox, source.runtime, readOnly, {
      data: source.data,
      port: source.port,
    });
    await expect(load(closed, () => false)).rejects.toThrow("read-only");
    const { stdout, stderr } = await ok(closed, "export");
    expect(stderr).toContain("Exported 11 accounts, 2 addresses, 1 topic, 1 tenant, 1 schedule.");
    await closed.process.killGroup("SIGTERM");

    // On the first port, as when a domain is pointed at it.
    const target = await start(sandbox, runtime, { ...env, ...ownEnv }, { port: source.port });
    const imported = await ok(target, "import", saved(stdout));
    expect(imported.stderr).toContain("Sending is held.");
    expect(imported.stderr).not.toMatch(/SUMBUCKET_SECRET|Links/);
    await ok(target, "hold", "off");
    return { ...target, runtime, env: { ...env, ...ownEnv } };
  }

  const first = { ...(await start(sandbox, NODE, env)), runtime: NODE, env };
  await first.api.putTenant("rye", { from: "Rye <hi@rye.example>" });
  await first.api.update("dormant", { email: "dormant@example.com", tenant: "rye" });
  await first.api.updateSchedule("web", {});
  await first.api.subscribe(
    "news",
    everyone.map((account) => ({ account })),
  );
  await first.api.optOut(gone);
  await first.api.suppress(bounced, { reason: "bounce" });

  const second = await move(first, WORKER);
  const { api } = await move(
    second,
    NODE,
    postgres ? { SUMBUCKET_DATABASE: postgres.newSchema().database } : {},
  );

  expect(await api.push(numberedEvents(people[0], 0, 3))).toMatchObject({ duplicates: 3 });
  await eventually(async () => expect((await api.topicStatus("news")).pending).toBe(0));
  for (const account of people) {
    await eventually(async () => {
      await api.flush(account);
      expect((await api.status(account)).counters).toMatchObject({ accepted: next, emailed: next });
    });
    const mail = await mailpit.mailTo(account);
    const numbers = await Promise.all(mail.map(({ link }) => eventsBehind(link)));
    expect(ascending(numbers.flat())).toEqual(range(0, next));
  }
  expect([await mailpit.mailTo(gone), await mailpit.mailTo(bounced)]).toEqual([[], []]);
  await api.push({ account: "dormant", title: "Awake" });
  expect((await mailpit.received("dormant@example.com"))[0].From.Name).toBe("Rye");
}, 300_000);

test("a spoilt file loads nothing, an interrupted import goes on, and data is not overwritten", async (t) => {
  const sandbox = sandboxOf(t);
  const { launch, run, ok, saved } = commandsIn(sandbox);
  const source = await start(sandbox, NODE, { SUMBUCKET_CONFIG: '{"policy": {"minWait": "20m"}}' });
  await source.api.push(
    range(1, 1999).map((number) => ({ account: `u${number}@example.com`, title: "Hello" })),
  );
  await source.api.push({ account: "line\u2028separator", title: "Hello" });
  const { stdout: whole } = await ok(source, "export");
  const lines = whole.split("\n");
  const target = await start(sandbox, NODE, { SUMBUCKET_SECRET: "another" });

  for (const [contents, problem] of [
    ["", "it is empty"],
    [whole.slice(0, -500), "it is cut short"],
    [gzipSync(whole).subarray(0, -20), "it is cut short or damaged"],
    [lines.toSpliced(100, 1).join("\n"), "checksum does not match"],
    [whole.replace("u7@", "u8@"), "checksum does not match"],
    [whole + whole, "goes on after its last line"],
    [Buffer.from(`\ufeff${whole}`, "utf16le"), "no longer in UTF-8"],
  ]) {
    const { code, stderr } = await run(target, "import", saved(contents));
    expect([code, stderr]).toEqual([1, expect.stringContaining(problem)]);
  }
  expect((await target.api.allAccounts()).accounts).toEqual([]);

  const interrupted = launch(target, "import", saved(whole));
  await eventually(async () =>
    expect((await target.api.allAccounts({ limit: 1 })).accounts).toHaveLength(1),
  );
  await interrupted.killGroup();
  const asSavedOnWindows = gzipSync(`\ufeff${lines.join("\r\n")}\r\n`);
  const { stderr } = await ok(target, "import", saved(asSavedOnWindows));
  expect(stderr).toMatch(
    /SUMBUCKET_SECRET lacks the key.*will be mailed again.*Imported 2,000 accounts.*Sending is held/s,
  );
  expect((await target.api.status("u1999@example.com")).pending).toBe(1);
  expect((await run(target, "import", saved(whole))).stderr).toContain("Only an empty deployment");
});

test("--namespace checks a Worker against every page of Cloudflare's listing", async (t) => {
  const sandbox = sandboxOf(t);
  const worker = await start(sandbox, WORKER);
  await worker.api.push(
    ["ann", "bo"].map((name) => ({ account: `${name}@example.com`, title: "Hello" })),
  );
  await eventually(async () => expect((await worker.api.accounts()).matches).toBe(2));
  // Local workerd keeps a file for each object, under its id.
  const ids = globSync(join(worker.data, "**/*.sqlite"))
    .filter((file) => file.includes("SumbucketActor"))
    .map((file) => basename(file, ".sqlite"))
    .filter((id) => id.length === 64);
  const asked = [];
  const listing = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const from = Number(searchParams.get("cursor"));
    const result = ids.slice(from, from + 3).map((id) => ({ id, hasStoredData: true }));
    const success = request.headers.authorization === "Bearer right";
    if (success) asked.push(...result.map(({ id }) => `${pathname} ${id}`));
    const info = { cursor: from + 3 < ids.length ? String(from + 3) : "" };
    response.end(
      JSON.stringify({
        success,
        errors: [{ message: "Authentication error" }],
        result,
        result_info: info,
      }),
    );
  }).listen(0, "127.0.0.1");
  await once(listing, "listening");
  t.onTestFinished(() => listing.close());
  const withToken = (token) =>
    commandsIn(sandbox, {
      CLOUDFLARE_API_BASE_URL: `http://127.0.0.1:${listing.address().port}`,
      CLOUDFLARE_ACCOUNT_ID: "acc",
      CLOUDFLARE_API_TOKEN: token,
    });

  const refused = await withToken("wrong").run(worker, "export", "--namespace", "ns");
  expect(refused).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("Authentication error"),
  });
  const { ok } = withToken("right");
  expect((await ok(worker, "export")).stderr).toContain("not checked against Cloudflare's listing");
  expect((await ok(worker, "export", "--namespace", "ns")).stderr).toMatch(
    /^Exported 2 accounts.*\n$/,
  );
  expect(ids.length).toBeGreaterThan(3);
  expect(asked).toEqual(
    ids.map((id) => `/accounts/acc/workers/durable_objects/namespaces/ns/objects ${id}`),
  );
  expect((await ok(worker, "export")).stderr).not.toContain("warning");
});

test("sumbucket failures lists what is held, and says what it cannot retry", async (t) => {
  const sandbox = sandboxOf(t);
  const { ok } = commandsIn(sandbox);
  const service = await start(sandbox, NODE);
  expect((await ok(service, "failures")).stdout).toContain("Nothing has failed");
  await service.api.push({ account: "nobody", title: "Hello" });
  await eventually(async () => expect((await service.api.failures()).failures).toHaveLength(1));
  const { stdout } = await ok(service, "failures", "--since", "12h", "--retry");
  expect(stdout).toMatch(
    /held +no-address +- +- +nobody +email.*Retried 0.*once their cause is put right/s,
  );
});
