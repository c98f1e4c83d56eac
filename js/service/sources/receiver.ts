// One call to `/v1/webhooks/:source`: verify it, take what it holds, and note how it went.

import { messageOf, SumbucketError } from "../../core/errors.ts";
import type { UnverifiedCause } from "../../core/generated/messages.ts";
import { oneLine } from "../../core/text.ts";
import {
  ActorClient,
  NONCE,
  type Nonces,
  REFUSALS,
  type Refusals,
} from "../../runtime/actor-client.ts";
import { InFlightLimit } from "../../runtime/concurrency.ts";
import { log } from "../../runtime/log.ts";
import type { Messenger } from "../../runtime/ports.ts";
import type { SumbucketApi } from "../api/api.ts";
import { UNVERIFIED_PER_MINUTE, type WebhookResult } from "../api/schemas/sources.ts";
import { BodyReader, requireRawBody, SMALL_BYTES } from "../http/raw-body.ts";
import type { BodyRoom } from "../platform.ts";
import type { Settings } from "../settings.ts";
import type { Delivery } from "./delivery.ts";
import { MinuteAllowance } from "./minute-allowance.ts";
import type { Source } from "./source.ts";
import { takeBounce } from "./take-bounce.ts";
import { takeEvents } from "./take-events.ts";
import { Tally } from "./tally.ts";

const MOST_VERIFIED_IN_FLIGHT = 2000;
/** The most that GitHub sends. */
const BODY_LIMITS = { name: "A webhook", eachBytes: 25 * 1024 * 1024 };
const EXCERPT_BYTES = 1000;
/** Each that a person sends by hand is noted, and a storm costs next to nothing. */
const ACCEPTED_PER_MINUTE = 5;
const ID_HEADERS = [
  "x-github-delivery",
  "webhook-id",
  "svix-id",
  "ce-id",
  "idempotency-key",
  "request-id",
  "x-amz-sns-message-id",
];

type Cause = Pick<UnverifiedCause, "code" | "detail" | "delivery">;

export class Receiver {
  readonly #api: SumbucketApi;
  readonly #settings: Settings;
  readonly #messenger: Messenger;
  readonly #refusals: Refusals;
  readonly #tokens: Nonces;
  readonly #bodies: BodyReader;
  readonly #inFlight: InFlightLimit;
  /** By source and cause, so that a flood of junk does not reach the actor either. */
  readonly #unverifiedNotes = new MinuteAllowance(UNVERIFIED_PER_MINUTE);
  /** By source. A refusal renews it, so that the delivery which ends the trouble is noted. */
  readonly #acceptedNotes = new MinuteAllowance(ACCEPTED_PER_MINUTE);

  constructor(api: SumbucketApi, settings: Settings, messenger: Messenger, room: BodyRoom) {
    this.#api = api;
    this.#settings = settings;
    this.#messenger = messenger;
    this.#bodies = new BodyReader({ ...BODY_LIMITS, allBytes: room.webhookBytes });
    this.#inFlight = new InFlightLimit({ count: MOST_VERIFIED_IN_FLIGHT, bytes: room.smallBytes });
    this.#refusals = new ActorClient(REFUSALS, messenger);
    this.#tokens = new ActorClient(NONCE, messenger);
  }

  /** Rejects if none of it could be taken, or if the sender should try again. */
  async receive(source: Source, request: Request): Promise<WebhookResult> {
    const { headers } = request;
    const tally = new Tally();
    let isVerified = false;
    let excerpt = "";
    try {
      const checkSignature = source.verify(request);
      if (checkSignature) requireRawBody(request);
      else isVerified = true;
      await this.#bodies.withBody(request, async ({ bytes, inflate }) => {
        await checkSignature?.(bytes, this.#tokens);
        isVerified = true;
        const body = inflate();
        // A log's secrets are masked only once it is read.
        if (source.kind !== "otlp")
          excerpt = new TextDecoder().decode(body.subarray(0, EXCERPT_BYTES));
        const smallBytes = body.length <= SMALL_BYTES ? body.length : 0;
        return this.#inFlight.run(smallBytes, () => this.#take(source, { headers, body }, tally));
      });
    } catch (error) {
      if (!isVerified) {
        // Anything else is a broken connection, which says nothing of the source.
        if (error instanceof SumbucketError) await this.#noteUnverified(source, error, headers);
        throw error;
      }
      tally.refuse(0, error);
    }

    const { result, fault } = tally;
    if (!fault) {
      await this.#noteAccepted(source, result, headers);
      return result;
    }
    this.#acceptedNotes.renew(source.name);
    const refusal = {
      ...causeOf(fault.error, headers),
      events: result.refused,
      title: fault.title ? oneLine(fault.title.slice(0, 400), 200) : null,
      excerpt,
    };
    await this.#refusals.ask(source.name, "add", refusal).catch(logFailure(source, refusal.detail));
    if (fault.isPassing) throw new SumbucketError("overloaded", refusal.detail);
    if (result.accepted + result.duplicates + result.ignored === 0) throw fault.error;
    tally.warn([refusal.detail]);
    return result;
  }

  async #take(source: Source, delivery: Delivery, tally: Tally): Promise<void> {
    if ("read" in source) {
      return takeEvents(source, delivery, { api: this.#api, messenger: this.#messenger }, tally);
    }
    return takeBounce(source, delivery, this.#settings, this.#messenger, tally);
  }

  async #noteAccepted(source: Source, result: WebhookResult, headers: Headers): Promise<void> {
    if (!this.#acceptedNotes.take(source.name)) return;
    const { accepted, duplicates, ignored } = result;
    await this.#refusals
      .ask(source.name, "addAccepted", {
        delivery: deliveryIn(headers),
        accepted,
        duplicates,
        ignored,
      })
      .catch(logFailure(source, "The delivery was accepted"));
  }

  async #noteUnverified(source: Source, error: SumbucketError, headers: Headers): Promise<void> {
    const call = causeOf(error, headers);
    if (!this.#unverifiedNotes.take(`${source.name} ${call.detail}`)) return;
    this.#acceptedNotes.renew(source.name);
    if (error.code === "misconfigured")
      log("error", "source-misconfigured", call.detail, { source: source.name });
    await this.#refusals
      .ask(source.name, "addUnverified", call)
      .catch(logFailure(source, call.detail));
  }
}

function deliveryIn(headers: Headers): string | null {
  const id = ID_HEADERS.map((name) => headers.get(name)).find(Boolean);
  return id ? oneLine(id, 100) : null;
}

function causeOf(error: unknown, headers: Headers): Cause {
  return {
    code: error instanceof SumbucketError ? error.code : "overloaded",
    detail: oneLine(messageOf(error), 400),
    delivery: deliveryIn(headers),
  };
}

const logFailure =
  (source: Source, detail: string) =>
  (error: unknown): void =>
    log("error", "refusal-not-recorded", error, { source: source.name, detail });
