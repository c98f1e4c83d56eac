import { parkMiller } from "../scenarios/random.ts";

/** Every choice in a run comes from here, so that its seed replays it. */
export class Dice {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = parkMiller(seed);
    // The first numbers of neighbouring seeds are alike.
    for (let skipped = 0; skipped < 3; skipped++) this.next();
  }

  chance(probability: number): boolean {
    return probability > 0 && this.next() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
