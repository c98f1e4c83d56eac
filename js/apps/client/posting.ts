import type { z } from "zod";
import type { SumbucketError } from "../../core/errors.ts";
import type { EventContent, PushResult } from "../../core/schemas/events.ts";
import { NotStoredError } from "../../service/api/not-stored.ts";
import type { Courier, Parcel, Sender } from "./courier.ts";
import { pack } from "./pack.ts";

const MAX_WARNINGS = 20;

/** One call of `push` or `publish`, in as many requests as it takes, with one result. */
export async function post<Event extends EventContent>(
  courier: Courier,
  path: string,
  input: unknown,
  schema: z.ZodType<Event>,
  ownerOf: (event: Event) => string,
): Promise<PushResult> {
  const isList = Array.isArray(input);
  const placeOf = (index: number): string => (isList ? `[${index}]` : "");
  const events = Array.from(isList ? input : [input], (event, index) =>
    pack(event, schema, ownerOf, placeOf(index)),
  );
  const posting = new Posting(path, placeOf);
  let unsettled = events.length;
  if (unsettled === 0) return posting.result();

  await new Promise<void>((resolve) => {
    for (const [index, event] of events.entries()) {
      const settle = (error?: SumbucketError): void => {
        if (error) posting.giveUp(index, event.owner, error);
        if (--unsettled === 0) resolve();
      };
      courier.add({ ...event, index, sender: posting, settle } as Numbered);
    }
    courier.dispatch();
  });
  return posting.result(events.length);
}

type Numbered = Parcel & { index: number };

class Posting implements Sender {
  readonly path: string;
  readonly #placeOf: (index: number) => string;
  readonly #counts: PushResult = { accepted: 0, duplicates: 0, unchanged: 0 };
  readonly #warnings = new Set<string>();
  readonly #notStored: number[] = [];
  /** Once an event is given up, its owner's later ones must not overtake it. */
  readonly #refusals = new Map<string, NotStoredError>();
  /** Of a whole request, which ends the posting for every owner. */
  #failure: SumbucketError | undefined;

  constructor(path: string, placeOf: (index: number) => string) {
    this.path = path;
    this.#placeOf = placeOf;
  }

  count(
    { accepted, duplicates, unchanged, suppressed, warnings = [] }: PushResult,
    carried: Parcel[],
  ): void {
    this.#counts.accepted += accepted;
    this.#counts.duplicates += duplicates;
    this.#counts.unchanged += unchanged;
    if (suppressed) this.#counts.suppressed = (this.#counts.suppressed ?? 0) + suppressed;
    // A warning names an event by its place in the request, which the caller never saw.
    const placeInCall = (_: string, inRequest: string): string => {
      const place = this.#placeOf((carried[Number(inRequest)] as Numbered).index);
      return place && `${place}.`;
    };
    for (const warning of warnings) {
      if (this.#warnings.size < MAX_WARNINGS)
        this.#warnings.add(warning.replace(/^\[(\d+)\]\./, placeInCall));
    }
  }

  endOf(owner: string): SumbucketError | undefined {
    return this.#failure ?? this.#refusals.get(owner);
  }

  giveUp(index: number, owner: string, error: SumbucketError): void {
    this.#notStored.push(index);
    if (error instanceof NotStoredError) this.#refusals.set(owner, error);
    else this.#failure ??= error;
  }

  result(eventCount = 0): PushResult {
    const warnings = [...this.#warnings];
    const stored = { ...this.#counts, ...(warnings.length > 0 && { warnings }) };
    const [refusal] = this.#refusals.values();
    const cause = this.#failure ?? refusal;
    if (!cause) return stored;
    if (cause !== refusal && this.#notStored.length === eventCount) throw cause;

    const { code, message } = cause;
    throw new NotStoredError(
      { code, message, cause, retryAfterSeconds: refusal?.retryAfterSeconds ?? 1 },
      this.#notStored.sort((a, b) => a - b),
      stored,
    );
  }
}
