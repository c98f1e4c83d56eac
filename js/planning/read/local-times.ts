import { DAY_MS, MINUTE_MS } from "../../core/duration.ts";
import { type ZoneOffset, zoneOffsets } from "../../core/time-zone.ts";

/** A log is a little out of order; the clocks go back by much more. */
const DISORDER_MS = 10 * MINUTE_MS;

/** Turns the times on a zone's clocks into instants. */
export class ZoneClock {
  readonly #zone: string;
  /** Looking an offset up takes far longer than reading a row. */
  readonly #offsetsByDay = new Map<number, ZoneOffset[]>();

  constructor(zone: string) {
    this.#zone = zone;
  }

  /** In an hour that the clocks repeat, the first that is after `afterMs`. NaN in one that they skip. */
  instantOf(localMs: number, afterMs = -Infinity): number {
    const day = Math.floor(localMs / DAY_MS);
    const offsets =
      this.#offsetsByDay.get(day) ??
      zoneOffsets(this.#zone, (day - 1) * DAY_MS, (day + 2) * DAY_MS);
    this.#offsetsByDay.set(day, offsets);
    const instants = offsets
      .map(({ offsetMs }) => localMs - offsetMs)
      .filter((atMs, index) => offsets.findLastIndex(({ fromMs }) => fromMs <= atMs) === index);
    return instants.find((atMs) => atMs > afterMs) ?? instants.at(-1) ?? Number.NaN;
  }

  /** In place, by the rows' order. With `areUnique`, a time that comes twice has turned back too. */
  place(timesMs: number[], indexes: number[], areUnique: boolean): void {
    const local = (index = 0) => timesMs[index] as number;
    let previousMs = -Infinity;
    for (const index of local(indexes[0]) > local(indexes.at(-1))
      ? indexes.toReversed()
      : indexes) {
      timesMs[index] = this.instantOf(local(index), previousMs - (areUnique ? 0 : DISORDER_MS));
      previousMs = timesMs[index] || previousMs;
    }
  }
}
