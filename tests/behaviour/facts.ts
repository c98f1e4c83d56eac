import { expect, test } from "vitest";
import { ANN, HOUR, SECOND } from "./world.ts";

const reading = (key, value, fields = {}) => ({
  account: ANN,
  type: "reading",
  fact: { key, value },
  ...fields,
});
const ACCOUNT = `/v1/accounts/${ANN}`;

export function factTests(world) {
  test.each([
    [{ a: 1, b: [{ c: 2, d: 3 }] }, { b: [{ d: 3, c: 2 }], a: 1 }, 1],
    [null, null, 1],
    [1, "1", 0],
    [[1, 2], [2, 1], 0],
    [0.1 + 0.2, 0.3, 0],
    [{ a: null }, {}, 0],
    [false, 0, 0],
    [JSON.parse('{"__proto__":1}'), JSON.parse('{"__proto__":2}'), 0],
  ])("%j then %j counts %i as unchanged", async (first, second, unchanged) => {
    await world.push(reading("k", first));
    await world.restart();
    expect(await world.push(reading("k", second))).toEqual({
      accepted: 1,
      duplicates: 0,
      unchanged,
    });
    expect((await world.status()).streams.default.series.current).toBe(2 - unchanged);
    await world.advance(HOUR);
    expect(world.counts()).toHaveLength(2 - unchanged);
  });

  test("an integer too large to compare exactly gets a warning", async () => {
    const json = JSON.stringify([reading("a", 2 ** 53 - 1), reading("b", { offset: ["N"] })]);
    expect((await world.push(json.replace('"N"', "9007199254740993"))).warnings).toEqual([
      expect.stringMatching(/^\[1\]\.fact\.value .* send it as a string$/),
    ]);
  });

  test("a recap shows each fact once, and each group as one line", async () => {
    const actors = [
      "Ann",
      "Bo",
      ...Array.from({ length: 12 }, (_, index) => `Actor ${index}`),
      "Bo",
    ];
    await world.push([
      ...[4.1, 4.2, 4.2, 4.3].map((value) => reading("pump-3/pressure", value)),
      reading("pump-3/state", "running", { data: "x".repeat(5000) }),
      ...actors.map((actor) => ({
        account: ANN,
        group: "post/7",
        actor,
        title: "New likes on your post",
      })),
      ...["Cy", "Di"].map((actor) => ({
        account: ANN,
        group: "post/8",
        actor,
        title: "New replies",
      })),
    ]);
    const [{ text, html, count }] = world.mailbox.sent;
    expect(count).toBe(21);
    expect(text.match(/pump-3.*/g)).toEqual([
      "pump-3/pressure: 4.3 (changed 3 times)",
      "pump-3/state: running (changed once)",
    ]);
    expect(text.match(/New likes/g)).toHaveLength(1);
    expect(text).toContain("2 times · Cy and Di");
    expect(html).toContain("15 times · Ann, Bo and 12 others");
  });

  test("a fact's line has the title and link of its newest event", async () => {
    await world.push([
      reading("pump-3", "slow", { title: "Pump 3 is slow", url: "https://acme.example/old" }),
      reading("pump-3", "off", { title: "Pump 3 <stopped>", url: "https://acme.example/new" }),
    ]);
    const [{ text, html }] = world.mailbox.sent;
    expect(text).toContain(
      "pump-3: off (changed 2 times)\n  Pump 3 <stopped>\n  https://acme.example/new\n",
    );
    expect(html).toMatch(/href="https:\/\/acme.example\/new".*Pump 3 &lt;stopped&gt;/);
  });

  test("a recap of many hostile facts and groups stays small, and stays text", async () => {
    const markup = `<img src=x>${'"'.repeat(200)}`;
    await world.push(
      Array.from({ length: 900 }, (_, index) => ({
        account: ANN,
        title: markup,
        actor: markup + index,
        type: `${index % 100}`.padEnd(128, '"'),
        ...[{ group: `g${index % 150}` }, { fact: { key: index + markup, value: { markup } } }, {}][
          index % 3
        ],
      })),
    );
    const [{ text, html }] = world.mailbox.sent;
    expect(new TextEncoder().encode(html + text).length).toBeLessThan(55_000);
    expect(html).not.toContain("<img");
    expect(text).toMatch(/… and \d+ events of \d+ more kinds/);
  });

  test("facts and status are read singly and in bulk", async () => {
    await world.push(["pump/a", "pump/b", "pump/c", "valve"].map((key) => reading(key, { key })));
    expect(await world.ok("GET", `${ACCOUNT}/facts/pump/b`)).toEqual({
      key: "pump/b",
      value: { key: "pump/b" },
      changedAt: new Date().toISOString(),
    });
    expect((await world.http("GET", `${ACCOUNT}/facts/pump%2Fb`)).status).toBe(200);
    expect((await world.http("GET", `${ACCOUNT}/facts/pump`)).status).toBe(404);

    const keysOf = ({ facts }) => facts.map(({ key }) => key);
    const first = await world.ok("GET", `${ACCOUNT}/facts?prefix=pump/&limit=2`);
    const second = await world.ok(
      "GET",
      `${ACCOUNT}/facts?prefix=pump/&limit=2&after=${first.after}`,
    );
    expect([keysOf(first), keysOf(second), second.after]).toEqual([
      ["pump/a", "pump/b"],
      ["pump/c"],
      null,
    ]);

    const { accounts } = await world.ok(
      "GET",
      `/v1/facts?account=${ANN}&account=nobody&key=valve&key=none`,
    );
    expect([keysOf(accounts[ANN]), accounts.nobody]).toEqual([["valve"], null]);
    expect(await world.ok("GET", `/v1/status?account=${ANN}&account=nobody`)).toMatchObject({
      accounts: { [ANN]: { counters: { emailed: 4 } }, nobody: null },
    });
  });

  test("reads wait for no send in flight", async () => {
    let duringSend = [];
    world.mailbox.respond = async () => {
      duringSend = [
        await world.http("GET", ACCOUNT),
        await world.http("GET", `${ACCOUNT}/facts/k`),
      ];
    };
    await world.push(reading("k", 7));
    expect(duringSend.map(({ body }) => body)).toMatchObject([
      { streams: { default: { reason: "sending" } } },
      { value: 7 },
    ]);
  });

  test("1,000 updates are one evaluation, and a rule notifies when it turns true", async () => {
    const overpressure = {
      title: "Pump 3 is over pressure",
      when: {
        all: [
          { fact: "pressure", op: ">", value: 900 },
          { not: { fact: "mode", op: "==", value: { test: true } } },
        ],
      },
    };
    await world.update({ streams: { default: { muted: true } }, rules: { overpressure } });
    await world.push([
      reading("mode", "live"),
      ...Array.from({ length: 1000 }, (_, value) => reading("pressure", value)),
    ]);
    await world.advance(SECOND);
    await world.push(reading("pressure", 950));
    await world.advance(HOUR);

    expect(world.mailbox.sent).toMatchObject([{ subject: overpressure.title, stream: "rules" }]);
    expect(world.mailbox.sent[0].text).toContain("pressure: 999\nmode: live");
    expect((await world.status()).counters).toMatchObject({
      evaluations: 2,
      accepted: 1003,
      muted: 1002,
      emailed: 1,
    });
    expect(await world.ok("GET", `${ACCOUNT}/rules`)).toEqual({
      rules: { overpressure: { ...overpressure, holds: true } },
    });

    await world.update({ rules: { overpressure: null } });
    expect(await world.ok("GET", `${ACCOUNT}/rules`)).toEqual({ rules: {} });
  });

  test.each([
    [{ fact: "p", op: "=>", value: 1 }, "rules.r.when.op"],
    [{ fact: "p", op: ">", value: "1" }, "rules.r.when.value"],
    [{ fact: "p", op: "==" }, "rules.r.when.value"],
    [{ all: [] }, "rules.r.when.all"],
    [{ any: [{ not: "p > 1" }] }, "rules.r.when.any.0.not"],
    [{ all: [], any: [] }, "rules.r.when"],
    ["p > 1", "rules.r.when"],
  ])("the condition %j is refused by name", async (when, field) => {
    const { status, body } = await world.http("PATCH", ACCOUNT, {
      email: ANN,
      rules: { r: { when } },
    });
    expect([status, body.field]).toEqual([400, field]);
    expect(await world.storedRecords()).toBe(0);
  });

  test.each(['{"key":"k"}', '{"key":"k","value":1e999}'])(
    "the fact %s is refused",
    async (fact) => {
      const { status, body } = await world.http(
        "POST",
        "/v1/events",
        `{"account":"a","type":"t","fact":${fact}}`,
      );
      expect([status, body.field]).toEqual([400, "fact.value"]);
    },
  );
}
