import { DurableObject } from "cloudflare:workers";
import { type Accounts, ActorClient } from "../../runtime/actor-client.ts";
import { InFlightLimit } from "../../runtime/concurrency.ts";
import { EnrolledStore, NAME_KEY } from "../../runtime/durable-object/enrolled-store.ts";
import { DurableObjectStore } from "../../runtime/durable-object/storage.ts";
import { type Actor, actorIdOf, type Storage, type WakeUp } from "../../runtime/ports.ts";
import { answerAsRelay, RELAY } from "../../runtime/relay.ts";
import { faultReply } from "../../runtime/replies.ts";
import { wakeOrRetry } from "../../runtime/wake.ts";
import { createActor } from "../../service/actors.ts";
import { isRevoked } from "../../service/feed-live.ts";
import type { Unnamed } from "../../service/moving/objects.ts";
import { core, type Deployment, type SumbucketEnv } from "./deployment.ts";
import { answerAsDirectory, DIRECTORY, ObjectDirectory } from "./directory.ts";
import { acceptSocket, dismiss, signalSockets } from "./feed-sockets.ts";

/** The objects of an isolate share its 128 MB. A small message is never turned away for a large one. */
const largeMessages = new InFlightLimit({ count: Infinity, bytes: 16 * 1024 * 1024 });
const SMALL_MESSAGE_CHARACTERS = 256 * 1024;

/** One class holds every kind of actor, so that new kinds need no new binding or migration. */
export class ActorObject<Env extends SumbucketEnv> extends DurableObject<Env> {
  readonly #deploymentOf: (env: Env) => Deployment;
  readonly #store: DurableObjectStore;
  readonly #wakeUp: WakeUp;
  /** The runtime gives none to an object that was first reached by its id. */
  #key: string | undefined;
  #opened: { actor: Actor; storage: EnrolledStore } | undefined;

  constructor(ctx: DurableObjectState, env: Env, deploymentOf: (env: Env) => Deployment) {
    super(ctx, env);
    this.#deploymentOf = deploymentOf;
    this.#key = ctx.id.name;
    this.#store = new DurableObjectStore(ctx.storage);
    this.#wakeUp = {
      retryAt: (atMs) => this.#store.wakeBy(atMs),
      stayAwakeFor: (work) => ctx.waitUntil(work),
    };
  }

  async receive(operation: string, payload: string, key?: string): Promise<string> {
    this.#key ??= key;
    if (operation === "inspect") return JSON.stringify({ value: await this.#inspect() });
    if (this.#key?.startsWith(`${DIRECTORY}:`))
      return answerAsDirectory(this.ctx.storage.kv, operation, payload);
    if (operation === "enrol") return JSON.stringify({ value: await this.#enrol() });
    if (operation === RELAY) return answerAsRelay(this.#deploymentOf(this.env).messenger, payload);
    const take = (): Promise<string> => this.#open().actor.receive(operation, payload);
    if (payload.length <= SMALL_MESSAGE_CHARACTERS) return take();
    return largeMessages.run(payload.length, take).catch(faultReply);
  }

  /** The runtime retries an alarm that throws for two minutes only, so a failure sets a new one. */
  override alarm(): Promise<void> {
    this.#store.alarmRang();
    return wakeOrRetry(this.#wakeUp, this.#key ?? "", () => this.#open().actor.wake());
  }

  /** Only for a feed's WebSocket, whose token the Worker has checked. */
  override fetch(request: Request): Response {
    return acceptSocket(this.ctx, request);
  }

  /** Pings never get here. Anything else would let a browser keep the object awake. */
  override webSocketMessage(socket: WebSocket): void {
    dismiss(socket, "Send only ping");
  }

  /** Under an older compatibility date, the runtime does not answer a close by itself. */
  override webSocketClose(socket: WebSocket): void {
    socket.close(1000);
  }

  #feedChanged(): void {
    // Not through the binding, where the call would be billed.
    const itself: Accounts = new ActorClient("account", {
      call: (_to, operation, payload) => this.receive(operation, payload),
    });
    this.ctx.waitUntil(signalSockets(this.ctx, (access) => isRevoked(itself, access)));
  }

  /** False if it holds nothing. */
  async #enrol(): Promise<boolean> {
    const { storage } = this.#open();
    if (!(await storage.load()).head) return false;
    await storage.enrol();
    return true;
  }

  /** Null if it holds no actor, or one that the directory has. */
  async #inspect(): Promise<Unnamed | null> {
    if (this.ctx.storage.kv.get(NAME_KEY) || !(await this.#store.load()).head) return null;
    // Nothing stored tells its kind. Only an account can answer this, and it writes nothing.
    const stranger = this.#actorOn("account:", this.#store);
    const { value } = JSON.parse(await stranger.receive("recipient", "null"));
    stranger.release();
    return { isAccount: !!value, email: value?.address ?? null };
  }

  #open(): { actor: Actor; storage: EnrolledStore } {
    if (this.#opened) return this.#opened;
    this.#key ??= this.ctx.storage.kv.get<string>(NAME_KEY);
    if (!this.#key) throw new Error("This object has yet to be called by its name");
    const directory = new ObjectDirectory(this.#deploymentOf(this.env).messenger);
    const storage = new EnrolledStore(
      this.ctx,
      this.#store,
      directory.enrolmentOf(actorIdOf(this.#key)),
    );
    this.#opened = { actor: this.#actorOn(this.#key, storage), storage };
    return this.#opened;
  }

  #actorOn(key: string, storage: Storage): Actor {
    const { settings, messenger, send } = this.#deploymentOf(this.env);
    return createActor(key, core, settings, {
      storage,
      wakeUp: this.#wakeUp,
      messenger,
      feedChanged: () => this.#feedChanged(),
      send: async (...delivery) => {
        // Whatever the mailer uses to get out, the frozen email and its lease are on disk first.
        await this.ctx.storage.sync();
        return send(...delivery);
      },
    });
  }
}
