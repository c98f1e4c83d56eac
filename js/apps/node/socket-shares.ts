// Shares out the sockets to destinations, so that hosts that hang hold up only their own messages.

const OWN_SOCKETS = 16;
/** What all hosts together may borrow beyond their own. */
const SPARE_SOCKETS = 256;
const MOST_PER_HOST = 128;

interface Host {
  taken: number;
  /** Oldest first. */
  waiting: Set<() => void>;
}

export class SocketShares {
  readonly #hosts = new Map<string, Host>();
  #borrowed = 0;

  /** Runs `work` once the host has a socket for it. Rejects if `signal` aborts before that. */
  async use<Value>(name: string, signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
    signal.throwIfAborted();
    const host = this.#hosts.get(name) ?? { taken: 0, waiting: new Set() };
    this.#hosts.set(name, host);
    await new Promise<void>((start, reject) => {
      host.waiting.add(start);
      const giveUp = (): void => void (host.waiting.delete(start) && reject(signal.reason));
      signal.addEventListener("abort", giveUp, { once: true });
      this.#serve(host);
    });
    try {
      return await work();
    } finally {
      if (--host.taken >= OWN_SOCKETS) this.#borrowed--;
      this.#serve(host);
      if (host.taken === 0) this.#hosts.delete(name);
    }
  }

  /** A host with a queue has sockets in use, and looks for spare ones whenever one is done. */
  #serve(host: Host): void {
    for (const start of host.waiting) {
      if (host.taken >= OWN_SOCKETS) {
        if (host.taken >= MOST_PER_HOST || this.#borrowed >= SPARE_SOCKETS) return;
        this.#borrowed++;
      }
      host.taken++;
      host.waiting.delete(start);
      start();
    }
  }
}
