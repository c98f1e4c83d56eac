// The core's reasons, in words.

/** Why an email went when it did. */
const SENT: Record<string, string> = {
  first: "It was the first event, and a first event never waits.",
  quiet: "It came after a quiet spell, so it did not wait.",
  sparse: "The next event was not expected soon enough to be worth waiting for.",
  "rate-fell": "The bucket was held open for more events, and went when no more came in time.",
  "max-wait": "More events were expected, but the oldest had waited as long as maxWait allows.",
  "min-wait": "It would have gone sooner, but minWait held it.",
  budget: "It would have gone sooner, but the limit on emails held it.",
  flush: "It was flushed.",
  resend: "It was resent after failing.",
  urgent: "It was marked urgent.",
  "storm-start": "It is a heads-up that a storm has begun.",
  "new-type": "It is a heads-up of a new type of event.",
  "new-kind":
    "An event of a new kind came, or one that was worse or back, so it did not wait for the rest.",
  surge: "A failure was coming much faster than usual, so it did not wait for the rest.",
  repeat: "It has only repeats, which wait longer each time, up to repeatWait.",
  "busy-hour": "It would have gone sooner, but the past hour had had its share of emails.",
  "quiet-hours": "The recipient's quiet hours had ended.",
  digest: "It was the recipient's digest time.",
  now: "Its category is set to go at once.",
  transactional: "It is transactional, so it went at once and alone.",
  paused: "The recipient's pause had ended.",
};

/** What a stream is waiting for, where that is not told by the above. */
const WAITING: Record<string, string> = {
  idle: "The next event starts a new one.",
  "rate-fell": "It goes then if no more events come. Each new event may put it off.",
  "max-wait": "By then the oldest event will have waited as long as maxWait allows.",
  "min-wait": "minWait holds it until then.",
  budget: "The limit on emails holds it until then.",
  "new-kind":
    "An event of a new kind has come. Any that follow from it have until then to join it.",
  "busy-hour": "The past hour has had its share of emails, which holds it until then.",
  "quiet-hours": "The recipient's quiet hours end then.",
  digest: "That is the recipient's digest time.",
  paused: "The recipient has paused all that is optional until then.",
  surge: "A failure is coming much faster than usual. Its rate is measured until then.",
  repeat: "It has only repeats. Any other event takes them along sooner.",
  "no-address": "The account has no address. Its events are kept until it gets one.",
  stopped: "Its URL has been revoked. Nothing more goes there until the destination is set again.",
  backlog: "It is due, and waiting behind other sends.",
  sending: "The provider has it now.",
  retrying: "The last attempt failed, and it will be tried again.",
  "rate-limit": "It is waiting its turn within the provider's rate limit.",
  hold: "All sending is on hold. It goes when the hold is released.",
  "mailer-setup": "The mailer's settings need fixing. The mail is held until they are.",
};

export const whySent = (reason: string): string => SENT[reason] ?? "";
export const whyWaiting = (reason: string): string => WAITING[reason] ?? whySent(reason);
