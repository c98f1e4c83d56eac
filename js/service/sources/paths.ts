// Reading payloads, which may have any shape.
import { invalid } from "../../core/errors.ts";
import type { WorkBudget } from "../../core/work-budget.ts";

/** Where a path in a source's settings can look. */
export interface Scope {
  payload: unknown;
  root: unknown;
  headers: Headers;
  /** Shared by the events of one delivery, if the lookup is made for each of them. */
  work?: WorkBudget;
}

export type Lookup = (scope: Scope) => unknown;

/** Undefined if the body has no list there. */
export type ListLookup = (root: unknown) => unknown[] | undefined;

const STEP = /\["([^"]+)"\]|\[(\d+)\]|(?:^|\.)([^.[\]{}|\s]+)|\[\*?\]/gy;

function walk(start: unknown, keys: string[]): unknown {
  let value = start;
  for (const key of keys) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

/** Empty for what is missing, and for an object or a list. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value.trim();
  // Parsing has rounded it, and a rounded id is someone else's.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) return "";
  return typeof value === "number" || typeof value === "boolean" ? String(value) : "";
}

export const valueAt = (payload: unknown, path: string): unknown => walk(payload, path.split("."));

export function listAt(payload: unknown, path: string): unknown[] {
  const value = valueAt(payload, path);
  return Array.isArray(value) ? value : [];
}

/** Gives the first text that is found at any of the dotted paths, or else an empty one. */
export type TextAt = (...paths: string[]) => string;

export const textsOf =
  (payload: unknown): TextAt =>
  (...paths) =>
    paths.map((path) => textOf(valueAt(payload, path))).find(Boolean) ?? "";

const noPath = (path: string, field: string): Error =>
  invalid(field, `holds ${JSON.stringify(path)}, which is no path such as user.emails[0]`);

/** A key is undefined for `[*]`. */
function keysOf(path: string, field: string): (string | undefined)[] {
  const steps = [...path.matchAll(STEP)];
  if (path === "" || steps.map(([step]) => step).join("") !== path) throw noPath(path, field);
  return steps.map(([, quoted, index, name]) => quoted ?? index ?? name);
}

/** `a.b[0]["c.d"]` from the event's payload, `$.a` from the whole body, or `$headers.x-id`. */
export function compilePath(path: string, field: string): Lookup {
  const keys = keysOf(path, field);
  if (!keys.every((key) => key !== undefined)) throw noPath(path, field);
  const [first, ...rest] = keys;
  const header = rest.join(".");
  if (first === "$headers" && !/^[\w-]+$/.test(header)) throw noPath(path, field);
  if (first === "$headers") return ({ headers }) => headers.get(header) ?? undefined;
  return first === "$" ? ({ root }) => walk(root, rest) : ({ payload }) => walk(payload, keys);
}

/** Goes through every item of a list on its way, unless a number picks one. `[*]` may say so. */
export function compileListPath(path: string, field: string): ListLookup {
  const keys = keysOf(path, field).filter((key, index) => index > 0 || key !== "$");
  return (root) => {
    let values = [root];
    let isInList = false;
    for (const key of keys) {
      if (!/^\d+$/.test(key ?? "")) {
        isInList ||= values.some(Array.isArray);
        values = values.flat();
      }
      if (values.length === 0) return [];
      if (key === undefined) continue;
      values = values.map((value) => walk(value, [key])).filter((value) => value != null);
      if (values.length === 0) return undefined;
    }
    return isInList || values.some(Array.isArray) ? values.flat() : undefined;
  };
}
