// The reports have the fields of Resend's and Postmark's documented webhooks.
import { beforeEach, expect, test } from "vitest";
import { fromStandard, SECRET, WHSEC } from "../sources/deliveries.ts";
import { ANN, HOUR, likes } from "./world.ts";

const resend = (type, data = {}, secret = WHSEC) => ({
  source: "resend",
  ...fromStandard(
    { type, data: { email_id: "e1", to: [ANN], ...data } },
    { family: "svix", secret },
  ),
});
const resendBounce = (type, data = {}, secret = WHSEC) =>
  resend("email.bounced", { bounce: { type, message: `<${ANN}> is unknown` }, ...data }, secret);

const postmark = (RecordType, Type, fields = {}, secret = SECRET) => ({
  source: "postmark",
  body: JSON.stringify({ RecordType, Type, Email: ANN, Details: "smtp;550", ...fields }),
  headers: { authorization: `Basic ${btoa(`postmark:${secret}`)}` },
});

export function bounceTests(world) {
  beforeEach(() =>
    world.restart({
      config: {
        sources: {
          resend: { kind: "resend", secret: WHSEC },
          postmark: { kind: "postmark", secret: SECRET },
        },
      },
    }),
  );

  async function report({ source, body, headers }) {
    const response = await world.http("POST", `/v1/webhooks/${source}`, body, headers);
    await world.advance(0);
    return { ...response.body, status: response.status };
  }
  const suppression = () => world.http("GET", `/v1/suppressions/${ANN}`);

  // Made within the test, so that they are signed on its clock.
  test.for([
    ["Resend's hard bounce", () => resendBounce("Permanent"), "bounce"],
    ["Resend's complaint", () => resend("email.complained", { to: [`Ann <${ANN}>`] }), "complaint"],
    ["Postmark's hard bounce", () => postmark("Bounce", "HardBounce"), "bounce"],
    [
      "Postmark's bad address",
      () => postmark("Bounce", "BadEmailAddress", { Email: ANN.toUpperCase() }),
      "bounce",
    ],
    ["Postmark's complaint", () => postmark("SpamComplaint", "SpamComplaint"), "complaint"],
  ])("%s stops what is pending for the address, and is told once", async ([, make, reason]) => {
    await world.update({ email: ANN, policy: { minWait: "5m" } }, "u42");
    await world.push(likes(3, { account: "u42" }));
    for (const _ of [1, 2])
      expect(await report(make())).toMatchObject({ status: 200, accepted: 1 });
    await world.advance(HOUR);

    expect(world.mailbox.attempts).toEqual([]);
    expect((await world.status("u42")).counters).toMatchObject({ suppressed: 3, pending: 0 });
    const { body, text } = await suppression();
    expect(body.reason).toBe(reason);
    expect(text).not.toContain(ANN);
    expect(world.mailbox.changes).toMatchObject([{ type: "recipient.suppressed" }]);
  });

  test("soft bounces and other reports suppress nobody", async () => {
    for (const delivery of [
      resendBounce("Transient"),
      resendBounce("Undetermined"),
      resendBounce("Permanent", { to: [ANN, "bo@example.com"] }),
      resend("email.delivery_delayed"),
      resend("email.delivered"),
      ...["SoftBounce", "Transient", "AutoResponder"].map((type) => postmark("Bounce", type)),
      postmark("Delivery"),
    ]) {
      expect(await report(delivery), delivery.body).toMatchObject({ status: 200, ignored: 1 });
    }
    expect((await suppression()).status).toBe(404);
    await world.push(likes(1));
    expect(world.counts()).toEqual([1]);
  });

  test("a report with the wrong secret or no address is refused, and listed", async () => {
    const statuses = [];
    for (const delivery of [
      resendBounce("Permanent", {}, `whsec_${btoa("wrong")}`),
      postmark("Bounce", "HardBounce", {}, "wrong"),
      postmark("Bounce", "HardBounce", { Email: undefined }),
    ]) {
      statuses.push((await report(delivery)).status);
    }
    expect(statuses).toEqual([401, 401, 400]);
    expect((await suppression()).status).toBe(404);
    expect(await world.ok("GET", "/v1/sources/postmark/refusals")).toMatchObject({
      refusals: [{ code: "invalid" }],
      unverified: [{ code: "unauthorized" }],
    });
  });
}
