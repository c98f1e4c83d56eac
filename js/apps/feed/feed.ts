import { LISTEN_BY } from "./live.ts";
import type { Page } from "./page.ts";
import { Refused, Requests, type Source } from "./requests.ts";

const BACK_OFF_MS = { first: 1000, longest: 60_000 };
/** A connection that lasted this long was a good one, and the back-off starts over. */
const STEADY_MS = 20_000;

export interface FeedState {
  /** All the pages that are loaded, as one. */
  page: Page | undefined;
  hasFailed: boolean;
}

/** One account's feed, kept up to date between `start` and `stop`. */
export class Feed {
  readonly #requests: Requests;
  readonly #onState: (state: FeedState) => void;
  #page: Page | undefined;
  #pagesWanted = 1;
  #running: AbortController | undefined;
  #connection: AbortController | undefined;
  /** Calls go one at a time, so that an older answer never replaces a newer one. */
  #queue: Promise<unknown> = Promise.resolve();
  #waitingRead: Promise<boolean> | undefined;

  constructor(source: Source, onState: (state: FeedState) => void) {
    this.#requests = new Requests(source);
    this.#onState = onState;
  }

  /** If it is running, it starts over, with no wait. */
  start(): void {
    this.stop();
    this.#running = new AbortController();
    void this.#run(this.#running.signal);
  }

  stop(): void {
    this.#running?.abort();
    this.#connection?.abort();
  }

  more(): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!this.#page?.next) return;
      this.#page = await this.#withNext(this.#page);
      this.#pagesWanted++;
    });
  }

  /** From the next read on. */
  forgetOlderPages(): void {
    this.#pagesWanted = 1;
  }

  async markSeen(marks: { ids: string[] } | { all: true }): Promise<void> {
    // Ahead of its turn, since the page may be gone by then. Its turn takes any failure.
    const marked = this.#requests.call("/seen", marks);
    marked.catch(() => {});
    if (await this.#inTurn(() => marked)) await this.#read();
  }

  async #run(stopped: AbortSignal): Promise<void> {
    for (let failures = 0; !stopped.aborted; failures++) {
      const startMs = Date.now();
      const isRead = await this.#read();
      if (stopped.aborted) return;
      // The back-off is the answer to every failure, and the read before it shows what matters.
      if (isRead) await this.#listen().catch(() => {});
      if (isRead && Date.now() - startMs > STEADY_MS) failures = 0;
      const waitMs = Math.min(BACK_OFF_MS.first * 2 ** failures, BACK_OFF_MS.longest);
      // At random, so that a restart does not bring every browser back at once.
      await new Promise((resolve) => setTimeout(resolve, waitMs * (0.5 + Math.random() / 2)));
    }
  }

  /** Until the connection is lost, or its token is due to be renewed. */
  async #listen(): Promise<void> {
    const connection = new AbortController();
    this.#connection = connection;
    const { signal } = connection;
    const { token, renewAtMs } = await this.#requests.pass();
    const transport = this.#page?.live;
    if (!transport || signal.aborted) return;
    const end = (): void => connection.abort();
    const renewal = renewAtMs < Infinity ? setTimeout(end, renewAtMs - Date.now()) : undefined;
    const url = this.#requests.urlOf("/live");
    await LISTEN_BY[transport]({ url, token, signal, onChange: () => this.#read() }).finally(() =>
      clearTimeout(renewal),
    );
  }

  /** Reads every loaded page again, as any item may have been seen elsewhere. */
  #read(): Promise<boolean> {
    this.#waitingRead ??= this.#inTurn(async () => {
      this.#waitingRead = undefined;
      let page = await this.#requests.call<Page>("");
      for (let count = 1; count < this.#pagesWanted && page.next; count++)
        page = await this.#withNext(page);
      this.#page = page;
    });
    return this.#waitingRead;
  }

  async #withNext({ items, next }: Page): Promise<Page> {
    const page = await this.#requests.call<Page>(`?after=${encodeURIComponent(next ?? "")}`);
    return { ...page, items: [...items, ...page.items] };
  }

  /** Resolves to whether it worked. */
  #inTurn(work: () => Promise<unknown>): Promise<boolean> {
    const turn = this.#queue.then(work).then(
      () => true,
      (error) => this.#fail(error),
    );
    this.#queue = turn.then((worked) => this.#onState({ page: this.#page, hasFailed: !worked }));
    return turn;
  }

  #fail(error: unknown): false {
    // Sends the loop round again, to catch up.
    this.#connection?.abort();
    if (error instanceof Refused) {
      // Whoever is at this page may no longer be the person whose items these are.
      this.#page &&= { ...this.#page, items: [], unseen: 0, next: null };
      if (!this.#requests.canRenew) this.stop();
    }
    return false;
  }
}
