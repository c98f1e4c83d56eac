// What an email says of why it came when it did.
import type { Draft, RankedKind } from "../../core/generated/messages.ts";
import type { MessageId } from "../words/catalogues.ts";
import type { Words } from "../words/lookup.ts";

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
  "new-kind": { label: "label.new", notice: "notice.newKind" },
  "quiet-hours": { label: "label.quietHours", notice: "notice.quietHours" },
  "max-wait": { why: "why.maxWait" },
  "busy-hour": { why: "why.busyHour" },
  budget: { why: "why.budget" },
  urgent: { why: "why.urgent" },
  paused: { label: "label.paused", notice: "notice.paused" },
  transactional: { why: "why.transactional" },
  resend: { why: "why.resend" },
};

/** The kind that made it go early. Its events may have been cancelled since. */
export const newKindOf = ({ email, kinds }: Draft): RankedKind | undefined =>
  email.reason === "new-kind" || email.reason === "new-type"
    ? kinds.find(({ isNew }) => isNew)
    : undefined;

export function occasionOf(draft: Draft, words: Words): Record<keyof Occasion, string> {
  const { email, recipient } = draft;
  const digest: Occasion = { label: recipient.hasWeeklyDigest ? "label.weekly" : "label.daily" };
  const isStale = email.reason === "new-kind" && !newKindOf(draft);
  const { label, notice, why }: Occasion =
    email.reason === "digest" ? digest : (!isStale && OCCASIONS[email.reason]) || {};
  const said = (id: MessageId | undefined): string => (id ? words.say(id) : "");
  return {
    label: said(label),
    notice: said(notice),
    why: said(why) || (email.count > 1 ? words.say("why.recap", { count: email.count }) : ""),
  };
}
