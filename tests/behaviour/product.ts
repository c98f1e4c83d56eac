import { expect, test } from "vitest";
import { alert, alertGroup, SECRET, withToken } from "../sources/deliveries.ts";
import { ANN, DAY, HOUR, likes, MINUTE, SECOND, SETTINGS } from "./world.ts";

const BIRCH = {
  from: "Birch <hello@birch.example>",
  replyTo: "help@birch.example",
  locale: "de",
  templates: { subject: "[{{ tenant.id }}] {{ account.data.name }}: {{ count }}" },
};

export function tenantTests(world) {
  const last = () => world.mailbox.sent.at(-1);
  const preview = (request) => world.ok("POST", "/v1/preview", request);

  test("a tenant's sender, template and language apply to its mail and its pages", async () => {
    await world.ok("PUT", "/v1/tenants/birch", BIRCH);
    await world.update({ tenant: "birch", data: { name: "Ann" } });
    await world.push([...likes(2), { account: "bo@example.com", title: "Plain" }]);
    const [own, plain] = world.mailbox.sent.toSorted((a, b) => a.to.localeCompare(b.to));
    expect(own).toMatchObject({
      from: BIRCH.from,
      replyTo: BIRCH.replyTo,
      subject: "[birch] Ann: 2",
    });
    expect([plain.from, plain.subject, plain.replyTo]).toEqual([SETTINGS.from, "Plain", undefined]);
    for (const html of [own.html, (await world.http("GET", own.link)).text])
      expect(html).toMatch(/<html lang="de".*>Birch</s);
    await world.update({ locale: "ar_eg" });
    expect((await world.http("GET", own.link)).text).toContain('lang="ar-EG" dir="rtl"');

    await world.advance(2 * MINUTE);
    const { accounts } = await world.ok("GET", "/v1/accounts?tenant=birch");
    expect(accounts.map(({ account }) => account)).toEqual([ANN]);
  });

  test("the account's policy outranks its tenant's, and an edit applies within a minute", async () => {
    await world.ok("PUT", "/v1/tenants/birch", { policy: { minWait: "5m", maxWait: "20m" } });
    const { policy } = await world.update({ tenant: "birch", policy: { maxWait: "10m" } });
    expect(policy).toMatchObject({ minWait: "5m", maxWait: "10m" });
    await world.restart();
    await world.push(likes(1));
    expect((await world.status()).streams.default.reason).toBe("min-wait");
    await world.ok("DELETE", "/v1/tenants/birch");
    await world.advance(MINUTE);
    expect((await world.status()).policy.minWait).toBe("0s");
    expect((await world.http("GET", "/v1/tenants/birch")).status).toBe(404);
  });

  test("a broken template is refused with its line, and the old one stays", async () => {
    await world.ok("PUT", "/v1/tenants/birch", BIRCH);
    const { status, body } = await world.http("PUT", "/v1/tenants/birch", {
      templates: { html: "<p>\n{{ count | shout }}" },
    });
    expect([status, body.field, body.detail]).toEqual([
      400,
      "templates.html",
      expect.stringContaining("line:2"),
    ]);
    expect(await world.ok("GET", "/v1/tenants/birch")).toEqual(BIRCH);
  });

  test("unsubscribing stops one tenant's mail, and a bounce stops both", async () => {
    const accounts = ["birch", "cedar"];
    for (const tenant of accounts) await world.update({ tenant, email: ANN }, tenant);
    const post = async () => {
      await world.push(accounts.map((account) => ({ account, title: "Hello" })));
      await world.advance(HOUR);
      return world.mailbox.sent.splice(0).map(({ account }) => account);
    };
    await world.ok("PUT", "/v1/accounts/birch/opt-out");
    expect(await post()).toEqual(["cedar"]);
    await world.ok("PUT", `/v1/suppressions/${ANN}`, { reason: "bounce" });
    expect(await post()).toEqual([]);
  });

  test("a preview is what would be sent, and sends nothing", async () => {
    await world.ok("PUT", "/v1/tenants/birch", BIRCH);
    await world.update({ tenant: "birch", data: { name: "Ann" }, policy: { minWait: "5m" } });
    await world.push(likes(30));
    const { email } = await preview({ account: ANN });
    const chat = await preview({ events: likes(30), channel: "slack", locale: "ja" });
    const tried = await preview({ events: likes(2), templates: { subject: "{{ count }} new" } });
    expect([JSON.stringify(chat.payload), tried.email.subject, world.counts()]).toEqual([
      expect.stringContaining("件"),
      "2 new",
      [],
    ]);
    await world.advance(HOUR);
    const withoutLinks = (text) => text.replace(/https:\S+/g, "");
    expect([email.subject, withoutLinks(email.text)]).toEqual([
      last().subject,
      withoutLinks(last().text),
    ]);
    expect((await world.http("POST", "/v1/preview", { account: ANN })).status).toBe(409);
  });

  test("staging lets listed domains through, redirects or withholds the rest, and says so", async () => {
    const post = (name) =>
      world.push(
        ["example.com", "Team.example"].map((domain) => ({
          account: `${name}@${domain}`,
          title: "Hello",
        })),
      );
    await world.restart({
      config: { staging: { to: "qa@team.example", domains: ["team.example"] } },
    });
    await post("ann");
    expect(
      world.mailbox.sent
        .splice(0)
        .map(({ to }) => to)
        .sort(),
    ).toEqual(["ann@Team.example", "qa@team.example"]);
    expect((await world.status()).staging).toContain("goes to qa@team.example");
    await world.restart({ config: { staging: { domains: ["team.example"] } } });
    await post("bo");
    expect([
      world.mailbox.sent.map(({ to }) => to),
      (await world.status("bo@example.com")).counters.failed,
    ]).toEqual([["bo@Team.example"], 1]);
  });

  test("mail about one group, or one alert, threads", async () => {
    const sources = { alerts: { kind: "alertmanager", secret: SECRET, account: ANN } };
    await world.restart({ config: { threads: true, sources } });
    const send = async (post) => {
      await post();
      await world.advance(HOUR);
      return [last().subject, last().headers.References];
    };
    const plan = await send(() => world.push(likes(1, { group: "Q3 plan" })));
    expect(plan).toEqual(["Q3 plan", expect.stringMatching(/^<\w+@acme.example>$/)]);
    expect(await send(() => world.push(likes(3, { group: "Q3 plan" }, 1)))).toEqual(plan);
    expect(
      (await send(() => world.push([...likes(1, { group: "Q3 plan" }, 4), ...likes(1, {}, 5)])))[1],
    ).toBeUndefined();

    const report = (status) => {
      const { body, headers } = withToken(alertGroup(alert("db-1", { status })));
      return send(() => world.http("POST", "/v1/webhooks/alerts", body, headers));
    };
    const firing = await report("firing");
    expect(firing[1]).toMatch(/^<\w+@/);
    expect(firing[1]).not.toBe(plan[1]);
    expect(await report("resolved")).toEqual(firing);
  });
}

