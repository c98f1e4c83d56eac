import { iso } from "../../core/duration.ts";
import { SumbucketError } from "../../core/errors.ts";
import type { Alert as CoreAlert, Silence } from "../../core/generated/messages.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Alerts } from "../../runtime/actor-client.ts";
import type { Settings } from "../settings.ts";
import type { AlertsApi } from "./api.ts";
import {
  type Alert,
  acknowledgementSchema,
  alertQuerySchema,
  type SourceSilence,
  shortIdSchema,
  sourceSilenceInputSchema,
} from "./schemas/alerts.ts";
import { sendsAlerts } from "./schemas/sources.ts";
import { listedSilence, termsOf } from "./silences.ts";
import { sourceNamed } from "./source-api.ts";

export function createAlertsApi(settings: Settings, actors: Alerts): AlertsApi {
  function nameOf(source: string): string {
    const { name, kind } = sourceNamed(settings, source);
    if (sendsAlerts(kind)) return name;
    const complaint = `Only alertmanager and grafana sources have alerts, and this one is ${kind}`;
    throw new SumbucketError("not-found", complaint);
  }

  return {
    async alerts(source, query = {}) {
      const { from, limit } = validate(alertQuerySchema, query);
      const [sinceMs, number] = from?.split("-").map(Number) ?? [];
      const page = await actors.ask(nameOf(source), "list", { sinceMs, number, limit });
      const last = page.hasMore ? page.alerts.at(-1) : undefined;
      return {
        alerts: page.alerts.map(alertView),
        total: page.total,
        next: last ? `${last.sinceMs}-${last.number}` : null,
      };
    },

    async acknowledge(source, id, body = {}) {
      const { by } = validate(acknowledgementSchema, body);
      const firings = [{ id: validate(shortIdSchema, id, "id") }];
      const [alert] = await actors.ask(nameOf(source), "acknowledge", { firings, by });
      if (!alert) throw new SumbucketError("not-found", "No such alert is firing");
      return alertView(alert);
    },

    async silenceSource(source, body) {
      const given = validate(sourceSilenceInputSchema, body);
      const { labels = {}, alerts = [] } = given.match;
      const silence = { ...termsOf(given, settings.now()), labels, alerts: alerts.toSorted() };
      await actors.ask(nameOf(source), "silence", silence);
      return silenceView(silence);
    },

    async sourceSilences(source) {
      return { silences: (await actors.ask(nameOf(source), "silences", null)).map(silenceView) };
    },

    async endSourceSilence(source, id) {
      await actors.ask(nameOf(source), "endSilence", validate(shortIdSchema, id, "id"));
    },
  };
}

function alertView(alert: CoreAlert): Alert {
  const { id, title, labels, acknowledgedAtMs, silencedUntilMs } = alert;
  return {
    ...{ id, title, labels },
    state: alert.isFlapping ? "flapping" : "firing",
    since: iso(alert.sinceMs),
    acknowledged:
      acknowledgedAtMs === null ? null : { at: iso(acknowledgedAtMs), by: alert.acknowledgedBy },
    silencedUntil: silencedUntilMs > 0 ? iso(silencedUntilMs) : null,
    told: alert.audiences.flatMap(({ to, toldAtMs, isEscalation }) =>
      toldAtMs === null
        ? []
        : { [to.isTopic ? "topic" : "account"]: to.name, at: iso(toldAtMs), isEscalation },
    ),
  };
}

function silenceView({ labels, alerts, ...terms }: Silence): SourceSilence {
  return listedSilence(terms, {
    ...(Object.keys(labels).length > 0 && { labels }),
    ...(alerts.length > 0 && { alerts }),
  });
}
