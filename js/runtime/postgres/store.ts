import type { Pool, PoolClient } from "pg";
import { messageOf } from "../../core/errors.ts";
import { keysAfter, type NamePage, namePage, type Storage } from "../ports.ts";
import type { DueWakeUps, Store } from "../process/store.ts";
import type { Statements } from "./sql.ts";
import { Transaction } from "./transaction.ts";

/** Under the 64 locks that a server allows for by default. */
const ACTORS_PER_TRANSACTION = 32;
/** These bound how long other replicas wait for an actor. */
const TURNS_PER_ACTOR = 200;
const START_TURNS_FOR_MS = 250;
/** How long into an outage turns wait for the server, rather than fail. It covers a restart. */
const PATIENCE_MS = 10_000;
const RECONNECT_EVERY_MS = 200;

interface Turn {
  work(nowMs: number): Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/**
 * All actors in one schema, for any number of replicas. A turn runs in a transaction that has locked
 * its actor, and is answered once that commits. Turns that wait together share a transaction.
 */
export class PostgresStore implements Store {
  readonly isShared = true;
  onWakeUpSet: (atMs: number) => void = () => {};

  readonly #pool: Pool;
  readonly #sql: Statements;
  readonly #shutdown: AbortSignal;
  readonly #wakeUpTakenForMs: number;
  readonly #turns = new Map<string, Turn[]>();
  /** Actors that have turns, and no transaction yet; the longest waiting first. */
  readonly #ready = new Set<string>();
  readonly #transactions = new Map<string, Transaction>();
  #freeConnections: number;
  #failingSinceMs = Number.POSITIVE_INFINITY;

  constructor(pool: Pool, sql: Statements, shutdown: AbortSignal, wakeUpTakenForMs: number) {
    this.#pool = pool;
    this.#sql = sql;
    this.#shutdown = shutdown;
    this.#wakeUpTakenForMs = wakeUpTakenForMs;
    // One is kept for wake-up calls.
    this.#freeConnections = pool.options.max - 1;
  }

  storageOf(actor: string): Storage {
    const transaction = (): Transaction => {
      const current = this.#transactions.get(actor);
      if (!current) throw new Error("Shared storage was used outside a turn");
      return current;
    };
    return {
      load: async () => transaction().load(actor),
      read: async (request) => transaction().read(actor, request),
      commit: async (...commit) => transaction().write(actor, ...commit),
      exclusively: (work) =>
        new Promise((resolve, reject) => this.#enqueue(actor, { work, resolve, reject })),
    };
  }

  async list(kind: string, after: string, limit: number): Promise<NamePage> {
    const values = [...keysAfter(kind, after), limit];
    const { rows } = await this.#pool.query(this.#sql.names, values).catch(rethrow);
    return namePage(
      kind,
      rows.map(({ name }) => name),
      limit,
    );
  }

  async takeDue(
    limit: number,
    waking: ReadonlySet<string>,
    dueByMs = Date.now(),
  ): Promise<DueWakeUps> {
    const values = [dueByMs, [...waking], limit, Date.now() + this.#wakeUpTakenForMs];
    const { rows } = await this.#pool.query(this.#sql.takeDue, values).catch(rethrow);
    this.#failingSinceMs = Number.POSITIVE_INFINITY;
    return rows[0];
  }

  async postpone(actor: string, atMs: number): Promise<void> {
    await this.#pool.query(this.#sql.postpone, [actor, atMs]).catch(rethrow);
  }

  #enqueue(actor: string, turn: Turn): void {
    const waiting = this.#turns.get(actor);
    if (waiting) {
      waiting.push(turn);
      return;
    }
    this.#turns.set(actor, [turn]);
    if (this.#ready.add(actor).size === 1) setImmediate(() => this.#startTransactions());
  }

  #startTransactions(): void {
    while (this.#freeConnections > 0 && this.#ready.size > 0) {
      const actors: string[] = [];
      for (const actor of this.#ready) {
        this.#ready.delete(actor);
        if (actors.push(actor) === ACTORS_PER_TRANSACTION) break;
      }
      this.#freeConnections--;
      void this.#transact(actors).then(() => {
        this.#freeConnections++;
        for (const actor of actors) {
          this.#transactions.delete(actor);
          if (this.#turns.get(actor)?.length) this.#ready.add(actor);
          else this.#turns.delete(actor);
        }
        // Not at once: those who were just answered may have another turn to add.
        setImmediate(() => this.#startTransactions());
      });
    }
  }

  /** Never rejects. */
  async #transact(actors: string[]): Promise<void> {
    const begun = await this.#begin(actors);
    if (!begun) return;
    const { client, transaction } = begun;
    const ran = (
      await Promise.all(actors.map((actor) => this.#runTurns(actor, transaction)))
    ).flat();
    try {
      await transaction.commit();
      client.release();
      for (const { turn, outcome } of ran) outcome.then(turn.resolve, turn.reject);
    } catch (error) {
      // It may have been written all the same. Each actor's next turn finds out, by its version.
      client.release(true);
      for (const { turn } of ran) turn.reject(failureOf(error));
    }
    if (transaction.wakeAtMs < Infinity) this.onWakeUpSet(transaction.wakeAtMs);
  }

  /** No turn has run yet, so it is safe to try again. Undefined once it has failed the turns. */
  async #begin(
    actors: string[],
  ): Promise<{ client: PoolClient; transaction: Transaction } | undefined> {
    for (;;) {
      const startMs = Date.now();
      let client: PoolClient | undefined;
      try {
        client = await this.#pool.connect();
        const transaction = new Transaction(client, this.#sql);
        await transaction.begin(actors);
        this.#failingSinceMs = Number.POSITIVE_INFINITY;
        return { client, transaction };
      } catch (error) {
        client?.release(true);
        this.#failingSinceMs = Math.min(this.#failingSinceMs, startMs);
        if (Date.now() - this.#failingSinceMs >= PATIENCE_MS || this.#shutdown.aborted) {
          // With no server to reach, those who wait for a connection would fare no better.
          this.#fail(client ? actors : [...actors, ...this.#ready], failureOf(error));
          return undefined;
        }
      }
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_EVERY_MS));
    }
  }

  #fail(actors: string[], error: Error): void {
    for (const actor of actors) {
      for (const turn of this.#turns.get(actor)?.splice(0) ?? []) turn.reject(error);
      if (this.#ready.delete(actor)) this.#turns.delete(actor);
    }
  }

  async #runTurns(
    actor: string,
    transaction: Transaction,
  ): Promise<{ turn: Turn; outcome: Promise<unknown> }[]> {
    this.#transactions.set(actor, transaction);
    const waiting = this.#turns.get(actor) as Turn[];
    const endMs = Date.now() + START_TURNS_FOR_MS;
    const ran = [];
    do {
      const turn = waiting.shift() as Turn;
      const outcome = turn.work(transaction.nowMs(actor));
      ran.push({ turn, outcome });
      await outcome.catch(() => {});
    } while (waiting.length > 0 && ran.length < TURNS_PER_ACTOR && Date.now() < endMs);
    return ran;
  }
}

export function failureOf(cause: unknown): Error {
  // A host with several addresses fails with one error for each, and no message of its own.
  const first = cause instanceof AggregateError ? cause.errors[0] : cause;
  return new Error(`PostgreSQL: ${messageOf(first)}`, { cause });
}

function rethrow(cause: unknown): never {
  throw failureOf(cause);
}
