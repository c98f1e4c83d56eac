import { SumbucketError } from "../../core/errors.ts";
import { eventSchema } from "../../core/schemas/events.ts";
import { NotStoredError } from "../../service/api/not-stored.ts";
import type { Courier, Sender } from "./courier.ts";
import type { ClientSettings } from "./options.ts";
import { pack } from "./pack.ts";

const MAX_QUEUED_MEGABYTES = 64;

/** Single events, from any number of callers, that share requests. */
export class EventQueue implements Sender {
  readonly path = "/v1/events";
  readonly #courier: Courier;
  readonly #settings: ClientSettings;
  #count = 0;
  #bytes = 0;

  constructor(courier: Courier, settings: ClientSettings) {
    this.#courier = courier;
    this.#settings = settings;
  }

  add(given: unknown): Promise<void> {
    return new Promise((resolve, reject) => {
      const event = pack(given, eventSchema, ({ account }) => account, "");
      this.#checkRoom(event.bytes);
      this.#count++;
      this.#bytes += event.bytes;
      const settle = (error?: SumbucketError): void => {
        this.#count--;
        this.#bytes -= event.bytes;
        if (error) reject(ofOneEvent(error));
        else resolve();
      };
      this.#courier.add({ ...event, sender: this, settle });
      this.#courier.dispatchWithin(this.#settings.gatherMs);
    });
  }

  #checkRoom(bytes: number): void {
    const { maxQueued } = this.#settings;
    if (this.#count < maxQueued && this.#bytes + bytes <= MAX_QUEUED_MEGABYTES * 2 ** 20) return;
    const limit = `${maxQueued.toLocaleString("en")} events, or ${MAX_QUEUED_MEGABYTES} MB`;
    throw new SumbucketError("overloaded", `The client's queue is at its limit of ${limit}`);
  }
}

/** The indexes and counts of a shared request mean nothing to the caller. */
function ofOneEvent(error: SumbucketError): SumbucketError {
  if (!(error instanceof NotStoredError)) return error;
  const { code, message, retryAfterSeconds } = error;
  const stored = { accepted: 0, duplicates: 0, unchanged: 0 };
  return new NotStoredError({ code, message, retryAfterSeconds }, [0], stored);
}
