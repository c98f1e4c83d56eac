// A list or a record that is too long is refused before any of its entries is checked.
import { expect, test } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { SETTINGS } from "../behaviour/world.ts";

// Each entry is wrong too, so the complaint shows which was checked first.
const list = (length) => Array(length).fill(false);
const record = (length) => Object.fromEntries(list(length).map((value, n) => [`k${n}`, value]));

test("counts are checked first, on every route", async (t) => {
  const sumbucket = await createSumbucket({ ...SETTINGS, data: ":memory:", send() {} });
  t.onTestFinished(() => sumbucket.close());
  const account = (body) => ["PATCH", "accounts/ann", body];
  const comparisons = Array(201).fill({ fact: "a", op: "==", value: 1 });
  for (const [[method, path, body], detail] of [
    [account({ streams: record(201) }), "streams must be at most 200 entries"],
    [account({ rules: record(2001) }), "rules must be at most 2000 entries"],
    [account({ destinations: record(101) }), "destinations must be at most 100 entries"],
    [account({ mutedTypes: list(101) }), "mutedTypes must be at most 100 items"],
    [account({ streams: { a: { policy: record(101) } } }), "streams.a.policy must be at most 100"],
    [account({ destinations: { a: { streams: list(101) } } }), "a.streams must be at most 100"],
    [account({ rules: { a: { when: { all: [...comparisons, 0] } } } }), "at most 200 parts"],
    [["PUT", "tenants/acme", { policy: record(101) }], "policy must be at most 100 entries"],
    [["POST", "preview", { events: list(10_001) }], "events must be at most 10000 items"],
    [["PATCH", "schedules/web", { floor: record(101) }], "floor must be at most 100 entries"],
    [["PATCH", "schedules/web", { plan: { threads: record(101) } }], "threads must be at most 100"],
    [["PUT", "tenants/acme", { messages: { de: record(401) } }], "de must be at most 400 entries"],
    [
      ["POST", "import", { entries: Array(31).fill({ records: list(5000) }) }],
      "150000 entries in all",
    ],
  ]) {
    const headers = { authorization: `Bearer ${SETTINGS.token}` };
    const response = await sumbucket.fetch(
      new Request(`${SETTINGS.url}/v1/${path}`, { method, headers, body: JSON.stringify(body) }),
    );
    expect(await response.json()).toMatchObject({
      status: 400,
      detail: expect.stringContaining(detail),
    });
  }
});
