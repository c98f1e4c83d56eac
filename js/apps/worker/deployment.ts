/// <reference path="./wasm.d.ts" />

import type { Email, SendContext } from "../../channels/email/email.ts";
import { SumbucketError } from "../../core/errors.ts";
import analysisWasm from "../../core/generated/analysis.wasm";
import wasm from "../../core/generated/core.wasm";
import { instantiateCore } from "../../core/module.ts";
import { actorKey, type Messenger } from "../../runtime/ports.ts";
import type { RecipientChange } from "../../service/api/schemas/recipients.ts";
import type { Config } from "../../service/api/schemas/settings.ts";
import { openMailers, type SendVia } from "../../service/providers.ts";
import { resolveSettings, type Settings, settingsFromEnv } from "../../service/settings.ts";
import { workerPost } from "./post.ts";

/** One instance for the isolate, shared by its Durable Objects. */
export const core = await instantiateCore(wasm, () => analysisWasm);

export interface SumbucketEnv {
  /** The Durable Object binding of the class `SumbucketActor`. */
  SUMBUCKET_ACTORS: { getByName(name: string): unknown };
  SUMBUCKET_TOKEN?: string;
  SUMBUCKET_READ_TOKEN?: string;
  SUMBUCKET_SEND_TOKEN?: string;
  SUMBUCKET_SECRET?: string;
  SUMBUCKET_MAILER?: string;
  SUMBUCKET_FROM?: string;
  SUMBUCKET_URL?: string;
  SUMBUCKET_CONFIG?: Config | string;
}

export interface SumbucketWorkerOptions<Env> {
  /** Instead of `SUMBUCKET_CONFIG`, which as a Worker variable can hold only 5 KB. */
  config?: Config;
  /** Your own way to send, instead of `SUMBUCKET_MAILER`. It runs in the Durable Object. */
  send?(email: Email, context: SendContext & { env: Env }): unknown;
  /** Told when a recipient unsubscribes or changes preferences, or an address is suppressed. */
  onRecipientChange?(change: RecipientChange, context: { env: Env }): unknown;
}

export interface Deployment {
  settings: Settings;
  messenger: Messenger;
  send: SendVia;
}

export interface ActorStub {
  receive(operation: string, payload: string, key?: string): Promise<string>;
}

/** Short, as Sentry allows a webhook one second. */
const RETRY_PAUSES_MS = [20, 100, 400];

/** Repeats a call that Cloudflare says may pass. Repeating one to an overloaded object adds to its load. */
export async function withRetries(call: () => Promise<string>): Promise<string> {
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      return await call();
    } catch (error) {
      const { retryable, overloaded } = Object(error);
      if (!retryable || overloaded) throw error;
    }
    await scheduler.wait(pauseMs * (0.5 + Math.random() / 2));
  }
  return call();
}

/** Reads a Worker's variables and bindings. Throws a `misconfigured` error that says why. */
export function readDeployment<Env extends SumbucketEnv>(
  env: Env,
  options: SumbucketWorkerOptions<Env>,
): Deployment {
  if (!env.SUMBUCKET_ACTORS) {
    throw new SumbucketError(
      "misconfigured",
      "Not set: the Durable Object binding SUMBUCKET_ACTORS",
    );
  }
  const { config, send, onRecipientChange } = options;
  if (config && env.SUMBUCKET_CONFIG) {
    const both = "SUMBUCKET_CONFIG cannot go with the config of createSumbucketWorker: keep one";
    throw new SumbucketError("misconfigured", both, { field: "SUMBUCKET_CONFIG" });
  }
  // Only `npm start` sets this variable.
  const local = Reflect.get(env, "SUMBUCKET_LOCAL") === "npm start";
  const settings = resolveSettings(
    core,
    { config, ...settingsFromEnv(env) },
    {
      local,
      hasOwnSend: !!send,
      env,
      post: workerPost,
      onRecipientChange: onRecipientChange && ((change) => onRecipientChange(change, { env })),
    },
  );
  const messenger: Messenger = {
    hasRelays: true,
    call(to, operation, payload, atMostOnce) {
      // A new stub for each call: one that has thrown stays broken.
      const key = actorKey(to);
      const call = (): Promise<string> =>
        (env.SUMBUCKET_ACTORS.getByName(key) as ActorStub).receive(operation, payload, key);
      return atMostOnce ? call() : withRetries(call);
    },
  };
  return {
    settings,
    messenger,
    send: send
      ? (email, context) => send(email, { ...context, env })
      : openMailers(settings.providers, messenger, env).send,
  };
}
