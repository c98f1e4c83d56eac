import type { AccountOperations, IngestResult } from "../core/account-types.ts";
import type { ACCOUNT_REQUESTS } from "./account-actor.ts";
import type { Messenger } from "./ports.ts";
import { readReply } from "./replies.ts";

type Request = keyof typeof ACCOUNT_REQUESTS;
type OperationOf<R extends Request> = AccountOperations[(typeof ACCOUNT_REQUESTS)[R]];

/** The caller's side of the messages that an account actor takes. */
export class Accounts {
  readonly #messenger: Messenger;

  constructor(messenger: Messenger) {
    this.#messenger = messenger;
  }

  ingest(account: string, eventLines: string): Promise<IngestResult> {
    return this.#call(account, "ingest", eventLines);
  }

  erase(account: string): Promise<void> {
    return this.#call(account, "erase", "");
  }

  ask<R extends Request>(
    account: string,
    request: R,
    args: OperationOf<R>["args"],
  ): Promise<OperationOf<R>["value"]> {
    return this.#call(account, request, JSON.stringify(args));
  }

  async #call<Value>(name: string, operation: string, payload: string): Promise<Value> {
    return readReply(await this.#messenger.call({ kind: "account", name }, operation, payload));
  }
}
