import { SumbucketError } from "../../core/errors.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { ActorClient } from "../../runtime/actor-client.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { forEachRelayed } from "../../runtime/relay.ts";
import { tooManyEvents } from "../api/batch.ts";
import { createRecipientApi } from "../api/recipient-api.ts";
import { parseJsonBody } from "../http/body.ts";
import type { Settings } from "../settings.ts";
import type { Delivery } from "./delivery.ts";
import type { BounceSource } from "./source.ts";
import type { Tally } from "./tally.ts";

/** Suppresses the addresses that a provider's reports are about, where they call for that. */
export async function takeBounce(
  source: BounceSource,
  delivery: Delivery,
  settings: Settings,
  messenger: Messenger,
  tally: Tally,
): Promise<void> {
  const reports = await source.readBounces(parseJsonBody(delivery.body));
  const bounces = reports.filter((report) => report !== undefined);
  tally.result.ignored += reports.length - bounces.length;
  const excess = bounces.splice(LIMITS.eventsPerRequest).length;
  if (excess > 0) tally.refuse(excess, tooManyEvents());
  await forEachRelayed(messenger, bounces, async ({ email, ...details }, via) => {
    const api = createRecipientApi(
      settings,
      new ActorClient("account", via),
      new ActorClient("address", via),
    );
    try {
      await api.suppress(email, details);
      tally.result.accepted++;
    } catch (error) {
      const isPassing = !(error instanceof SumbucketError && error.code === "invalid");
      tally.refuse(1, error, details.detail, isPassing);
    }
  });
}
