import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Command } from "commander";
import { SumbucketError } from "../core/errors.ts";
import { settingsFromEnv } from "../host/settings.ts";
import { isLoopback } from "../http/loopback.ts";
import {
  DEFAULT_DATA_DIRECTORY,
  DEFAULT_PORT,
  localKeys,
  parsePort,
  type Welcome,
  welcomeText,
} from "../node/local.ts";

const FINISH_REQUESTS_MS = 3000;

interface ServeOptions {
  port: number;
  host: string;
  data: string;
  json?: true;
}

export function serveCommand(): Command {
  return new Command("serve")
    .description("run the service on Node, with the SUMBUCKET_ settings of the environment")
    .option("--port <number>", "the port; 0 takes a free one", parsePort, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on; loopback is local mode", "127.0.0.1")
    .option("--data <folder>", "where the database is kept", DEFAULT_DATA_DIRECTORY)
    .option("--json", "print the address, token and inbox as one line of JSON")
    .action(serve);
}

async function serve({ port, host, data, json }: ServeOptions): Promise<void> {
  // Loaded here, so that the other commands start without the service's libraries.
  const { startRuntime } = await import("../node/runtime.ts");
  const local = isLoopback(host);
  const given = settingsFromEnv(process.env);
  if (!local && !given.token) {
    throw new SumbucketError(
      "misconfigured",
      "Not set: SUMBUCKET_TOKEN; only a server on loopback makes its own",
    );
  }
  const stopRequested = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);

  // The port comes first, as links point to it unless SUMBUCKET_URL is set.
  const server = createServer().listen(port, host);
  await once(server, "listening");
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const starting = (async () => {
    const made = local && !(given.token && given.secret) ? localKeys(data) : undefined;
    const settings = { ...(local && { url, ...made }), ...given };
    return { made, runtime: await startRuntime({ directory: data, settings, local }) };
  })();
  server.on(
    "request",
    getRequestListener(async (request) => (await starting).runtime.fetch(request)),
  );

  try {
    const { made, runtime } = await starting;
    const welcome: Welcome = {
      url,
      token: (!given.token && made?.token) || null,
      secret: (!given.secret && made?.secret) || null,
      inbox: runtime.settings.hasInbox ? `${url}/inbox` : null,
    };
    console.log(json ? JSON.stringify(welcome) : welcomeText(welcome));
    await stopRequested;
    await stopListening(server);
    await runtime.close();
  } finally {
    server.close().closeAllConnections();
  }
}

async function stopListening(server: Server): Promise<void> {
  const timer = setTimeout(() => server.closeAllConnections(), FINISH_REQUESTS_MS);
  await once(server.close(), "close");
  clearTimeout(timer);
}
