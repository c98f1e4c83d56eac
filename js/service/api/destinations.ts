// An account's destinations, from the public shape to the core's.
import type { z } from "zod";
import type { Channels } from "../../channels/channels.ts";
import { FEED } from "../../channels/feed/feed.ts";
import { invalid } from "../../core/errors.ts";
import type { DestinationChangeInput } from "../../core/generated/messages.ts";
import type { Core } from "../../core/module.ts";
import { readPolicy } from "../../core/policy.ts";
import { coreHours } from "./preferences.ts";
import { type accountSettingsSchema, choicesSchema } from "./schemas/settings.ts";

type Destinations = NonNullable<z.output<typeof accountSettingsSchema>["destinations"]>;

export const EMAIL = "email";

/** Whether it changes a channel's own settings, and does not say which channel that is. */
export const omitsChannel = (given: Destinations[string]): boolean =>
  given !== null &&
  given.channel === undefined &&
  Object.keys(given).some((key) => !Object.hasOwn(choicesSchema.shape, key));

export function coreDestination(
  core: Core,
  channels: Channels,
  [name, given]: [string, Destinations[string]],
): DestinationChangeInput {
  const path = `destinations.${name}`;
  const reset = { streams: null, urgentOnly: null, policy: null, quietHours: null };
  const { streams, urgentOnly, policy, quietHours, channel, ...own } = given ?? {
    ...reset,
    channel: undefined,
  };
  const change = {
    name,
    isRemoved: given === null && name !== EMAIL,
    streams: streams === null ? [] : streams,
    urgentOnly: urgentOnly === null ? false : urgentOnly,
    policy: readPolicy(core, policy ?? {}, `${path}.policy.`),
    resetPolicy: policy === null,
    quietHours: quietHours && coreHours(quietHours),
  };
  const hasOwnSettings = Object.keys(own).length > 0;
  if (name === EMAIL) {
    if (hasOwnSettings || (channel ?? EMAIL) !== EMAIL)
      throw invalid(
        path,
        "is the account's email, and takes only streams, urgentOnly, policy and quietHours",
      );
    return change;
  }
  if (channel === EMAIL)
    throw invalid(
      `${path}.channel`,
      "cannot be email: an account has one address, and a topic reaches several",
    );
  if (channel === FEED) {
    if (hasOwnSettings)
      throw invalid(`${path}.channel`, "is feed, which takes no url or other settings of its own");
    return {
      ...change,
      label: FEED,
      endpoint: { channel, target: "", gate: "", sendsPerSecond: 0 },
    };
  }
  if (channel === undefined && !hasOwnSettings) return change;
  const { label, ...endpoint } = channels.read({ ...own, channel }, path);
  return { ...change, label, endpoint };
}
