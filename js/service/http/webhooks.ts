// This route under /v1 takes no token: each source has its own proof.
import type { Hono } from "hono";
import { SumbucketError } from "../../core/errors.ts";
import { sourceNamed, WEBHOOK_PATH } from "../api/source-api.ts";
import type { Settings } from "../settings.ts";
import { otlpFailure, otlpSuccess } from "../sources/kinds/otlp-wire.ts";
import type { Receiver } from "../sources/receiver.ts";
import type { Source } from "../sources/source.ts";
import { wrongMethod } from "./api-routes.ts";
import { problemResponse } from "./problem.ts";

/** Call it before the token is required. */
export function addWebhookRoute(app: Hono, settings: Settings, receiver: Receiver): void {
  const receiveLogs = (source: Source, request: Request): Promise<Response> =>
    receiver.receive(source, request).then(
      (result) => otlpSuccess(request, result),
      (error) => otlpFailure(request, problemResponse(error)),
    );

  // Senders follow no redirect, so a trailing slash is taken as it is.
  app.on("ALL", [`${WEBHOOK_PATH}:source`, `${WEBHOOK_PATH}:source/`], async (c) => {
    const source = sourceNamed(settings, c.req.param("source") as string);
    const request = c.req.raw;
    const agreed = handshake(source, request);
    if (agreed) return new Response(null, { status: 200, headers: agreed });
    if (request.method !== "POST") return wrongMethod("POST");
    if (source.kind === "otlp") return receiveLogs(source, request);
    // Postmark and Mailgun retry on anything but 200.
    const status = "readBounces" in source ? 200 : 202;
    return Response.json(await receiver.receive(source, request), { status });
  });

  // An exporter that is given a base address adds its signal's path.
  app.all(`${WEBHOOK_PATH}:source/v1/:signal`, async (c) => {
    const source = sourceNamed(settings, c.req.param("source") as string);
    if (c.req.method !== "POST") return wrongMethod("POST");
    if (source.kind === "otlp" && c.req.param("signal") === "logs")
      return receiveLogs(source, c.req.raw);
    const error = new SumbucketError("not-found", "Only logs are taken, by a source of kind otlp");
    return otlpFailure(c.req.raw, problemResponse(error));
  });
}

/** The headers with which to agree, if this is a sender asking whether it may deliver here. */
function handshake(
  source: Source,
  { method, headers }: Request,
): Record<string, string> | undefined {
  const challenge = headers.get("webhook-challenge");
  if (challenge && source.signer) {
    return { "webhook-challenge-response": source.signer.endpointVerificationResponse(challenge) };
  }
  const origin = headers.get("webhook-request-origin");
  if (method !== "OPTIONS" || !origin || source.kind !== "cloudevents") return undefined;
  return { Allow: "POST", "WebHook-Allowed-Origin": origin, "WebHook-Allowed-Rate": "*" };
}
