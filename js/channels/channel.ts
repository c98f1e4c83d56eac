// What a chat service or webhook has to provide. Browsers load the channels, for previews.

import type { Draft } from "../core/generated/messages.ts";
import type { Reply } from "./transport/post.ts";
import type { Words } from "./words/lookup.ts";

/** A destination's checked settings. All of it is treated as secret. */
export interface Target {
  url: string;
  secret?: string;
  chatId?: string;
}

export interface RenderContext {
  account: string;
  /** The page that lists all the message's events. */
  link: string;
  /** The page that acknowledges or silences its alerts. */
  alertsLink?: string | undefined;
  brandName: string;
  /** English, if there are none. */
  words?: Words | undefined;
}

export interface Verdict {
  /**
   * `refused`: this message can never go. `gone`: the URL is revoked. `limited`: a rate limit.
   * `held`: an operator must fix something. `retry`: anything passing.
   */
  kind: "sent" | "retry" | "refused" | "limited" | "held" | "gone";
  text: string;
  retryAfterMs?: number | undefined;
}

export interface Channel<Payload extends object = object> {
  /** As errors name it. */
  title: string;
  /** Those beside `url`. */
  settings?: string[];
  /** Checks those. Without it, the target is the URL. */
  read?(url: URL, settings: Record<string, unknown>, path: string): Target;
  /** `sharedBy` is equal for the targets that count against one limit. */
  rate(target: Target): { sharedBy: string; sendsPerSecond: number };
  render(draft: Draft, context: RenderContext): Payload;
  /** Without it, the payload is posted to the URL as it is. `key` is the same on a retry. */
  request?(payload: Payload, target: Target, key: string): Partial<Call>;
  judge(reply: Reply): Verdict;
}

export interface Call {
  url: string;
  headers: Record<string, string>;
  body: string;
}
