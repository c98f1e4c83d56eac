// Runs the code blocks of docs/recipes as they are written, but on free ports.
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT } from "../../js/scripts/run.ts";
import { startMock } from "../channels/mocks.ts";
import { startMailpit } from "../e2e/mailpit.ts";
import { eventually, freePort, sandboxOf } from "../e2e/processes.ts";
import { NODE, startService } from "../e2e/service.ts";
import { skipWithoutAlertmanager, startAlertmanager } from "../sources/alertmanager.ts";

function codeBlocks(page, language) {
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  const fenced = new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms");
  return Array.from(text.matchAll(fenced), ([, code]) => code);
}

async function runShell(sandbox, script, env) {
  const { code, stdout, stderr } = await sandbox.run("bash", ["-ec", script], { env });
  expect(code, stderr).toBe(0);
  expect(stdout).not.toContain('"detail"');
  return stdout;
}

test.concurrent("likes and comments in an Express app", async (t) => {
  const sandbox = sandboxOf(t);
  const mailpit = await startMailpit(sandbox);
  const port = await freePort();
  const blocks = (language) =>
    codeBlocks("recipes/express.md", language).map((code) => code.replaceAll("3000", port));
  const env = {
    SUMBUCKET_MAILER: mailpit.url,
    SUMBUCKET_FROM: "Acme <notify@acme.example>",
    SUMBUCKET_SECRET: "secret",
    SUMBUCKET_TOKEN: "token",
  };
  const cwd = sandbox.folder();
  const library = JSON.stringify(pathToFileURL(join(ROOT, "js/apps/node/index.ts")));
  writeFileSync(join(cwd, "app.mjs"), blocks("js")[0].replace('"sumbucket"', library));
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  const app = sandbox.launch(process.execPath, ["app.mjs"], { cwd, env });
  const [, site] = await app.printed(/Listening on (\S+)/);

  await runShell(sandbox, blocks("sh")[1], env);
  const mail = await mailpit.received("ann@example.com", 2);
  const [comment, recap] = mail.sort((a, b) => a.count - b.count);
  expect(comment.Subject).toBe('Cy commented on "Sourdough notes"');
  expect(comment.Text).toContain("Rye & spelt next?");
  for (const line of blocks("text")[0].trim().split("\n")) expect(recap.Text).toContain(line);

  const [, link] = /^Unsubscribe: (\S+)/m.exec(recap.Text);
  await fetch(link, { method: "POST", body: new URLSearchParams("List-Unsubscribe=One-Click") });
  await eventually(async () =>
    expect(await (await fetch(`${site}/users/ann`)).json()).toMatchObject({ wantsEmail: false }),
  );
  app.signal("SIGTERM");
  expect(await app.ended).toBe(0);
});

test.concurrent.for([
  ["pino", 0, "Payment failed: TypeError: no card"],
  ["winston", 1, "Payment failed: Error: no card"],
])("errors from %s, through a pipe", async ([, block, subject], t) => {
  const sandbox = sandboxOf(t);
  const mailpit = await startMailpit(sandbox);
  const cwd = sandbox.folder();
  writeFileSync(join(cwd, "app.mjs"), codeBlocks("recipes/logs.md", "js")[block]);
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  const command = `"${process.execPath}" "${join(ROOT, "js/apps/cli/main.ts")}"`;
  const script = codeBlocks("recipes/logs.md", "sh")[1].replace(
    "npx sumbucket tail",
    `${command} tail --port 0`,
  );
  const env = { SUMBUCKET_MAILER: mailpit.url, SUMBUCKET_FROM: "logs@acme.example" };
  const { code, stderr } = await sandbox.run("bash", ["-ec", script], { cwd, env });
  expect([code, stderr]).toEqual([0, "sumbucket: Mail for me@example.com goes through smtp\n"]);
  const [mail] = await mailpit.received("me@example.com", 1);
  expect(mail.Subject).toBe(subject);
  expect(mail.Text).toMatch(/at file:.*app\.mjs/);
});

