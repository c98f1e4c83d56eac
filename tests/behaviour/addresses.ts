// Mail goes only to the address that an account has now, and an address has one identity.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { addressKey } from "../../js/service/actor-names.ts";
import { sign } from "../../js/service/links.ts";
import { DAY, HOUR, likes, SETTINGS } from "./world.ts";

const ASCII = "ann@xn--bcher-kva.example";
const UNICODE = "ann@bücher.example";
const DECOMPOSED = UNICODE.normalize("NFD");

const suppressionOf = (address) => `/v1/suppressions/${encodeURIComponent(address)}`;
/** Release 0.2.0's, which is not the identity's. */
const keyAsSpelt = (address) =>
  createHash("sha256").update(address).digest("base64url").slice(0, 22);

export function addressTests(world) {
  const recipients = () => world.mailbox.sent.map(({ to }) => to);
  async function mail(account, email) {
    await world.push({ account, email, title: "Hello" });
    await world.advance(HOUR);
  }
  async function storeAsSpelt(address) {
    const head = await world.withStorage(`address:${addressKey(address)}`, async (storage) => {
      const { version, head } = await storage.load();
      await storage.commit(version, { head: null, deletes: [], puts: [] }, null);
      return head;
    });
    await world.withStorage(`address:${keyAsSpelt(address)}`, (storage) =>
      storage.commit(0, { head, deletes: [], puts: [] }, null),
    );
    await world.restart();
  }

  test("a removed address is not replaced by the id or by an event's, however long ago", async () => {
    await world.update({ email: null });
    await world.advance(30 * DAY);
    await world.push(likes(1));
    const { warnings } = await world.push(likes(1, { email: "bo@example.com" }, 1));
    expect(warnings.join()).toContain("email was ignored");
    await world.advance(DAY);
    expect([recipients(), (await world.status()).email]).toEqual([[], null]);

    await world.update({ email: "cy@example.com" });
    expect([recipients(), world.counts()]).toEqual([["cy@example.com"], [2]]);
  });

  test("nor by the one that it subscribed with", async () => {
    const publish = () => world.ok("POST", "/v1/topics/news/events", { title: "News" });
    const subscription = { account: "u1", email: "former@example.com" };
    await world.ok("POST", "/v1/topics/news/subscribers", subscription);
    for (const email of ["present@example.com", null]) {
      await world.update({ email }, "u1");
      await publish();
      await world.advance(HOUR);
    }
    expect(recipients()).toEqual(["present@example.com"]);
  });

  test.for([
    [ASCII, UNICODE],
    [UNICODE, ASCII],
    [ASCII, DECOMPOSED],
    [ASCII, "ANN@BÜCHER.example"],
    ["zoë@example.com", "zoë@example.com".normalize("NFD")],
  ])("a complaint about %s stops mail to %s, and to no other", async ([reported, own]) => {
    await world.ok("PUT", suppressionOf(reported), { reason: "complaint" });
    await mail("u1", own);
    await mail("u2", "ann@bucher.example");
    expect(recipients()).toEqual(["ann@bucher.example"]);
    await world.ok("DELETE", suppressionOf(own));
    await mail("u1");
    expect(recipients()).toHaveLength(2);
  });

  test.for([UNICODE, DECOMPOSED])(
    "a suppression stored as %s holds for every spelling, until any lifts it",
    async (stored) => {
      await world.ok("PUT", suppressionOf(stored), { reason: "bounce" });
      await world.advance(0);
      await storeAsSpelt(stored);
      expect(await world.ok("GET", suppressionOf(ASCII))).toMatchObject({ reason: "bounce" });
      for (const address of [ASCII, UNICODE]) await mail(address);
      expect(recipients()).toEqual([]);
      await world.ok("DELETE", suppressionOf(ASCII));
      await mail(UNICODE);
      expect(recipients()).toHaveLength(1);
    },
  );

  test("an opt-out and a link of release 0.2.0 still work for such an address", async () => {
    await mail("u1", UNICODE);
    const present = world.mailbox.sent[0].headers["List-Unsubscribe"].slice(1, -1);
    const claims = ["u1", keyAsSpelt(UNICODE), "an audience"];
    const token = sign({ secrets: SETTINGS.secret.split(",") }, "unsubscribe", claims);
    const submit = (url, form) =>
      world.http("POST", url, form, {
        authorization: "",
        "content-type": "application/x-www-form-urlencoded",
      });
    await world.ok("PUT", "/v1/accounts/u1/opt-out");
    await storeAsSpelt(UNICODE);
    await mail("u1");
    expect((await world.ok("GET", "/v1/accounts/u1/export")).standing).toBe("unsubscribed");
    expect(recipients()).toHaveLength(1);

    await submit(present, "action=resubscribe");
    await mail("u1");
    expect(recipients()).toHaveLength(2);

    await submit(`/u/${token}`, "List-Unsubscribe=One-Click");
    await mail("u1");
    expect(recipients()).toHaveLength(2);
    expect(world.mailbox.changes.at(-1).data).toEqual({ account: "u1", email: UNICODE });
  });

  test("staging knows a domain in either spelling", async () => {
    await world.restart({ config: { staging: { domains: ["bücher.example"] } } });
    await mail(ASCII);
    expect(recipients()).toEqual([ASCII]);
  });
}
