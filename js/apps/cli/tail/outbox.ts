// Posts events in their order, and makes readers wait while it cannot.
import { setTimeout as sleep } from "node:timers/promises";
import { SumbucketError } from "../../../core/errors.ts";
import type { PushResult, SumbucketEvent } from "../../../core/schemas/events.ts";
import { LIMITS } from "../../../core/schemas/limits.ts";
import { NotStoredError } from "../../../service/api/not-stored.ts";
import { pauseMs } from "../../client/failures.ts";

/** Of one request; as much again may wait. A character takes up to three bytes. */
const ROOM = { events: 5000, characters: LIMITS.requestBytes / 4 };
/** The names of an event's fields, its id and its account. */
const OVERHEAD_CHARACTERS = 150;

type Push<Event> = (events: Event[]) => Promise<Pick<PushResult, "warnings">>;

export class Outbox<Event extends Pick<SumbucketEvent, "title" | "body">> {
  readonly #push: Push<Event>;
  readonly #say: (text: string) => void;
  /** It is aborted from here too, so that a failure ends the reading of a quiet log. */
  readonly #stop: AbortController;
  readonly #entries: (Event | (() => void))[] = [];
  readonly #warnings = new Set<string>();
  #posting: Promise<void> | undefined;
  #hasStored = false;

  constructor(push: Push<Event>, say: (text: string) => void, stop: AbortController) {
    this.#push = push;
    this.#say = say;
    this.#stop = stop;
  }

  /** Waits for room. `onStored` is called once these events, and all before them, are on disk. */
  async add(events: Event[], onStored?: () => void): Promise<void> {
    for (const event of events) this.#entries.push(event);
    if (onStored) this.#entries.push(onStored);
    this.#postNext();
    while (this.#countThatFit() < this.#entries.length) await this.#posting;
  }

  async drain(): Promise<void> {
    while (this.#posting) await this.#posting;
  }

  /** After a failure `#posting` stays, for whoever waits next to hear of it. */
  #postNext(): void {
    if (this.#posting || this.#entries.length === 0) return;
    const entries = this.#entries.splice(0, this.#countThatFit());
    this.#posting = this.#post(entries.filter((entry) => typeof entry !== "function")).then(() => {
      for (const entry of entries) if (typeof entry === "function") entry();
      this.#posting = undefined;
      this.#postNext();
    });
    this.#posting.catch(() => this.#stop.abort());
  }

  #countThatFit(): number {
    let characters = 0;
    const over = this.#entries.findIndex((entry, index) => {
      if (typeof entry !== "function")
        characters += OVERHEAD_CHARACTERS + (entry.title?.length ?? 0) + (entry.body?.length ?? 0);
      return index === ROOM.events || characters > ROOM.characters;
    });
    return over < 0 ? this.#entries.length : over;
  }

  /** All are sent again after a partial failure, as their ids count them once. */
  async #post(events: Event[]): Promise<void> {
    for (let failures = 0; events.length > 0; ) {
      try {
        const { warnings = [] } = await this.#push(events);
        this.#hasStored = true;
        if (failures > 0) this.#say("Posting again; nothing was lost");
        for (const warning of warnings) {
          if (!this.#warnings.has(warning)) this.#say(warning);
          this.#warnings.add(warning);
        }
        return;
      } catch (error) {
        if (!(error instanceof SumbucketError)) throw error;
        // An address that has worked is not wrong; a proxy may answer anything during a deploy.
        const mayPass =
          error.code === "overloaded" || (error.code === "misconfigured" && this.#hasStored);
        if (!mayPass) throw error;
        if (this.#stop.signal.aborted)
          throw new Error(`Stopped with lines still to post. ${error.message}`);
        if (failures++ === 0) this.#say(`${error.message}. Waiting, and trying again`);
        const askedSeconds = error instanceof NotStoredError ? error.retryAfterSeconds : 0;
        await sleep(pauseMs(failures, askedSeconds), undefined, {
          signal: this.#stop.signal,
        }).catch(() => {});
      }
    }
  }
}
