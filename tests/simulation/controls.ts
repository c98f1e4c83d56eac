// All that a user or a recipient can do to an account, short of posting events.
import type { AccountSettings } from "../../js/service/api/schemas/settings.ts";
import { insist } from "./caller.ts";
import { MINUTE } from "./clock.ts";
import { storedStatus } from "./state-checks.ts";
import { FACT, GROUP, MAX_PENDING } from "./traffic.ts";
import { ANN, type World } from "./world.ts";

export const ADDRESSES = [ANN, "team@example.com"];

/** Each with the settings that turn it on, and off. */
const SWITCHES: [name: string, on: AccountSettings, off: AccountSettings][] = [
  ["budget", { policy: { emailsPerHour: 2 } }, { policy: { emailsPerHour: null } }],
  [
    "quiet-hours",
    { timeZone: "Europe/Paris", quietHours: { from: "13:20", to: "14:30" } },
    { quietHours: null },
  ],
  ["digest", { digest: { at: "13:00" } }, { digest: null }],
  ["heads-up", { headsUp: true }, { headsUp: null }],
  ["muted social", { streams: { social: { muted: true } } }, { streams: { social: null } }],
  ["muted comment", { mutedTypes: ["comment"] }, { mutedTypes: null }],
  [
    "rule",
    { rules: { high: { when: { fact: FACT, op: ">", value: 1 } } } },
    { rules: { high: null } },
  ],
];

export class Controls {
  /** When each address's suppression was asked for, if the app has to be told. */
  readonly noticesOwed = new Map<string, number>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  async toggle(account: string): Promise<void> {
    const { dice } = this.#world;
    const life = this.#world.lifeOf(account);
    const [name, on, off] = dice.pick(SWITCHES);
    const turnsOn = !life.spells.hasHeld(name, Number.MAX_VALUE);
    if (name === "rule") life.mostRaised++;
    if (name.startsWith("muted")) life.spells.begin("sifting");
    const change = () =>
      life.spells.set(name, turnsOn, () => this.#update(account, turnsOn ? on : off));
    await (name === "muted comment" ? this.#edit(account, change) : change());
  }

  async limit(account: string, overflow: "reject" | "drop-oldest" | null): Promise<void> {
    const { spells } = this.#world.lifeOf(account);
    await spells.set("full", overflow === "reject", () =>
      spells.set("drop-oldest", overflow === "drop-oldest", () =>
        this.#update(account, { maxPending: overflow && MAX_PENDING, overflow }),
      ),
    );
  }

  async changeMaxWait(account: string): Promise<void> {
    const life = this.#world.lifeOf(account);
    const minutes = this.#world.dice.pick([1, 5, 40]);
    life.maxWaitMs = Math.max(life.maxWaitMs, minutes * MINUTE);
    await this.#update(account, { policy: { maxWait: `${minutes}m` } });
  }

  async changeAddress(account: string): Promise<void> {
    const life = this.#world.lifeOf(account);
    const email = this.#world.dice.pick([...ADDRESSES, null]);
    if (email) life.addresses.add(email);
    await this.#edit(account, () =>
      life.spells.set("no-address", !email, () => this.#update(account, { email })),
    );
  }

  flush(account: string): Promise<void> {
    return this.#insist((api) => api.flush(account), ["not-found", "conflict"]);
  }

  async cancel(account: string): Promise<void> {
    const events = [...this.#world.lifeOf(account).events.values()];
    const ids = events.slice(-3).map(({ id }) => id);
    const groups = this.#world.dice.chance(0.5) ? [GROUP] : [];
    for (const event of events)
      event.mayBeCancelled ||= ids.includes(event.id) || groups.includes(event.group ?? "");
    await this.#insist((api) => api.cancel(account, { ids, groups }), ["not-found"]);
  }

  async resend(account: string): Promise<void> {
    for (const [number, { isRefused }] of [...this.#world.lifeOf(account).emails]) {
      if (!isRefused) continue;
      await this.#edit(account, () =>
        this.#insist((api) => api.resend(account, number), ["not-found", "conflict"]),
      );
    }
  }

  async erase(account: string): Promise<void> {
    this.#world.erasing = account;
    await this.#insist((api) => api.erase(account));
    this.#world.erasing = undefined;
  }

  /** By the link of an email, however old. */
  async clickUnsubscribe(): Promise<void> {
    const world = this.#world;
    const { email } = world.dice.pick(world.attempts) ?? {};
    if (!email) return;
    const link = email.headers["List-Unsubscribe"]?.slice(1, -1) as string;
    await this.#wish(`unsubscribed ${email.account} ${email.to}`, true, () =>
      insist(world, () => world.service.fetch(new Request(link, { method: "POST" }))),
    );
  }

  async toggleOptOut(account: string): Promise<void> {
    const address = (await storedStatus(this.#world, account))?.email;
    if (!address) return;
    const wish = `unsubscribed ${account} ${address}`;
    const optsOut = !this.#world.wishes.hasHeld(wish, Number.MAX_VALUE);
    await this.#wish(wish, optsOut, () =>
      this.#insist((api) => (optsOut ? api.optOut(account) : api.optIn(account))),
    );
  }

  async toggleSuppression(): Promise<void> {
    const { dice, wishes, clock } = this.#world;
    const address = dice.pick(ADDRESSES);
    const suppresses = !wishes.hasHeld(`suppressed ${address}`, Number.MAX_VALUE);
    if (suppresses) this.noticesOwed.set(address, clock.elapsedMs);
    await this.#wish(`suppressed ${address}`, suppresses, () =>
      this.#insist((api) => (suppresses ? api.suppress(address) : api.unsuppress(address))),
    );
  }

  #wish(name: string, holds: boolean, request: () => Promise<void>): Promise<void> {
    this.#world.wishes.begin("sifting");
    return this.#world.wishes.set(name, holds, request);
  }

  /** A change after which an undelivered email is rendered afresh. */
  async #edit(account: string, change: () => Promise<void>): Promise<void> {
    const { spells } = this.#world.lifeOf(account);
    spells.begin("edit");
    await change();
    spells.end("edit");
  }

  #update(account: string, settings: AccountSettings): Promise<void> {
    this.#world.lifeOf(account).hasSettings = true;
    return this.#insist((api) => api.update(account, settings));
  }

  #insist(request: (api: World["service"]["api"]) => Promise<unknown>, tolerated?: string[]) {
    return insist(this.#world, () => request(this.#world.service.api), tolerated);
  }
}
