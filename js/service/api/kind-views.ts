// A remembered kind, from the core's shape to the public one.
import { iso } from "../../core/duration.ts";
import type { KindReport } from "../../core/generated/messages.ts";
import type { RememberedKind } from "./schemas/kinds.ts";
import type { Preferences } from "./schemas/recipients.ts";

type Mutes = Pick<Preferences, "mutedKinds" | "mutedTypes">;

export const isMuteOf = (kind: KindReport, mute: Mutes["mutedKinds"][number]): boolean =>
  mute.type === kind.type && mute.pattern === kind.pattern && !mute.only?.length;

export function publicKind(kind: KindReport, mutes?: Mutes): RememberedKind {
  const { number, hasText, type, pattern, firstAtMs, lastAtMs, newsAtMs, ...rest } = kind;
  return {
    id: `${number}:${kind.stream}`,
    type: hasText ? type : null,
    pattern: hasText ? pattern : null,
    firstAt: iso(firstAtMs),
    lastAt: iso(lastAtMs),
    newsAt: newsAtMs === null ? null : iso(newsAtMs),
    isMuted:
      !!mutes &&
      ((hasText && mutes.mutedTypes.includes(type)) ||
        mutes.mutedKinds.some((mute) => isMuteOf(kind, mute))),
    ...rest,
  };
}
