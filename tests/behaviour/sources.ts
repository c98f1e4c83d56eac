import { describe, expect, test } from "vitest";
import {
  alert,
  alertGroup,
  fromGitHub,
  fromGrafana,
  fromSentry,
  fromStandard,
  fromStripe,
  hmac,
  issueOpened,
  nowSeconds,
  SECRET,
  WHSEC,
  withToken,
} from "../sources/deliveries.ts";
import { ANN, DAY, HOUR, MINUTE, SETTINGS } from "./world.ts";

const OTHER_WHSEC = `whsec_${btoa("another key, of the same length.")}`;
const CHARGE = { id: "evt_1", type: "charge.succeeded", data: { object: { id: "ch_1" } } };

/** Each signing kind: its settings, a delivery, and whether it signs a time. */
const SIGNED = [
  [{ kind: "github" }, (options) => fromGitHub("issues", issueOpened(1), { id: "1", ...options })],
  [{ kind: "sentry" }, (options) => fromSentry("issue", { action: "created" }, options)],
  [{ kind: "stripe" }, (options) => fromStripe(CHARGE, options), true],
  [{ kind: "standard-webhooks" }, (options) => fromStandard({ type: "a" }, options), true],
  [
    { kind: "svix" },
    (options) => fromStandard({ type: "a" }, { family: "svix", ...options }),
    true,
  ],
  [
    { kind: "grafana", timestampHeader: "X-Time" },
    (options) => fromGrafana(alertGroup(alert("db-1")), options),
    true,
  ],
];

