import { LEAST_SECRET_BYTES } from "../../channels/webhook/signed-webhook.ts";
import { iso } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { PacerStatus } from "../../core/generated/messages.ts";
import { isLoopback } from "../../core/loopback.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { VERSION } from "../../core/version.ts";
import {
  ActorClient,
  CONTROL,
  type Control,
  PACER,
  type Pacer,
} from "../../runtime/actor-client.ts";
import { log } from "../../runtime/log.ts";
import type { Messenger } from "../../runtime/ports.ts";
import { withTimeout } from "../../runtime/timeouts.ts";
import { IndexShards } from "../actor-names.ts";
import type { Platform } from "../platform.ts";
import type { Settings } from "../settings.ts";
import { stagingNote } from "../staging.ts";
import type { MonitoringApi } from "./api.ts";
import { exposition, gauge, type Metric, serviceMetrics } from "./metrics.ts";

const PROBE_TIMEOUT_MS = 2000;
/** Anyone may ask, so a flood of probes must not become one of reads. */
const PROBE_HOLDS_MS = 1000;
/** An actor that stores nothing, so that reading it waits for nothing but storage. */
const PROBE = "health";

export function createMonitoringApi(
  settings: Settings,
  messenger: Messenger,
  platform: Platform,
): MonitoringApi {
  const pacer: Pacer = new ActorClient(PACER.kind, messenger);
  const control: Control = new ActorClient(CONTROL.kind, messenger);
  const index = new IndexShards(messenger);
  let probe = { atMs: 0, isUp: false };

  async function isStorageUp(): Promise<boolean> {
    if (Math.abs(Date.now() - probe.atMs) < PROBE_HOLDS_MS) return probe.isUp;
    let isUp = true;
    try {
      await withTimeout(PROBE_TIMEOUT_MS, () =>
        Promise.all([pacer.ask(PROBE, "status", null), platform.checkWrites?.()]),
      );
    } catch (error) {
      log("error", "health-check-failed", error);
      isUp = false;
    }
    probe = { atMs: Date.now(), isUp };
    return isUp;
  }

  async function storedMetrics(): Promise<Metric[]> {
    const [shards, paces, hold] = await Promise.all([
      index.askAll("totals", null),
      pacer.ask(PACER.name, "status", null),
      control.ask(CONTROL.name, "hold", null),
    ]);
    const chosen = Math.max(
      paces.findIndex(({ isChosen }) => isChosen),
      0,
    );
    const pace = paces[chosen] as PacerStatus;
    // Nothing would clear the trouble of a spare that is no longer needed, so it does not count.
    const troubles = paces.slice(0, chosen + 1).flatMap(({ trouble }) => trouble ?? []);
    pace.trouble = troubles.sort((a, b) => a.sinceMs - b.sinceMs)[0] ?? null;
    pace.inFlight = Math.max(pace.inFlight, platform.sendsInFlight?.() ?? 0);
    return serviceMetrics(shards, pace, hold.sinceMs, settings.now());
  }

  return {
    async health() {
      if (await isStorageUp()) return { status: "ok" };
      throw new SumbucketError(
        "overloaded",
        "Storage does not answer, or is full; the service's log has the cause",
      );
    },

    // Without storage, the process's own figures matter most.
    async metrics() {
      const isUp = await isStorageUp();
      return exposition([
        gauge("sumbucket_storage_up", "Whether storage answers, and takes writes.", Number(isUp)),
        ...(isUp ? await storedMetrics() : []),
        ...(platform.metrics?.() ?? []),
      ]);
    },

    async deployment() {
      const { url, from, providers } = settings;
      const { sinceMs } = await control.ask(CONTROL.name, "hold", null);
      return {
        version: VERSION,
        store: platform.store,
        url,
        from,
        mailer: providers.map(({ name }) => name).join(" "),
        warnings: [
          ...warningsAbout(settings),
          ...(sinceMs === null ? [] : [`Sending has been held since ${iso(sinceMs)}`]),
        ],
      };
    },
  };
}

function warningsAbout(settings: Settings): string[] {
  const { url, hasInbox, secrets, staging, isReadOnly, weaklySigned } = settings;
  const { protocol, hostname } = new URL(url);
  const warnings: string[] = staging ? [stagingNote(staging)] : [];
  if (isReadOnly) warnings.push("readOnly is set, so events and changes are refused");
  if (hasInbox) warnings.push("SUMBUCKET_MAILER is not set, so mail stays in the built-in inbox");
  if (isLoopback(hostname))
    warnings.push("SUMBUCKET_URL is on loopback, so links open on this machine alone");
  else if (protocol !== "https:")
    warnings.push("SUMBUCKET_URL is not https, which one-click unsubscribing needs");
  if (secrets.some(({ length }) => length < LIMITS.safeKeyCharacters))
    warnings.push(
      `SUMBUCKET_SECRET has a key of under ${LIMITS.safeKeyCharacters} characters, so links could be forged`,
    );
  for (const field of weaklySigned)
    warnings.push(
      `${field}.secret has under ${LEAST_SECRET_BYTES} bytes, so calls could be forged`,
    );
  return warnings;
}
