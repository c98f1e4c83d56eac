import type { PushResult } from "../../core/schemas/events.ts";
import { NotStoredError } from "../api/not-stored.ts";
import type { WebhookResult } from "../api/schemas/sources.ts";

const MAX_WARNINGS = 10;

/** What became of one delivery. */
export class Tally {
  readonly result: WebhookResult = {
    accepted: 0,
    duplicates: 0,
    unchanged: 0,
    ignored: 0,
    refused: 0,
  };
  /** The first that the sender should retry for, or else the first of all. */
  fault: { error: unknown; title: string | undefined; isPassing: boolean } | undefined;

  add({ accepted, duplicates, unchanged, warnings = [] }: PushResult): void {
    this.result.accepted += accepted;
    this.result.duplicates += duplicates;
    this.result.unchanged += unchanged;
    this.warn(warnings);
  }

  /** Counts what comes of storing the events with these titles. The sender is to retry the rest. */
  async store(
    titles: (string | null | undefined)[],
    work: () => Promise<PushResult>,
  ): Promise<void> {
    try {
      this.add(await work());
    } catch (error) {
      const isPartial = error instanceof NotStoredError;
      if (isPartial) this.add(error.stored);
      const leftOut = isPartial ? error.notStored : [...titles.keys()];
      this.refuse(leftOut.length, error, titles[leftOut[0] ?? 0], true);
    }
  }

  warn(warnings: string[]): void {
    const all = new Set([...(this.result.warnings ?? []), ...warnings]);
    if (all.size > 0) this.result.warnings = [...all].slice(0, MAX_WARNINGS);
  }

  refuse(events: number, error: unknown, title?: string | null, isPassing = false): void {
    this.result.refused += events;
    if (this.fault && (this.fault.isPassing || !isPassing)) return;
    this.fault = { error, title: title ?? undefined, isPassing };
  }
}
