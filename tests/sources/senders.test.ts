// Against what the senders publish: their test vectors, their signing code and their examples.
import examples from "@octokit/webhooks-examples" with { type: "json" };
import { sign } from "@octokit/webhooks-methods";
import { CloudEvent, HTTP } from "cloudevents";
import { Webhook as StandardWebhook } from "standardwebhooks";
import Stripe from "stripe";
import { Webhook as SvixWebhook } from "svix";
import { describe, expect, test, vi } from "vitest";
import {
  alert,
  alertGroup,
  BEARER,
  fromGitHub,
  fromSentry,
  fromStandard,
  hmac,
  issueOpened,
  nowSeconds,
  SECRET,
  WHSEC,
  withToken,
} from "./deliveries.ts";
import { openSource } from "./service.ts";

describe("published vectors", () => {
  test.for([
    {
      kind: "standard-webhooks",
      family: "webhook",
      secret: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
      id: "msg_p5jXN8AQM9LWM0D4loKWxJek",
      seconds: 1614265330,
      body: '{"test": 2432232314}',
      signature: "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    },
    {
      kind: "svix",
      family: "svix",
      secret: "whsec_plJ3nmyCDGBKInavdOK15jsl",
      id: "msg_loFOjxBNrRLzqYUf",
      seconds: 1731705121,
      body: '{"event_type":"ping","data":{"success":true}}',
      signature: "v1,rAvfW3dJ/X/qxhsaXPOyyCGmRKsaKWcsNccKXlIktD0=",
    },
  ])("$kind", async ({ kind, family, secret, id, seconds, body, signature }, t) => {
    vi.useFakeTimers({ now: seconds * 1000, toFake: ["Date"] });
    t.onTestFinished(() => void vi.useRealTimers());
    const { deliver } = await openSource(t, { kind, secret });
    const headers = {
      [`${family}-id`]: id,
      [`${family}-timestamp`]: String(seconds),
      [`${family}-signature`]: signature,
    };
    expect(await deliver({ body, headers })).toMatchObject({ status: 202, accepted: 1 });
  });

  test("GitHub's passes the signature check, and only then is found to be no JSON", async (t) => {
    const { deliver } = await openSource(t, {
      kind: "github",
      secret: "It's a Secret to Everybody",
    });
    const headers = {
      "x-github-event": "ping",
      "x-hub-signature-256":
        "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
    };
    expect(await deliver({ body: "Hello, World!", headers })).toMatchObject({
      status: 400,
      field: "body",
    });
    expect((await deliver({ body: "Hello, World?", headers })).status).toBe(401);
  });
});

describe("GitHub", () => {
  test("every published example has a title and a link", async (t) => {
    const { deliver, events } = await openSource(t, { kind: "github" });
    const hooks = examples.flatMap(({ name, examples }) => examples.map((one) => [name, one]));
    for (const [name, payload] of hooks) {
      const { body, headers } = fromGitHub(name, payload);
      headers["x-hub-signature-256"] = await sign(SECRET, body);
      const { headers: _, ...reply } = await deliver({ body, headers });
      expect(reply, name).toEqual({
        status: 202,
        accepted: 1,
        duplicates: 0,
        unchanged: 0,
        ignored: 0,
        refused: 0,
      });
    }
    const stored = await events();
    expect(stored).toHaveLength(329);
    for (const { title, url, type } of stored) {
      expect(title, type).toMatch(/\S+ \S+/);
      expect(title, type).not.toMatch(/undefined|null|\[object|[:#]$| (in|on|to|of)( in|:|$)/);
      expect(url, type).toMatch(/^https?:\/\//);
    }
  });

  test("a form-encoded delivery, a merge and a failed run read well", async (t) => {
    const { deliver, events, sent } = await openSource(
      t,
      { kind: "github" },
      { policy: { minWait: "1m" } },
    );
    const { issue, ...common } = issueOpened(7, "Größe & <b> 100% + more");
    const form = new URLSearchParams({ payload: JSON.stringify({ ...common, issue }) });
    await deliver(fromGitHub("issues", form.toString()));
    const merge = {
      action: "closed",
      pull_request: { ...issue, merged: true },
      sender: { login: "cy" },
    };
    await deliver(fromGitHub("pull_request", { ...common, ...merge }));
    const run = { name: "CI", conclusion: "failure", head_branch: "main" };
    await deliver(
      fromGitHub("workflow_run", { ...common, action: "completed", workflow_run: run }),
    );
    expect((await events()).map(({ type, title }) => `${type} ${title}`)).toEqual([
      "issues.opened bo opened acme/api#7: Größe & <b> 100% + more",
      "pull_request.merged cy merged acme/api#7: Größe & <b> 100% + more",
      "workflow_run.failure CI failed on main in acme/api",
    ]);
    expect(sent[0].subject).toBe("CI failed on main in acme/api, and 2 more");
  });
});

test("Standard Webhooks and Svix, signed by their libraries", async (t) => {
  const { deliver, events } = await openSource(t, { kind: "svix", secret: WHSEC });
  const payloads = [
    { type: "user.created", data: { id: "u1", name: "Zoë", url: "https://acme.example/u1" } },
    { type: "note", data: { message: "First line\nand more" } },
  ];
  for (const [index, Signer] of [StandardWebhook, SvixWebhook].entries()) {
    const body = JSON.stringify(payloads[index], null, 2);
    const headers = {
      "webhook-id": `m${index}`,
      "webhook-timestamp": String(nowSeconds()),
      "webhook-signature": "",
    };
    const date = new Date(headers["webhook-timestamp"] * 1000);
    headers["webhook-signature"] = new Signer(WHSEC).sign(`m${index}`, date, body);
    await deliver({ body, headers });
  }
  expect(await events()).toMatchObject([
    { title: "User created: Zoë", url: "https://acme.example/u1", data: payloads[0] },
    { title: "First line", body: "First line\nand more" },
  ]);

  const { headers } = await deliver({ headers: { "webhook-challenge": "c1" } });
  const answer = headers.get("webhook-challenge-response");
  expect(answer).toBe(new StandardWebhook(WHSEC).endpointVerificationResponse("c1"));
});

test("an unsigned id beside a signed one does not make a replay count", async (t) => {
  const { deliver } = await openSource(t, { kind: "svix", secret: WHSEC });
  const { body, headers } = fromStandard({ type: "a" }, { family: "svix" });
  await deliver({ body, headers });
  expect(await deliver({ body, headers: { ...headers, "webhook-id": "new" } })).toMatchObject({
    duplicates: 1,
  });
});

test("Stripe, signed by its SDK", async (t) => {
  const { deliver, events } = await openSource(t, { kind: "stripe", secret: WHSEC });
  const objects = [
    ["invoice.payment_failed", { amount_due: 129900, currency: "usd", customer_name: "Bo" }],
    ["payment_intent.succeeded", { amount: 500, currency: "jpy" }],
    ["charge.refunded", { amount: 9000, amount_refunded: 250, currency: "eur" }],
    ["customer.subscription.deleted", { id: "sub_1" }],
  ];
  for (const [index, [type, object]] of objects.entries()) {
    const payload = JSON.stringify(
      { id: `evt_${index}`, type, livemode: index > 0, data: { object } },
      null,
      2,
    );
    const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret: WHSEC });
    await deliver({ body: payload, headers: { "stripe-signature": signature } });
  }
  expect(await events()).toMatchObject([
    {
      title: "[Test] Invoice payment failed: $1,299.00, Bo",
      url: "https://dashboard.stripe.com/test/events/evt_0",
    },
    { title: "Payment succeeded: ¥500", url: "https://dashboard.stripe.com/events/evt_1" },
    { title: "Charge refunded: €2.50" },
    { title: "Subscription ended: sub_1" },
  ]);
});

test("CloudEvents, written by their SDK", async (t) => {
  const { deliver, events } = await openSource(t, { kind: "cloudevents" });
  const bytes = new TextEncoder().encode('{"title":"From bytes"}');
  for (const [id, data] of [{ title: "Order 7 paid" }, "Disk 90% full", bytes].entries()) {
    const event = new CloudEvent({
      id: `e${id}`,
      source: "/shop",
      type: "com.acme.note",
      subject: "90% of it",
      data,
      ...(data === bytes && { datacontenttype: "application/json" }),
    });
    const modes = id === 2 ? [HTTP.structured, HTTP.binary] : [HTTP.binary, HTTP.structured];
    for (const [repeats, mode] of modes.entries()) {
      const { body, headers } = mode(event);
      expect(await deliver({ body, headers: { ...headers, ...BEARER } })).toMatchObject({
        duplicates: repeats,
      });
    }
  }
  expect((await events()).map(({ title }) => title)).toEqual([
    "Order 7 paid",
    "Disk 90% full",
    "From bytes",
  ]);
});

test("Sentry's issues, alerts and comments", async (t) => {
  const { deliver, events } = await openSource(t, { kind: "sentry" });
  const web_url = "https://acme.sentry.io/issues/9/";
  const issue = { id: "9", title: "TypeError: x", project: { slug: "web" }, web_url };
  const actor = { type: "user", name: "Bo" };
  for (const [resource, action, data] of [
    ["issue", "created", { issue }],
    ["issue", "unresolved", { issue: { ...issue, substatus: "regressed" } }],
    [
      "event_alert",
      "triggered",
      { triggered_rule: "Checkout", event: { title: "Crash", issue_id: "9", level: "fatal" } },
    ],
    ["metric_alert", "critical", { description_title: "Critical: Slow pages", web_url }],
    ["comment", "created", { comment: "Mine", issue_id: 9, project_slug: "web" }],
  ]) {
    await deliver(fromSentry(resource, { action, data, actor }));
  }
  const stored = await events();
  expect(stored.filter(({ urgent }) => !urgent)).toMatchObject([
    { title: "New issue in web: TypeError: x", url: web_url, group: "issue/9" },
    { title: "Issue regressed in web: TypeError: x" },
    { title: "Comment created in web", body: "Mine", actor: "Bo", group: "issue/9" },
  ]);
  expect(stored.filter(({ urgent }) => urgent)).toMatchObject([
    { title: "Checkout: Crash", group: "issue/9" },
    { title: "Critical: Slow pages", url: web_url },
  ]);
});

test("Grafana's alerts, by signature or by token, with a word on those left out", async (t) => {
  const { deliver, events } = await openSource(t, { kind: "grafana" });
  const panelURL = "https://grafana.acme.example/d/1?viewPanel=2";
  const body = JSON.stringify({
    ...alertGroup({ ...alert("db-1"), panelURL }),
    truncatedAlerts: 3,
  });
  await deliver({ body, headers: { "x-grafana-alerting-signature": hmac(SECRET, body) } });
  expect(await deliver(withToken(body))).toMatchObject({ duplicates: 2 });
  expect(await events()).toMatchObject([
    { title: "Warning: Disk is full on db-1", url: panelURL, type: "DiskFull.firing" },
    { title: expect.stringContaining("3 more alerts") },
  ]);
});
