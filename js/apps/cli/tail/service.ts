// Where `tail` posts: a deployment, or the service in this process.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Email } from "../../../channels/email/email.ts";
import { SumbucketError } from "../../../core/errors.ts";
import { addressSchema } from "../../../core/schemas/common.ts";
import type { SumbucketApi } from "../../../service/api/api.ts";
import { settingsFromEnv } from "../../../service/settings.ts";
import { createClient } from "../../client/index.ts";
import { listen } from "../../node/listen.ts";
import { DEFAULT_PORT } from "../../node/local.ts";
import { localKeys } from "../../node/local-keys.ts";
import { printable } from "../output.ts";
import { tokenFromEnv } from "../remote.ts";

const HOST = "127.0.0.1";
const POLL_MS = 50;
const UNDER_WAY = ["sending", "backlog", "rate-limit"];
/** With the runtime's own five, under the 10 s that Docker allows after SIGTERM. */
const STOP_GRACE_MS = 4000;

export interface Target {
  api: SumbucketApi;
  /** For the user: where the mail goes. */
  whereTo: string;
  /** Where nothing would be left running to send it. */
  sendPending(stop: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export async function deployment(url: string, account: string): Promise<Target> {
  const api = createClient({ url, token: tokenFromEnv(), maxRetries: 0 });
  // A wrong token should show now, and not with the first error in the log.
  await api.status(account).catch((error) => {
    if (error instanceof SumbucketError && error.code === "unauthorized") throw error;
  });
  const nothing = async () => {};
  return {
    api,
    whereTo: `Events for ${account} go to ${url}`,
    sendPending: nothing,
    close: nothing,
  };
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
  const { api, settings } = runtime;
  const address = (await statusOf(api, account))?.email ?? addressSchema.safeParse(account).data;
  const way = given.mailer
    ? `goes through ${settings.providers.map(({ name }) => name).join(", ")}`
    : "is printed here. To send it, set SUMBUCKET_MAILER and SUMBUCKET_FROM";
  return {
    api,
    whereTo: address
      ? `Mail for ${address} ${way}`
      : `"${account}" has no email address, so it gets no mail. Give one as --account`,
    sendPending: (stop) => sendPending(api, account, data, stop),
    async close() {
      server.close().closeAllConnections();
      await runtime.close();
    },
  };
}

const statusOf = (api: SumbucketApi, account: string) =>
  api.status(account).catch((error) => {
    if (!(error instanceof SumbucketError && error.code === "not-found")) throw error;
    return undefined;
  });

async function sendPending(api: SumbucketApi, account: string, data: string, stop: AbortSignal) {
  if (!(await statusOf(api, account))) return;
  const startMs = Date.now();
  await api.flush(account);
  for (let stoppedMs = 0; ; stoppedMs += stop.aborted ? POLL_MS : 0) {
    const destinations = Object.values((await api.status(account)).destinations);
    const waiting = destinations
      .flatMap(({ streams }) => Object.values(streams))
      .filter(({ pending }) => pending > 0);
    const isUnderWay = waiting.some(
      ({ reason, nextSendAt }) =>
        UNDER_WAY.includes(reason) || Date.parse(nextSendAt ?? "") <= Date.now(),
    );
    if (isUnderWay && stoppedMs < STOP_GRACE_MS) {
      await sleep(POLL_MS);
      continue;
    }
    const failed = waiting.find(({ error }) => error)?.error;
    if (failed) throw new Error(`Mail waits in ${data} for the next run: ${failed}`);
    for (const { lastError, state } of destinations) {
      const isRefused = lastError && Date.parse(lastError.at) >= startMs && state !== "no-address";
      if (isRefused) throw new Error(`The last message may not have gone: ${lastError.message}`);
    }
    return;
  }
}

function printEmail({ subject, text }: Email): void {
  console.log(`Subject: ${subject}\n\n${text}`.split("\n").map(printable).join("\n"));
}