export function seenTests(world) {
  const mark = async (marks) => (await world.ok("POST", `/v1/accounts/${ANN}/seen`, marks)).seen;
  const pending = async (query = "") => world.ok("GET", `/v1/accounts/${ANN}/pending${query}`);

  test("pending events are listed, and those marked by id, group, type or time are not emailed", async () => {
    await world.update({ policy: { minWait: "5m" } });
    await world.push([
      ...likes(2),
      ...likes(2, { group: "post" }, 2),
      ...likes(2, { type: "follow", stream: "people" }, 4),
    ]);
    const page = await pending("?limit=3");
    const ids = [...page.events, ...(await pending(`?from=${page.next}`)).events].map(
      ({ event }) => event.id,
    );
    expect(ids).toEqual(likes(6).map(({ id }) => id));
    const until = new Date().toISOString();
    await world.advance(SECOND);
    await world.push(likes(1, {}, 6));

    expect([
      await mark({ ids: ["like-0"] }),
      await mark({ groups: ["post"] }),
      await mark({ types: ["follow"] }),
      await mark({ until }),
    ]).toEqual([1, 2, 2, 1]);
    await world.push(likes(1, { group: "post" }, 7));
    await world.advance(HOUR);
    expect(world.mailbox.sent.map(({ text }) => text.match(/Like \d/g).sort())).toEqual([
      ["Like 6", "Like 7"],
    ]);
    expect((await world.status()).counters).toMatchObject({ accepted: 8, seen: 6, emailed: 2 });
    expect((await world.ok("GET", `/v1/accounts/${ANN}/events/like-0`)).state).toBe("seen");
  });

  test("a mark that comes before its event, and before its account, still counts, and is not kept", async () => {
    expect(await mark({ ids: ["like-0", "like-1"] })).toBe(0);
    await world.push(likes(1));
    await world.advance(HOUR);
    await world.push(likes(1, {}, 1));
    expect(world.mailbox.sent.map(({ subject }) => subject)).toEqual(["Like 1"]);
    await world.advance(9 * DAY);
    expect(await world.storedRecords()).toBe(0);
  });

  test("a mark also withdraws mail that is waiting to be retried", async () => {
    world.mailbox.respond = () => Promise.reject(new Error("Down"));
    await world.push(likes(2));
    expect(await mark({ all: true })).toBe(2);
    world.mailbox.respond = () => {};
    await world.advance(HOUR);
    expect([
      world.counts(),
      (await world.ok("GET", `/v1/accounts/${ANN}/emails`)).emails[0].state,
    ]).toEqual([[], "seen"]);
  });

  test("the bell comes first, and mail carries only what was missed", async () => {
    await world.update({
      destinations: { bell: { channel: "feed" }, email: { policy: { minWait: "10m" } } },
    });
    const { token } = await world.ok("POST", `/v1/accounts/${ANN}/feed-token`);
    const call = async (method, path, body) =>
      world.http(method, path, body, { authorization: `Bearer ${token}` });
    await world.push(likes(1));
    await world.advance(2 * MINUTE);
    await world.push(likes(30, {}, 1));
    await world.advance(5 * MINUTE);
    const { items, unseen } = (await call("GET", "/v1/feed")).body;
    expect([items.map(({ total }) => total), items[0].kinds[0].count, unseen]).toEqual([
      [30, 1],
      30,
      2,
    ]);
    expect((await call("POST", "/v1/feed/seen", { ids: [items[0].id] })).body).toEqual({
      unseen: 1,
    });
    await world.advance(30 * MINUTE);
    expect([world.counts(), (await world.status()).counters.seen]).toEqual([[1], 30]);

    await world.advance(91 * DAY);
    expect(await world.storedRecords()).toBe(1);
  });

  test("the recipe for mentions: soon, unless they read it, and not at night", async () => {
    const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString().slice(11, 16);
    await world.update({
      streams: { mentions: { policy: { minWait: "2m", maxWait: "2m" } } },
      quietHours: { from: inHours(2), to: inHours(10) },
    });
    const mention = (number) => world.push(likes(1, { stream: "mentions" }, number));
    await mention(0);
    await mention(1);
    await mark({ ids: ["like-0"] });
    await world.advance(2 * MINUTE);
    expect(world.mailbox.sent.map(({ subject }) => subject)).toEqual(["Like 1"]);
    await world.advance(3 * HOUR);
    await mention(2);
    await world.advance(HOUR);
    expect((await world.status()).streams.mentions.reason).toBe("quiet-hours");
  });
}
