import { Webhook } from "svix";
import { expect, test } from "vitest";
import { webhook } from "../../js/channels/webhook/webhook.ts";
import { TOKEN, WEBHOOK_SECRET } from "./mocks.ts";
import { channelsWith } from "./sending.ts";

const read = (settings) => channelsWith().read(settings, "room");
const url = `https://hooks.example/${TOKEN}`;
const bot = `https://api.telegram.org/bot1:${TOKEN}`;

test.each([
  [{ channel: "fax", url }, "room.channel"],
  [{ channel: "constructor", url }, "room.channel"],
  [{ channel: "slack" }, "room.url"],
  [{ channel: "slack", url: TOKEN }, "room.url"],
  [{ channel: "slack", url: url.replace("https", "http") }, "room.url"],
  [{ channel: "slack", url: `ftp://127.0.0.1/${TOKEN}` }, "room.url"],
  [{ channel: "slack", url: `https://ann:${TOKEN}@hooks.example/` }, "room.url"],
  [{ channel: "slack", url: url + "x".repeat(3000) }, "room.url"],
  [{ channel: "slack", url, secret: TOKEN }, "room.secret"],
  [{ channel: "slack", [url]: true }, "room.…"],
  [{ channel: "webhook", url }, "room.secret"],
  [{ channel: "webhook", url, secret: `${TOKEN}!` }, "room.secret"],
  [{ channel: "webhook", url, secret: "abcd".repeat(2000) }, "room"],
  [{ channel: "telegram", url, chatId: 1 }, "room.url"],
  [{ channel: "telegram", url: bot }, "room.chatId"],
  [{ channel: "telegram", url: bot, chatId: 1.5 }, "room.chatId"],
])("wrong settings are refused without being quoted, case %#", (settings, field) => {
  const message = expect.not.stringContaining(TOKEN);
  expect(() => read(settings)).toThrow(
    expect.objectContaining({ code: "invalid", field, message }),
  );
});

const secretOf = (bytes) => `whsec_${btoa("k".repeat(bytes))}`;

test("a new secret has 24 bytes or more, and a shorter one that is stored still signs", () => {
  for (const bytes of [3, 22, 23])
    expect(() => read({ channel: "webhook", url, secret: secretOf(bytes) })).toThrow(
      "room.secret must hold at least 24 bytes",
    );
  const { headers, body } = webhook.request({}, { url, secret: secretOf(3) }, "msg_1");
  expect(() => new Webhook(secretOf(3)).verify(body, headers)).not.toThrow();
});

test("a label shows the origin alone, and changes with the URL but not with the secret", () => {
  const { label, gate } = read({ channel: "webhook", url, secret: WEBHOOK_SECRET });
  expect(label).toMatch(/^https:\/\/hooks\.example\/…[\da-f]{6}$/);
  expect(gate).toMatch(/^[\w-]{22}$/);
  expect(read({ channel: "webhook", url, secret: secretOf(24) })).toMatchObject({ label, gate });
  const other = read({ channel: "webhook", url: `${url}2`, secret: WEBHOOK_SECRET });
  expect([other.label === label, other.gate === gate]).toEqual([false, false]);
});

test("Telegram's forms of one bot and chat are one destination, and a group is slower", () => {
  const telegram = (url, chatId?) => read({ channel: "telegram", url, chatId });
  const group = telegram(`${bot}/sendMessage`, "-100");
  expect(telegram(bot, -100)).toEqual(group);
  expect(telegram(`${bot}/sendMessage?chat_id=-100`)).toEqual(group);
  const person = telegram(bot, 100);
  expect([person.label === group.label, person.gate === group.gate]).toEqual([false, false]);
  expect(group.sendsPerSecond).toBeLessThan(20 / 60);
  expect(person.sendsPerSecond).toBeGreaterThan(group.sendsPerSecond);
});

test("a Discord webhook's threads share a rate, and an environment's Teams flows 25 in five minutes", () => {
  const gateOf = (url) => read({ channel: "discord", url }).gate;
  expect(gateOf(`${url}?thread_id=1`)).toBe(gateOf(url));
  const flow = "https://a.b.environment.api.powerplatform.com:443/workflows/1?sig=x";
  expect(read({ channel: "teams", url: flow }).sendsPerSecond).toBeLessThan(25 / 300);
  const gates = [flow, flow.replace("/1?", "/2?"), flow.replace("a.b", "c.d")].map(
    (url) => read({ channel: "teams", url }).gate,
  );
  expect(gates.map((gate) => gate === gates[0])).toEqual([true, true, false]);
});
