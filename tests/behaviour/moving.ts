import { expect, test, vi } from "vitest";
import { addressKey } from "../../js/service/actor-names.ts";
import { ANN, DAY, HOUR, likes, MINUTE, SECOND } from "./world.ts";

/** `between` runs after each part. */
export async function exportAll(world, between = (_entries) => {}) {
  let { manifest, entries, cursor } = await world.ok("POST", "/v1/export");
  while (cursor) {
    const part = await world.ok("POST", "/v1/export", { cursor });
    entries.push(...part.entries);
    if (part.cursor === cursor) await world.advance(SECOND);
    cursor = part.cursor;
    await between(part.entries);
  }
  return { manifest, entries };
}

export const storedText = ({ entries }) =>
  entries
    .flatMap(({ name, head, records = [] }) => [
      btoa(encodeURI(name)),
      head ?? "",
      ...records.map(([, bytes]) => bytes),
    ])
    .map(atob)
    .join();

export function movingTests(world) {
  const part = (fields) => world.http("POST", "/v1/import", { file: "checksum", ...fields });

  async function wipe({ entries }) {
    for (const key of new Set(entries.map(({ kind, name }) => `${kind}:${name}`))) {
      if (key.startsWith("account:"))
        await world.ok("DELETE", `/v1/accounts/${key.slice("account:".length)}`);
    }
  }
  async function begin({ manifest }) {
    expect((await part({ manifest })).status).toBe(200);
    await world.advance(2 * SECOND);
  }
  async function load(entries) {
    for (const entry of entries) expect((await part({ entries: [entry] })).status).toBe(200);
  }
  async function finish() {
    await part({ isLast: true });
    await world.ok("DELETE", "/v1/hold");
    await world.advance(DAY);
  }

  test("accounts, topics and suppressions are listed whole, dormant ones too", async () => {
    const names = Array.from(
      { length: 12 },
      (_, number) => `${["é", "😀", "ｚ"][number % 3]}${number}`,
    );
    for (const name of names) {
      await world.update({ email: ANN }, name);
      await world.ok("POST", `/v1/topics/${name}/subscribers`, { account: "a" });
    }
    await world.advance(9 * DAY);
    await world.push(likes(1));
    await world.ok("PUT", "/v1/suppressions/Bo@example.com", { reason: "bounce" });
    await world.ok("PUT", `/v1/accounts/${ANN}/opt-out`);
    async function all(path, field) {
      const items = [];
      for (let after = ""; after !== null; ) {
        const page = await world.ok("GET", `${path}?${new URLSearchParams({ after, limit: "5" })}`);
        items.push(...page[field]);
        after = page.after;
      }
      return items;
    }
    expect((await all("/v1/all-accounts", "accounts")).sort()).toEqual([ANN, ...names].sort());
    expect((await all("/v1/topics", "topics")).sort()).toEqual(names.sort());
    expect(await all("/v1/suppressions", "suppressions")).toMatchObject([
      { emailHash: addressKey("bo@example.com"), reason: "bounce" },
    ]);
  });

  test("an account that changes while it is exported comes back as it was at one moment", async () => {
    await world.update({ policy: { minWait: "20m" } });
    const body = "x".repeat(1000);
    for (const first of [0, 3000]) await world.push(likes(3000, { body }, first));
    let changes = 0;
    const exported = await exportAll(world, async (entries) => {
      if (!entries.some(({ range }) => range) || entries.at(-1).head || changes === 3) return;
      await world.ok("POST", `/v1/accounts/${ANN}/cancel`, { ids: [`like-${changes}`] });
      await world.push(likes(1, {}, 6000 + changes++));
    });
    expect(changes).toBeGreaterThan(1);
    await wipe(exported);

    await begin(exported);
    await load(exported.entries);
    await finish();
    expect(world.counts()).toEqual([6000]);
    const titles = (await world.ok("GET", `/v1/accounts/${ANN}/export`)).events.map(
      ({ event }) => event.title,
    );
    expect(titles).toEqual(likes(6000, {}, changes).map(({ title }) => title));
  });

  test("an import sends nothing until its end, and can be begun again", async () => {
    world.mailbox.respond = () => Promise.reject(new Error("Down"));
    await world.push([
      ...likes(1),
      ...likes(2000, { account: "bo@example.com", body: "x".repeat(1000) }),
    ]);
    const exported = await exportAll(world);
    const frozen = world.mailbox.attempts.splice(0);
    await wipe(exported);
    world.mailbox.respond = () => {};

    await begin(exported);
    await load(exported.entries.slice(0, -1));
    await world.restart();
    await world.advance(10 * MINUTE);
    expect(world.mailbox.attempts).toEqual([]);
    expect((await world.http("DELETE", "/v1/hold")).status).toBe(409);
    expect((await world.http("POST", "/v1/export")).status).toBe(409);
    expect((await part({ file: "another", manifest: exported.manifest })).status).toBe(409);

    await begin(exported);
    await load(exported.entries);
    await finish();
    expect(world.mailbox.attempts).toHaveLength(2);
    expect(world.mailbox.attempts).toEqual(expect.arrayContaining(frozen));
    expect(await world.push(likes(1))).toMatchObject({ duplicates: 1 });
    expect((await part({ entries: exported.entries.slice(0, 1) })).status).toBe(400);
  });

  test("a backup is restored with sending held, and says who would be mailed again", async () => {
    await world.update({ policy: { minWait: "20m" } });
    await world.push(likes(1));
    const exported = await exportAll(world);
    await wipe(exported);

    const { warnings } = (await part({ manifest: exported.manifest })).body;
    expect(warnings).toEqual([expect.stringContaining("unsubscribed, bounced or been erased")]);
    await world.advance(2 * SECOND);
    await load(exported.entries);
    expect((await part({ isLast: true })).body.isHeld).toBe(true);
    await world.advance(DAY);
    expect([world.counts(), (await world.status()).pending]).toEqual([[], 1]);
  });

  test("a tenant or a schedule that is made during an export comes back whole", async () => {
    let cursor = JSON.stringify({ kind: "schedule", after: "", waiting: [] });
    const { manifest, entries } = await world.ok("POST", "/v1/export");
    await world.ok("PATCH", "/v1/schedules/web", {});
    while (cursor) {
      if (JSON.parse(cursor).kind === "account") {
        await world.ok("PUT", "/v1/tenants/rye", { from: "hi@rye.example" });
        await world.update({ tenant: "rye" });
      }
      const next = await world.ok("POST", "/v1/export", { cursor });
      entries.push(...next.entries);
      cursor = next.cursor;
    }
    await wipe({ entries });
    for (const path of ["schedules/web", "tenants/rye"]) await world.ok("DELETE", `/v1/${path}`);

    await begin({ manifest });
    await load(entries);
    await finish();
    await world.push(likes(1));
    expect(world.mailbox.sent[0].from).toContain("hi@rye.example");
    expect((await world.ok("GET", "/v1/schedules")).schedules).toMatchObject([{ name: "web" }]);
  });

  test("an account whose trouble the file's index lacks is among the failures", async () => {
    await world.push(likes(1, { account: "nobody" }));
    await world.advance(HOUR);
    const exported = await exportAll(world);
    await wipe(exported);
    await begin(exported);
    await load(exported.entries.filter(({ kind }) => kind !== "index"));
    await finish();
    expect((await world.ok("GET", "/v1/failures")).failures).toMatchObject([{ account: "nobody" }]);
  });

  test("an import overwrites nothing, whether it was there before or came meanwhile", async () => {
    await world.push(likes(1));
    const exported = await exportAll(world);
    expect((await part({ manifest: exported.manifest })).body.detail).toContain(
      `the account ${ANN}`,
    );
    expect((await world.ok("GET", "/v1/mailer")).heldSince).toBeNull();

    await wipe(exported);
    await begin(exported);
    await world.push(likes(2, {}, 10));
    expect((await part({ entries: exported.entries })).body.detail).toContain("during the import");
    expect((await world.status()).counters.accepted).toBe(2);
  });

  test("an unsubscribe that comes during an import joins those of the file", async () => {
    for (const account of ["old", "new"]) await world.update({ email: ANN }, account);
    await world.ok("PUT", "/v1/accounts/old/opt-out");
    const exported = await exportAll(world);
    await world.ok("DELETE", "/v1/accounts/old/opt-out");
    await wipe(exported);

    await begin(exported);
    await load(exported.entries.filter(({ kind }) => kind !== "address"));
    await world.ok("PUT", "/v1/accounts/new/opt-out");
    await load(exported.entries);
    await finish();
    for (const account of ["old", "new"]) await world.push(likes(1, { account }));
    await world.advance(HOUR);
    expect(world.mailbox.attempts).toEqual([]);
    for (const account of ["old", "new"])
      expect((await world.status(account)).counters.unsubscribed).toBe(1);
  });

  test("under the hold, an export waits for a send that had begun, and the hold moves with it", async () => {
    const sending = Promise.withResolvers();
    world.mailbox.respond = () => sending.promise;
    await world.http("POST", "/v1/events", likes(1));
    await expect.poll(() => world.mailbox.attempts.length).toBe(1);
    await world.http("PUT", "/v1/hold");
    vi.setSystemTime(Date.now() + 2 * SECOND);
    await world.http("PATCH", `/v1/accounts/${ANN}`, { locale: "de" });
    const cursor = JSON.stringify({ kind: "account", after: null, waiting: [[ANN, null]] });
    expect((await world.http("POST", "/v1/export", { cursor })).body).toEqual({
      entries: [],
      cursor,
    });
    sending.resolve();
    await world.advance(SECOND);

    const exported = await exportAll(world);
    await wipe(exported);
    await world.ok("DELETE", "/v1/hold");
    await begin(exported);
    await load(exported.entries);
    expect((await part({ isLast: true })).body.isHeld).toBe(true);
    await world.ok("DELETE", "/v1/hold");
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1]);
  });

  test("only the full token exports, imports or holds", async () => {
    await world.restart({ readToken: "read-token", sendToken: "send-token" });
    for (const token of ["read-token", "send-token"]) {
      for (const [method, path] of [
        ["POST", "export"],
        ["POST", "export/objects"],
        ["POST", "import"],
        ["PUT", "hold"],
      ]) {
        const { status } = await world.http(
          method,
          `/v1/${path}`,
          {},
          { authorization: `Bearer ${token}` },
        );
        expect(status, path).toBe(403);
      }
    }
  });
}
