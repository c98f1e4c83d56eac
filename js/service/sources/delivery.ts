// What the kinds of source have in common.
import { createHash } from "node:crypto";
import type { AlertSummary } from "../../channels/email/alert-words.ts";
import type { EventContent } from "../../core/schemas/events.ts";

export interface Delivery {
  headers: Headers;
  /** Exactly as it was sent. */
  body: Uint8Array;
}

/** An event before it is cut to size and routed. Empty text counts as none. */
export type Draft = Omit<EventContent, "stream"> & {
  /** The payload had no words for a title, so at best its type and name make one. */
  lacksText?: boolean;
};

export interface ReportedAlert extends AlertSummary {
  /** The same whenever it fires. */
  identity: string;
  /** With its start. */
  key: string;
  labels: Record<string, string>;
  startedAtMs: number | undefined;
  endedAtMs: number | undefined;
}

/** One event of a delivery. */
export interface Item {
  /** What the paths in a source's settings start from. */
  payload: unknown;
  draft: Draft;
  /** For a sender that repeats itself for as long as an alert fires. */
  alert?: ReportedAlert;
}

export interface Reading {
  /** The whole parsed body. */
  root: unknown;
  payloads: unknown[];
  /** How many more it held, which the kind itself leaves out. */
  ignored?: number;
  /** Throws an `invalid` error to refuse this one alone. */
  describe(payload: unknown, index: number): Item;
}

/** Throws an `invalid` error for a body that is not of its kind. */
export type Reader = (delivery: Delivery) => Reading;

/** The reading of a delivery that is one event. */
export const single = (payload: unknown, draft: Draft): Reading => ({
  root: payload,
  payloads: [payload],
  describe: () => ({ payload, draft }),
});

export const digestOf = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("base64url").slice(0, 22);

/** Under the source's name, so that one sender cannot use up another's ids. */
export const eventIdOf = (source: string, sendersId: string): string =>
  `${source}:${sendersId.length > 200 ? digestOf(sendersId) : sendersId}`;
