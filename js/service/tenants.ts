// Tenants' settings. Each process keeps what it has read, so that no event waits on a shared actor.
import { type OwnLook, overlaid } from "../channels/email/look-settings.ts";
import type { Look } from "../channels/email/render.ts";
import { senderName } from "../channels/email/sender.ts";
import type { Kinds, Recipient, TenantPolicyInput } from "../core/generated/messages.ts";
import { ActorClient } from "../runtime/actor-client.ts";
import { log } from "../runtime/log.ts";
import type { Messenger } from "../runtime/ports.ts";
import { withTimeout } from "../runtime/timeouts.ts";
import type { Settings } from "./settings.ts";

const FRESH_MS = 30_000;
const READ_TIMEOUT_MS = 2000;
const MAX_KEPT = { tenants: 2000, characters: 8_000_000 };

type TenantMessages = Kinds["tenant"];
type Stored = TenantMessages["read"]["value"];

/** Who an account's mail is from, and how it looks. */
export interface Sender {
  from: string;
  replyTo?: string | undefined;
  look: Look;
}

interface Known {
  readAtMs: number;
  stored: Stored;
  sender: Sender;
}

/** Values only: on Workers, one request cannot wait for another's call. */
const knownBySettings = new WeakMap<
  Settings,
  { tenants: Map<string, Known>; characters: number }
>();

export class Tenants {
  readonly #settings: Settings;
  readonly #actors: ActorClient<TenantMessages>;

  constructor(settings: Settings, messenger: Messenger) {
    this.#settings = settings;
    this.#actors = new ActorClient("tenant", messenger);
  }

  /** From its actor, whatever is kept here. Null for an unknown one. */
  async read(id: string): Promise<Stored> {
    return this.#keep(id, await this.#actors.ask(id, "read", null)).stored;
  }

  async write(id: string, tenant: TenantMessages["put"]["args"] | null): Promise<void> {
    await (tenant ? this.#actors.ask(id, "put", tenant) : this.#actors.ask(id, "erase", null));
    await this.read(id);
  }

  /** Never rejects: an event must not be refused because its tenant cannot be read. */
  async policyOf(id: string): Promise<TenantPolicyInput | undefined> {
    return this.#recent(id).then(
      ({ stored }) => stored?.policy,
      () => ({ policy: {}, senderStamp: 0, isUnread: true }),
    );
  }

  /** An unknown tenant has the deployment's settings. */
  async senderFor(
    account: string,
    { tenant, locale, data }: Pick<Recipient, "tenant" | "locale" | "data">,
  ): Promise<Sender> {
    const sender = tenant ? (await this.#recent(tenant)).sender : this.#settings;
    const look = locale ? overlaid(sender.look, { locale }) : sender.look;
    return {
      from: sender.from,
      replyTo: "replyTo" in sender ? sender.replyTo : undefined,
      look: {
        ...look,
        account: { id: account, locale, data: data && JSON.parse(data) },
        tenant: tenant ? { id: tenant } : null,
      },
    };
  }

  async #recent(id: string): Promise<Known> {
    const known = knownBySettings.get(this.#settings)?.tenants.get(id);
    const nowMs = this.#settings.now();
    if (known && Math.abs(nowMs - known.readAtMs) < FRESH_MS) return known;
    // Others go on with it meanwhile.
    if (known) known.readAtMs = nowMs;
    try {
      return this.#keep(
        id,
        await withTimeout(READ_TIMEOUT_MS, () => this.#actors.ask(id, "read", null)),
      );
    } catch (error) {
      log("error", "tenant-not-read", error, { actor: `tenant:${id}` });
      if (known) return known;
      throw error;
    }
  }

  #keep(id: string, stored: Stored): Known {
    let kept = knownBySettings.get(this.#settings);
    if (!kept || kept.tenants.size >= MAX_KEPT.tenants || kept.characters >= MAX_KEPT.characters) {
      kept = { tenants: new Map(), characters: 0 };
      knownBySettings.set(this.#settings, kept);
    }
    const old = kept.tenants.get(id);
    const sender = old && old.stored?.json === stored?.json ? old.sender : this.#senderOf(stored);
    const known = { readAtMs: this.#settings.now(), stored, sender };
    kept.characters += (stored?.json.length ?? 0) - (old?.stored?.json.length ?? 0);
    kept.tenants.set(id, known);
    return known;
  }

  #senderOf(stored: Stored): Sender {
    const { from, replyTo, ...own }: OwnLook & Partial<Sender> = JSON.parse(stored?.json ?? "{}");
    const brand = from ? { name: senderName(from), ...own.brand } : own.brand;
    return {
      from: from ?? this.#settings.from,
      replyTo,
      look: overlaid(this.#settings.look, { ...own, brand }),
    };
  }
}
