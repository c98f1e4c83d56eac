import { Feed } from "./feed.ts";
import type { Source } from "./requests.ts";
import { TokenElement } from "./token-element.ts";
import { View } from "./view.ts";

/** `<sumbucket-feed>`. */
export class SumbucketFeed extends TokenElement {
  readonly #view = new View(this.attachShadow({ mode: "open" }));
  #inPage: AbortController | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#inPage = new AbortController();
    const { signal } = this.#inPage;
    document.addEventListener("visibilitychange", () => this.#runIfVisible(), { signal });
    window.addEventListener("online", () => this.#runIfVisible(), { signal });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#inPage?.abort();
    this.#view.closed();
  }

  protected restart(source: Source | undefined): void {
    const view = this.#view;
    view.feed?.stop();
    view.feed = undefined;
    view.show({ page: undefined, hasFailed: false });
    if (!source) return;
    const feed: Feed = new Feed(source, (state) => {
      if (view.feed === feed) view.show(state);
    });
    view.feed = feed;
    this.#runIfVisible();
  }

  /** A hidden tab lets go: over HTTP/1.1, a browser has six connections to a host for all its tabs. */
  #runIfVisible(): void {
    if (document.hidden) this.#view.feed?.stop();
    else this.#view.feed?.start();
  }
}
