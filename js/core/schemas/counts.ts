// zod checks each entry of a list before it checks the list's length. This counts them first.
import { z } from "zod";
import { LIMITS } from "./limits.ts";

export interface Excess {
  path: PropertyKey[];
  complaint: string;
}

type Counter = (value: unknown, tally: { entries: number }) => Excess | undefined;
type Schema = z.core.$ZodType;

const counters = new WeakMap<Schema, Counter | undefined>();

/**
 * The first list that is over its `max`, or record over the `maxProperties` of its `meta`. All of
 * them together have a limit too, so one that names none is still bounded.
 */
export function findExcess(schema: Schema, input: unknown): Excess | undefined {
  return counterOf(schema)?.(input, { entries: 0 });
}

/** Undefined for a schema with nothing to count, such as an event's. */
function counterOf(schema: Schema): Counter | undefined {
  if (!counters.has(schema)) counters.set(schema, undefined).set(schema, compile(schema));
  return counters.get(schema);
}

function compile(schema: Schema): Counter | undefined {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "array":
      return listCounter(mostItemsOf(def.checks), counterOf(def.element));
    case "record": {
      const inner = counterOf(def.valueType);
      const most = z.globalRegistry.get(schema)?.maxProperties ?? Infinity;
      return keyCounter(Number(most), () => inner);
    }
    case "object":
      return objectCounter(def);
    case "union":
      return firstOf(def.options.map(counterOf));
    case "pipe":
      return counterOf(def.in);
    default:
      return "innerType" in def ? counterOf(def.innerType) : undefined;
  }
}

function mostItemsOf(checks: z.core.$ZodCheck<never>[] = []): number {
  const defs = checks.map((check) => (check as z.core.$ZodChecks)._zod.def);
  return Math.min(...defs.flatMap((def) => (def.check === "max_length" ? def.maximum : [])));
}

function firstOf(options: (Counter | undefined)[]): Counter | undefined {
  const some = options.filter((counter) => counter !== undefined);
  if (some.length === 0) return undefined;
  return (value, tally) => {
    for (const counter of some) {
      const excess = counter(value, tally);
      if (excess) return excess;
    }
    return undefined;
  };
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function objectCounter({ shape, catchall }: z.core.$ZodObjectDef): Counter | undefined {
  const fields = new Map(Object.entries(shape).map(([key, field]) => [key, counterOf(field)]));
  if (catchall && catchall._zod.def.type !== "never") {
    const other = counterOf(catchall);
    return keyCounter(Infinity, (key) => (fields.has(key) ? fields.get(key) : other));
  }
  const keys = [...fields.keys()].filter((key) => fields.get(key));
  if (keys.length === 0) return undefined;
  return (value, tally) =>
    isRecord(value) ? within(keys, (key) => fields.get(key)?.(value[key], tally)) : undefined;
}

const listCounter =
  (most: number, inner: Counter | undefined): Counter =>
  (value, tally) => {
    if (!Array.isArray(value)) return undefined;
    return (
      count(value.length, most, "items", tally) ??
      (inner && within(value.keys(), (index) => inner(value[index], tally)))
    );
  };

const keyCounter =
  (most: number, innerOf: (key: string) => Counter | undefined): Counter =>
  (value, tally) => {
    if (!isRecord(value)) return undefined;
    const keys = Object.keys(value);
    return (
      count(keys.length, most, "entries", tally) ??
      within(keys, (key) => innerOf(key)?.(value[key], tally))
    );
  };

function count(
  size: number,
  most: number,
  unit: string,
  tally: { entries: number },
): Excess | undefined {
  if (size > most) return { path: [], complaint: `must be at most ${most} ${unit}` };
  tally.entries += size;
  if (tally.entries <= LIMITS.entries) return undefined;
  return { path: [], complaint: `takes the request past ${LIMITS.entries} entries in all` };
}

function within<Key extends PropertyKey>(
  keys: Iterable<Key>,
  excessAt: (key: Key) => Excess | undefined,
): Excess | undefined {
  for (const key of keys) {
    const excess = excessAt(key);
    if (excess) return { ...excess, path: [key, ...excess.path] };
  }
  return undefined;
}
