import type { AccountOperations } from "../core/account-types.ts";
import type { Fault } from "../core/errors.ts";
import type { Core } from "../core/module.ts";
import { DurableState } from "./durable-state.ts";
import type { ReadRequest, Storage, StoredRecord, Writes } from "./ports.ts";
import { errorOf } from "./replies.ts";
import type { Settings } from "./settings.ts";

type Name = keyof AccountOperations;
type Args<N extends Name> = AccountOperations[N]["args"];
type Value<N extends Name> = AccountOperations[N]["value"];

type Outcome<V> =
  | { needs: ReadRequest[] }
  | { fault: Fault }
  | { value: V; commit?: { writes: Writes; wakeAtMs: number | null } };

let lastCacheToken = 0;

function randomIncarnation(): number {
  const [bits = 0n] = crypto.getRandomValues(new BigUint64Array(1));
  return Number(bits >> 11n);
}

/** Runs the core's operations on one account: gives it the reads it asks for, commits its writes. */
export class AccountTurns {
  readonly #core: Core;
  readonly #settings: Settings;
  readonly #storage: Storage;
  readonly #state: DurableState;
  #cacheToken = ++lastCacheToken;

  constructor(core: Core, settings: Settings, storage: Storage) {
    this.#core = core;
    this.#settings = settings;
    this.#storage = storage;
    this.#state = new DurableState(storage, () => this.dropCache());
  }

  /** `revise` may look at the value, and return new arguments to run with instead of committing. */
  run<N extends Name>(
    name: N,
    args: Args<N>,
    revise?: (value: Value<N>) => Args<N> | undefined,
  ): Promise<Value<N>> {
    return this.#state.turn(async (head) => {
      const input = {
        head,
        pages: [] as (ReadRequest & { records: StoredRecord[] })[],
        nowMs: Date.now(),
        policy: this.#settings.policy,
        retentionMs: this.#settings.retentionMs,
        freshIncarnation: head ? 0 : randomIncarnation(),
        cacheToken: this.#cacheToken,
      };
      for (let current = args; ; ) {
        const outcome: Outcome<Value<N>> = this.#core[name](input, current);
        if ("fault" in outcome) throw errorOf(outcome.fault);
        if ("needs" in outcome) {
          for (const need of outcome.needs) {
            input.pages.push({ ...need, records: await this.#storage.read(need) });
          }
          continue;
        }
        const revised = revise?.(outcome.value);
        if (revised) {
          current = revised;
          continue;
        }
        if (outcome.commit)
          await this.#state.commit(outcome.commit.writes, outcome.commit.wakeAtMs);
        return outcome.value;
      }
    });
  }

  erase(): Promise<void> {
    return this.#state.erase();
  }

  dropCache(): void {
    this.#core.forgetIds(this.#cacheToken);
    this.#cacheToken = ++lastCacheToken;
  }
}
