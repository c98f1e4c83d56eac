// The caller's side of local mode's built-in inbox: a stand-in for a mail server.
import type { Email, Send } from "../channels/email/email.ts";
import type { InboxEntry, Kinds } from "../core/generated/messages.ts";
import { ActorClient } from "../runtime/actor-client.ts";
import type { Messenger } from "../runtime/ports.ts";

/** For the wording of a page. src/actors/inbox/operations.cpp enforces it. */
export const KEPT_EMAILS = 200;
export const INBOX = { kind: "inbox", name: "local" };
const NAME = INBOX.name;

export interface Inbox {
  add: Send;
  /** Newest first. */
  list(): Promise<InboxEntry[]>;
  open(number: number): Promise<Email>;
  /** Drops an account's mail. */
  forget(account: string): Promise<unknown>;
}

export function inboxThrough(messenger: Messenger): Inbox {
  const inbox = new ActorClient<Kinds["inbox"]>(INBOX.kind, messenger);
  return {
    async add(email) {
      await inbox.ask(NAME, "add", email);
    },
    forget: (account) => inbox.ask(NAME, "forget", account),
    list: () => inbox.ask(NAME, "list", null),
    open: async (number) => (await inbox.ask(NAME, "open", number)) as Email,
  };
}
