// A runtime for the real actors, whose ports do the worst that js/runtime/ports.ts allows.

import type { Email, SendContext } from "../../js/channels/email/email.ts";
import type { Core } from "../../js/core/module.ts";
import {
  type Actor,
  actorKey,
  type Messenger,
  type Storage,
  type Writes,
} from "../../js/runtime/ports.ts";
import { createActor, type ActorPorts as Ports } from "../../js/service/actors.ts";
import type { Settings } from "../../js/service/settings.ts";
import { type Clock, HOUR, MINUTE, SECOND, type Timer } from "./clock.ts";
import type { Dice } from "./dice.ts";
import { Disk } from "./disk.ts";
import { type Faults, injected } from "./faults.ts";

export const LONGEST_MESSAGE_MS = 25 * SECOND;

export interface Surroundings {
  clock: Clock;
  dice: Dice;
  faults: Faults;
  note(text: string): void;
  violated(promise: string, detail: string): void;
}

export interface Wiring {
  core: Core;
  settings: Settings;
  send(email: Email, context: SendContext, provider: string): Promise<unknown>;
  onCommit(key: string, writes: Writes): void;
  /** For planting a defect. */
  alterPorts(ports: Ports): Ports;
}

/** One copy of an actor in memory. After a crash its code may run on, but reaches nothing. */
interface Instance {
  actor: Actor;
  isAlive: boolean;
  /** Fail the calls, wake-ups and sends under way. */
  aborts: Set<() => void>;
}

interface Place {
  key: string;
  disk: Disk;
  instance?: Instance | undefined;
  alarmAtMs: number | null;
  timer?: Timer | undefined;
  isRinging: boolean;
}

export class Runtime {
  readonly places = new Map<string, Place>();
  wakeUps = 0;
  /** When the pacer last lost what it had only in memory. */
  pacerLostMs = Number.NEGATIVE_INFINITY;

  readonly #around: Surroundings;
  readonly #wiring: Wiring;
  /** Then an alarm only moves earlier, and a crash takes one actor. Otherwise it is like Node. */
  readonly #isLikeWorkers: boolean;
  readonly #latenciesMs: number[];
  #isRetired = false;

  constructor(around: Surroundings, wiring: Wiring) {
    this.#around = around;
    this.#wiring = wiring;
    this.#isLikeWorkers = around.dice.chance(0.5);
    this.#latenciesMs = around.dice.pick([[0], [0, 1, 2], [0, 1, 20]]);
  }

