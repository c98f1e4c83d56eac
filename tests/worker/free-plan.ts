// The limits of an invocation on Cloudflare's Free plan, which local workerd does not enforce.
import { AsyncLocalStorage } from "node:async_hooks";

const MOST = { calls: 1000, fetches: 50, depth: 16 };
const invocations = new AsyncLocalStorage();

/** Kept as well as thrown, since the service may catch an error and try again. */
export const breaches = new Set();

function check(limit, value, name) {
  if (value <= MOST[limit]) return;
  const breach = `${name} is over the Free plan's limit on ${limit}`;
  breaches.add(breach);
  throw new Error(breach);
}

/**
 * `place.depth` is read at each call: workerd counts an object's call as made by the newest request
 * to it, so two objects that call each other go deeper with every exchange.
 */
export const invoke = (name, place, work) =>
  invocations.run({ name, place, calls: 0, fetches: 0 }, work);

/** Gives the depth of what is called. */
export function spend(limit) {
  const invocation = invocations.getStore();
  if (!invocation) return 0;
  check(limit, ++invocation[limit], invocation.name);
  check("depth", invocation.place.depth + 1, invocation.name);
  return invocation.place.depth + 1;
}

export function metered(namespace) {
  const meter = (stub) => ({
    fetch: (...request) => stub.fetch(...request),
    receive: async (operation, payload, key) =>
      stub.receive(operation, payload, key, spend("calls")),
  });
  return {
    idFromString: (id) => namespace.idFromString(id),
    get: (id) => meter(namespace.get(id)),
    getByName: (name) => meter(namespace.getByName(name)),
  };
}
