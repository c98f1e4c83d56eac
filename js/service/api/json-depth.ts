import { invalid } from "../../core/errors.ts";
import { LIMITS } from "../../core/schemas/limits.ts";

/** Refuses deep nesting, and so cycles, before anything recurses into `object`. */
export function checkNesting(object: object, path: string): void {
  for (const field of Object.keys(object)) {
    if (isDeeperThan(Reflect.get(object, field), LIMITS.nesting - 1)) {
      throw invalid(
        `${path && `${path}.`}${field}`,
        `is nested more than ${LIMITS.nesting} levels deep`,
      );
    }
  }
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  // `Object.values` is several times slower on an object of very many keys.
  const inner = Array.isArray(value)
    ? value
    : Object.keys(value).map((key) => Reflect.get(value, key));
  return inner.some((item) => isDeeperThan(item, levels - 1));
}
