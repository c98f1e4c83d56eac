import { parseDuration } from "../../core/duration.ts";
import type { AlertRulesInput } from "../../core/generated/messages.ts";
import type { SourceSettings } from "../api/schemas/sources.ts";

/** The sources' `remind` and `escalate`, for the core. */
export function alertRulesOf(sources: Record<string, SourceSettings>): AlertRulesInput[] {
  return Object.entries(sources).flatMap(([source, settings]) => {
    if (settings.kind !== "alertmanager" && settings.kind !== "grafana") return [];
    const { after = "", account, topic } = settings.escalate ?? {};
    return {
      source,
      remindMs: parseDuration(settings.remind ?? "") ?? 0,
      escalateAfterMs: parseDuration(after) ?? 0,
      escalateTo: { isTopic: !!topic, name: topic ?? account ?? "" },
    };
  });
}
