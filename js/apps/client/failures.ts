// From a reply that is no success back to the error that the service threw.

import { type ErrorCode, SumbucketError } from "../../core/errors.ts";
import type { PushResult } from "../../core/schemas/events.ts";
import { NotStoredError } from "../../service/api/not-stored.ts";

const BACK_OFF_MS = { first: 250, longest: 10_000 };
/** Asked to wait longer than this, the client gives up instead. */
const LONGEST_RETRY_AFTER_SECONDS = 300;

interface Problem extends PushResult {
  code: ErrorCode;
  detail: string;
  field?: string;
  notStored?: number[];
}

export async function errorOf(response: Response, url: string): Promise<SumbucketError> {
  const body = await response.text();
  const isProblem = response.headers.get("content-type")?.startsWith("application/problem+json");
  const problem: Problem | undefined = isProblem ? JSON.parse(body) : undefined;
  if (!problem?.code) return foreignReply(response, url);

  const { code, detail: message, field, notStored } = problem;
  if (!notStored) return new SumbucketError(code, message, field ? { field } : {});
  const { accepted, duplicates, unchanged, suppressed, warnings } = problem;
  return new NotStoredError(
    { code, message, retryAfterSeconds: retryAfterSecondsOf(response) },
    notStored,
    {
      accepted,
      duplicates,
      unchanged,
      ...(suppressed && { suppressed }),
      ...(warnings && { warnings }),
    },
  );
}

/** From a proxy, or from something else that is at `url`. */
export function foreignReply({ status, headers }: Response, url: string): SumbucketError {
  const location = headers.get("location");
  const what = location ? `a redirect to ${location}` : "which is no reply of sumbucket's";
  return new SumbucketError(codeOf(status), `${url} answered ${status}, ${what}`);
}

function codeOf(status: number): ErrorCode {
  if (status >= 500 || status === 408 || status === 429) return "overloaded";
  if (status === 401 || status === 403) return "unauthorized";
  return [413, 414, 431].includes(status) ? "too-large" : "misconfigured";
}

/** The header holds seconds or a date. 0 without one. */
export function retryAfterSecondsOf({ headers }: Response): number {
  const text = headers.get("retry-after") ?? "";
  const seconds = /^\d+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return Math.max(seconds || 0, 0);
}

export function mayPass({ code }: SumbucketError, retryAfterSeconds: number): boolean {
  return code === "overloaded" && retryAfterSeconds <= LONGEST_RETRY_AFTER_SECONDS;
}

/** Half of the back-off is random, so that clients that failed together do not return together. */
export function pauseMs(failures: number, retryAfterSeconds: number): number {
  const ceilingMs = Math.min(BACK_OFF_MS.first * 2 ** (failures - 1), BACK_OFF_MS.longest);
  return Math.max(ceilingMs / 2, retryAfterSeconds * 1000) + (Math.random() * ceilingMs) / 2;
}
