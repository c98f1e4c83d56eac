// Calls to the service, and the token that they carry.

const TIMEOUT_MS = 20_000;
/** How much of a fetched token's life passes before the next is fetched. */
const RENEW_AFTER = 0.9;
const SHORTEST_LIFE_MS = 10_000;

export interface Source {
  url: string;
  token: string | null;
  tokenUrl: string | null;
}

export interface Pass {
  token: string;
  renewAtMs: number;
}

/** The service refuses the token, or the app will not give one. */
export class Refused extends Error {}

export class Requests {
  readonly #source: Source;
  #pass: Pass | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  get canRenew(): boolean {
    return !this.#source.token;
  }

  urlOf(path: string): URL {
    return new URL(`${this.#source.url.replace(/\/+$/, "")}/v1/feed${path}`, document.baseURI);
  }

  async pass(): Promise<Pass> {
    const { token, tokenUrl } = this.#source;
    if (token) return { token, renewAtMs: Infinity };
    if (!this.#pass || this.#pass.renewAtMs <= Date.now())
      this.#pass = await fetchPass(tokenUrl ?? "");
    return this.#pass;
  }

  /** A GET unless there is a body. A call with one outlives the page. */
  async call<Reply>(path: string, body?: object, method = "POST"): Promise<Reply> {
    const send = async (): Promise<Response> =>
      fetch(this.urlOf(path), {
        method: body ? method : "GET",
        headers: {
          Authorization: `Bearer ${(await this.pass()).token}`,
          ...(body && { "Content-Type": "application/json" }),
        },
        body: body && JSON.stringify(body),
        keepalive: body !== undefined,
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
    const response = await send();
    if (response.status !== 401 || !this.canRenew) return replyOf(response);
    this.#pass = undefined;
    return replyOf(await send());
  }
}

async function fetchPass(url: string): Promise<Pass> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { credentials: "include", cache: "no-store", signal });
  const { token, expiresAt } = await replyOf<{ token: string; expiresAt: string }>(response);
  // By the server's clock where it is told, as a device's can be hours off.
  const nowMs = Date.parse(response.headers.get("date") ?? "") || Date.now();
  const lifeMs = Math.max(Date.parse(expiresAt) - nowMs, SHORTEST_LIFE_MS);
  if (!token || !lifeMs) throw new Error(`${url} must answer {token, expiresAt}`);
  return { token, renewAtMs: Date.now() + lifeMs * RENEW_AFTER };
}

async function replyOf<Reply>(response: Response): Promise<Reply> {
  if (response.ok) return response.json();
  const Failure = response.status === 401 || response.status === 403 ? Refused : Error;
  throw new Failure(`${response.url} answered ${response.status}`);
}
