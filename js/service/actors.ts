// Makes an actor: the driver, with the service's channels plugged in.
import { attemptSend } from "../channels/email/attempt-send.ts";
import { FEED } from "../channels/feed/feed.ts";
import { messageOf } from "../core/errors.ts";
import type { AlertDraft, Draft } from "../core/generated/messages.ts";
import type { Core } from "../core/module.ts";
import { isAddress } from "../core/schemas/address.ts";
import { deliverScaling, isScalingChannel } from "../planning/scaling/deliver.ts";
import { askPlanner } from "../planning/scaling/planner.ts";
import { Driver } from "../runtime/driver.ts";
import { messageJson } from "../runtime/engine.ts";
import { log } from "../runtime/log.ts";
import { type Actor, actorIdOf, type Outside, type Ports } from "../runtime/ports.ts";
import { endingAt } from "../runtime/timeouts.ts";
import { shardOf } from "./actor-names.ts";
import { nameToRead, readingEverySpelling } from "./address-wishes.ts";
import { composeEmail, composeMessage } from "./compose.ts";
import { keepingHold } from "./hold.ts";
import { deliverNotice } from "./notices.ts";
import type { SendVia } from "./providers.ts";
import { withRests } from "./render-rests.ts";
import type { Settings } from "./settings.ts";
import { ALERT_WORDING, alertLines } from "./sources/alert-events.ts";
import { staged } from "./staging.ts";
import { Tenants } from "./tenants.ts";

export interface ActorPorts extends Ports {
  send: SendVia;
  /** Aborts when the process can wait no longer for deliveries. They are then stored as ones to retry. */
  shutdown?: AbortSignal;
  feedChanged?(): void;
}

export function createActor(key: string, core: Core, settings: Settings, ports: ActorPorts): Actor {
  const id = actorIdOf(key);
  const messenger = keepingHold(settings, readingEverySpelling(ports.messenger));
  return new Driver(id, core, { ...ports, messenger }, outsideOf(id.name, core, settings, ports));
}

function outsideOf(
  name: string,
  core: Core,
  settings: Settings,
  { send, shutdown, messenger, feedChanged }: ActorPorts,
): Outside {
  const tenants = new Tenants(settings, messenger);
  const deliver = async (
    ...[channel, frozen, { via, target, ...context }]: Parameters<Outside["deliver"]>
  ): Promise<unknown> => {
    if (channel === "email")
      return attemptSend(
        (email) => send(staged(email, settings.staging), context, via),
        JSON.parse(frozen),
        context,
      );
    if (channel === "feed-changed") return feedChanged?.() ?? null;
    if (channel === "notice") return deliverNotice(settings.recipientListeners, frozen);
    if (channel === "delivery-notice") return deliverNotice(settings.deliveryListeners, frozen);
    if (isScalingChannel(channel)) return deliverScaling(settings.scaling, name, channel, frozen);
    if (via === FEED) return { kind: "sent" };
    const outcome = await endingAt(shutdown, context.signal, (signal) =>
      settings.channels.deliver(via, frozen, target, { ...context, signal }),
    );
    const about = { actor: `account:${name}`, channel: via, attempt: context.attempt };
    if (outcome.kind !== "sent")
      log("warn", "send-failed", outcome.text, { ...about, outcome: outcome.kind });
    return outcome;
  };
  return {
    deployment: settings.deployment,
    isNameAnAddress: isAddress(name),
    now: settings.now,
    deriveName: (kind, subject) => (kind === "address" ? nameToRead(subject) : shardOf(subject)),
    tenantPolicy: async (tenant) => messageJson({ value: await tenants.policyOf(tenant) }),
    async render(channel, draft) {
      try {
        if (isScalingChannel(channel))
          return { frozen: messageJson(askPlanner(await core.analysis(), channel, draft)) };
        if (channel === ALERT_WORDING) return { frozen: alertLines(name, draft as AlertDraft) };
        const sender = await tenants.senderFor(name, (draft as Draft).recipient);
        if (channel === "destination")
          return { frozen: composeMessage(name, draft as Draft, settings, sender) };
        const compose = () => composeEmail(name, draft as Draft, settings, sender);
        const { templates, tenant } = sender.look;
        const { email, warning } = Object.values(templates).some(Boolean)
          ? await withRests(settings, tenant?.id ?? "", compose)
          : compose();
        return { frozen: JSON.stringify(email), warning };
      } catch (error) {
        return { error: `Rendering failed: ${messageOf(error)}` };
      }
    },
    deliver: async (...delivery) => messageJson({ value: await deliver(...delivery) }),
  };
}