export function sourceTests(world) {
  const configure = (sources, config = {}) => world.restart({ config: { sources, ...config } });
  const use = (settings, config) =>
    configure({ hook: { secret: SECRET, account: ANN, ...settings } }, config);
  const refusals = (source = "hook") => world.ok("GET", `/v1/sources/${source}/refusals`);
  const subjects = () => world.mailbox.sent.map(({ subject }) => subject);

  async function deliver({ body, headers }, source = "hook", method = "POST") {
    const url = `${SETTINGS.url}/v1/webhooks/${source}`;
    const response = await world.fetch(new Request(url, { method, headers, body }));
    const { status: _, ...reply } = JSON.parse((await response.text()) || "{}");
    await world.advance(0);
    return { status: response.status, headers: response.headers, ...reply };
  }

  describe.for(SIGNED.map((row) => [row[0].kind, ...row]))("%s", ([, settings, make, isTimed]) => {
    test("takes either secret, counts a redelivery once, and refuses the rest", async () => {
      await use({ ...settings, secret: [OTHER_WHSEC, WHSEC] });
      const good = make({ secret: WHSEC });
      expect(await deliver(good)).toMatchObject({ status: 202, accepted: 1 });
      expect(await deliver(make({ secret: OTHER_WHSEC }))).toMatchObject({ duplicates: 1 });

      const bad = [
        make({ secret: `whsec_${btoa("wrong")}` }),
        { ...good, body: `${good.body} ` },
        { ...good, headers: { authorization: `Bearer ${SETTINGS.token}` } },
      ];
      if (isTimed) {
        for (const skew of [-301, 301])
          bad.push(make({ secret: WHSEC, seconds: nowSeconds() + skew }));
        expect((await deliver(make({ secret: WHSEC, seconds: nowSeconds() - 300 }))).status).toBe(
          202,
        );
      }
      for (const delivery of bad) expect((await deliver(delivery)).status).toBe(401);
      expect(world.mailbox.sent).toMatchObject([{ to: ANN, stream: "hook", count: 1 }]);
      expect((await refusals()).unverified).toHaveLength(isTimed ? 3 : 2);
    });
  });

  test("the route is described, takes only POST, and its secret opens nothing else", async () => {
    await use({ kind: "json" });
    const { paths } = await world.ok("GET", "/openapi.json");
    expect(paths["/v1/webhooks/{source}"].post.security).toEqual([]);
    expect(await world.ok("GET", "/v1/sources")).toEqual({
      sources: [{ name: "hook", kind: "json", url: `${SETTINGS.url}/v1/webhooks/hook` }],
    });
    expect((await deliver({}, "hook", "GET")).status).toBe(405);
    for (const name of ["other", "constructor"]) {
      expect((await deliver(withToken({}), name)).status).toBe(404);
    }
    const { headers } = withToken({});
    expect((await world.http("GET", "/v1/sources/hook/refusals", undefined, headers)).status).toBe(
      401,
    );
    expect(await world.storedRecords()).toBe(0);
    expect((await deliver(withToken({}), "hook/")).status).toBe(202);
    expect(subjects()).toEqual(["Webhook from hook"]);
  });

  test("a json payload's msg is its title; with none, the reply says so and the body lists it", async () => {
    await use({ kind: "json" });
    expect((await deliver(withToken({ msg: "[Shop] Down" }))).warnings).toBeUndefined();
    await world.advance(HOUR);
    const reply = await deliver(withToken({ door: { name: "Back", open: true, api_key: "k" } }));
    expect(reply.warnings).toEqual(["No title was found: name one in sources.hook.fields.title"]);
    expect(subjects()).toEqual(["[Shop] Down", "Webhook from hook"]);
    expect(world.mailbox.sent[1].text).toContain("door.name: Back\ndoor.open: true\n\n");
  });

  test("a 25 MB push becomes a short event, and a larger body is refused", async () => {
    await use({ kind: "github" });
    const push = {
      ...issueOpened(1),
      action: undefined,
      ref: "refs/heads/main",
      commits: Array(2000).fill({ id: "abcdef123", message: `Fix\n${"x".repeat(12_400)}` }),
    };
    expect(await deliver(fromGitHub("push", push))).toMatchObject({ status: 202, accepted: 1 });
    expect(subjects()).toEqual(["bo pushed 2,000 commits to main in acme/api"]);
    const tooLong = fromGitHub("push", "x".repeat(25 * 1024 * 1024 + 1), { id: "big" });
    expect((await deliver(tooLong)).status).toBe(413);
    expect((await refusals()).unverified).toMatchObject([{ code: "too-large", delivery: "big" }]);
  });

  test("an event is cut to size, whatever its fields hold", async () => {
    await use({ kind: "json" });
    const long = '語"'.repeat(50_000);
    const payload = {
      type: long,
      title: long,
      body: long,
      actor: long,
      url: `https://a.example/${long}`,
    };
    const reply = await deliver(withToken(payload));
    expect(reply).toMatchObject({
      accepted: 1,
      warnings: [expect.stringMatching(/^data was left/)],
    });
    const deep = `{"title":"Deep","data":${"[".repeat(5000)}${"]".repeat(5000)}}`;
    expect(await deliver(withToken(deep))).toMatchObject({ accepted: 1 });
    expect(world.mailbox.sent[0].text).not.toContain("a.example");
  });

  test("CloudEvents count once in any of the three modes", async () => {
    await use({ kind: "cloudevents", fields: { actor: "{{data.by}}" } });
    const data = { by: "Bo" };
    const event = { specversion: "1.0", id: "1", source: "/shop", type: "com.acme.order.paid" };
    const binary = withToken(data, {
      "content-type": "application/json",
      "ce-subject": "Caf%C3%A9 7",
      ...Object.fromEntries(Object.entries(event).map(([name, value]) => [`ce-${name}`, value])),
    });
    const as = (type, payload) => withToken(payload, { "content-type": `Application/${type}` });
    expect(await deliver(binary)).toMatchObject({ accepted: 1 });
    expect(await deliver(as("CloudEvents+json; charset=utf-8", event))).toMatchObject({
      duplicates: 1,
    });
    const batch = [event, { ...event, source: "/till", data }, { ...event, id: undefined }];
    expect(await deliver(as("cloudevents-batch+json", batch))).toMatchObject({
      status: 202,
      accepted: 1,
      duplicates: 1,
      refused: 1,
    });
    expect(world.mailbox.sent[0]).toMatchObject({
      subject: "Order paid: Café 7",
      text: expect.stringContaining("Bo"),
    });
    expect((await deliver(as("cloudevents+avro", "x"))).status).toBe(415);
    const asking = { headers: { "webhook-request-origin": "grid.example" } };
    const { headers } = await deliver(asking, "hook", "OPTIONS");
    expect(headers.get("webhook-allowed-origin")).toBe("grid.example");
  });

  describe("OTLP", () => {
    const text = (stringValue) => ({ stringValue });
    const logsOf = (service, ...logRecords) => ({
      resource: { attributes: [{ key: "service.name", value: text(service) }] },
      scopeLogs: [{ logRecords }],
    });
    const record = (severityNumber, body) => ({
      timeUnixNano: "1",
      severityNumber,
      body: text(body),
    });
    const asJson = (...resourceLogs) =>
      withToken({ resourceLogs }, { "content-type": "application/json" });
    /** A protobuf field of under 128 bytes. */
    const field = (number, ...parts) => {
      const bytes = parts.flatMap((part) =>
        typeof part === "string" ? [...new TextEncoder().encode(part)] : part,
      );
      return [8 * number + 2, bytes.length, ...bytes];
    };
    async function postProtobuf(bytes, headers = {}) {
      const response = await world.fetch(
        new Request(`${SETTINGS.url}/v1/webhooks/hook`, {
          method: "POST",
          headers: {
            authorization: `Bearer ${SECRET}`,
            "content-type": "application/x-protobuf",
            ...headers,
          },
          body: Uint8Array.from(bytes),
        }),
      );
      expect(response.headers.get("content-type")).toBe("application/x-protobuf");
      return [response.status, [...new Uint8Array(await response.arrayBuffer())]];
    }

    test("in protobuf is answered in protobuf", async () => {
      await use({ kind: "otlp" });
      const request = field(1, field(2, field(2, [16, 17], field(5, field(1, "Disk failed")))));
      const gzip = await new Response(
        new Response(Uint8Array.from(request)).body.pipeThrough(new CompressionStream("gzip")),
      ).bytes();
      expect(await postProtobuf(gzip, { "content-encoding": "gzip" })).toEqual([200, []]);
      expect(await postProtobuf([])).toEqual([200, []]);
      await world.advance(0);
      expect(subjects()).toEqual(["Disk failed"]);
      expect(await postProtobuf(request, { authorization: "Bearer no" })).toEqual([
        401,
        field(2, "Authorization does not hold this source's secret"),
      ]);
      expect((await postProtobuf(request.slice(0, -3)))[0]).toBe(400);
      expect((await postProtobuf(request, { "content-type": "text/plain" }))[0]).toBe(415);
      expect((await postProtobuf(request, { "content-encoding": "zstd" }))[0]).toBe(415);
    });

    test("says how many records it rejects, and keeps no secret of theirs", async () => {
      await use({
        kind: "otlp",
        level: "error",
        account: { field: "service.name", map: { shop: ANN } },
      });
      const stray = logsOf("till", record(21, "No amqp://app:hunter@queue"));
      expect(
        await deliver(asJson(stray, logsOf("shop", record(13, "Slow"), record(17, "Down")))),
      ).toMatchObject({
        status: 200,
        partialSuccess: {
          rejectedLogRecords: "1",
          errorMessage: expect.stringContaining('"till"'),
        },
      });
      expect(subjects()).toEqual(["shop: Down"]);
      expect(JSON.stringify(await refusals())).toMatch(/^(?!.*hunter).*app:\[secret\]@queue/);
      const traces = { ...asJson(), body: '{"resourceSpans":[]}' };
      expect(await deliver(traces)).toMatchObject({
        status: 400,
        message: expect.stringContaining("takes OTLP logs"),
      });
      expect((await deliver(traces, "hook/v1/traces")).status).toBe(404);
    });

    test("is asked to try again when its records cannot be stored", async () => {
      await use({ kind: "otlp" }, { readOnly: true });
      const { status, headers } = await deliver(asJson(logsOf("shop", record(17, "Down"))));
      expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
    });
  });

  test("a secret is taken as a token, a password, a header, in the query or as a key", async () => {
    const json = { kind: "json", secret: SECRET, account: ANN };
    await configure({
      plain: json,
      header: { ...json, tokenHeader: "X-Gitlab-Token" },
      signed: { ...json, signature: { header: "X-Signature", encoding: "base64" } },
      alerts: { ...json, kind: "alertmanager" },
    });
    const body = JSON.stringify(alertGroup());
    const statuses = async (secret) => {
      const results = [];
      for (const [source, headers] of [
        ["plain", { authorization: `bearer ${secret}` }],
        ["alerts", { authorization: `Basic ${btoa(`anyone:${secret}`)}` }],
        [`plain?access_token=${secret}`, {}],
        ["header", { "x-gitlab-token": secret }],
        ["signed", { "x-signature": hmac(secret, body, "base64") }],
      ]) {
        results.push((await deliver({ body, headers }, source)).status);
      }
      return results;
    };
    expect(await statuses(SECRET)).toEqual(Array(5).fill(202));
    expect(await statuses("wrong")).toEqual(Array(5).fill(401));
    expect((await deliver(withToken({}), "signed")).status).toBe(401);
  });

  test("a payload reaches only what the settings allow", async () => {
    await use({
      kind: "json",
      account: { field: "to", allow: ["u*", "*@acme.example"], map: { boss: ANN } },
      email: { field: "mail", allow: ["*@acme.example"] },
      stream: { field: "lane", allow: ["billing"], default: "other" },
    });
    const own = { account: "x@evil.example", email: "x@evil.example", stream: "x", urgent: true };
    const allowed = [
      { ...own, to: "boss", lane: "secret" },
      { to: "u1", mail: "bo@acme.example", lane: "billing" },
      { to: "cy@acme.example" },
    ];
    expect(await deliver(withToken(allowed))).toMatchObject({ accepted: 3, refused: 0 });
    const forbidden = [
      ...["u@evil.example", "x@evil.example@acme.example", "x@acme.example.evil.example"],
      ...["admin", "constructor", "u\n1", ["u1"], null],
    ].map((to) => ({ to }));
    forbidden.push({ to: "u2", mail: "x@evil.example" }, { to: "u2", mail: "a, b@acme.example" });
    for (const payload of forbidden) expect((await deliver(withToken(payload))).status).toBe(400);

    const sent = world.mailbox.sent.map(({ to, stream }) => `${to} ${stream}`).sort();
    expect(sent).toEqual([`${ANN} other`, "bo@acme.example billing", "cy@acme.example other"]);
    expect(world.mailbox.sent.map(({ reason }) => reason)).not.toContain("urgent");
    expect((await refusals()).refusals.at(-1)).toMatchObject({
      detail: 'to is "u@evil.example", which sources.hook.account does not allow',
      events: 1,
    });
  });

  test("one source cannot use up another's ids, or the API's", async () => {
    const source = { kind: "json", secret: SECRET, account: ANN, fields: { id: "{{id}}" } };
    await configure({ one: source, two: source });
    await deliver(withToken({ id: "7" }), "one");
    await deliver(withToken({ id: "7" }), "two");
    await world.push({ account: ANN, id: "7", title: "Mine" });
    expect(world.counts()).toEqual([1, 1, 1]);
  });

  test("an event is found by the id that its sender shows, through a topic too", async () => {
    await configure({
      stripe: { kind: "stripe", secret: SECRET, account: ANN },
      github: { kind: "github", secret: SECRET, topic: "team" },
    });
    await world.ok("POST", "/v1/topics/team/subscribers", { account: ANN });
    await deliver(fromStripe(CHARGE), "stripe");
    await deliver(fromGitHub("issues", issueOpened(1), { id: "72d3162e" }), "github");
    const lookUp = async (id) => (await world.http("GET", `/v1/accounts/${ANN}/events/${id}`)).body;
    expect(await lookUp("evt_1")).toMatchObject({ id: "stripe:evt_1", state: "sent" });
    expect(await lookUp("72d3162e")).toMatchObject({ id: "github:72d3162e", state: "sent" });
    expect(await lookUp("other")).toMatchObject({ code: "not-found" });
    await world.push({ account: ANN, id: "evt_1", title: "Mine" });
    expect(await lookUp("evt_1")).toMatchObject({ id: "evt_1", event: { title: "Mine" } });
  });

  test("a critical alert goes at once, through a topic and past a storm", async () => {
    const shared = { secret: SECRET, topic: "team" };
    await configure({
      github: { ...shared, kind: "github" },
      hook: { ...shared, kind: "alertmanager" },
    });
    await world.ok("POST", "/v1/topics/team/subscribers", { account: ANN });
    for (let number = 0; number < 8; number++) {
      await deliver(fromGitHub("issues", issueOpened(number)), "github");
      await deliver(withToken(alertGroup(alert(`web-${number}`))));
    }
    const before = (await world.status()).streams;
    expect([before.github.pending, before.hook.pending]).not.toContain(0);
    await deliver(withToken(alertGroup(alert("db-1", { severity: "Critical" }))));
    expect(world.mailbox.sent.at(-1)).toMatchObject({
      stream: "hook",
      reason: "urgent",
      text: expect.stringContaining("Critical: Disk is full on db-1"),
    });
    expect((await world.status()).streams.github.pending).toBe(before.github.pending);
  });

  test("an alert is told once, however long it fires and however seldom it is re-sent", async () => {
    await use({ kind: "alertmanager" });
    const [one, two] = [alert("db-1"), alert("db-2")];
    await deliver(withToken(alertGroup(one)));
    await world.advance(HOUR);
    expect(await deliver(withToken(alertGroup(one, two)))).toMatchObject({
      accepted: 1,
      duplicates: 1,
    });
    for (const days of [5, 60, 60]) {
      await world.advance(days * DAY);
      expect(await deliver(withToken(alertGroup(one, two)))).toMatchObject({ duplicates: 2 });
    }
    const resolved = alert("db-1", { status: "resolved" });
    for (const state of [resolved, resolved]) await deliver(withToken(alertGroup(state, two)));
    await world.advance(HOUR);
    // With the same start, as when Prometheus was cut off from Alertmanager for a while.
    for (const state of [one, one]) await deliver(withToken(alertGroup(state, two)));
    await world.advance(HOUR);
    expect(subjects()).toEqual([
      "Warning: Disk is full on db-1",
      "Warning: Disk is full on db-2",
      "Resolved: Disk is full on db-1",
      "Warning: Disk is full on db-1",
    ]);
    await world.advance(100 * DAY);
    await world.ok("DELETE", `/v1/accounts/${ANN}`);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a delivery that an account has no room for is listed, and its retry is taken", async () => {
    await use({ kind: "alertmanager" }, { maxPending: 1, policy: { minWait: "10m" } });
    const group = withToken(alertGroup(alert("db-1"), alert("db-2")));
    for (const _ of [1, 2]) expect((await deliver(group)).status).toBe(503);
    expect((await refusals()).refusals).toMatchObject([
      { code: "overloaded", attempts: 2, events: 1, title: "Warning: Disk is full on db-2" },
    ]);
    await world.advance(HOUR);
    expect(await deliver(group)).toMatchObject({ status: 202, accepted: 1, duplicates: 1 });
  });

  test("junk neither pushes out a real refusal nor grows the record", async () => {
    await use({ kind: "github" });
    await deliver(fromGitHub("issues", "{broken", { id: "real" }));
    const junk = (number) =>
      fromGitHub("issues", "{}", { id: `junk-${number}`, secret: `${number}` });
    for (let number = -19; number <= 0; number++) await deliver(junk(number));
    const before = await refusals();
    expect(before).toMatchObject({
      refusals: [{ delivery: "real", code: "invalid", excerpt: "{broken" }],
      unverified: [
        { delivery: "junk-0", attempts: 20, detail: expect.stringContaining("does not match") },
      ],
    });
    await Promise.all(Array.from({ length: 250 }, (_, number) => deliver(junk(number + 1))));
    await use({ kind: "github" });
    await deliver(junk(300));
    expect(await refusals()).toEqual(before);

    await world.advance(MINUTE);
    await deliver(junk(301));
    expect((await refusals()).unverified).toMatchObject([
      {
        delivery: "junk-301",
        firstAt: before.unverified[0].firstAt,
        attempts: 21,
        calls: { length: 20 },
      },
    ]);
    await world.advance(7 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test("each call under a wrong secret is listed, and so is the one that ends them", async () => {
    await use({ kind: "github" });
    const send = (id, secret) => deliver(fromGitHub("issues", issueOpened(1), { id, secret }));
    for (let id = 1; id <= 20; id++) await send(`good-${id}`);
    // A busy source is not noted at every delivery: each process notes five a minute.
    expect((await refusals()).lastAccepted.delivery).not.toBe("good-20");

    const ids = ["a", "b", "c", "d", "e"];
    for (const id of ids) await send(id, "wrong");
    await world.advance(3000);
    await send("a");
    const lastAccepted = { at: new Date().toISOString(), delivery: "a", accepted: 1 };
    expect(await refusals()).toMatchObject({
      unverified: [{ attempts: 5, calls: ids.toReversed().map((delivery) => ({ delivery })) }],
      lastAccepted,
    });
    await world.ok("DELETE", "/v1/sources/hook/refusals");
    expect(await refusals()).toMatchObject({ unverified: [], lastAccepted });
    await world.advance(7 * DAY);
    expect(await refusals()).not.toHaveProperty("lastAccepted");
  });

  test("a cause that was stored with only its last call opens, and a damaged record clears", async () => {
    const at = new Date().toISOString();
    const old = { firstAt: at, lastAt: at, code: "unauthorized", detail: "No", delivery: "a" };
    const state = { refusals: [], dropped: 0, unverified: [old] };
    for (const [source, text] of [
      ["old", JSON.stringify({ format: 1, state })],
      ["damaged", "{"],
    ]) {
      const writes = { head: new TextEncoder().encode(text), deletes: [], puts: [] };
      await world.withStorage(`refusals:${source}`, (storage) => storage.commit(0, writes, null));
    }
    const github = { kind: "github", secret: SECRET, account: ANN };
    await configure({ old: github, damaged: github });
    expect((await refusals("old")).unverified).toEqual([
      { ...old, attempts: 1, calls: [{ at, delivery: "a" }] },
    ]);
    await world.ok("DELETE", "/v1/sources/damaged/refusals");
    expect((await refusals("damaged")).unverified).toEqual([]);
  });

  test("the newest 200 refusals are kept, until they are cleared", async () => {
    await use({ kind: "github" });
    for (let id = 0; id < 203; id++) await deliver(fromGitHub("issues", "", { id: `${id}` }));
    const list = await refusals();
    expect([list.refusals.length, list.refusals[0].delivery, list.dropped]).toEqual([
      200,
      "202",
      3,
    ]);
    await world.ok("DELETE", "/v1/sources/hook/refusals");
    expect(await refusals()).toEqual({ refusals: [], dropped: 0, unverified: [] });
  });
}
