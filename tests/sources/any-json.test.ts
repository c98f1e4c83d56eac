// What a json source makes of payloads that no `fields` describe.
import { expect, test } from "vitest";
import { validate } from "../../js/core/schemas/validate.ts";
import { sourcesSchema } from "../../js/service/api/schemas/sources.ts";
import { compileSources } from "../../js/service/sources/source.ts";
import { SECRET } from "./deliveries.ts";

function read(body, settings = {}) {
  const hook = { kind: "json", secret: SECRET, account: "ann", ...settings };
  const source = compileSources(validate(sourcesSchema, { hook }), {}).get("hook");
  const headers = new Headers();
  const { root, payloads, describe } = source.read({
    headers,
    body: Buffer.from(JSON.stringify(body)),
  });
  return payloads.map((payload, index) => {
    const { draft } = describe(payload, index);
    const { event, warnings } = source.route(draft, { payload, root, headers }, () => "");
    const { account: _account, stream: _stream, data, ...said } = event;
    expect(data).toEqual(payload);
    return warnings.length > 0 ? { ...said, warnings } : said;
  });
}

const url = "https://errors.example/shop/issues/12";
const stack = "TypeError: x is null\n    at pay (shop.js:7:3)";

test.each([
  [
    "attachments",
    {
      text: "Tracker notice",
      attachments: [
        {
          title: "KeyError: 'coupon'",
          title_link: url,
          text: "checkout.apply",
          fields: [
            { title: "Project", value: "shop" },
            { title: "Token", value: "hunter2" },
          ],
        },
        { title: "Timeout" },
      ],
    },
    {
      title: "Tracker notice: KeyError: 'coupon'",
      body: "checkout.apply\nProject: shop\nTimeout",
      url,
    },
  ],
  [
    "embeds",
    { embeds: [{ title: "Build failed", description: "On main", url }] },
    { title: "Build failed", body: "On main", url },
  ],
  [
    "blocks",
    { blocks: [{ text: { text: "Deployed" } }, { text: { text: "By Ann" } }] },
    { title: "Deployed", body: "By Ann" },
  ],
  [
    "a title one level down, but not a person's",
    {
      event: "opened",
      user: { name: "Bo", title: "Dr" },
      issue: { title: "Crash", severity: "error" },
    },
    { type: "opened", title: "Crash", level: "error", actor: "Bo" },
  ],
  [
    "an error and a numeric level",
    { level: 50, msg: "Payment failed", err: { type: "TypeError", message: "x is null", stack } },
    { title: "Payment failed: TypeError: x is null", body: stack, level: "error" },
  ],
  [
    "an error as text",
    { level: 40, msg: "Retrying", error: "timeout" },
    { title: "Retrying: timeout", level: "warning" },
  ],
  [
    "a title of its own",
    { title: "Down", check: { message: "No reply" } },
    { title: "Down", body: "No reply" },
  ],
  [
    "a message that is repeated below",
    { heartbeat: { msg: "refused" }, monitor: { name: "Shop", url }, msg: "[Shop] refused" },
    { title: "[Shop] refused" },
  ],
  [
    "a type and an id",
    { type: "order.paid", data: { id: "ord_7" } },
    { type: "order.paid", title: "Order paid", body: "type: order.paid\ndata.id: ord_7" },
  ],
  [
    "only an id",
    { id: "evt_1" },
    {
      title: "Webhook from hook",
      body: "id: evt_1",
      warnings: [expect.stringMatching("No title")],
    },
  ],
])("a payload with %s", (_, payload, expected) => {
  expect(read(payload)).toEqual([expected]);
});

const logs = (...titles) => ({ logs: titles.map((title) => ({ title })) });
const NESTED = { hosts: [{ apps: [logs("a", "b"), logs("c")] }, {}, { apps: [logs("d")] }] };

test.each([
  ["hosts.apps.logs", NESTED, "abcd"],
  ["$.hosts[*].apps[].logs[*]", NESTED, "abcd"],
  ["hosts[0].apps.logs", NESTED, "abc"],
  ["hosts.apps.logs[0]", NESTED, "acd"],
  ["hosts.apps.logs", { hosts: [] }, ""],
  ["logs", [logs("a"), logs("b")], "ab"],
])("each %s reaches every list on its way", (each, body, titles) => {
  expect(read(body, { each }).map(({ title }) => title)).toEqual([...titles]);
});

test("each that finds no list refuses the delivery", () => {
  expect(() => read(NESTED, { each: "hosts.aps.logs" })).toThrow("has no list where each points");
  expect(() => read({ a: { title: "T" } }, { each: "a" })).toThrow("has no list");
});
