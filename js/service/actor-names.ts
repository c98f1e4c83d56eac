// Which actor answers for an address, and which index shard lists an account. Both are stored.
import { createHash } from "node:crypto";
import type { Kinds } from "../core/generated/messages.ts";
import { ActorClient } from "../runtime/actor-client.ts";
import { forEachLimited } from "../runtime/concurrency.ts";
import type { Messenger } from "../runtime/ports.ts";
import { spellingsOf } from "./address-spellings.ts";

export const SHARDS = Array.from("0123456789abcdef");

/** It uses no secret, since secrets are rotated. */
const keyOf = (spelling: string): string =>
  createHash("sha256").update(spelling).digest("base64url").slice(0, 22);

/** Of the actor that takes the address's new wishes. */
export const addressKey = (address: string): string => keyOf(spellingsOf(address)[0]);

/**
 * Release 0.2.0 kept each spelling under its own hash, and a hash cannot be respelt.
 * So a wish is read from all of these, and undone in all.
 */
export const addressKeys = (address: string): string[] => spellingsOf(address).map(keyOf);

export function shardOf(account: string): string {
  return createHash("sha256").update(account).digest("hex").charAt(0);
}

type Index = Kinds["index"];

export class IndexShards {
  readonly #shards: ActorClient<Index>;

  constructor(messenger: Messenger) {
    this.#shards = new ActorClient("index", messenger);
  }

  /** In the order of the shards. */
  async askAll<Name extends keyof Index>(
    operation: Name,
    args: Index[Name]["args"],
  ): Promise<Index[Name]["value"][]> {
    const answers: Index[Name]["value"][] = [];
    await forEachLimited(SHARDS, async (shard) => {
      answers[SHARDS.indexOf(shard)] = await this.#shards.ask(shard, operation, args);
    });
    return answers;
  }
}
