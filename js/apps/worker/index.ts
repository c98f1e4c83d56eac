import type { SumbucketApi } from "../../service/api/api.ts";
import { stepAllSchedules } from "../../service/api/scaling-api.ts";
import { problemResponse } from "../../service/http/problem.ts";
import { createService } from "../../service/service.ts";
import { ActorObject } from "./actor-object.ts";
import {
  core,
  readDeployment,
  type SumbucketEnv,
  type SumbucketWorkerOptions,
} from "./deployment.ts";
import { ObjectDirectory } from "./directory.ts";
import { socketsThrough } from "./feed-sockets.ts";
import { namespaceOf } from "./namespace.ts";
import { atStartUp, oncePerEnv } from "./per-env.ts";

export * from "../../service/api/index.ts";
export type { SumbucketEnv, SumbucketWorkerOptions };

export interface SumbucketWorker<Env extends SumbucketEnv> {
  /** Export it as the default, or call its `fetch` from your own. */
  handler: {
    fetch(request: Request, env: Env): Promise<Response>;
    /** For a cron trigger: takes a step of every scaling schedule. */
    scheduled(controller: unknown, env: Env): Promise<void>;
  };
  /** Export it, and bind it as `SUMBUCKET_ACTORS`. */
  SumbucketActor: new (
    ctx: DurableObjectState,
    env: Env,
  ) => ActorObject<Env>;
  /** The typed methods, for calls from your own Worker's code. They need no token. */
  api(env: Env): SumbucketApi;
}

/** A body takes over four times its size until it is stored, and an isolate has 128 MB. */
const BODY_ROOM = { requestBytes: 8 * 2 ** 20, webhookBytes: 4 * 2 ** 20, smallBytes: 2 * 2 ** 20 };

export function createSumbucketWorker<Env extends SumbucketEnv = SumbucketEnv>(
  options: SumbucketWorkerOptions<Env> = {},
): SumbucketWorker<Env> {
  const deploymentOf = oncePerEnv((env: Env) => readDeployment(env, options));
  const serviceOf = oncePerEnv((env: Env) => {
    const { settings, messenger } = deploymentOf(env);
    const directory = new ObjectDirectory(messenger);
    return createService(
      core,
      settings,
      messenger,
      {
        store: "durable-objects",
        directory,
        namespace: namespaceOf(env, messenger, directory),
        bodyRoom: BODY_ROOM,
      },
      socketsThrough(env.SUMBUCKET_ACTORS),
    );
  });
  atStartUp((env: Env) => serviceOf(env).warmUp());

  return {
    handler: {
      async fetch(request, env) {
        try {
          return await serviceOf(env).fetch(request);
        } catch (error) {
          return problemResponse(error);
        }
      },
      scheduled: async (_controller, env) => stepAllSchedules(deploymentOf(env).messenger),
    },
    SumbucketActor: class SumbucketActor extends ActorObject<Env> {
      constructor(ctx: DurableObjectState, env: Env) {
        super(ctx, env, deploymentOf);
      }
    },
    api: (env) => serviceOf(env).api,
  };
}

export const { handler, SumbucketActor } = createSumbucketWorker();
export default handler;
