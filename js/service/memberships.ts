// From an account to the topics that it has subscribed to.

import type { Kinds } from "../core/generated/messages.ts";
import { ActorClient, CONTROL, type Control, type Topics } from "../runtime/actor-client.ts";
import { forEachLimited } from "../runtime/concurrency.ts";
import { byBytes, type Messenger } from "../runtime/ports.ts";
import { passOverDamage } from "../runtime/replies.ts";
import { SHARDS } from "./actor-names.ts";
import type { Platform } from "./platform.ts";

const TOPICS_PER_PAGE = 500;

export class Memberships {
  readonly #shards: ActorClient<Kinds["memberships"]>;
  readonly #topics: Topics;
  readonly #control: Control;
  readonly #platform: Platform;

  constructor(messenger: Messenger, platform: Platform) {
    this.#shards = new ActorClient("memberships", messenger);
    this.#topics = new ActorClient("topic", messenger);
    this.#control = new ActorClient(CONTROL.kind, messenger);
    this.#platform = platform;
  }

  /** It may have left some of them. */
  async topicsOf(account: string): Promise<string[]> {
    await this.#catchUp();
    const topics: string[] = [];
    // All are asked, since the hash that picks one is the core's.
    await forEachLimited(SHARDS, async (shard) => {
      for (const topic of await this.#shards.ask(shard, "topics", account)) topics.push(topic);
    });
    return topics.sort(byBytes);
  }

  /**
   * Topics of format 1 told nobody of their subscribers. Each is asked to, once. A Worker cannot
   * list them, so there each tells when it next writes, or when its name is found.
   */
  async #catchUp(): Promise<void> {
    const { directory, namespace } = this.#platform;
    if (namespace || (await this.#control.ask(CONTROL.name, "read", null)).hasAllMemberships)
      return;
    let count = 0;
    for (let cursor: string | null = ""; cursor !== null; ) {
      const { names, after } = await directory.list("topic", cursor, TOPICS_PER_PAGE);
      await forEachLimited(names, async (topic) => {
        while (await this.#topics.ask(topic, "tellMembers", null).catch(passOverDamage));
      });
      count += names.length;
      cursor = after;
    }
    if (count > 0) await this.#control.ask(CONTROL.name, "noteMemberships", null);
  }
}
