import { Channels, type OwnChannel, type Post } from "../channels/channels.ts";
import { lookOf } from "../channels/email/look-settings.ts";
import { defaultSendsPerSecond } from "../channels/email/rates.ts";
import type { Look } from "../channels/email/render.ts";
import type { Fetch } from "../channels/transport/fetch.ts";
import { isShortSecret, signedWebhook } from "../channels/webhook/signed-webhook.ts";
import { DURATION_HINT, parseDuration } from "../core/duration.ts";
import { invalid } from "../core/errors.ts";
import type { DeploymentInput } from "../core/generated/messages.ts";
import type { Core } from "../core/module.ts";
import { parsePolicy } from "../core/policy.ts";
import { validate } from "../core/schemas/validate.ts";
import { type Scaling, scalingOf } from "../planning/scaling/settings.ts";
import { messageJson } from "../runtime/engine.ts";
import { shortenedLeaseMs } from "../runtime/lease.ts";
import type { Outside } from "../runtime/ports.ts";
import { readSecret } from "../runtime/secrets.ts";
import { coreDefaults } from "./api/defaults.ts";
import { coreOverrides } from "./api/overrides.ts";
import { type Config, configSchema, type Staging } from "./api/schemas/settings.ts";
import type { DeliveryListener, RecipientListener } from "./notices.ts";
import type { Provider } from "./providers.ts";
import { alertRulesOf } from "./sources/alert-rules.ts";
import { compileSources, type Source } from "./sources/source.ts";

/** What `SUMBUCKET_CONFIG` settles. */
export interface Configured {
  deployment: Outside["deployment"];
  /** The first provider's. 0 when sends are not paced. */
  sendsPerSecond: number;
  providers: (Provider & { sendsPerSecond: number })[];
  channels: Channels;
  feedOrigins: string[];
  staging: Staging | undefined;
  isReadOnly: boolean;
  deliveryListeners: DeliveryListener[];
  recipientListeners: RecipientListener[];
  /** The webhooks whose secrets are shorter than Standard Webhooks allows. They still work. */
  weaklySigned: string[];
  retentionMs: number;
  timeZone: string;
  look: Look;
  scaling: Scaling;
  sources: Map<string, Source>;
}

interface Surroundings {
  now: () => number;
  fetch?: Fetch;
  /** Where the secrets that the config refers to are found. */
  env: object;
  onRecipientChange?: RecipientListener | undefined;
  providers: Provider[];
  post: Post;
  channels?: Record<string, OwnChannel> | undefined;
  from: string;
  stamps: Pick<DeploymentInput, "mailerStamp" | "senderStamp">;
}

const DEFAULT_RETENTION = "7d";
const RETENTION_MS = { min: 1000, max: 3650 * 86_400_000 };

let lastDeploymentId = 0;

export function parseConfig(
  core: Core,
  given: Config | string,
  { env, onRecipientChange, from, stamps, post, ...surroundings }: Surroundings,
): Configured {
  const {
    retention = DEFAULT_RETENTION,
    timeZone = "UTC",
    sendsPerSecond,
    allowHosts = [],
    feedOrigins = [],
    staging,
    readOnly = false,
    recipientWebhook,
    deliveryWebhook,
    scaling = {},
    sources = {},
    brand,
    templates,
    locale,
    messages,
    categories,
    destinations,
    ...overrides
  } = validate(configSchema, typeof given === "string" ? JSON.parse(given) : given);
  const retentionMs = parseDuration(retention);
  if (retentionMs === undefined) throw invalid("retention", DURATION_HINT);
  if (retentionMs < RETENTION_MS.min || retentionMs > RETENTION_MS.max) {
    throw invalid("retention", "must be from 1s to 3650d");
  }
  const recipientListeners = onRecipientChange ? [onRecipientChange] : [];
  const listenerAt = (webhook: typeof recipientWebhook, field: string): DeliveryListener[] => {
    const call = webhook && signedWebhook(webhook, env, field, surroundings.fetch);
    return call ? [(event) => call(event.id, JSON.stringify(event))] : [];
  };
  recipientListeners.push(...listenerAt(recipientWebhook, "recipientWebhook"));
  const deliveryListeners = listenerAt(deliveryWebhook, "deliveryWebhook");
  const providers = surroundings.providers.map((provider) => ({
    ...provider,
    sendsPerSecond:
      provider.sendsPerSecond ?? sendsPerSecond ?? defaultSendsPerSecond(provider.url),
  }));
  const channels = new Channels({ allowHosts, post, own: surroundings.channels });
  const deployment: DeploymentInput = {
    overrides: coreOverrides(core, overrides, parsePolicy),
    defaults: coreDefaults(core, channels, { categories, destinations }),
    providers: providers.map(({ name, sendsPerSecond }) => ({ name, sendsPerSecond })),
    isReadOnly: readOnly,
    reportsDeliveries: deliveryListeners.length > 0,
    alertRules: alertRulesOf(sources),
    ...{ retentionMs, timeZone, ...stamps },
    ...{ leaseMs: shortenedLeaseMs(env) },
  };
  return {
    deployment: { id: ++lastDeploymentId, json: messageJson(deployment) },
    retentionMs,
    timeZone,
    sendsPerSecond: providers[0]?.sendsPerSecond ?? 0,
    providers,
    channels,
    recipientListeners,
    deliveryListeners,
    weaklySigned: Object.entries({
      recipientWebhook,
      deliveryWebhook,
      "scaling.webhook": scaling.webhook,
    })
      .filter(
        ([field, hook]) => hook && isShortSecret(readSecret(hook.secret, env, `${field}.secret`)),
      )
      .map(([field]) => field),
    feedOrigins,
    staging,
    isReadOnly: readOnly,
    look: lookOf({ brand, templates, locale, messages }, from),
    scaling: scalingOf(scaling, env, surroundings),
    sources: compileSources(sources, env, surroundings.fetch),
  };
}
