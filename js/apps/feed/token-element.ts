import type { Source } from "./requests.ts";

/** A server has none, and only needs the class to be declared. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

const PROPERTIES = { url: "url", token: "token", "token-url": "tokenUrl" } as const;
type Attribute = keyof typeof PROPERTIES;
type Property = (typeof PROPERTIES)[Attribute];

/** An attribute sets its property, but not the other way: a token stays out of the page. */
export abstract class TokenElement extends Base {
  static readonly observedAttributes: string[] = Object.keys(PROPERTIES);

  readonly #given: Record<Property, string | null> = { url: null, token: null, tokenUrl: null };
  #isRestartDue = false;

  /** Where the service is, with any path prefix. Default: the page's own origin. */
  get url(): string | null {
    return this.#given.url;
  }
  set url(value: string | null | undefined) {
    this.#set("url", value);
  }

  /** A feed token. Replace it before it expires, or give `tokenUrl` instead. */
  get token(): string | null {
    return this.#given.token;
  }
  set token(value: string | null | undefined) {
    this.#set("token", value);
  }

  /** A route of your own that answers a GET, made with the page's cookies, with `{token, expiresAt}`. */
  get tokenUrl(): string | null {
    return this.#given.tokenUrl;
  }
  set tokenUrl(value: string | null | undefined) {
    this.#set("tokenUrl", value);
  }

  attributeChangedCallback(name: Attribute, _old: string | null, value: string | null): void {
    this.#set(PROPERTIES[name], value);
  }

  connectedCallback(): void {
    // A property that was set before the element was defined hides its accessor.
    for (const name of Object.values(PROPERTIES)) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      this.#set(name, value);
    }
    this.#restartSoon();
  }

  disconnectedCallback(): void {
    this.#restartSoon();
  }

  /** From nothing, since another token may be another person's. With no source, it stays so. */
  protected abstract restart(source: Source | undefined): void;

  #set(name: Property, value: string | null | undefined): void {
    if (this.#given[name] === (value ?? null)) return;
    this.#given[name] = value ?? null;
    this.#restartSoon();
  }

  /** Once for all that is set together, so that a token never goes to the `url` before it. */
  #restartSoon(): void {
    if (this.#isRestartDue) return;
    this.#isRestartDue = true;
    queueMicrotask(() => {
      this.#isRestartDue = false;
      const { url, token, tokenUrl } = this.#given;
      const isReady = this.isConnected && (token || tokenUrl);
      this.restart(isReady ? { url: url ?? "", token, tokenUrl } : undefined);
    });
  }
}
