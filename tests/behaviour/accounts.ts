import { expect, test } from "vitest";
import { ANN, DAY, HOUR, likes, MINUTE } from "./world.ts";

export function accountTests(world) {
  test("asking about an unknown account writes nothing", async () => {
    expect((await world.http("GET", "/v1/accounts/nobody")).status).toBe(404);
    expect((await world.http("POST", "/v1/accounts/nobody/flush")).status).toBe(404);
    expect((await world.http("DELETE", "/v1/accounts/nobody")).status).toBe(204);
    expect(await world.storedRecords()).toBe(0);
  });

  test("an account adopts an address once, and only PATCH changes it", async () => {
    const { warnings } = await world.push({ account: "u/42 é%", title: "Kept" });
    expect(warnings[0]).toMatch(/No email address for "u\/42 é%"/);
    expect((await world.status("u/42 é%")).streams.default).toMatchObject({
      reason: "no-address",
      nextSendAt: null,
    });

    await world.push({ account: "u/42 é%", title: "Adopts", email: `Ann <${ANN}>` });
    await world.push({ account: "u/42 é%", title: "Ignored", email: "other@example.com" });
    await world.advance(HOUR);
    expect(world.mailbox.sent.map(({ to, count }) => [to, count])).toEqual([
      [ANN, 2],
      [ANN, 1],
    ]);
  });

  test("an account's policy overrides the deployment's, setting by setting", async () => {
    await world.restart({ config: { policy: { maxWait: "10m" } } });
    const { policy } = await world.update({ policy: { minWait: "2m" } });
    expect(policy).toMatchObject({ emailCost: "5m", maxWait: "10m", minWait: "2m" });
    await world.push(likes(1));
    await world.advance(2 * MINUTE - 1);
    expect(world.counts()).toEqual([]);
    await world.advance(1);
    expect(world.counts()).toEqual([1]);
    expect((await world.update({ policy: null })).policy.minWait).toBe("0s");
  });

  test("the series rolls over by itself, and is dropped after 15 empty minutes", async () => {
    await world.push(likes(10));
    await world.advance(MINUTE);
    await world.push(likes(30, {}, 10));
    await world.advance(MINUTE);
    expect((await world.status()).streams.default.series).toEqual({
      samples: [10, 30],
      current: 0,
      speed: 10,
      acceleration: 5,
    });
    await world.advance(15 * MINUTE);
    expect((await world.status()).streams.default).toMatchObject({
      rate: 0,
      series: { samples: [] },
    });
  });

  test("an idle account ends up storing nothing, and is found again by its next event", async () => {
    await world.push(likes(3));
    await world.advance(7 * DAY);
    expect(await world.storedRecords()).toBe(0);
    await world.push(likes(1));
    expect(world.counts()).toEqual([3, 1]);
    expect(world.mailbox.sent[0].key).not.toBe(world.mailbox.sent[1].key);
  });

  test("DELETE erases pending events and ids", async () => {
    await world.push(likes(1));
    await world.push(likes(5, {}, 1));
    await world.ok("DELETE", `/v1/accounts/${ANN}`);
    // What is left is one record of the service's totals, which name nobody.
    expect(await world.storedRecords()).toBe(1);
    expect(await world.ok("GET", "/v1/accounts")).toEqual({ accounts: [], matches: 0 });
    expect((await world.push(likes(2))).accepted).toBe(2);
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1, 2]);
  });

  test("damaged state is an error that other accounts do not feel, until DELETE clears it", async () => {
    await world.push(likes(1));
    await world.corruptHead(`account:${ANN}`);
    await world.advance(MINUTE);
    const { status, body } = await world.http("POST", "/v1/events", [
      { account: "bo@example.com", title: "Fine" },
      ...likes(1, {}, 1),
    ]);
    expect(status).toBe(500);
    expect(body).toMatchObject({ code: "damaged", accepted: 1, notStored: [1] });
    expect((await world.http("GET", `/v1/accounts/${ANN}`)).body.detail).toMatch(/head record/);

    await world.ok("DELETE", `/v1/accounts/${ANN}`);
    expect((await world.push(likes(1))).accepted).toBe(1);
  });

  test("emails are listed newest first, in pages", async () => {
    for (let number = 0; number < 3; number++) {
      await world.push(likes(number + 1, { id: undefined }));
      await world.advance(HOUR);
    }
    const first = await world.ok("GET", `/v1/accounts/${ANN}/emails?limit=2`);
    const second = await world.ok(
      "GET",
      `/v1/accounts/${ANN}/emails?limit=2&before=${first.before}`,
    );
    expect([...first.emails, ...second.emails].map((email) => email.count)).toEqual([3, 2, 1]);
    expect(second.before).toBeNull();

    const page = await world.ok("GET", `/v1/accounts/${ANN}/emails/3/events?from=1&limit=1`);
    expect(page).toMatchObject({ events: [{ index: 1, event: { title: "Like 1" } }], next: 2 });
  });

  test("a search finds a changed address at once, and no longer the old one", async () => {
    const found = async (search) =>
      (await world.ok("GET", `/v1/accounts?search=${search}`)).matches;
    await world.push({ account: "u1", email: "former@example.com", title: "Hello" });
    await world.advance(120_000);
    await world.update({ email: "present@example.com" }, "u1");
    expect([await found("former"), await found("present")]).toEqual([0, 1]);
    await world.update({ email: null }, "u1");
    expect(await found("present")).toBe(0);
  });

  test("events export as a trace, each stream apart, with types kept as text", async () => {
    const seconds = Date.now() / 1000;
    await world.push({ account: ANN, type: "=1+1" });
    await world.advance(1500);
    await world.push([
      { account: ANN, type: "a,b" },
      { account: ANN, stream: "social", title: "Untyped", level: "error", actor: "Bo", group: "g" },
    ]);
    const trace = async (path) =>
      (await world.http("GET", `/v1/accounts/${ANN}${path}`)).text.split("\n");
    const firstRows = [
      "time,account,type,title,level,actor,group",
      `${seconds},${ANN},"'=1+1",,,,`,
    ];
    expect(await trace("/trace")).toEqual([
      ...firstRows,
      `${seconds + 1.5},${ANN},"a,b",,,,`,
      `${seconds + 1.5},${ANN}/social,,Untyped,error,Bo,g`,
      "",
    ]);
    expect(await trace("/emails/1/trace")).toEqual([...firstRows, ""]);
  });

  test("a trace of many pages holds every event", async () => {
    for (let request = 0; request < 3; request++) {
      await world.push(likes(2000, { body: "x".repeat(1000) }, request * 2000));
    }
    const { text } = await world.http("GET", `/v1/accounts/${ANN}/trace`);
    expect(text.trim().split("\n")).toHaveLength(6001);
  });
}
