import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { createNodePost } from "../../js/apps/node/post.ts";

/** Every name leads to one server, which answers `/well` at once and keeps all else waiting. */
async function start() {
  const hanging = [];
  const server = createServer((request, response) =>
    request.url === "/well" ? response.end("ok") : hanging.push(response),
  ).listen(0, "127.0.0.1", 1024);
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const lookUp = vi.fn(async () => [{ address: "127.0.0.1", family: 4 }]);
  const nodePost = createNodePost(lookUp);
  const post = (host, path, signal = new AbortController().signal) => {
    const url = new URL(`http://${host}.example:${server.address().port}${path}`);
    return nodePost({ url, headers: {}, body: "{}", isListed: true, signal });
  };
  return { hanging, lookUp, post };
}

test("hosts that hang take a bounded number of sockets, and hold up no other host", async () => {
  const { hanging, post } = await start();
  const stuck = ["a", "b", "c"].flatMap((host) =>
    Array.from({ length: 150 }, () => post(host, "/")),
  );
  await expect.poll(() => hanging.length, { timeout: 20_000 }).toBe(256 + 3 * 16);

  const well = await Promise.all(Array.from({ length: 40 }, () => post("slack", "/well")));
  expect(new Set(well.map(({ text }) => text))).toEqual(new Set(["ok"]));
  expect(hanging).toHaveLength(256 + 3 * 16);

  const impatient = new AbortController();
  const queued = post("a", "/", impatient.signal);
  impatient.abort(new Error("Timed out"));
  await expect(queued).rejects.toThrow("Timed out");

  const answering = setInterval(() => hanging.splice(0).map((response) => response.end()), 5);
  onTestFinished(() => clearInterval(answering));
  expect(await Promise.all(stuck)).toHaveLength(450);
});

test("connections that open together share one look-up of their host", async () => {
  const { lookUp, post } = await start();
  await Promise.all(Array.from({ length: 10 }, () => post("slack", "/well")));
  expect(lookUp).toHaveBeenCalledOnce();
});
