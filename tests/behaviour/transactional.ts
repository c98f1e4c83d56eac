import { expect, test } from "vitest";
import { CONFIG, helpersFor, PATH, WITH_BELL } from "./choosing.ts";
import { ANN, HOUR } from "./world.ts";

export function transactionalTests(world) {
  const { event, asBrowser, open, sent, link } = helpersFor(world);
  const reset = (fields = {}) =>
    event("password_reset", {
      ...{ body: "Your code is hush-1", url: "https://acme.example/hush-2", data: "hush-3" },
      ...fields,
    });

  test("it goes at once and alone, past every choice, with no way to unsubscribe", async () => {
    await world.restart({ config: CONFIG });
    await world.update({
      ...{ email: ANN, muted: true, mutedTypes: ["*"], digest: { at: "09:00" } },
      quietHours: { from: "00:01", to: "00:00" },
      policy: { minWait: "10m", emailsPerDay: 1 },
      destinations: { email: { streams: ["other"] } },
    });
    await world.ok("PUT", `${PATH}/opt-out`);
    await world.push([reset(), event("like"), reset()]);
    await world.push(reset());
    expect(sent()).toEqual(Array(3).fill("transactional 1"));
    const [{ text, html, headers }] = world.mailbox.sent;
    expect(text).toMatch(/hush-1.*hush-2.*whatever your preferences/s);
    expect(text + html + JSON.stringify(headers)).not.toMatch(/unsubscribe|\/[rup]\//i);
  });

  test("it passes a silence, and is never held as a repeat", async () => {
    await world.restart({ config: { ...CONFIG, policy: { repeats: "kind" } } });
    await world.update({ email: ANN });
    await world.ok("POST", `${PATH}/silences`, { match: { types: ["*"] }, for: "1d" });
    for (let hour = 0; hour < 3; hour++) {
      await world.push(reset({ title: "Reset your password", level: "error" }));
      await world.advance(HOUR);
    }
    expect(sent()).toEqual(Array(3).fill("transactional 1"));
  });

  test("one that is being retried outlasts an opt-out and a mute", async () => {
    await world.restart({ config: CONFIG });
    world.mailbox.respond = () => Promise.reject(new Error("down"));
    await world.push(reset());
    await world.ok("PUT", `${PATH}/opt-out`);
    await world.update({ mutedTypes: ["password_reset"] });
    world.mailbox.respond = () => {};
    await world.advance(HOUR);
    expect(sent()).toEqual(["transactional 1"]);
  });

  test("a bounce stops it, and the reply says so, even to a new account", async () => {
    await world.restart({ config: CONFIG });
    await world.ok("PUT", `/v1/suppressions/${ANN}`, { reason: "bounce" });
    expect(await world.push(reset({ account: "u1", email: ANN }))).toMatchObject({
      ...{ accepted: 1, suppressed: 1 },
      warnings: [expect.stringContaining('not sent to "u1", whose address is suppressed')],
    });
    expect(sent()).toEqual([]);
  });

  test("a loop is refused at its own limit, and from a topic it waits", async () => {
    await world.restart({ config: { ...CONFIG, transactionalPerHour: 2 } });
    const { body } = await world.http("POST", "/v1/events", [
      reset(),
      reset(),
      reset(),
      event("a"),
    ]);
    expect(body).toMatchObject({ accepted: 3, notStored: [2] });
    expect(body.detail).toContain("2 transactional emails an hour");
    await world.ok("POST", "/v1/topics/all/subscribers", { account: ANN });
    await world.ok("POST", "/v1/topics/all/events", reset({ account: undefined }));
    await world.advance(HOUR - 1);
    expect(world.counts()).toHaveLength(3);
    await world.advance(1);
    expect(sent().slice(3)).toEqual(["transactional 1"]);
  });

  test("its body, link and data can be read nowhere, and it is not offered for muting", async () => {
    await world.restart({ config: WITH_BELL });
    await world.push(reset({ id: "sent" }));
    const page = await open(world.mailbox.sent[0].link);
    await world.push(event("mention"));
    world.mailbox.respond = () => Promise.reject(new Error("down"));
    await world.push([reset({ id: "stuck" }), reset({ id: "later", delay: "1h" })]);
    const paths = ["export", "pending", "scheduled", "emails/1/events"];
    for (const path of [...paths, "events/sent", "events/stuck", "events/later"]) {
      const { text } = await world.http("GET", `${PATH}/${path}`);
      expect(text, path).toContain("password_reset");
      expect(text, path).not.toContain("hush");
    }
    expect(page.text).not.toContain("hush");
    expect((await asBrowser("GET", "")).items).toMatchObject([{ title: /mention/, total: 1 }]);
    expect((await open(link("p"))).text).not.toMatch(/password.reset/i);

    world.mailbox.respond = () => {};
    await world.advance(HOUR);
    expect(world.mailbox.sent.filter(({ text }) => text.includes("hush-1"))).toHaveLength(3);
  });
}
