import { messageOf, SumbucketError } from "../../core/errors.ts";
import { NotStoredError } from "../../service/api/not-stored.ts";
import { errorOf, foreignReply, mayPass, pauseMs, retryAfterSecondsOf } from "./failures.ts";
import type { ClientSettings } from "./options.ts";

export interface Call {
  method: string;
  /** After the service's address, with any query. */
  path: string;
  json?: string | undefined;
  /** The reply is of this type, and is to be returned as a stream. */
  streamed?: string;
  isText?: boolean;
  /** A failure is the answer, and is not repeated. */
  isProbe?: boolean;
  /** The service waits for another, and must have the time to say that it did not answer. */
  leastTimeoutMs?: number;
}

type Attempt = { value: unknown } | { error: SumbucketError; retryAfterSeconds: number };

/** Makes a call, and repeats it for as long as it fails as a whole in a way that may pass. */
export class Transport {
  readonly #settings: ClientSettings;

  constructor(settings: ClientSettings) {
    this.#settings = settings;
  }

  async call<Value>(call: Call): Promise<Value> {
    for (let failures = 1; ; failures++) {
      const attempt = await this.#attempt(call);
      if ("value" in attempt) return attempt.value as Value;
      const { error, retryAfterSeconds } = attempt;
      const isWhole = !(error instanceof NotStoredError);
      if (
        call.isProbe ||
        !isWhole ||
        !mayPass(error, retryAfterSeconds) ||
        failures > this.#settings.maxRetries
      )
        throw error;
      await new Promise((resolve) => setTimeout(resolve, pauseMs(failures, retryAfterSeconds)));
    }
  }

  async #attempt(call: Call): Promise<Attempt> {
    const { method, path, json, streamed, isText, leastTimeoutMs = 0 } = call;
    const { url, token, fetch = globalThis.fetch } = this.#settings;
    const timeoutMs = Math.max(this.#settings.timeoutMs, leastTimeoutMs);
    // Not AbortSignal.timeout, which would also cut off a stream that is still being read.
    const timeout = new AbortController();
    const timer = setTimeout(
      () => timeout.abort(new Error(`timed out after ${timeoutMs / 1000} s`)),
      timeoutMs,
    );
    try {
      const response = await fetch(url + path, {
        method,
        headers: {
          Authorization: `Bearer ${token}`,
          ...(json && { "Content-Type": "application/json" }),
        },
        body: json ?? null,
        // Following one can turn a POST into a GET.
        redirect: "manual",
        signal: timeout.signal,
      });
      const retryAfterSeconds = retryAfterSecondsOf(response);
      if (!response.ok) return { error: await errorOf(response, url), retryAfterSeconds };
      if (response.status === 204) return { value: undefined };
      const type = response.headers.get("content-type");
      if (isText && type?.startsWith("text/plain")) return { value: await response.text() };
      if (type?.startsWith(streamed ?? "application/json"))
        return { value: streamed ? response.body : await response.json() };
      await response.body?.cancel();
      return { error: foreignReply(response, url), retryAfterSeconds };
    } catch (cause) {
      // Node says only "fetch failed", and keeps the reason one level down.
      const reason = messageOf((cause as Error).cause ?? cause) || messageOf(cause);
      const error = new SumbucketError("overloaded", `No reply from ${url}: ${reason}`, { cause });
      return { error, retryAfterSeconds: 0 };
    } finally {
      clearTimeout(timer);
    }
  }
}
