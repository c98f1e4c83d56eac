// Applies a source's settings to one event: what it says, whether it counts, and where it goes.

import { invalid } from "../../core/errors.ts";
import { actorNameSchema, addressSchema, streamNameSchema } from "../../core/schemas/common.ts";
import type { RoutedSettings } from "../api/schemas/sources.ts";
import { type Draft, eventIdOf } from "./delivery.ts";
import { type FittedEvent, fitEvent } from "./fit.ts";
import { listedFields } from "./listed-fields.ts";
import { compileChoice, compileMatches } from "./matching.ts";
import type { Scope } from "./paths.ts";
import { compileFields } from "./templates.ts";

export interface Routed extends FittedEvent {
  to: { kind: "account" | "topic"; name: string };
}

/**
 * Undefined for an event to ignore. Throws an `invalid` error for one that has nowhere to go.
 * `spareId` stands in for an id that the settings name and the payload lacks.
 */
export type Router = (draft: Draft, scope: Scope, spareId: () => string) => Routed | undefined;

/** `ownStream` takes the events for which the settings name none. */
export function compileRouter(
  source: string,
  settings: RoutedSettings,
  field: string,
  ownStream = source,
): Router {
  const { account, topic } = settings;
  const kind = account ? "account" : "topic";
  const destination = account ?? topic;
  if (!destination) throw invalid(`${field}.account`, "or topic is required");
  if (account && topic) throw invalid(`${field}.topic`, "cannot go with account");
  if (topic && settings.email) {
    throw invalid(`${field}.email`, "cannot go with topic: its subscribers are its recipients");
  }

  const nameOf = compileChoice(destination, actorNameSchema, `${field}.${kind}`);
  const streamOf = compileChoice(
    settings.stream ?? ownStream,
    streamNameSchema,
    `${field}.stream`,
    true,
  );
  const emailOf = compileChoice(settings.email ?? "", addressSchema, `${field}.email`, true);
  const map = compileFields(settings.fields ?? {}, `${field}.fields`);
  const isWanted = compileMatches(settings.only ?? ["*"], `${field}.only`);
  const isIgnored = compileMatches(settings.ignore ?? [], `${field}.ignore`);
  const isUrgent = settings.urgent && compileMatches(settings.urgent, `${field}.urgent`);

  return (described, scope, spareId) => {
    const { fields, unfilled, warnings } = map(scope);
    const { lacksText, ...draft } = { ...described, ...fields };
    const type = draft.type ?? "";
    if (!isWanted(scope, type) || isIgnored(scope, type)) return undefined;

    const id = draft.id || (unfilled.includes("id") && spareId());
    const isUntitled = !draft.title && !type;
    const listsFields = !draft.body && (isUntitled || (lacksText && !settings.fields));
    const fitted = fitEvent({
      ...draft,
      id: id ? eventIdOf(source, id) : undefined,
      ...(isUntitled && { title: `Webhook from ${source}` }),
      ...(listsFields && { body: listedFields(lacksText ? described.data : scope.payload) }),
      urgent: isUrgent ? isUrgent(scope, type) : draft.urgent,
      stream: streamOf(scope) || ownStream,
      ...(account && { account: nameOf(scope), email: emailOf(scope) }),
    });
    fitted.warnings.push(...warnings);
    if (isUntitled) fitted.warnings.push(`No title was found: name one in ${field}.fields.title`);
    return { ...fitted, to: { kind, name: fitted.event.account ?? nameOf(scope) } };
  };
}
