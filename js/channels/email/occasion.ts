// What an email says of why it came when it did.
import type { Draft, RankedKind } from "../../core/generated/messages.ts";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";
import { clockFor } from "./clock.ts";
import { hasChanged, isAll, isFailure, isRoutine, type News, newsOf } from "./news.ts";

interface Occasion {
  /** Before the subject. */
  label?: MessageId;
  /** Above the events. */
  notice?: MessageId;
  /** In the footer. */
  why?: MessageId;
}

/** By reason, for those that a recipient would not guess. */
const OCCASIONS: Record<string, Occasion> = {
  "storm-start": { label: "label.headsUp", notice: "notice.storm" },
  "new-type": { label: "label.headsUp", notice: "notice.newType" },
  "quiet-hours": { label: "label.quietHours", notice: "notice.quietHours" },
  "max-wait": { why: "why.maxWait" },
  "busy-hour": { why: "why.busyHour" },
  budget: { why: "why.budget" },
  urgent: { why: "why.urgent" },
  paused: { label: "label.paused", notice: "notice.paused" },
  transactional: { why: "why.transactional" },
  resend: { why: "why.resend" },
};

const NEWS: Record<News, Required<Omit<Occasion, "why">>> = {
  new: { label: "label.new", notice: "notice.newKind" },
  worse: { label: "kinds.worse", notice: "notice.worse" },
  back: { label: "label.back", notice: "notice.back" },
  surge: { label: "label.surge", notice: "notice.surge" },
};

/** The kind that made it go early. Its events may have been cancelled since. */
export function causeOf({ email, kinds }: Draft): RankedKind | undefined {
  if (email.reason === "new-type") return kinds.find(({ type }) => type === email.newType);
  if (email.reason !== "new-kind" && email.reason !== "surge") return undefined;
  const isSurge = email.reason === "surge";
  return kinds.find((kind) => newsOf(kind) && (newsOf(kind) === "surge") === isSurge);
}

/** The kind that matters most. A harmless change does not outrank a failure that is no routine. */
export function topOf({ kinds }: Draft): RankedKind | undefined {
  const [first] = kinds;
  if (!first || isFailure(first)) return first;
  return kinds.find((kind) => isFailure(kind) && !isRoutine(kind)) ?? first;
}

function newsOccasion(draft: Draft): Occasion {
  const { email, urgent, isActivity } = draft;
  const cause = causeOf(draft);
  const kind = cause ?? topOf(draft);
  const news = kind && hasChanged(kind) && newsOf(kind);
  if (!news) return {};
  if (cause) return NEWS[news];
  // A product's own notice, such as an invoice, is not news for being its recipient's first.
  const isNotice = email.count === 1 && kind.type && (kind.level ?? "info") === "info";
  const isUrgent = email.reason === "urgent" || urgent.length > 0;
  return isActivity || isUrgent || (isNotice && news === "new") ? {} : { label: NEWS[news].label };
}

function repeatOccasion(draft: Draft): Occasion {
  const { reason, hasWaitedRepeats } = draft.email;
  // Something else may have come in its last moments.
  if (reason === "repeat" && isAll(draft, ({ novelty }) => novelty.isKnown))
    return { label: "label.repeat", notice: "notice.repeat" };
  return reason === "repeat" || hasWaitedRepeats ? { notice: "notice.withRepeats" } : {};
}

function nextRepeatText({ email, recipient }: Draft, words: Words): string {
  if (!email.nextRepeatAtMs) return "";
  const { period } = clockFor(words, recipient.timeZone, email.nextRepeatAtMs);
  return words.say("notice.nextRepeat", { time: period });
}

export function occasionOf(
  draft: Draft,
  words: Words,
): { label: string; notices: string[]; why: string } {
  const { email, recipient } = draft;
  const digest: Occasion = { label: recipient.hasWeeklyDigest ? "label.weekly" : "label.daily" };
  const own = email.reason === "digest" ? digest : (OCCASIONS[email.reason] ?? {});
  const [news, repeat] = [newsOccasion(draft), repeatOccasion(draft)];
  const said = (id: MessageId | undefined): string => (id ? words.say(id) : "");
  const ofRepeats = [said(repeat.notice), nextRepeatText(draft, words)].filter(Boolean).join(" ");
  return {
    label: said(own.label ?? news.label ?? repeat.label),
    notices: [said(own.notice ?? news.notice), ofRepeats],
    why: said(own.why) || (email.count > 1 ? words.say("why.recap", { count: email.count }) : ""),
  };
}