  readonly messenger: Messenger = {
    call: async (to, operation, payload) => {
      const { faults, note } = this.#around;
      await this.#travel("slow message");
      if (faults.strikes("lost message")) throw injected("lost message");
      note(`${actorKey(to)} ${operation} ${payload}`);
      const reply = await this.#use(this.placeOf(actorKey(to)), (actor) =>
        actor.receive(operation, payload),
      );
      await this.#travel("slow message");
      if (faults.strikes("lost reply")) throw injected("lost reply");
      return reply;
    },
  };

  /** For reads: a new actor answers at once from the disk alone, and nothing is disturbed. */
  readonly inspector: Messenger = {
    call: async (to, operation, payload) => {
      const { disk } = this.placeOf(actorKey(to));
      const storage: Storage = {
        load: async () => disk.loaded,
        read: async (request) => disk.read(request),
        commit: () => Promise.reject(new Error(`${operation} writes`)),
      };
      const { core, settings } = this.#wiring;
      const actor = createActor(actorKey(to), core, settings, { storage } as Ports);
      return actor.receive(operation, payload).finally(() => actor.release());
    },
  };

  placeOf(key: string): Place {
    const place = this.places.get(key) ?? {
      key,
      disk: new Disk(),
      alarmAtMs: null,
      isRinging: false,
    };
    this.places.set(key, place);
    return place;
  }

  /** Alarms are set by the wall clock, so they move with it. */
  setClockBy(stepMs: number): void {
    this.#around.clock.offsetMs += stepMs;
    for (const place of this.places.values()) this.#arm(place);
  }

  ringAll(): void {
    for (const place of this.places.values()) if (place.disk.loaded.head) void this.#ring(place);
  }

  /** No more of its alarms ring. */
  retire(): void {
    this.#isRetired = true;
    for (const place of this.places.values()) this.#arm(place);
  }

  stop(): void {
    for (const place of this.places.values()) place.instance?.actor.release();
  }

  #travel(slowness: "slow message" | "slow storage"): Promise<void> {
    const { clock, dice, faults } = this.#around;
    const isSlow = faults.strikes(slowness);
    return clock.sleep(
      isSlow ? faults.lasts(dice.below(LONGEST_MESSAGE_MS)) : dice.pick(this.#latenciesMs),
    );
  }

  #use<Value>(place: Place, work: (actor: Actor) => Promise<Value>): Promise<Value> {
    if (place.instance?.aborts.size === 0 && this.#around.faults.strikes("eviction"))
      this.#kill(place);
    place.instance ??= this.#start(place);
    return whileAlive(place.instance, work(place.instance.actor));
  }

  #kill(place: Place): void {
    const { instance } = place;
    if (!instance) return;
    place.instance = undefined;
    instance.isAlive = false;
    if (place.key === "pacer:mailer") this.pacerLostMs = this.#around.clock.elapsedMs;
    instance.actor.release();
    for (const abort of instance.aborts) abort();
  }

  #crash(place: Place): never {
    for (const victim of this.#isLikeWorkers ? [place] : this.places.values()) this.#kill(victim);
    throw injected("crash");
  }

  #start(place: Place): Instance {
    const { faults, note, violated } = this.#around;
    const { core, settings, send, onCommit, alterPorts } = this.#wiring;
    const instance = { isAlive: true, aborts: new Set() } as Instance;
    const requireAlive = (): void => {
      if (!instance.isAlive) throw injected("crash");
    };
    const reachStorage = async (failure: "failed read" | "failed write"): Promise<void> => {
      requireAlive();
      await this.#travel("slow storage");
      requireAlive();
      if (faults.strikes(failure)) throw injected(failure);
    };
    const ports: Ports = {
      storage: {
        load: () => reachStorage("failed read").then(() => place.disk.loaded),
        read: (request) => reachStorage("failed read").then(() => place.disk.read(request)),
        commit: async (expectedVersion, writes, wakeAtMs) => {
          await reachStorage("failed write");
          if (faults.strikes("crash before commit")) this.#crash(place);
          const version = place.disk.commit(expectedVersion, writes);
          note(`${place.key} commits ${version}, to wake at ${wakeAtMs}`);
          onCommit(place.key, writes);
          if (!writes.head) place.alarmAtMs = null;
          this.#setAlarm(place, wakeAtMs);
          if (faults.strikes("crash after commit")) this.#crash(place);
          if (faults.strikes("write reported as failed")) throw injected("written, yet failed");
          return version;
        },
      },
      wakeUp: {
        retryAt: async (atMs) => {
          requireAlive();
          if (this.#isLikeWorkers || place.disk.loaded.head) this.#setAlarm(place, atMs);
        },
        stayAwakeFor: (work) => {
          work.catch((error) => violated("ports", `Background work rejected: ${error}`));
          whileAlive(instance, work).catch(() => {});
        },
      },
      messenger: {
        call: async (...message) => {
          requireAlive();
          return this.messenger.call(...message);
        },
      },
      send: async (...delivery) => {
        requireAlive();
        if (faults.strikes("crash before send")) this.#crash(place);
        const reply = await whileAlive(instance, send(...delivery));
        if (faults.strikes("crash after send")) this.#crash(place);
        return reply;
      },
    };
    instance.actor = createActor(place.key, core, settings, alterPorts(ports));
    return instance;
  }

  #setAlarm(place: Place, atMs: number | null): void {
    const keepsEarlier = this.#isLikeWorkers && (place.alarmAtMs ?? Infinity) <= (atMs ?? Infinity);
    if (!keepsEarlier) place.alarmAtMs = atMs;
    this.#arm(place);
  }

  #arm(place: Place): void {
    const { clock, dice, faults } = this.#around;
    clock.cancel(place.timer);
    if (place.alarmAtMs === null || place.isRinging || this.#isRetired) return;
    let delayMs = Math.max(place.alarmAtMs - clock.wallMs, 0);
    if (delayMs < HOUR && faults.strikes("late alarm"))
      delayMs = faults.lasts(delayMs + dice.below(dice.pick([SECOND, 20 * MINUTE])));
    else if (faults.strikes("early alarm")) delayMs = dice.below(delayMs);
    place.timer = clock.after(delayMs, () => void this.#ring(place));
  }

  async #ring(place: Place): Promise<void> {
    const { faults, note } = this.#around;
    if (place.isRinging) return;
    place.isRinging = true;
    const { alarmAtMs } = place;
    if (this.#isLikeWorkers) place.alarmAtMs = null;
    try {
      do {
        note(`${place.key} wakes`);
        this.wakeUps++;
        await this.#use(place, (actor) => actor.wake());
      } while (faults.strikes("repeated alarm"));
    } catch {
      // Workers repeats an alarm that did not finish. On Node it is still stored.
      if (this.#isLikeWorkers) this.#setAlarm(place, alarmAtMs);
    }
    place.isRinging = false;
    this.#arm(place);
  }
}

function whileAlive<Value>({ aborts }: Instance, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(injected("crash"));
    aborts.add(abort);
    work.finally(() => aborts.delete(abort)).then(resolve, reject);
  });
}
