import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createPlatforms } from "./platforms.ts";

/** The platforms on a loopback port, for the length of one test. */
export async function listeningPlatforms({ onTestFinished }) {
  const platforms = createPlatforms();
  const listener = getRequestListener(platforms.fetch, { overrideGlobalObjects: false });
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return Object.assign(platforms, { origin: `http://127.0.0.1:${server.address().port}` });
}
