import { expect, test } from "vitest";
import { ANN, DAY, HOUR, likes, MINUTE } from "./world.ts";

const ONE_CLICK = "List-Unsubscribe=One-Click";
const SAVE = { action: "save", every: "event", timeZone: "UTC" };

export function recipientTests(world) {
  const open = (url) => world.http("GET", url, undefined, { authorization: "" });
  async function submit(url, form) {
    const response = await world.http("POST", url, String(new URLSearchParams(form)), {
      authorization: "",
      "content-type": "application/x-www-form-urlencoded",
    });
    await world.advance(0);
    return response;
  }
  async function firstEmail(fields = {}) {
    await world.push(likes(1, fields));
    const { headers, text } = world.mailbox.sent.at(-1);
    return {
      headers,
      text,
      unsubscribe: headers["List-Unsubscribe"]?.slice(1, -1),
      preferences: /https:\S+\/p\/\S+/.exec(text)?.[0],
    };
  }
  const changes = () => world.mailbox.changes.map(({ type }) => type);

  test("an unsubscribe link that is too long for a header line is in the footer only", async () => {
    await world.push({ account: "名".repeat(256), email: ANN, title: "Hello" });
    const [{ headers, text }] = world.mailbox.sent;
    expect(Object.keys(headers).filter((name) => name.startsWith("List-"))).toEqual([]);
    expect((await submit(/https:\S+\/u\/\S+/.exec(text)[0], ONE_CLICK)).status).toBe(200);
  });

  test("one click unsubscribes, withdraws what is pending, and tells the app once", async () => {
    const { headers, text, unsubscribe } = await firstEmail();
    expect(headers["List-Unsubscribe-Post"]).toBe(ONE_CLICK);
    expect(text).toContain(unsubscribe);
    world.mailbox.respond = () => Promise.reject(new Error("down"));
    await world.push(likes(2, { stream: "frozen" }, 1));
    await world.push(likes(3, { stream: "frozen" }, 3));

    expect((await submit(unsubscribe, ONE_CLICK)).status).toBe(200);
    expect((await submit(unsubscribe, ONE_CLICK)).status).toBe(200);
    world.mailbox.respond = () => {};
    await world.push(likes(1, { urgent: true }, 6));
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1]);
    expect(await world.status()).toMatchObject({
      pending: 0,
      counters: { accepted: 7, emailed: 1, unsubscribed: 6 },
    });
    expect(world.mailbox.changes).toMatchObject([
      { type: "recipient.unsubscribed", data: { account: ANN, email: ANN } },
    ]);
  });

  test("opening the links changes nothing, and each serves its own purpose alone", async () => {
    const { unsubscribe, preferences } = await firstEmail();
    expect(await open(unsubscribe)).toMatchObject({
      status: 200,
      text: expect.stringContaining(ANN),
    });
    expect((await open(`${preferences}?action=unsubscribe`)).status).toBe(200);
    const recap = world.mailbox.sent[0].link;
    for (const url of [recap.replace("/r/", "/u/"), unsubscribe.replace("/u/", "/p/")]) {
      expect((await submit(url, { action: "unsubscribe" })).status).toBe(404);
    }
    await world.push(likes(1, { stream: "next" }, 1));
    expect(world.counts()).toEqual([1, 1]);
    expect(changes()).toEqual([]);
  });

  test.each([
    ["idle clean-up", () => world.advance(30 * DAY)],
    ["DELETE", () => world.ok("DELETE", `/v1/accounts/${ANN}`)],
  ])("a link works after %s, and so does the choice", async (_, happen) => {
    const { unsubscribe, preferences } = await firstEmail();
    await happen();
    await submit(unsubscribe, ONE_CLICK);
    await happen();
    await world.push(likes(1, {}, 1));
    expect(world.counts()).toEqual([1]);

    await submit(preferences, { action: "resubscribe" });
    await world.push(likes(1, { stream: "next" }, 2));
    expect(world.counts()).toEqual([1, 1]);
  });

  test("a link to an earlier address has no say over the new one", async () => {
    const { unsubscribe, preferences } = await firstEmail();
    await world.update({ email: "bo@example.com" });
    await submit(unsubscribe, ONE_CLICK);
    expect((await submit(preferences, { ...SAVE, mute: "like" })).status).toBe(410);
    for (const link of [preferences, unsubscribe])
      expect((await open(link)).text).not.toContain("bo@example.com");
    await world.push(likes(1, { stream: "next" }, 1));
    expect(world.mailbox.sent.map((email) => email.to)).toEqual([ANN, "bo@example.com"]);
  });

  test("a team alias has no links, and earlier ones are refused", async () => {
    const { unsubscribe } = await firstEmail();
    await world.update({ allowUnsubscribe: false });
    expect((await submit(unsubscribe, ONE_CLICK)).status).toBe(403);
    const next = await firstEmail({ id: "next", stream: "next" });
    expect(world.counts()).toEqual([1, 1]);
    expect([next.unsubscribe, next.preferences]).toEqual([undefined, undefined]);
  });

  test("the preferences page mutes a type in what is already pending", async () => {
    const type = '<b>"like"</b>';
    const { preferences } = await firstEmail({ type });
    const form = (await open(preferences)).text;
    expect(form).toContain('name="mute" value="&lt;b&gt;&quot;like&quot;&lt;/b&gt;"');
    await world.update({ policy: { minWait: "1m" } });
    await world.push([...likes(3, { type }, 1), ...likes(2, { type: "comment" }, 4)]);

    const { status, headers } = await submit(preferences, { ...SAVE, mute: type });
    expect(status).toBe(303);
    expect((await open(new URL(headers.get("location"), preferences).href)).text).toContain(
      "Saved.",
    );
    await world.advance(HOUR);
    expect(world.counts()).toEqual([1, 2]);
    expect(world.mailbox.changes).toMatchObject([
      { type: "recipient.preferences", data: { preferences: { mutedTypes: [type] } } },
    ]);
  });

  test.for([
    ["DiskFull.*", ["Disk", "Full.firing"]],
    ["*.firing", ["Disk", "DiskFull.resolved"]],
    ["D*k*l.*ing", ["Disk", "DiskFull.resolved", "Full.firing"]],
    ["Disk*isk", ["Disk", "DiskFull.firing", "DiskFull.resolved", "Full.firing"]],
  ])("muting %s leaves %j, of what is pending and of what comes", async ([pattern, left]) => {
    const types = ["Disk", "DiskFull.firing", "DiskFull.resolved", "Full.firing"];
    const events = types.map((type) => ({ account: ANN, type, title: type }));
    await world.update({ policy: { minWait: "1m" } });
    await world.push(events);
    await world.update({ mutedTypes: [pattern] });
    await world.push(events);
    await world.advance(HOUR);
    const { emails } = await world.ok("GET", `/v1/accounts/${ANN}/emails`);
    expect(emails.flatMap((email) => email.types)).toEqual(
      left.map((type) => ({ type, count: 2 })),
    );
  });

  test("the page offers zones under their present names", async () => {
    const { text } = await open((await firstEmail()).preferences);
    for (const zone of ["Asia/Kolkata", "Europe/Kyiv"]) expect(text).toContain(`value="${zone}"`);
    expect(text).not.toMatch(/Calcutta|Kiev/);
  });

  test("a bad preference is named, and nothing is saved", async () => {
    const { preferences } = await firstEmail();
    const form = { ...SAVE, mute: "like", timeZone: "Mars/Olympus" };
    const response = await submit(preferences, form);
    expect(response.status).toBe(400);
    expect(response.text).toContain("Not saved: the time zone must be");
    expect((await world.status()).preferences.mutedTypes).toEqual([]);
  });

  test("a refused form keeps what was entered", async () => {
    const { preferences } = await firstEmail();
    const quiet = { quiet: "on", quietFrom: "21:15", quietTo: "21:15" };
    const form = { ...SAVE, ...quiet, mute: "like", timeZone: "Europe/Paris" };
    const { text } = await submit(preferences, form);
    expect(text).toContain("the end of quiet hours must differ from the start");
    for (const kept of ['"like" checked', '"Europe/Paris" selected', '"quietFrom" value="21:15"'])
      expect(text).toContain(kept);
  });

  test("the app is told again, under one id, until it listens", async () => {
    const { unsubscribe } = await firstEmail();
    world.mailbox.hear = () => Promise.reject(new Error("deploying"));
    await submit(unsubscribe, ONE_CLICK);
    await world.restart();
    world.mailbox.hear = () => {};
    await world.advance(HOUR);
    const [first, ...repeats] = world.mailbox.changes;
    expect(repeats).toEqual([first]);
  });

  test("a suppressed address gets no account's mail until it is allowed again", async () => {
    await world.ok("PUT", "/v1/suppressions/ANN@example.com", { reason: "bounce" });
    await world.push(likes(2, { account: "u42", email: ANN }));
    expect((await world.status("u42")).counters.suppressed).toBe(2);
    expect(await world.ok("GET", `/v1/suppressions/${ANN}`)).toMatchObject({ reason: "bounce" });
    expect(changes()).toEqual(["recipient.suppressed"]);

    await world.ok("DELETE", `/v1/suppressions/${ANN}`);
    await world.push(likes(1, { account: "u42", stream: "next" }, 2));
    expect(world.counts()).toEqual([1]);
  });

  // Paris moves its clocks on 25 March and 28 October 2040.
  const goTo = (time) => world.advance(Date.parse(time) - Date.now());
  const sendTimes = () => world.mailbox.sent.map(({ sentAtMs }) => new Date(sentAtMs));

  test.each([
    ["2040-03-24T23:00+01:00", "2040-03-25T08:00+02:00"],
    ["2040-10-27T23:00+02:00", "2040-10-28T08:00+01:00"],
  ])("quiet hours from %s end in one email at %s", async (evening, morning) => {
    await goTo(evening);
    await world.update({ timeZone: "Europe/Paris", quietHours: { from: "22:00", to: "08:00" } });
    await world.push(likes(1));
    await world.advance(3 * HOUR);
    await world.push(likes(1, {}, 1));
    expect((await world.status()).streams.default).toMatchObject({
      reason: "quiet-hours",
      nextSendAt: new Date(morning).toISOString(),
    });
    await world.advance(DAY);
    expect(world.counts()).toEqual([2]);
    expect(sendTimes()).toEqual([new Date(morning)]);
    expect(world.mailbox.sent[0].text).toContain("23:00");
  });

  test.each([
    ["2040-03-24T09:00+01:00", "2040-03-25T09:00+02:00"],
    ["2040-10-27T09:00+02:00", "2040-10-28T09:00+01:00"],
  ])("a daily Paris digest goes at %s and at %s", async (before, after) => {
    await world.advance(Date.parse(before) - MINUTE - Date.now());
    await world.update({ timeZone: "Europe/Paris", digest: { at: "09:00" } });
    await world.push(likes(1));
    await world.advance(HOUR);
    await world.push(likes(2, {}, 1));
    await world.advance(2 * DAY);
    expect(sendTimes()).toEqual([new Date(before), new Date(after)]);
  });
}
