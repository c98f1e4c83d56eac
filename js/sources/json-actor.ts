import { DurableState } from "../host/durable-state.ts";
import { decodeRecord, encodeRecord } from "../host/json-record.ts";
import type { Actor, Storage } from "../host/ports.ts";
import { writeReply } from "../host/replies.ts";

/** An actor whose whole state is one JSON record, from which entries lapse with time. */
export abstract class JsonActor<State> implements Actor {
  readonly #durable: DurableState;

  constructor(storage: Storage) {
    this.#durable = new DurableState(storage);
  }

  /** `stored` without what has lapsed; an empty state if there is none. */
  protected abstract live(stored: State | undefined, nowMs: number): State;
  /** When to clear out next; Infinity if the state is empty. */
  protected abstract nextLapseMs(state: State): number;
  /** Runs within a turn, and may `save`. */
  protected abstract handle(state: State, operation: string, payload: string): Promise<unknown>;

  receive(operation: string, payload: string): Promise<string> {
    return writeReply(() =>
      operation === "erase"
        ? this.#durable.erase()
        : this.#turn((state) => this.handle(state, operation, payload)),
    );
  }

  wake(): Promise<void> {
    return this.#turn((state) => this.save(state));
  }

  release(): void {}

  protected save(state: State): Promise<void> {
    const wakeAtMs = this.nextLapseMs(state);
    const head = wakeAtMs === Infinity ? null : encodeRecord(state);
    return this.#durable.commit({ head, deletes: [], puts: [] }, head && wakeAtMs);
  }

  #turn<Value>(work: (state: State) => Promise<Value>): Promise<Value> {
    return this.#durable.turn((head) => work(this.live(decodeRecord<State>(head), Date.now())));
  }
}
