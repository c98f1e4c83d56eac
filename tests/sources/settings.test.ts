import { once } from "node:events";
import express from "express";
import { describe, expect, test, vi } from "vitest";
import { validate } from "../../js/core/schemas/validate.ts";
import { sourcesSchema } from "../../js/service/api/schemas/sources.ts";
import { compileSources } from "../../js/service/sources/source.ts";
import { alert, alertGroup, fromGitHub, issueOpened, SECRET, withToken } from "./deliveries.ts";
import { openSource } from "./service.ts";

test("fields map any JSON", async (t) => {
  const { deliver, events } = await openSource(t, {
    kind: "json",
    each: "readings",
    fields: {
      id: "{{$headers.X-Batch}}/{{n}}",
      type: "reading",
      title: ['{{ tags["site.name"] }}: {{values[0]}} bar', "Pump {{n}} of {{$.plant}}"],
      url: "https://acme.example/pumps?plant={{$.plant}}",
      data: "{{values}}",
      fact: { key: "pump/{{n}}", value: "{{values[0]}}" },
    },
  });
  const readings = [{ n: 1, tags: { "site.name": "North" }, values: [0] }, { n: 2 }];
  const payload = { plant: "A&B", readings };
  expect(await deliver(withToken(payload, { "x-batch": "1" }))).toMatchObject({
    accepted: 2,
    warnings: expect.arrayContaining([expect.stringContaining("sources.hook.fields.fact")]),
  });
  expect(await deliver(withToken(payload, { "x-batch": "1" }))).toMatchObject({ duplicates: 2 });
  expect(await events()).toMatchObject([
    { title: "North: 0 bar", data: [0], fact: { key: "pump/1", value: 0 } },
    { title: "Pump 2 of A&B", url: "https://acme.example/pumps?plant=A%26B" },
  ]);
  expect(await deliver(withToken(payload, { "x-batch": "2" }))).toMatchObject({ unchanged: 1 });
  expect(await deliver(withToken({}))).toMatchObject({ status: 400 });
});

test("a large value is copied into only so many events, and none is lost for it", async (t) => {
  const { deliver, events } = await openSource(t, {
    kind: "json",
    each: "items",
    fields: { title: ["{{$.notes}}", "Item {{n}}"] },
  });
  const items = Array.from({ length: 40 }, (_, n) => ({ n }));
  expect(await deliver(withToken({ notes: "x".repeat(1_500_000), items }))).toMatchObject({
    accepted: 40,
    warnings: [expect.stringContaining("sources.hook.fields copies too much from $")],
  });
  const titles = (await events()).map(({ title }) => title);
  expect(titles.slice(9, 11)).toEqual([`${"x".repeat(210)}…${"x".repeat(89)}`, "Item 10"]);
  expect((await deliver(withToken({ notes: "Short", items }))).warnings).toBeUndefined();
});

test("a log shipper's NDJSON is an event a line, without its terminal colours", async (t) => {
  const { deliver, events } = await openSource(t, { kind: "json" });
  const lines = ["\u001b[1;31mBuild failed\u001b[0m", "Took [12m]"].map((message) =>
    JSON.stringify({ message }),
  );
  expect(await deliver(withToken(`${lines.join("\n")}\n`))).toMatchObject({ accepted: 2 });
  expect((await events()).map(({ title }) => title)).toEqual(["Build failed", "Took [12m]"]);
});

test("ids too large for a number are not taken for one another", async (t) => {
  const { deliver } = await openSource(t, { kind: "json", fields: { id: "{{id}}" } });
  const accepted = [];
  for (const last of [1, 2, 1]) {
    accepted.push((await deliver(withToken(`{"id":123456789012345678${last}}`))).accepted);
  }
  expect(accepted).toEqual([1, 1, 0]);
});

test("only, ignore and urgent match types and fields", async (t) => {
  const { deliver, events } = await openSource(t, {
    kind: "alertmanager",
    only: ["*.firing"],
    ignore: ["Watchdog.*", { "labels.instance": ["test-*"] }],
    urgent: [{ "labels.severity": "page", "labels.env": "prod" }],
  });
  const group = alertGroup(
    alert("a", { status: "resolved" }),
    alert("b", { alertname: "Watchdog" }),
    alert("test-1"),
    alert("c", { severity: "critical", env: "prod" }),
    alert("d", { severity: "page", env: "prod" }),
  );
  expect(await deliver(withToken(group))).toMatchObject({ accepted: 2, ignored: 3 });
  expect((await events()).map(({ actor, urgent }) => [actor, !!urgent]).sort()).toEqual([
    ["c", false],
    ["d", true],
  ]);
});

