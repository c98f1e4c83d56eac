// Makes one actor's steps: gives the core what it needs, and commits what it writes.
import type { Needs, StepCommit, StepRequestInput } from "../core/generated/messages.ts";
import type { Core } from "../core/module.ts";
import { nearbyOffsets } from "../core/time-zone.ts";
import { DurableState } from "./durable-state.ts";
import { type Blobs, type Stepped, step, textOf } from "./engine.ts";
import type { ActorId, Outside, Ports, ReadRequest } from "./ports.ts";
import { readReply } from "./replies.ts";
import { bytesOf, dump, restore, type Transfers } from "./transfer.ts";

export interface Message<Payload = string> {
  operation: string;
  payloads: Payload[];
  note?: string;
  /** Of the task that this message goes on with. */
  results?: { index: number; reply: string }[];
  isLate?: boolean;
  /** More payloads may join it. */
  isBatch?: boolean;
}

export interface Turn extends Stepped {
  startedAtMs: number;
}

type RoomTaken = { sends: number };

/** For a restored actor, in case the core does not get to set the right time. */
const RESTORED_WAKE_MS = 60_000;
const ANY_RECORD: ReadRequest = { from: 0, to: 2 ** 53, limit: 1, maxBytes: 1 };

let lastCacheToken = 0;
/** A UUID's last 48 bits. Runtimes keep a pool for these, and asking for random bytes is slower. */
const randomBits = (): number => Number.parseInt(crypto.randomUUID().slice(-12), 16);

export class Turns {
  readonly #id: ActorId;
  readonly #core: Core;
  readonly #ports: Ports;
  readonly #outside: Outside;
  readonly #state: DurableState;
  #cacheToken = ++lastCacheToken;
  /** The last that a step needed. It is given ahead, which spares the next a second run. */
  #tenant: string | undefined;

  constructor(id: ActorId, core: Core, ports: Ports, outside: Outside) {
    this.#id = id;
    this.#core = core;
    this.#ports = ports;
    this.#outside = outside;
    this.#state = new DurableState(ports.storage, outside.now, () => this.dropCache());
  }

