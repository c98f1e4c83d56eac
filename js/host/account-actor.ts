import { isAddress } from "../api/address.ts";
import type { Claim, Draft, Rendering } from "../core/account-types.ts";
import { messageOf } from "../core/errors.ts";
import type { Core } from "../core/module.ts";
import { composeEmail } from "../mail/compose.ts";
import { AccountTurns } from "./account-turns.ts";
import { attemptSend } from "./attempt-send.ts";
import type { Actor, Ports } from "./ports.ts";
import { writeReply } from "./replies.ts";
import type { Settings } from "./settings.ts";
import { wakeOrRetry } from "./wake.ts";

/** A third of the core's lease, so that one late renewal does not lose it. */
const RENEW_EVERY_MS = 5000;

/** Messages whose payload is the JSON of the operation's arguments. */
export const ACCOUNT_REQUESTS = {
  status: "accountStatus",
  configure: "accountConfigure",
  flush: "accountFlush",
  resend: "accountResend",
  emails: "accountEmails",
  events: "accountEvents",
  trace: "accountTrace",
} as const;

const utf8 = new TextEncoder();

export class AccountActor implements Actor {
  readonly #account: string;
  readonly #settings: Settings;
  readonly #ports: Ports;
  readonly #turns: AccountTurns;

  constructor(account: string, core: Core, settings: Settings, ports: Ports) {
    this.#account = account;
    this.#settings = settings;
    this.#ports = ports;
    this.#turns = new AccountTurns(core, settings, ports.storage);
  }

  receive(operation: string, payload: string): Promise<string> {
    return writeReply(() => {
      if (operation === "erase") return this.#turns.erase();
      if (operation === "ingest") {
        const ownAddress = isAddress(this.#account) ? this.#account : "";
        return this.#turns.run("accountIngest", { lines: utf8.encode(payload), ownAddress });
      }
      if (!Object.hasOwn(ACCOUNT_REQUESTS, operation))
        throw new Error(`Unknown operation ${operation}`);
      const name = ACCOUNT_REQUESTS[operation as keyof typeof ACCOUNT_REQUESTS];
      return this.#turns.run(name, JSON.parse(payload));
    });
  }

  wake(): Promise<void> {
    return wakeOrRetry(this.#ports.wakeUp, `account ${JSON.stringify(this.#account)}`, async () => {
      const renderings: Rendering[] = [];
      const { claims } = await this.#turns.run("accountWake", { renderings }, ({ drafts }) => {
        renderings.push(...drafts.map((draft) => this.#render(draft)));
        return drafts.length > 0 ? { renderings } : undefined;
      });
      for (const claim of claims) this.#ports.wakeUp.stayAwakeFor(this.#deliver(claim));
    });
  }

  release(): void {
    this.#turns.dropCache();
  }

  #render(draft: Draft): Rendering {
    const { number } = draft.email;
    try {
      return { number, frozen: JSON.stringify(composeEmail(this.#account, draft, this.#settings)) };
    } catch (error) {
      return { number, error: `Rendering failed: ${messageOf(error)}` };
    }
  }

  /** Outside any turn. If it cannot record the outcome, the lease runs out and the send repeats. */
  async #deliver({ number, attempt, frozen }: Claim): Promise<void> {
    const report = (problem: unknown): void => {
      const email = `email ${number} of account ${JSON.stringify(this.#account)}`;
      console.error(`sumbucket: ${email}, attempt ${attempt}: ${messageOf(problem)}`);
    };
    const renewal = setInterval(() => {
      this.#turns.run("accountRenew", { number, attempt }).catch(report);
    }, RENEW_EVERY_MS);
    const outcome = await attemptSend(this.#ports.send, JSON.parse(frozen), attempt);
    clearInterval(renewal);
    if (outcome.kind !== "sent") report(outcome.error);
    await this.#turns.run("accountSettle", { number, attempt, ...outcome }).catch(report);
  }
}
