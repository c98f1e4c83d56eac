import type { Core } from "../core/module.ts";
import { AccountActor } from "./account-actor.ts";
import { INBOX, InboxActor } from "./inbox-actor.ts";
import type { Actor, ActorId, Ports } from "./ports.ts";
import type { Settings } from "./settings.ts";
import { TopicActor } from "./topic-actor.ts";

/** The one name under which a runtime stores and finds an actor. */
export function actorKey({ kind, name }: ActorId): string {
  return `${kind}:${name}`;
}

export function createActor(key: string, core: Core, settings: Settings, ports: Ports): Actor {
  const kind = key.slice(0, key.indexOf(":"));
  const name = key.slice(kind.length + 1);
  if (kind === "account") return new AccountActor(name, core, settings, ports);
  if (kind === "topic") return new TopicActor(name, core, settings, ports);
  if (kind === INBOX.kind) return new InboxActor(ports.storage);
  throw new Error(`No actor is of the kind "${kind}"`);
}
