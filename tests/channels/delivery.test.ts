import { describe, expect, test, vi } from "vitest";
import { PermanentSendError, RetryLaterError } from "../../js/channels/email/email.ts";
import { previewRecap } from "../../js/channels/preview.ts";
import { storm } from "../mail/drafts.ts";
import { SERVICES, TOKEN, WEBHOOK_SECRET } from "./mocks.ts";
import { attempts, CONTEXT, channelsWith, LINK, mockFor } from "./sending.ts";

describe.each(SERVICES)("%s", (service) => {
  test("what is posted is what the preview shows", async () => {
    const mock = await mockFor(service);
    expect(await attempts(mock.settings)()).toMatchObject({ kind: "sent", retryAfterMs: 0 });
    const { chat_id: _, ...posted } = mock.accepted[0].payload;
    expect(posted).toEqual(previewRecap(service, storm(), LINK, CONTEXT).payload);
  });

  test("over the rate, it reports the wait that the service asks for", async () => {
    const mock = await mockFor(service, { rate: { count: 1, perMs: 7000 }, now: () => 0 });
    const attempt = attempts(mock.settings);
    await attempt();
    expect(await attempt()).toMatchObject({ kind: "limited", retryAfterMs: 7000 });
  });

  test("an outage is retried, and a revoked URL is gone", async () => {
    const mock = await mockFor(service);
    const attempt = attempts(mock.settings);
    mock.script.push([503, "<html>"], (response) => response.destroy());
    mock.isRevoked = true;
    const kinds = [await attempt(), await attempt(), await attempt()].map(({ kind }) => kind);
    expect(kinds).toEqual(["retry", "retry", "gone"]);
  });

  test("neither a reply nor a network error can bring the URL out", async () => {
    const mock = await mockFor(service);
    const quotes = [mock.url, encodeURIComponent(mock.url), mock.url.replaceAll("/", "\\/"), TOKEN];
    for (const quote of quotes) {
      mock.script.push([500, `${"x".repeat(200)} no ${quote}`]);
      const failing = channelsWith({ post: () => Promise.reject(new Error(`no ${quote}`)) });
      for (const through of [undefined, failing]) {
        const { text } = await attempts(mock.settings)({ through });
        expect(text).toMatch(/no .*\*\*\*/);
        expect(text).not.toContain(TOKEN.slice(0, 5));
      }
    }
  });
});

test.each([
  ["slack", [400, "invalid_payload"], "refused"],
  ["slack", [400, "invalid_token"], "gone"],
  ["slack", [410, "channel_is_archived"], "gone"],
  ["slack", [403, "action_prohibited"], "held"],
  ["discord", [400, { message: "Invalid Form Body", code: 50035 }], "refused"],
  ["discord", [400, { message: "Name a thread", code: 220001 }], "gone"],
  ["discord", [403, { message: "internal network error", code: 40333 }], "retry"],
  ["discord", [403, "<html>Blocked</html>"], "retry"],
  ["teams", [400, { error: { code: "WorkflowTriggerIsNotEnabled" } }], "gone"],
  ["teams", [200, "Microsoft Teams endpoint returned HTTP error 429 with ContextId"], "limited"],
  ["telegram", [400, { description: "Bad Request: chat not found" }], "gone"],
  ["telegram", [403, { description: "Forbidden: bot was blocked by the user" }], "gone"],
  ["telegram", [400, { description: "Bad Request: can't parse entities" }], "refused"],
  ["webhook", [404], "retry"],
  ["webhook", [413], "refused"],
])("%s answering %j is %s", async (service, answer, kind) => {
  const mock = await mockFor(service);
  mock.script.push(answer);
  expect((await attempts(mock.settings)()).kind).toBe(kind);
});

