import { setMaxListeners } from "node:events";
import type { OwnChannel } from "../../channels/channels.ts";
import type { Send } from "../../channels/email/email.ts";
import { SumbucketError } from "../../core/errors.ts";
import { PACER } from "../../runtime/actor-client.ts";
import { actorKey, type Messenger } from "../../runtime/ports.ts";
import { ActorPool } from "../../runtime/process/actor-pool.ts";
import { AlarmClock } from "../../runtime/process/alarm-clock.ts";
import { SendLimit } from "../../runtime/process/send-room.ts";
import { LocalSignals } from "../../runtime/process/signals.ts";
import type { OpenStore } from "../../runtime/process/store.ts";
import { WriteWatch } from "../../runtime/process/write-watch.ts";
import { openSqlite } from "../../runtime/sqlite/sqlite-store.ts";
import { endingAt } from "../../runtime/timeouts.ts";
import { createActor } from "../../service/actors.ts";
import type { RecipientListener } from "../../service/notices.ts";
import { openMailers } from "../../service/providers.ts";
import { createService, type Service } from "../../service/service.ts";
import { resolveSettings, type Settings, type SettingsInput } from "../../service/settings.ts";
import { loadCore } from "./core.ts";
import { FeedStreams } from "./feed-streams.ts";
import { nodePost } from "./post.ts";
import { ProcessMeter } from "./process-meter.ts";

/** Under the 10 s that Docker allows between SIGTERM and SIGKILL. */
const SHUTDOWN_GRACE_MS = 5000;
/** After this, a closing replica leaves what is due to the others, so that its sends can finish. */
const HAND_OVER_MS = 2000;
/** Sends under way. The pacer has a limit of its own, which this is above. */
const IN_FLIGHT = { unpaced: 32, paced: 232 };
const CACHE_BYTES = 256 * 1024 * 1024;

export interface RuntimeOptions {
  directory: string;
  /** A PostgreSQL URL, which takes the place of `directory`. */
  database?: string | undefined;
  settings: SettingsInput;
  local: boolean;
  send?: Send | undefined;
  channels?: Record<string, OwnChannel> | undefined;
  onRecipientChange?: RecipientListener | undefined;
}

export interface Runtime extends Omit<Service, "warmUp"> {
  settings: Settings;
  /** Ends the replies that never end by themselves. `close` does so too. */
  endStreams(): void;
  close(): Promise<void>;
}

/** The host on Node: SQLite or PostgreSQL for storage, one timer for wake-ups, plain calls for messages. */
export async function startRuntime(options: RuntimeOptions): Promise<Runtime> {
  const core = await loadCore();
  core.setCacheBytes(CACHE_BYTES);
  const settings = resolveSettings(core, options.settings, {
    local: options.local,
    hasOwnSend: !!options.send,
    env: process.env,
    post: nodePost,
    channels: options.channels,
    onRecipientChange: options.onRecipientChange,
  });

  let closing: Promise<void> | undefined;
  const betweenActors: Messenger = {
    call: (to, operation, payload) =>
      pool.use(actorKey(to), (actor) => actor.receive(operation, payload)),
  };
  const callsUnderWay = new Set<Promise<string>>();
  const fromOutside: Messenger = {
    async call(...message) {
      if (closing) throw new SumbucketError("overloaded", "sumbucket is shutting down");
      const reply = betweenActors.call(...message);
      callsUnderWay.add(reply);
      return reply.finally(() => callsUnderWay.delete(reply));
    },
  };
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  const meter = new ProcessMeter();
  const { send: ownSend } = options;
  const mailers: ReturnType<typeof openMailers> = ownSend
    ? { send: (email, context) => ownSend(email, context), close() {} }
    : openMailers(settings.providers, betweenActors);
  const send = meter.countingSends((email, context, provider) =>
    endingAt(shutdown.signal, context.signal, (signal) =>
      mailers.send(email, { ...context, signal }, provider),
    ),
  );

  const database = await openStore(options, shutdown.signal);
  const { store, signals = new LocalSignals() } = database;
  const feedStreams = new FeedStreams(signals);
  const writeWatch = new WriteWatch(store);
  const sendRoom = new SendLimit(
    settings.sendsPerSecond > 0 || settings.providers.length > 1
      ? IN_FLIGHT.paced
      : IN_FLIGHT.unpaced,
  );
  const pool: ActorPool = new ActorPool((key) =>
    createActor(key, core, settings, {
      storage: {
        ...store.storageOf(key),
        onFailedCommit: (writes) => writeWatch.noteFailure(writes),
      },
      wakeUp: {
        retryAt: (atMs) => store.postpone(key, atMs),
        stayAwakeFor: (work) => alarmClock.track(pool.use(key, () => work)),
      },
      messenger: betweenActors,
      sendRoom,
      send,
      shutdown: shutdown.signal,
      feedChanged: () => signals.send(key.slice(key.indexOf(":") + 1)),
    }),
  );
  const alarmClock = new AlarmClock(
    store,
    (key) => pool.use(key, (actor) => actor.wake()),
    sendRoom,
  );

  // Mail may be waiting on settings that this start has changed.
  await betweenActors.call(PACER, "refresh", "null");

  async function close(): Promise<void> {
    feedStreams.close();
    const grace = setTimeout(
      () => shutdown.abort(new Error("sumbucket shut down")),
      SHUTDOWN_GRACE_MS,
    );
    // What they store may be due at once.
    await Promise.allSettled(callsUnderWay);
    await alarmClock.stop(store.isShared ? AbortSignal.timeout(HAND_OVER_MS) : shutdown.signal);
    clearTimeout(grace);
    await pool.close();
    mailers.close();
    await database.close();
  }

  const { api, fetch } = createService(
    core,
    settings,
    fromOutside,
    {
      store: options.database ? "postgresql" : "sqlite",
      directory: store,
      purge: database.purge,
      metrics: () => meter.metrics(),
      sendsInFlight: () => sendRoom.taken,
      checkWrites: () => writeWatch.check(),
    },
    feedStreams,
  );
  return {
    api,
    fetch: meter.timingRequests(fetch),
    settings,
    endStreams: () => feedStreams.close(),
    close() {
      closing ??= close();
      return closing;
    },
  };
}

async function openStore(options: RuntimeOptions, shutdown: AbortSignal): Promise<OpenStore> {
  if (options.database) {
    const { openPostgres } = await import("../../runtime/postgres/open.ts");
    return openPostgres(options.database, shutdown);
  }
  return openSqlite(options.directory);
}
