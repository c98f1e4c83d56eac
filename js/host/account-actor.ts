import { isAddress } from "../api/address.ts";
import type {
  AccountOperations,
  Claim,
  Draft,
  IngestResult,
  Rendering,
} from "../core/account-types.ts";
import { messageOf } from "../core/errors.ts";
import type { Core } from "../core/module.ts";
import { composeEmail } from "../mail/compose.ts";
import { attemptSend } from "./attempt-send.ts";
import { CoreTurns } from "./core-turns.ts";
import type { DeliveryHeader } from "./fan-out.ts";
import type { Actor, Ports } from "./ports.ts";
import { writeReply } from "./replies.ts";
import type { Settings } from "./settings.ts";
import { wakeOrRetry } from "./wake.ts";

/** A third of the core's lease, so that one late renewal does not lose it. */
const RENEW_EVERY_MS = 5000;

const utf8 = new TextEncoder();

export class AccountActor implements Actor {
  readonly #account: string;
  readonly #label: string;
  readonly #settings: Settings;
  readonly #ports: Ports;
  readonly #turns: CoreTurns;

  constructor(account: string, core: Core, settings: Settings, ports: Ports) {
    this.#account = account;
    this.#label = `account ${JSON.stringify(account)}`;
    this.#settings = settings;
    this.#ports = ports;
    this.#turns = new CoreTurns(core, settings, ports.storage);
  }

  receive(operation: string, payload: string): Promise<string> {
    return writeReply(() => {
      switch (operation) {
        case "ingest":
          return this.#ingest(payload);
        case "deliver": {
          const headerEnd = payload.indexOf("\n");
          return this.#ingest(
            payload.slice(headerEnd + 1),
            JSON.parse(payload.slice(0, headerEnd)),
          );
        }
        case "cancel":
          return this.#cancel(JSON.parse(payload));
        case "erase":
          return this.#turns.erase();
        default:
          return this.#turns.run(operation as keyof AccountOperations, JSON.parse(payload));
      }
    });
  }

  wake(): Promise<void> {
    return wakeOrRetry(this.#ports.wakeUp, this.#label, async () => {
      const renderings: Rendering[] = [];
      const { claims } = await this.#turns.run("accountWake", { renderings }, ({ drafts }) => {
        renderings.push(...drafts.map((draft) => this.#render(draft)));
        return drafts.length > 0 ? { renderings } : undefined;
      });
      for (const claim of claims) this.#ports.wakeUp.stayAwakeFor(this.#send(claim));
    });
  }

  release(): void {
    this.#turns.dropCache();
  }

  #ingest(lines: string, source?: DeliveryHeader): Promise<IngestResult> {
    return this.#turns.admit(lines, async () => {
      const ownAddress = isAddress(this.#account) ? this.#account : "";
      const result = await this.#turns.run("accountIngest", {
        lines: utf8.encode(lines),
        ownAddress,
        ...source,
      });
      try {
        for (let { isOverBound } = result; isOverBound; ) {
          ({ isOverBound } = await this.#turns.run("accountDrop", null));
        }
      } catch (error) {
        // The events are stored, and must be acknowledged. The next request drops what is over.
        console.error(`sumbucket: ${this.#label} could not drop old details: ${messageOf(error)}`);
      }
      return result;
    });
  }

  /** A page at a time, with other turns in between. */
  async #cancel(selection: { ids: string[]; groups: string[] }): Promise<{ cancelled: number }> {
    let cancelled = 0;
    for (let from: number | null = 0; from !== null; ) {
      const page: AccountOperations["accountCancel"]["value"] = await this.#turns.run(
        "accountCancel",
        { ...selection, from },
      );
      cancelled += page.cancelled;
      from = page.next;
    }
    return { cancelled };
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
  async #send({ number, attempt, frozen }: Claim): Promise<void> {
    const report = (problem: unknown): void => {
      console.error(
        `sumbucket: email ${number} of ${this.#label}, attempt ${attempt}: ${messageOf(problem)}`,
      );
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
