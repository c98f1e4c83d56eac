// Where `tail` posts: a deployment, or the service in this process.
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import type { Email } from "../../../channels/email/email.ts";
import { SumbucketError } from "../../../core/errors.ts";
import type { SumbucketApi } from "../../../service/api/api.ts";
import { settingsFromEnv } from "../../../service/settings.ts";
import { createClient } from "../../client/index.ts";
import { listen } from "../../node/listen.ts";
import { DEFAULT_PORT } from "../../node/local.ts";
import { localKeys } from "../../node/local-keys.ts";
import { printable } from "../output.ts";
import { tokenFromEnv } from "../remote.ts";

const HOST = "127.0.0.1";

export interface Target {
  api: SumbucketApi;
  /** For the user: where the mail goes. */
  whereTo: string;
  close(): Promise<void>;
}

export async function deployment(url: string, account: string): Promise<Target> {
  const api = createClient({ url, token: tokenFromEnv(), maxRetries: 0 });
  // A wrong token should show now, and not with the first error in the log.
  await api.status(account).catch((error) => {
    if (error instanceof SumbucketError && error.code === "unauthorized") throw error;
  });
  return { api, whereTo: `Events for ${account} go to ${url}`, close: async () => {} };
}

/** It listens too, since links in the mail lead to its pages. */
export async function embedded(
  account: string,
  data: string,
  port: number | undefined,
): Promise<Target> {
  const { startRuntime } = await import("../../node/runtime.ts");
  const server = createServer().unref();
  const listening =
    port === undefined
      ? listen(server, DEFAULT_PORT, HOST).catch(() => listen(server, 0, HOST))
      : listen(server, port, HOST);
  const url = `http://${HOST}:${await listening}`;
  const given = settingsFromEnv(process.env);
  const keys = localKeys(data);
  const runtime = await startRuntime({
    directory: data,
    database: process.env.SUMBUCKET_DATABASE,
    settings: { url, ...keys, ...given },
    local: true,
    send: given.mailer ? undefined : printEmail,
  });
  server.on("request", getRequestListener(runtime.fetch));
  const { providers } = runtime.settings;
  return {
    api: runtime.api,
    whereTo: given.mailer
      ? `Mail for ${account} goes through ${providers.map(({ name }) => name).join(", ")}`
      : `Mail for ${account} is printed here. To send it, set SUMBUCKET_MAILER and SUMBUCKET_FROM`,
    async close() {
      server.close().closeAllConnections();
      // Nothing would be left running to send it.
      await runtime.api.flush(account).catch(() => {});
      await runtime.close();
    },
  };
}

function printEmail({ subject, text }: Email): void {
  console.log(`Subject: ${subject}\n\n${text}`.split("\n").map(printable).join("\n"));
}
