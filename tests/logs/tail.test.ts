import { appendFileSync, globSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventually, freePort, sandboxOf } from "../e2e/processes.ts";
import { NODE, startService } from "../e2e/service.ts";

const ME = "me@example.com";

test("posts to a deployment through its outage, and through being killed", async (t) => {
  const sandbox = sandboxOf(t);
  let service = await startService(sandbox, NODE);
  const data = sandbox.folder();
  const path = join(data, "app.log");
  const args = [
    "js/apps/cli/main.ts",
    "tail",
    path,
    "--account",
    ME,
    "--url",
    service.url,
    "--data",
    data,
  ];
  const start = (token) =>
    sandbox.launch(process.execPath, args, { env: { SUMBUCKET_TOKEN: token } });
  const accepted = (count) =>
    eventually(async () => expect((await service.status(ME)).counters.accepted).toBe(count));
  const write = () => appendFileSync(path, "INFO Served\nERROR Lost\n".repeat(100));

  write();
  const refused = start("wrong");
  let tail = start(service.token);
  expect([await refused.ended, refused.stderr]).toEqual([1, expect.stringContaining("token")]);
  await accepted(100);
  await service.process.killGroup();
  write();
  await eventually(() => expect(tail.stderr).toContain("Waiting, and trying again"));
  service = await service.restart();
  await accepted(200);
  await tail.killGroup();
  write();
  tail = start(service.token);
  await accepted(300);
  tail.signal("SIGTERM");
  expect(await tail.ended).toBe(0);
});

test("mail that cannot go at the end fails the command, and goes at the next run", async (t) => {
  const sandbox = sandboxOf(t);
  const tail = `"${process.execPath}" js/apps/cli/main.ts tail --port 0 --account ${ME} --data ${sandbox.folder()}`;
  const env = {
    SUMBUCKET_MAILER: `smtp://127.0.0.1:${await freePort()}`,
    SUMBUCKET_FROM: "logs@acme.example",
  };
  const script = `${tail} --level ERR <(printf 'WARN Slow\\nERROR Lost\\n')`;
  expect(await sandbox.run("bash", ["-c", script], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Mail waits in .* for the next run: Cannot connect/),
  });
  expect(await sandbox.run("bash", ["-c", `${tail} - </dev/null`])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Subject: Lost\n/),
  });
});

test("what it learns is never sent, and what follows is told as new or routine", async (t) => {
  const sandbox = sandboxOf(t);
  const data = sandbox.folder();
  const path = join(data, "app.log");
  const timeouts = (count) =>
    Array.from({ length: count }, (_, n) => `ERROR Request ${n} timed out\n`).join("");
  const args = ["js/apps/cli/main.ts", "tail", path, "--learn", path, "--account", ME];
  const start = () => sandbox.launch(process.execPath, [...args, "--port", "0", "--data", data]);
  async function subjectsOf(tail) {
    await eventually(() => {
      const [place] = globSync(join(data, "tail-*.json"));
      expect(JSON.parse(readFileSync(place, "utf8")).doneBytes).toBe(statSync(path).size);
    });
    tail.signal("SIGTERM");
    expect(await tail.ended).toBe(0);
    return tail.stdout.match(/(?<=^Subject: ).*/gm);
  }

  writeFileSync(path, timeouts(200));
  const first = start();
  await eventually(() => expect(first.stderr).toContain("from 200 events"));
  appendFileSync(path, timeouts(5));
  expect(await subjectsOf(first)).toEqual(["Nothing new: 5 routine events"]);
  appendFileSync(path, `${timeouts(5)}ERROR No space left on /var\n`);
  expect(await subjectsOf(start())).toEqual([expect.stringContaining("No space left on /var")]);
});
