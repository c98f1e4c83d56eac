// Bounds what a template does with users' data. It counts and reads no clock, so the same input
// always ends the same way; a Worker's clock stands still while it computes anyway.

/** For one email's templates, or one webhook's templates. A unit is one look at an item or a field. */
const WORK_UNITS = 1_000_000;
const CHARACTERS_PER_UNIT = 16;

export class WorkBudget {
  #spentUnits = 0;
  readonly #watched = new WeakMap<object, object>();

  readonly #meter: ProxyHandler<object> = {
    get: (target, key) => this.watch(Reflect.get(target, key)),
    ownKeys: (target) => {
      const keys = Reflect.ownKeys(target);
      this.spend(keys.length);
      return keys;
    },
  };

  get isSpent(): boolean {
    return this.#spentUnits > WORK_UNITS;
  }

  /** Throws once the budget is spent. */
  spend(units: number): void {
    this.#spentUnits += units;
    if (this.isSpent) throw new Error(`took over ${WORK_UNITS} units of work`);
  }

  spendOnText(characters: number): void {
    this.spend(characters / CHARACTERS_PER_UNIT);
  }

  /** Pays for a look at all of `value`. False, with no throw, once the budget is spent. */
  affordsCopyOf(value: unknown): boolean {
    if (!this.isSpent)
      this.#spentUnits += (JSON.stringify(value) ?? "").length / CHARACTERS_PER_UNIT;
    return !this.isSpent;
  }

  /**
   * Pays for a look at `value`. A list or a plain object comes back as a view that pays for each
   * look inside it, so whatever walks it is counted, however it is written.
   */
  watch<Value>(value: Value): Value {
    this.spend(1);
    if (typeof value === "string") this.spendOnText(value.length);
    if (typeof value !== "object" || value === null) return value;
    const known = this.#watched.get(value);
    if (known) return known as Value;
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value;
    // One view for each, since `==` and `uniq` compare objects by identity.
    const view = new Proxy(value, this.#meter);
    this.#watched.set(value, view).set(view, view);
    return view as Value;
  }
}