test("a delivery larger than a request is stored in parts, up to 10,000 events", async (t) => {
  const { deliver, sumbucket } = await openSource(t, { kind: "json" });
  const payload = Array(10_002).fill({ title: "Row", body: "x".repeat(400) });
  expect(await deliver(withToken(payload))).toMatchObject({ accepted: 10_000, refused: 2 });
  expect((await sumbucket.refusals("hook")).refusals).toMatchObject([
    { code: "too-large", events: 2 },
  ]);
});

test("past 10,000 firing alerts, the reply says that some are forgotten", async (t) => {
  const { deliver } = await openSource(t, { kind: "alertmanager" });
  const alerts = Array.from({ length: 10_000 }, (_, number) => alert(`web-${number}`));
  expect((await deliver(withToken(alertGroup(...alerts)))).warnings).toBeUndefined();
  expect((await deliver(withToken(alertGroup(alert("db"))))).warnings).toEqual([
    expect.stringContaining("10,000 alerts"),
  ]);
});

test("a secret is read from the variable that it refers to", async (t) => {
  vi.stubEnv("HOOK_SECRET", `${SECRET}\n`);
  t.onTestFinished(() => void vi.unstubAllEnvs());
  const { deliver } = await openSource(t, { kind: "json", secret: { env: "HOOK_SECRET" } });
  expect((await deliver(withToken({}))).status).toBe(202);
});

test.for([
  [{ kind: "gitlab" }, "kind must be one of github, "],
  [{ secret: undefined }, "secret must be a reference"],
  [{ secret: { env: "NO_SUCH" } }, "secret refers to NO_SUCH, which is not set"],
  [{ kind: "svix", secret: "not base64!" }, "secret must be whsec_"],
  [{ account: undefined }, "account or topic is required"],
  [{ topic: "t" }, "topic cannot go with account"],
  [{ account: "{{user}}" }, "account takes no template"],
  [{ account: { field: "user" } }, "account.allow or map is required"],
  [{ account: { field: "user", alow: ["*"] } }, "account.alow is not a known key"],
  [{ account: { field: "{{user}}", allow: ["*"] } }, "account.field holds"],
  [{ email: "nobody" }, "email must be one email address"],
  [{ fields: { id: "id" } }, "fields.id must name a field"],
  [{ fields: { title: "{{a" } }, "fields.title has a {{ with no }}"],
  [{ fields: { title: "{{a | upcase}}" } }, "fields.title holds"],
  [{ fields: { account: "{{a}}" } }, "fields.account is not a known key"],
  [{ kind: "github", each: "commits" }, "each is not a known key"],
])("%j is refused at the start", async ([settings, message], t) => {
  await expect(openSource(t, { kind: "json", ...settings })).rejects.toThrow(
    `SUMBUCKET_CONFIG: sources.hook.${message}`,
  );
});

describe("in Express", () => {
  async function post(t, source, parsers, delivery) {
    const { sumbucket } = await openSource(t, source);
    const server = express()
      .use([...parsers, sumbucket.middleware])
      .listen(0, "127.0.0.1");
    await once(server, "listening");
    t.onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}/v1/webhooks/hook`;
    const response = await fetch(url, { method: "POST", ...delivery });
    return { sumbucket, status: response.status, reply: await response.json() };
  }
  const signed = fromGitHub("issues", JSON.stringify(issueOpened(1), null, 2));
  const keepBytes = (request, _, bytes) => Object.assign(request, { rawBody: bytes });

  test.for([
    ["no parser", []],
    ["express.raw()", [express.raw({ type: "*/*" })]],
    ["a parser that keeps rawBody", [express.json({ verify: keepBytes })]],
  ])("a signature holds after %s", async ([, parsers], t) => {
    expect((await post(t, { kind: "github" }, parsers, signed)).status).toBe(202);
  });

  test("after express.json(), the sender and the operator are told the cause", async (t) => {
    const { sumbucket, status, reply } = await post(
      t,
      { kind: "github" },
      [express.json()],
      signed,
    );
    expect([status, reply.detail]).toEqual([503, expect.stringContaining("express.json()")]);
    expect((await sumbucket.refusals("hook")).unverified).toMatchObject([{ detail: reply.detail }]);
  });

  test("a source with a token needs no raw bytes", async (t) => {
    const delivery = withToken({ title: "Hi" }, { "content-type": "application/json" });
    expect((await post(t, { kind: "json" }, [express.json()], delivery)).status).toBe(202);
  });
});

test.for([
  [{ kind: "sendgrid", secret: "SG.an-api-key" }, "secret must be the verification key"],
  [{ kind: "ses", topicArn: "arn:aws:sns:a.example/:123456789012:t" }, "topicArn must be such as"],
])("the bounce source %j is refused at the start", ([hook, message]) => {
  expect(() => compileSources(validate(sourcesSchema, { hook }), {})).toThrow(`hook.${message}`);
});
