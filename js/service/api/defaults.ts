// The categories and destinations that a deployment or a tenant gives its accounts.
import type { Channels } from "../../channels/channels.ts";
import { invalid } from "../../core/errors.ts";
import type { DefaultsInput } from "../../core/generated/messages.ts";
import type { Core } from "../../core/module.ts";
import { parsePolicy } from "../../core/policy.ts";
import { messageJson } from "../../runtime/engine.ts";
import { coreDestination } from "./destinations.ts";
import { typeField } from "./event-lines.ts";
import { choicesSchema, type Defaults } from "./schemas/settings.ts";

export function coreDefaults(
  core: Core,
  channels: Channels,
  { categories = {}, destinations = {} }: Defaults,
): DefaultsInput {
  const changes = Object.entries(destinations).map(([name, given]) => {
    const change = coreDestination(core, channels, [name, given]);
    if (given && name !== "email" && !change.endpoint)
      throw invalid(`destinations.${name}.channel`, "is required");
    // No account is at hand to refuse it later.
    parsePolicy(core, given?.policy ?? {}, `destinations.${name}.policy.`);
    return change;
  });
  if (changes.filter(({ endpoint }) => endpoint?.channel === "feed").length > 1)
    throw invalid("destinations", "must have at most one feed");
  return {
    categories: Object.entries(categories).map(([name, category]) => ({
      name,
      label: JSON.stringify(category.label ?? {}),
      types: category.types.map(typeField),
      isTransactional: category.transactional ?? false,
      deliver: category.deliver ?? {},
    })),
    destinations: changes.length > 0 ? messageJson(changes) : "",
  };
}

/** Without each channel's own settings, which are never shown again. */
export function withoutTargets(
  destinations: NonNullable<Defaults["destinations"]>,
): Defaults["destinations"] {
  return Object.fromEntries(
    Object.entries(destinations).map(([name, given]) => [
      name,
      given && { channel: given.channel, ...choicesSchema.parse(given) },
    ]),
  );
}
