// Several replicas in one process, in real time.
import { once } from "node:events";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { createSumbucket } from "../../js/apps/node/index.ts";
import { ANN, likes, SETTINGS } from "../behaviour/world.ts";
import { eventually } from "../e2e/processes.ts";
import { range, SHORT_LEASE_MS } from "../e2e/service.ts";
import { startProxy } from "./proxy.ts";
import { HAS_POSTGRES, usePostgres } from "./server.ts";

async function startReplica(t, database, options = {}) {
  const replica = await createSumbucket({ ...SETTINGS, database, send() {}, ...options });
  t.onTestFinished(() => replica.close());
  return replica;
}

const total = (items, field) => items.reduce((sum, item) => sum + item[field], 0);

describe.skipIf(!HAS_POSTGRES).concurrent("replicas on PostgreSQL", () => {
  const server = usePostgres();
  beforeAll(() => void vi.stubEnv("SUMBUCKET_TEST_LEASE_MS", String(SHORT_LEASE_MS)));
  function startThree(t, options) {
    const { database } = server.newSchema();
    return Promise.all(range(0, 3).map(() => startReplica(t, database, options)));
  }

  test("one that is cut off gives its send up before another takes it over", async (t) => {
    const { database } = server.newSchema();
    const proxy = await startProxy(t, database);
    const story = [];
    const cutOff = await startReplica(t, proxy.database, {
      async send({ key }, { signal }) {
        story.push(["begun", key]);
        await once(signal, "abort");
        story.push(["given up", key]);
      },
    });
    await cutOff.push(likes(1));
    await eventually(() => expect(story).toHaveLength(1));
    // It holds the account's lock when it goes silent, and the server never sees it close.
    proxy.atCommit = "go silent";
    const unanswered = cutOff.push(likes(1, {}, 1)).catch((error) => error.code);
    await eventually(() => expect(proxy.isSilent).toBe(true));

    const other = await startReplica(t, database, {
      send: ({ key }) => story.push(["taken over", key]),
    });
    await eventually(async () => expect((await other.status(ANN)).counters.emailed).toBe(1));
    const [[, key]] = story;
    expect(story).toEqual(["begun", "given up", "taken over"].map((step) => [step, key]));
    proxy.heal();
    expect(await unanswered).toBe("overloaded");
    expect(await cutOff.push(likes(2))).toMatchObject({ accepted: 1, duplicates: 1 });
  });

  test("a send that outlasts its first lease stays with its replica", async (t) => {
    const attempts = [];
    const replicas = await startThree(t, {
      async send(_, { attempt }) {
        attempts.push(attempt);
        await new Promise((resolve) => setTimeout(resolve, SHORT_LEASE_MS + 2000));
      },
    });
    await replicas[0].push(likes(1));
    await eventually(async () => expect((await replicas[1].status(ANN)).pending).toBe(0));
    expect(attempts).toEqual([1]);
  });

  test("the same events, posted to all at once, are counted and mailed once", async (t) => {
    const sent = [];
    const replicas = await startThree(t, { send: (email) => sent.push(email) });
    const accounts = range(0, 40).map((number) => `u${number}@example.com`);
    const batches = range(0, 10).map((batch) =>
      accounts.flatMap((account) => likes(3, { account }, batch * 3)),
    );
    // In opposite orders too, which would deadlock if locks were taken as they come.
    const replies = await Promise.all(
      replicas.flatMap((replica, index) =>
        batches.map((batch) => replica.push(index % 2 ? batch.toReversed() : batch)),
      ),
    );
    expect([total(replies, "accepted"), total(replies, "duplicates")]).toEqual([1200, 2400]);
    await eventually(async () => {
      await Promise.all(accounts.map((account, index) => replicas[index % 3].flush(account)));
      expect(total(sent, "count")).toBe(1200);
    });
    expect(new Set(sent.map(({ key }) => key)).size).toBe(sent.length);
  });

  test("a topic that all publish to gives each subscriber each event once", async (t) => {
    const replicas = await startThree(t);
    const accounts = range(0, 60).map((number) => `u${number}@example.com`);
    await replicas[0].subscribe(
      "news",
      accounts.map((account) => ({ account })),
    );
    await Promise.all(
      replicas.map(async (replica) => {
        for (const id of range(0, 10))
          await replica.publish("news", { id: `${id}`, title: "News" });
      }),
    );
    await eventually(async () => {
      const statuses = Object.values((await replicas[1].statusOfAll(accounts)).accounts);
      expect(statuses.map((status) => status?.counters.accepted)).toEqual(Array(60).fill(10));
    });
  });

  test("what one has cached does not outlive another's erasure", async (t) => {
    const [a, b] = await startThree(t);
    // With no address nothing wakes, so the new account has had as many commits as the old.
    const event = (id, value) => ({ account: "u1", id, type: "t", fact: { key: "k", value } });
    await a.push(event("first", 1));
    await b.erase("u1");
    await b.push(event("second", 2));
    expect((await a.fact("u1", "k")).value).toBe(2);
    expect(await a.push([event("first", 1), event("second", 2)])).toMatchObject({
      accepted: 1,
      duplicates: 1,
    });
  });

  test.for([
    ["lose reply", { accepted: 0, duplicates: 3 }],
    ["lose request", { accepted: 3, duplicates: 0 }],
  ])("after the network's '%s' at a commit, a retry counts once", async ([fate, retried], t) => {
    const proxy = await startProxy(t, server.newSchema().database);
    const sent = [];
    const replica = await startReplica(t, proxy.database, { send: (email) => sent.push(email) });
    proxy.atCommit = fate;
    await expect(replica.push(likes(3))).rejects.toMatchObject({ notStored: [0, 1, 2] });
    expect(await replica.push(likes(3))).toMatchObject(retried);
    await eventually(async () => expect((await replica.status(ANN)).pending).toBe(0));
    expect(sent.map(({ count }) => count)).toEqual([3]);
  });

  test("what one cached for a commit that was lost does not pass for another's commit", async (t) => {
    const { database } = server.newSchema();
    const proxy = await startProxy(t, database);
    const [a, b] = await Promise.all([startReplica(t, proxy.database), startReplica(t, database)]);
    const event = (id) => ({ account: "u1", id, type: "t" });
    await a.push(event("first"));
    proxy.atCommit = "lose request";
    await expect(a.push(event("lost"))).rejects.toMatchObject({ code: "overloaded" });
    await b.push(event("other"));
    expect(await a.push(event("lost"))).toMatchObject({ accepted: 1 });
    expect(await a.push(event("other"))).toMatchObject({ duplicates: 1 });
  });

  test("they share one rate of sending", async (t) => {
    const sentAtMs = [];
    const config = { sendsPerSecond: 10 };
    const replicas = await startThree(t, { config, send: () => sentAtMs.push(Date.now()) });
    const startMs = Date.now();
    await Promise.all(
      range(0, 30).map((n) => replicas[n % 3].push({ account: `u${n}@example.com`, title: "Hi" })),
    );
    await eventually(() => expect(sentAtMs).toHaveLength(30));
    // The pacer lets a send go 100 ms early.
    for (const [n, atMs] of sentAtMs.entries())
      expect(atMs - startMs).toBeGreaterThanOrEqual((n - 1) * 100);
  });

  test("one that closes leaves its waiting recap to another, which nobody calls", async (t) => {
    const { database } = server.newSchema();
    const config = { policy: { minWait: "3s" } };
    const sent = [];
    const leaving = await startReplica(t, database, { config });
    await startReplica(t, database, { config, send: (email) => sent.push(email.count) });
    await leaving.push(likes(4));
    await leaving.close();
    await eventually(() => expect(sent).toEqual([4]));
  });
});
