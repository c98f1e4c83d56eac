// A source's settings, checked and made ready to use.
import type { Webhook } from "standardwebhooks";
import { type Fetch, webFetch } from "../../channels/transport/fetch.ts";
import { signerOf } from "../../channels/webhook/signed-webhook.ts";
import { invalid } from "../../core/errors.ts";
import { readSecret } from "../../runtime/secrets.ts";
import type { SourceSettings } from "../api/schemas/sources.ts";
import { LOG_STREAM } from "../logs/wording.ts";
import type { Reader } from "./delivery.ts";
import { readAlerts } from "./kinds/alerts.ts";
import {
  type BounceReader,
  readMailgun,
  readPostmark,
  readResend,
  readSendGrid,
} from "./kinds/bounces.ts";
import { readCloudEvents } from "./kinds/cloudevents.ts";
import { readGitHub } from "./kinds/github.ts";
import { jsonReader } from "./kinds/json.ts";
import { otlpReader } from "./kinds/otlp.ts";
import { readSentry } from "./kinds/sentry.ts";
import { sesReader } from "./kinds/ses.ts";
import { readStripe } from "./kinds/stripe.ts";
import { compileListPath } from "./paths.ts";
import { compileRouter, type Router } from "./router.ts";
import { SnsTopic } from "./sns-topic.ts";
import {
  byGrafanaSignature,
  byHmac,
  byStandardSignature,
  byStripeSignature,
  byToken,
  standardIdOf,
  type Verifier,
} from "./verify.ts";
import { byMailgunSignature, bySendGridSignature, bySnsSignature } from "./verify-reports.ts";

interface Identity {
  name: string;
  kind: SourceSettings["kind"];
  verify: Verifier;
  /** With the newest secret, for the kinds that follow Standard Webhooks. */
  signer?: Webhook | undefined;
}

export type EventSource = Identity & { read: Reader; route: Router };
export type BounceSource = Identity & { readBounces: BounceReader };
export type Source = EventSource | BounceSource;

/** `env` holds the secrets that the settings refer to. */
export function compileSources(
  given: Record<string, SourceSettings>,
  env: object,
  fetch = webFetch,
): Map<string, Source> {
  return new Map(
    Object.entries(given).map(([name, settings]) => [
      name,
      compileSource(name, settings, env, fetch),
    ]),
  );
}

function compileSource(name: string, settings: SourceSettings, env: object, fetch: Fetch): Source {
  if (settings.kind === "ses") {
    const topic = new SnsTopic(settings.topicArn, fetch);
    return { name, kind: "ses", verify: bySnsSignature(topic), readBounces: sesReader(topic) };
  }

  const field = `sources.${name}`;
  const secrets = [settings.secret].flat().map((one) => readSecret(one, env, `${field}.secret`));
  const isStandard = ["standard-webhooks", "svix", "resend"].includes(settings.kind);
  const signers = isStandard ? secrets.map((secret) => signerOf(secret, `${field}.secret`)) : [];
  const identity = { name, kind: settings.kind, signer: signers[0] };

  if (settings.kind === "resend") {
    return { ...identity, verify: byStandardSignature(signers), readBounces: readResend };
  }
  if (settings.kind === "postmark") {
    return { ...identity, verify: byToken(secrets, settings), readBounces: readPostmark };
  }
  if (settings.kind === "sendgrid") {
    const verify = bySendGridSignature(secrets, `${field}.secret`);
    return { ...identity, verify, readBounces: readSendGrid };
  }
  if (settings.kind === "mailgun") {
    return { ...identity, verify: byMailgunSignature(secrets), readBounces: readMailgun };
  }

  const route = compileRouter(name, settings, field, settings.kind === "otlp" ? LOG_STREAM : name);
  const source = (verify: Verifier, read: Reader): Source => ({ ...identity, verify, read, route });
  const each =
    "each" in settings && settings.each
      ? compileListPath(settings.each, `${field}.each`)
      : undefined;
  switch (settings.kind) {
    case "github":
      return source(
        byHmac(secrets, { header: "X-Hub-Signature-256", prefix: "sha256=" }),
        readGitHub,
      );
    case "stripe":
      return source(byStripeSignature(secrets), readStripe);
    case "sentry":
      return source(byHmac(secrets, { header: "Sentry-Hook-Signature" }), readSentry);
    case "alertmanager":
      return source(byToken(secrets), readAlerts);
    case "grafana":
      return source(byGrafanaSignature(secrets, settings.timestampHeader), readAlerts);
    case "standard-webhooks":
    case "svix":
      return source(byStandardSignature(signers), jsonReader(standardIdOf, each));
    case "cloudevents":
      return source(byToken(secrets, { ...settings, inQuery: true }), readCloudEvents);
    case "otlp":
      return source(byToken(secrets, settings), otlpReader(settings.level));
    case "json": {
      const { signature, tokenHeader } = settings;
      if (signature && tokenHeader)
        throw invalid(`${field}.tokenHeader`, "cannot go with signature");
      return source(
        signature ? byHmac(secrets, signature) : byToken(secrets, { tokenHeader, inQuery: true }),
        jsonReader((headers) => headers.get("idempotency-key"), each),
      );
    }
  }
}
