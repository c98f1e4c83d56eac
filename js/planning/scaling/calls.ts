// What the calls to Heroku, a webhook and Slack share.

import type { Fetch } from "../../channels/transport/fetch.ts";
import { CallRefused } from "../../channels/webhook/call-refused.ts";
import { messageOf } from "../../core/errors.ts";
import type { Analysis } from "../../core/module.ts";
import { failureText, withTimeout } from "../../runtime/timeouts.ts";

const TIMEOUT_MS = 10_000;

/** Resolves to the body of a 2xx. Errors name `who`, and never the address, which may be secret. */
export function call(
  fetch: Fetch,
  who: string,
  url: string,
  request: { method: string; headers?: Record<string, string>; json?: unknown },
  detailOf: (body: string) => string = (body) => body,
): Promise<string> {
  return withTimeout(TIMEOUT_MS, async (signal) => {
    const response = await fetch(url, {
      method: request.method,
      headers: {
        "content-type": "application/json",
        "user-agent": "sumbucket",
        ...request.headers,
      },
      body: JSON.stringify(request.json),
      redirect: "manual",
      signal,
    });
    const body = await response.text();
    if (!response.ok) throw new CallRefused(who, response, detailOf(body));
    return body;
  }).catch((error) => {
    throw error instanceof CallRefused ? error : unreachable(who, error);
  }) as Promise<string>;
}

export function unreachable(who: string, error: unknown): Error {
  // Node's own message is "fetch failed".
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return new Error(`${who} could not be reached: ${messageOf(cause)}`);
}

export interface Failure {
  message: string;
  /** Null where it would only fail again. */
  retryAtMs: number | null;
}

/** `failures` counts those in a row, this one included. */
export function failureOf(core: Analysis, error: unknown, failures: number): Failure {
  const { status = 0, retryAfterMs = 0 } = error instanceof CallRefused ? error : {};
  const nowMs = Date.now();
  const atMs = core.capacityRetryAt(nowMs, failures, status);
  return { message: failureText(error), retryAtMs: atMs && Math.max(atMs, nowMs + retryAfterMs) };
}
