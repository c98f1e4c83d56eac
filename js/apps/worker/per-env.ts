// What is made from a Worker's variables, once for the isolate.
import { env as envAtStart } from "cloudflare:workers";

const isAlike = (a: object, b: object): boolean =>
  Object.keys({ ...a, ...b }).every((name) => Reflect.get(a, name) === Reflect.get(b, name));

/** An isolate's requests and objects have the same variables, though not always in one object. */
export function oncePerEnv<Env extends object, Value>(
  read: (env: Env) => Value,
): (env: Env) => Value {
  const values = new WeakMap<Env, Value>();
  let first: { env: Env; value: Value } | undefined;
  return (env) => {
    const value = values.get(env) ?? (first && isAlike(first.env, env) ? first.value : read(env));
    first ??= { env, value };
    values.set(env, value);
    return value;
  };
}

/** A Worker has a second of CPU to start in, and on the Free plan 10 ms for a request. */
export function atStartUp<Env>(prepare: (env: Env) => void): void {
  try {
    prepare({ ...envAtStart } as Env);
  } catch {
    // The first request meets the same fault, and answers with it.
  }
}