const date = "Thu, 12 Mar 2026 13:00:00 GMT";
test.each([
  ["discord", [429, { retry_after: 0.25 }], 250],
  ["discord", [429, { retry_after: "soon" }, { "retry-after": "-4" }], 0],
  ["webhook", [429, "", { date, "retry-after": date.replace("13:00", "13:02") }], 120_000],
  ["webhook", [503, "", { "retry-after": "30" }], 30_000],
  ["webhook", [429, "", { "retry-after": "9".repeat(400) }], 1e12],
])("the wait that %s asks for is read, case %#", async (service, answer, retryAfterMs) => {
  const mock = await mockFor(service);
  mock.script.push(answer);
  expect(await attempts(mock.settings)()).toMatchObject({ retryAfterMs });
});

test("a Telegram group that has moved says what to set, and a topic is posted to", async () => {
  const mock = await mockFor("telegram");
  const attempt = attempts({ ...mock.settings, url: `${mock.url}?message_thread_id=7` });
  const description = "Bad Request: group chat was upgraded to a supergroup chat";
  mock.script.push([400, { description, parameters: { migrate_to_chat_id: -1009 } }]);
  expect(await attempt()).toMatchObject({ kind: "gone", text: expect.stringMatching(/to -1009$/) });
  await attempt();
  expect(mock.accepted[0].payload.message_thread_id).toBe(7);
});

test("a webhook's id is the same on a retry and new for each message", async () => {
  const mock = await mockFor("webhook");
  const attempt = attempts(mock.settings);
  for (const send of [attempt, attempt, attempts(mock.settings)]) await send();
  const [first, retry, other] = mock.accepted.map(({ headers }) => headers["webhook-id"]);
  expect(retry).toBe(first);
  expect(other).not.toBe(first);
  mock.script.push([401, `Expected ${WEBHOOK_SECRET.slice(6)}`]);
  expect((await attempt()).text).toBe("The webhook answered 401: Expected ***");
});

test("a message made for another channel is refused, and damaged settings are not quoted", async () => {
  const channels = channelsWith();
  const frozen = channels.render("slack", storm(), CONTEXT);
  const context = { attempt: 1, signal: new AbortController().signal };
  expect((await channels.deliver("discord", frozen, "{}", context)).kind).toBe("refused");
  const { kind, text } = await channels.deliver("slack", frozen, TOKEN, context);
  expect([kind, text.includes(TOKEN.slice(0, 5))]).toEqual(["held", false]);
});

describe("a channel of one's own", () => {
  const settings = { channel: "pager", routing: { key: TOKEN } };
  const attemptsBy = (pager) => attempts(settings, { channels: channelsWith({ own: { pager } }) });

  test("gets the recap as data, with the settings and a lasting key", async () => {
    const pager = vi.fn(() => "page 7");
    const attempt = attemptsBy(pager);
    expect(await attempt()).toMatchObject({ kind: "sent", text: "page 7" });
    await attempt();
    const [[recap, first], [, retry]] = pager.mock.calls;
    expect(recap).toMatchObject({ account: "ann", total: 4999, url: LINK });
    expect(recap.kinds.map(({ count }) => count)).toEqual([267, 612, 4120]);
    expect(first.settings).toEqual({ routing: { key: TOKEN } });
    expect([first.key.length > 20, retry.key]).toEqual([true, first.key]);
  });

  test.each([
    [new Error(`Bad key ${TOKEN}`), { kind: "retry", text: "Bad key ***" }],
    [new PermanentSendError("No"), { kind: "refused" }],
    [
      new RetryLaterError("Wait", { retryAfterSeconds: 3 }),
      { kind: "limited", retryAfterMs: 3000 },
    ],
  ])("throws %s", async (error, outcome) => {
    expect(await attemptsBy(() => Promise.reject(error))()).toMatchObject(outcome);
  });

  test("is held once it is no longer registered, and cannot take a built-in name", async () => {
    expect((await attemptsBy(() => {})({ through: channelsWith() })).kind).toBe("held");
    expect(() => channelsWith({ own: { slack() {} } })).toThrow("channels.slack is built in");
  });
});