  /** Resolves once it is committed, with send room taken for its tasks. `message` may grow until `onStart`. */
  async take(message: Message<Blobs[number]>, onStart: () => void): Promise<Turn> {
    const taken = { sends: 0 };
    try {
      return await this.#state.turn(async (head, nowMs) => {
        onStart();
        const startedAtMs = Date.now();
        const stepped = await this.#step(head, nowMs, message, taken);
        const turn = Object.assign(stepped, { startedAtMs });
        if (turn.commit) await this.#commit(turn.commit, turn.blobs);
        return turn;
      }, message.isBatch);
    } catch (error) {
      this.#ports.sendRoom?.take(-taken.sends);
      throw error;
    }
  }

  dump(progress: Transfers["dump"]["args"]): Promise<Transfers["dump"]["value"]> {
    return this.#state.turn((head) => dump(this.#ports.storage, head, progress));
  }

  async restore(args: Transfers["restore"]["args"]): Promise<boolean> {
    const isTaken = await this.#state.turn((head, nowMs) => {
      const identityOf = async (bytes: Uint8Array): Promise<string> => {
        const message = { operation: "identify", payloads: ["null"] };
        const stepped = await this.#step(bytes, nowMs, message, { sends: 0 });
        return textOf(stepped, stepped.replies[0] as number);
      };
      this.dropCache();
      return restore(
        this.#state,
        head,
        args,
        nowMs + RESTORED_WAKE_MS,
        async (stored, given) => (await identityOf(stored)) === (await identityOf(given)),
      );
    });
    const head = args.pieces.at(-1)?.head;
    if (!head || !(isTaken || args.ifFound === "merge")) return isTaken;
    const message = isTaken
      ? { operation: "restored", payloads: ["null"] }
      : { operation: "absorb", payloads: [bytesOf(head)] };
    const turn = await this.take(message, () => {});
    if (!isTaken) readReply(textOf(turn, turn.replies[0] as number));
    return true;
  }

  dropCache(): void {
    this.#core.forgetCached(this.#cacheToken);
    this.#cacheToken = ++lastCacheToken;
  }

  async #step(
    head: Uint8Array | null,
    nowMs: number,
    message: Message<Blobs[number]>,
    taken: RoomTaken,
  ): Promise<Stepped> {
    const blobs: Blobs = [];
    const add = (blob: Blobs[number]): number => blobs.push(blob) - 1;
    const { failure } = this.#state;
    const { sendRoom } = this.#ports;
    const input: StepRequestInput = {
      kind: this.#id.kind,
      name: this.#id.name,
      isNameAnAddress: this.#outside.isNameAnAddress,
      head: head && add(head),
      operation: message.operation,
      payloads: message.payloads.map(add),
      note: message.note,
      results: message.results?.map(({ index, reply }) => ({ index, reply: add(reply) })),
      isLate: message.isLate,
      nowMs,
      random: randomBits(),
      cacheToken: this.#cacheToken,
      deploymentId: this.#outside.deployment.id,
      commitError: failure?.message,
      commitErrorAtMs: failure?.atMs,
    };
    // The core makes sure that an actor with no head has no records. Asking would cost a run.
    if (!head) await this.#supplyPage(ANY_RECORD, input, add);
    if (this.#tenant !== undefined) await this.#supplyTenant(this.#tenant, input, add);
    for (;;) {
      // Afresh each time: other actors take room while this one reads.
      Object.assign(input, sendRoom?.left());
      const stepped = step(this.#core, input, blobs);
      if (stepped.needs) {
        const { carried } = stepped.needs;
        if (carried) {
          for (const each of carried.records)
            each.blob = add(stepped.blobs[each.blob] as Uint8Array);
          input.pages = [...(input.pages ?? []), carried];
        }
        await this.#supply(stepped.needs, input, add);
        continue;
      }
      // With no await since the step saw it free.
      taken.sends = stepped.tasks.filter(({ isSend }) => isSend).length;
      sendRoom?.take(taken.sends);
      return stepped;
    }
  }

  async #supply(
    needs: Needs,
    input: StepRequestInput,
    add: (blob: Blobs[number]) => number,
  ): Promise<void> {
    input.zones ??= [];
    input.renderings ??= [];
    if (needs.deployment) input.deployment = add(this.#outside.deployment.json);
    for (const name of needs.zones)
      input.zones.push({ name, offsets: nearbyOffsets(name, input.nowMs) });
    for (const name of needs.tenants) await this.#supplyTenant(name, input, add);
    for (const { number, channel, draft } of needs.renders) {
      const { frozen, ...rest } = await this.#outside.render(channel, draft);
      input.renderings.push({ number, frozen: frozen === undefined ? null : add(frozen), ...rest });
    }
    for (const read of needs.reads) await this.#supplyPage(read, input, add);
  }

  async #supplyPage(
    read: ReadRequest,
    input: StepRequestInput,
    add: (blob: Uint8Array) => number,
  ): Promise<void> {
    const records = await this.#ports.storage.read(read);
    input.pages ??= [];
    input.pages.push({
      ...read,
      records: records.map(({ key, bytes }) => ({ key, blob: add(bytes) })),
    });
  }

  async #supplyTenant(
    name: string,
    input: StepRequestInput,
    add: (blob: string) => number,
  ): Promise<void> {
    this.#tenant = name;
    input.tenants ??= [];
    input.tenants.push({ name, reply: add(await this.#outside.tenantPolicy(name)) });
  }

  async #commit(
    { head, deletes, puts, wakeAtMs, isLazy, isFleeting }: StepCommit,
    blobs: Uint8Array[],
  ): Promise<void> {
    const blobAt = (place: number): Uint8Array => blobs[place] as Uint8Array;
    if (head !== null && isLazy && !this.#ports.storage.exclusively)
      return this.#state.keep(blobAt(head));
    const records = puts.map(({ key, blob }) => ({ key, bytes: blobAt(blob) }));
    await this.#state.commit(
      { head: head === null ? null : blobAt(head), deletes, puts: records, isFleeting },
      wakeAtMs,
    );
  }
}