test.concurrent("Alertmanager to Slack and mail, for an on-call team", async (t) => {
  skipWithoutAlertmanager(t);
  const sandbox = sandboxOf(t);
  const mailpit = await startMailpit(sandbox);
  const blocks = (language) => codeBlocks("recipes/on-call.md", language);
  const slack = await startMock("slack");
  t.onTestFinished(slack.close);
  const escalatingSoon = JSON.parse(blocks("json")[0].replace('"15m"', '"2s"'));
  const config = JSON.stringify({ ...escalatingSoon, allowHosts: ["127.0.0.1"] });
  const secrets = { ALERTS_SECRET: "alerts-secret" };
  const service = await startService(sandbox, NODE, {
    env: { ...secrets, SUMBUCKET_MAILER: mailpit.url, SUMBUCKET_CONFIG: config },
  });
  const folder = sandbox.folder();
  writeFileSync(join(folder, "sumbucket-secret"), `${secrets.ALERTS_SECRET}\n`);
  const yaml = blocks("yaml")[0].replaceAll("http://127.0.0.1:8787", service.url);
  const alertmanager = await startAlertmanager(sandbox, yaml, folder);

  const [apiFunction] = codeBlocks("api.md", "sh")[0].split("\n");
  const env = {
    ...secrets,
    SLACK_URL: slack.url,
    SUMBUCKET_URL: service.url,
    SUMBUCKET_TOKEN: service.token,
  };
  const run = (script) => runShell(sandbox, `${apiFunction}\n${script}`, env);
  const subjects = async (name, count) =>
    (await mailpit.received(`${name}@example.com`, count)).map(({ Subject }) => Subject).sort();
  const parisTime = (hoursAhead) =>
    new Date(Date.now() + hoursAhead * 3_600_000)
      .toLocaleTimeString("en-GB", { timeZone: "Europe/Paris" })
      .slice(0, 5);

  const roomHears = (line) => eventually(() => expect(heardInRoom()).toContain(line));
  const heardInRoom = () => slack.accepted.map(({ text }) => text).join("\n");

  const [, addRoom, subscribe, fireAlerts, list, silence, resolve, handOver] = blocks("sh").map(
    (code) => code.replaceAll("http://127.0.0.1:9093", alertmanager.url),
  );
  await run(addRoom);
  expect(slack.accepted).toHaveLength(1);
  // Whenever this runs, it is night for the team.
  await run(
    subscribe.replace(/"from": "20:00", "to": "08:00"/, () =>
      JSON.stringify({ from: parisTime(-3), to: parisTime(3) }).slice(1, -1),
    ),
  );
  await run(fireAlerts);
  const [page, warning] = ["Critical: ApiDown on api-1", "Warning: DiskFull on db-1"];
  const [escalated, acknowledged] = ["Escalated", "Acknowledged"].map((state) =>
    page.replace("Critical", state),
  );
  expect(await subjects("ann", 1)).toEqual([page]);
  expect(await subjects("cy", 1)).toEqual([escalated]);
  await roomHears(page);
  await roomHears(warning);
  const { streams } = (await service.status("room")).destinations.slack;
  expect(streams.alerts.policy.maxWait).toBe("45s");

  const [{ Text }] = await mailpit.received("ann@example.com", 1);
  const [, link] = /^Acknowledge or silence: (\S+)/m.exec(Text);
  const form = new URLSearchParams({ action: "acknowledge", name: "Ann" });
  const answer = await fetch(link, { method: "POST", body: form });
  expect(await answer.text()).toContain("Acknowledged by Ann (on-call).");
  await roomHears(acknowledged);
  expect(await subjects("ann", 2)).toEqual([acknowledged, page]);
  expect(JSON.parse(await run(list)).alerts).toMatchObject([
    {
      title: page,
      acknowledged: { by: "Ann (on-call)" },
      told: [{ topic: "pages" }, { account: "cy" }],
    },
  ]);

  const earlier = { ann: [acknowledged, page], bo: [], cy: [acknowledged, escalated] };
  for (const [name, heard] of Object.entries(earlier)) {
    const held = { pending: 1, reason: "quiet-hours" };
    await eventually(async () =>
      expect((await service.status(name)).streams).toMatchObject({ alerts: held }),
    );
    await run(`api PATCH accounts/${name} -d '{"quietHours": null}'`);
    expect(await subjects(name, heard.length + 1)).toEqual([...heard, warning]);
  }

  await run(silence);
  await run(resolve);
  const resolved = "Resolved: DiskFull on db-1";
  await roomHears(resolved);
  // Bo's mail may wait for minutes, as the room's did not.
  await eventually(async () => expect((await service.status("bo")).counters.accepted).toBe(2));
  await run("api POST accounts/bo/flush");
  expect(await subjects("bo", 2)).toEqual([resolved, warning]);

  await run(handOver);
  const critical = (instance) => ({
    labels: { alertname: "Down", severity: "critical", instance },
  });
  await alertmanager.post(critical("db-2"), critical("web-1"));
  expect(await subjects("bo", 3)).toEqual(["Critical: Down on web-1", resolved, warning]);
  const [{ id }] = JSON.parse(await run("api GET sources/pages/silences")).silences;
  await run(`api DELETE sources/pages/silences/${id}`);
  expect(await subjects("bo", 4)).toContain("Critical: Down on db-2");
  expect(slack.complaints).toEqual([]);
});
