// Runs any kind of actor, and knows none: it hands the core messages, commits its writes, carries
// out its effects, and feeds their results back.
import { BATCHED, type Call, type Task } from "../core/generated/messages.ts";
import type { Core } from "../core/module.ts";
import { InFlightLimit } from "./concurrency.ts";
import { type Effect, Effects, type Result } from "./effects.ts";
import { textOf } from "./engine.ts";
import { Lease } from "./lease.ts";
import { log } from "./log.ts";
import { type Actor, type ActorId, actorKey, type Outside, type Ports } from "./ports.ts";
import { faultReply, readReply } from "./replies.ts";
import { type Message, type Turn, Turns } from "./turns.ts";
import { wakeOrRetry } from "./wake.ts";

const WAITING_MESSAGES = { count: 2000, bytes: 32 * 1024 * 1024 };
/** So that messages together are far smaller than one may be. */
const BATCH_CHARACTERS = 256 * 1024;

/** Messages that wait for one turn. */
interface Batch {
  message: Message;
  characters: number;
  replies: Promise<string[]>;
}

/** A task, with what it needs of the turn that began it. */
interface Errand {
  task: Task;
  effects: Effect[];
  payloads: string[];
  startedAtMs: number;
}

export class Driver implements Actor {
  readonly #id: ActorId;
  readonly #ports: Ports;
  readonly #outside: Outside;
  readonly #turns: Turns;
  readonly #waiting = new InFlightLimit(WAITING_MESSAGES);
  readonly #effects = new Effects();
  #openBatch: Batch | undefined;
  #orderedCalls: Promise<unknown> | undefined;

  constructor(id: ActorId, core: Core, ports: Ports, outside: Outside) {
    this.#id = id;
    this.#ports = ports;
    this.#outside = outside;
    this.#turns = new Turns(id, core, ports, outside);
  }

  receive(operation: string, payload: string): Promise<string> {
    return this.#waiting
      .run(payload.length, () =>
        operation === "dump" || operation === "restore"
          ? this.#turns[operation](JSON.parse(payload)).then((value) => JSON.stringify({ value }))
          : this.#join(operation, payload),
      )
      .catch(faultReply);
  }

  wake(): Promise<void> {
    return wakeOrRetry(
      this.#ports.wakeUp,
      actorKey(this.#id),
      async () => requireSuccess(await this.#run({ operation: "wake", payloads: ["null"] })),
      this.#outside.now,
    );
  }

  release(): void {
    this.#turns.dropCache();
  }

  /** Any other message closes the open batch, so that none overtakes it. */
  async #join(operation: string, payload: string): Promise<string> {
    let batch = this.#openBatch;
    if (
      batch?.message.operation === operation &&
      batch.characters + payload.length <= BATCH_CHARACTERS
    ) {
      batch.message.payloads.push(payload);
      batch.characters += payload.length;
      void this.#ports.storage.lull?.();
    } else {
      const isBatch = BATCHED.has(`${this.#id.kind} ${operation}`);
      const message = { operation, payloads: [payload], isBatch };
      batch = { message, characters: payload.length, replies: this.#run(message) };
      this.#openBatch = isBatch ? batch : undefined;
    }
    const place = batch.message.payloads.length - 1;
    return (await batch.replies)[place] as string;
  }

  /** Takes a message to its end, which may be many turns on. Gives a reply for each payload. */
  async #run(message: Message): Promise<string[]> {
    const { replies, next } = await this.#step(message);
    if (!next) return replies;
    const { failureEvent } = next.task;
    if (replies.length === 0) return this.#carryOut(next);
    await (failureEvent ? this.#unattended(next) : this.#carryOut(next).then(requireSuccess));
    return replies;
  }

  async #step(message: Message): Promise<{ replies: string[]; next: Errand | null }> {
    const closeBatch = (): void => {
      if (this.#openBatch?.message === message) this.#openBatch = undefined;
    };
    // The turn may fail before it starts.
    const turn = await this.#turns.take(message, closeBatch).finally(closeBatch);
    for (const task of turn.tasks) {
      const work = this.#unattended(this.#errandOf(task, turn, message));
      this.#ports.wakeUp.stayAwakeFor(
        task.isSend ? work.then(() => this.#ports.sendRoom?.take(-1)) : work,
      );
    }
    return {
      replies: turn.replies.map((place) => textOf(turn, place)),
      next: turn.next && this.#errandOf(turn.next, turn, message),
    };
  }

  #errandOf(task: Task, turn: Turn, { payloads }: Message): Errand {
    const attachments: string[] = [];
    const effects = task.calls.map((call): Effect => {
      const { attachment } = call;
      if (attachment !== null) attachments[attachment] ??= textOf(turn, attachment);
      return () => this.#call(call, call.payload + (attachments[attachment ?? -1] ?? ""));
    });
    if (task.deliver) {
      const { channel, attempt, via, target } = task.deliver;
      const frozen = textOf(turn, task.deliver.frozen);
      effects.push((signal) =>
        this.#outside.deliver(channel, frozen, { attempt, via, target, signal }),
      );
    }
    const own = task.onward?.payload;
    return {
      task,
      effects,
      payloads: own === null ? payloads : [own ?? ""],
      startedAtMs: turn.startedAtMs,
    };
  }

  async #carryOut({ task, effects, payloads, startedAtMs }: Errand): Promise<string[]> {
    const { renewal, onward } = task;
    const isShared = this.#ports.storage.exclusively !== undefined;
    const lease =
      renewal &&
      new Lease(renewal, startedAtMs, isShared, () => {
        const { operation, payload } = renewal.message;
        return this.#logFailure(task, this.#run({ operation, payloads: [payload ?? ""] }));
      });
    const { prompt, late } = await this.#effects.carryOut(effects, task, lease?.lapse);
    lease?.end();
    if (!onward) return prompt.map(({ reply }) => reply);
    const goOn = (results: Result[], isLate: boolean): Promise<string[]> =>
      this.#run({ operation: onward.operation, note: onward.note, payloads, results, isLate });
    const replies = goOn(prompt, false);
    for (const result of late) {
      const work = this.#logFailure(
        task,
        result.then((one) => goOn([one], true)),
      );
      this.#ports.wakeUp.stayAwakeFor(work);
    }
    return replies;
  }

  #call(
    { kind, name, operation, isNameDerived, isOrdered }: Call,
    payload: string,
  ): Promise<string> {
    const to = { kind, name: isNameDerived ? this.#outside.deriveName(kind, name) : name };
    const call = (): Promise<string> => this.#ports.messenger.call(to, operation, payload);
    if (!isOrdered) return call();
    const reply = this.#orderedCalls?.then(call, call) ?? call();
    this.#orderedCalls = reply;
    return reply;
  }

  /** Never rejects. Whatever was leased for the task is tried again when its lease runs out. */
  #unattended(errand: Errand): Promise<boolean> {
    return this.#logFailure(errand.task, this.#carryOut(errand));
  }

  /** Resolves to whether `work` succeeded. */
  async #logFailure({ failureEvent }: Task, work: Promise<string[]>): Promise<boolean> {
    try {
      requireSuccess(await work);
      return true;
    } catch (error) {
      log("error", failureEvent, error, { actor: actorKey(this.#id) });
      return false;
    }
  }
}

function requireSuccess(replies: string[]): void {
  for (const reply of replies) readReply(reply);
}
