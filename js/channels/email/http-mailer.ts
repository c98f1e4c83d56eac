import type { Email, Send } from "./email.ts";
import { networkFault, redact, sendError, type Verdict } from "./failures.ts";
import { leavesDoubt, neverConnected } from "./fetch-faults.ts";

/** A provider's answer, in common terms. All is missing from a page that a proxy made. */
export interface Answer {
  id?: string | undefined;
  code?: string | number | undefined;
  message?: string | undefined;
  /** Where the HTTP status does not settle it. */
  verdict?: Verdict | undefined;
  mayHaveSent?: boolean;
  /** When a limit ends, if the body says so. */
  retryAtMs?: number | undefined;
}

export interface Provider<Json> {
  name: string;
  url: string;
  secrets: string[];
  request(email: Email): Post | Promise<Post>;
  read(json: Partial<Json>, response: Response, email: Email): Answer;
}

interface Post {
  headers: Record<string, string>;
  /** Text is JSON. */
  body: string | FormData;
}

const COMMON_HEADERS = { accept: "application/json", "user-agent": "sumbucket" };

/** One POST for each attempt. Retrying is the core's business. */
export function httpMailer<Json>(provider: Provider<Json>): Send {
  const { name, url, secrets } = provider;
  return async (email, { signal }) => {
    const { headers, body } = await provider.request(email);
    const type = typeof body === "string" && { "content-type": "application/json" };
    let response: Response | undefined;
    let text: string;
    try {
      response = await fetch(url, {
        method: "POST",
        headers: { ...COMMON_HEADERS, ...type, ...headers },
        body,
        // Following one would hand the key to another host.
        redirect: "manual",
        signal,
      });
      text = await response.text();
    } catch (error) {
      const cause = (error as Error).cause ?? error;
      throw sendError("retry", redact(`No answer from ${name}: ${networkFault(cause)}`, secrets), {
        mayHaveSent: response ? leavesDoubt(response) : !neverConnected(cause),
      });
    }

    const answer = provider.read(parseObject(text), response, email);
    const { id, code, message, verdict } = answer;
    if (response.ok && id) return `${name} id ${id}`;
    const said = [response.status, code && `(${code})`].filter(Boolean).join(" ");
    throw sendError(
      verdict ?? verdictOn(response.status),
      redact(`${name} answered ${said}: ${message ?? "no reply of its API"}`, secrets),
      {
        mayHaveSent: answer.mayHaveSent || leavesDoubt(response),
        retryAfterSeconds: retryAfterSeconds(response, answer.retryAtMs),
      },
    );
  };
}

function parseObject(text: string): object {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

/** Mail is held unless it is known to be at fault, so that a wrong endpoint loses none. */
function verdictOn(status: number): Verdict {
  if (status === 429) return "slow-down";
  if (status === 413) return "drop";
  return status >= 500 || status === 408 ? "retry" : "fix";
}

/** A date counts from the server's own clock, where it gives that. */
function retryAfterSeconds(response: Response, retryAtMs: number | undefined): number | undefined {
  const { headers } = response;
  const value = headers.get("retry-after") ?? "";
  if (/^\d{1,9}(\.\d+)?$/.test(value)) return Number(value);
  // Every form of HTTP date opens with a weekday and is in GMT, though the oldest does not say so.
  const atMs = /^[a-z]{3}/i.test(value)
    ? Date.parse(value.replace(/( GMT)?$/, " GMT"))
    : (retryAtMs ?? limitResetMs(response));
  const nowMs = Date.parse(headers.get("date") ?? "") || Date.now();
  return Number.isNaN(atMs) ? undefined : Math.max(0, Math.ceil((atMs - nowMs) / 1000));
}

/** Unix time, in seconds or milliseconds. It comes with other answers too, and then asks nothing. */
function limitResetMs({ status, headers }: Response): number {
  const value = headers.get("x-ratelimit-reset") ?? "";
  return status === 429 && /^\d{10}(\d{3})?$/.test(value) ? Number(value.padEnd(13, "0")) : NaN;
}
