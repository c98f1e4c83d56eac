// What the behavioural suite sees of a runtime: HTTP in, mail out, and a virtual clock.
import { afterEach, beforeEach, expect } from "vitest";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const ANN = "ann@example.com";
export const SETTINGS = {
  token: "test-token",
  secret: "new-key,old-key",
  from: "Acme <notify@acme.example>",
  url: "https://acme.example/notify",
};

/**
 * Stands where a mail provider would, and the app that hears of recipients' choices.
 * `respond` and `hear` may throw, or keep their caller waiting.
 */
export function createMailbox() {
  const mailbox = {
    attempts: [],
    sent: [],
    respond: (_email) => {},
    async send(email) {
      mailbox.attempts.push(email);
      const reply = await mailbox.respond(email);
      mailbox.sent.push({ ...email, sentAtMs: Date.now() });
      return reply;
    },
    changes: [],
    hear: (_change) => {},
    onRecipientChange(change) {
      mailbox.changes.push(change);
      return mailbox.hear(change);
    },
  };
  return mailbox;
}

export function likes(count, fields = {}, firstNumber = 0) {
  return Array.from({ length: count }, (_, index) => ({
    account: ANN,
    id: `like-${firstNumber + index}`,
    type: "like",
    title: `Like ${firstNumber + index}`,
    ...fields,
  }));
}

/**
 * Starts a fresh runtime for each test. `startRuntime()` gives `mailbox`, `fetch(request)`,
 * `advance(ms)`, `restart(settings)`, `storedRecords()`, `corruptHead(actor)`,
 * `withStorage(actor, work)` and `stop()`.
 */
export function useWorld(startRuntime) {
  const world = {
    async http(method, path, body, headers = {}) {
      const isRaw = typeof body === "string" || body instanceof Uint8Array || body === undefined;
      const response = await world.fetch(
        new Request(path.startsWith("/") ? SETTINGS.url + path : path, {
          method,
          headers: { authorization: `Bearer ${SETTINGS.token}`, ...headers },
          body: isRaw ? body : JSON.stringify(body),
        }),
      );
      const text = await response.text();
      const isJson = /json/.test(response.headers.get("content-type") ?? "");
      return {
        status: response.status,
        headers: response.headers,
        text,
        body: isJson ? JSON.parse(text) : undefined,
      };
    },

    /** A call that must succeed; what it makes due at once is done before it returns. */
    async ok(method, path, body) {
      const response = await world.http(method, path, body);
      expect(response.status, response.text).toBeLessThan(300);
      await world.advance(0);
      return response.body;
    },

    push: (events) => world.ok("POST", "/v1/events", events),
    status: (account = ANN) => world.ok("GET", `/v1/accounts/${encodeURIComponent(account)}`),
    update: (settings, account = ANN) =>
      world.ok("PATCH", `/v1/accounts/${encodeURIComponent(account)}`, settings),
    flush: (account = ANN) => world.ok("POST", `/v1/accounts/${encodeURIComponent(account)}/flush`),
    counts: () => world.mailbox.sent.map((email) => email.count),
  };
  beforeEach(async () => {
    Object.assign(world, await startRuntime());
  });
  afterEach(() => world.stop());
  return world;
}
