import { expect, test } from "vitest";
import { createClient } from "../../js/apps/client/index.ts";

test("a large push keeps no more bytes in flight than a Worker takes at once", async () => {
  let [bytes, mostBytes] = [0, 0];
  async function fetch(_url, { body }) {
    bytes += body.length;
    mostBytes = Math.max(mostBytes, bytes);
    await new Promise(setImmediate);
    bytes -= body.length;
    return Response.json({ accepted: JSON.parse(body).length, duplicates: 0, unchanged: 0 });
  }
  const client = createClient({ url: "https://acme.example", token: "token", fetch });
  const event = { title: "Report", body: "x".repeat(60_000) };
  const events = Array.from({ length: 500 }, (_, number) => ({ account: `u${number}`, ...event }));
  expect(await client.push(events)).toMatchObject({ accepted: 500 });
  expect(mostBytes / 2 ** 20).toBeGreaterThan(5);
  expect(mostBytes / 2 ** 20).toBeLessThanOrEqual(8);
});
