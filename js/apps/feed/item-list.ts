import { element } from "./dom.ts";
import { type ItemView, itemView } from "./item.ts";
import type { Page } from "./page.ts";

/** What is seen is not emailed, so an item that only flew past must not count. */
const SHOWN_FOR_MS = 500;

interface Row extends ItemView {
  isSeen: boolean;
  /** Set while its heading is on the screen. */
  isInView?: boolean;
}

/** The items in the panel. It tells which unseen ones have really been shown. */
export class ItemList {
  readonly element = element("ol");
  readonly #onShown: (ids: string[]) => void;
  readonly #observer = new IntersectionObserver((entries) => this.#noteMoves(entries), {
    threshold: 0.5,
  });
  /** By id. A row is kept, and with it its focus and whether it is open. */
  readonly #rows = new Map<string, Row & { content: string }>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onShown: (ids: string[]) => void) {
    this.#onShown = onShown;
    for (const type of ["click", "auxclick"])
      this.element.addEventListener(type, ({ target }) => this.#noteClick(target as Node));
  }

  show(page: Page): void {
    const contents = new Map(
      page.items.map(({ seen: _, ...item }) => [item.id, JSON.stringify([item, page.locale])]),
    );
    for (const [id, { row, heading, content }] of this.#rows) {
      if (contents.get(id) === content) continue;
      this.#observer.unobserve(heading);
      this.#rows.delete(id);
      row.remove();
    }
    page.items.forEach((item, index) => {
      const content = contents.get(item.id) as string;
      const view = this.#rows.get(item.id) ?? { ...itemView(item, page), content, isSeen: false };
      this.#rows.set(item.id, view);
      view.isSeen = item.seen;
      // What was new stays marked for as long as the panel is open.
      if (!item.seen) view.row.part.add("unseen");
      const present = this.element.children[index] ?? null;
      if (present !== view.row) this.element.insertBefore(view.row, present);
      this.#observer.observe(view.heading);
    });
  }

  unmarkSeen(): void {
    for (const { row, isSeen } of this.#rows.values()) row.part.toggle("unseen", !isSeen);
  }

  /** Reports what is on the screen, once it has stayed there a moment. */
  watch(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const shown = [...this.#rows].filter(([, { isInView, isSeen }]) => isInView && !isSeen);
      if (shown.length > 0 && !document.hidden) this.#onShown(shown.map(([id]) => id));
    }, SHOWN_FOR_MS);
  }

  /** With no wait, as a link is about to take the page away. */
  #noteClick(target: Node): void {
    for (const [id, { row, isSeen }] of this.#rows) {
      if (!isSeen && row.contains(target)) this.#onShown([id]);
    }
  }

  #noteMoves(entries: IntersectionObserverEntry[]): void {
    const ratios = new Map(entries.map((entry) => [entry.target, entry.intersectionRatio]));
    for (const row of this.#rows.values()) {
      const ratio = ratios.get(row.heading);
      if (ratio !== undefined) row.isInView = ratio >= 0.5;
    }
    this.watch();
  }
}
