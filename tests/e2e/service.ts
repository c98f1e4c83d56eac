import { expect } from "vitest";

export const WORKER = { name: "the Worker", command: ["js/scripts/start.ts"] };
export const NODE = { name: "Node", command: ["js/apps/cli/main.ts", "serve"] };
export const RUNTIMES = [WORKER, NODE];

/** For tests that wait for a lease to run out. Still long beside a busy machine's pauses. */
export const SHORT_LEASE_MS = 4500;
export const SHORT_LEASE = { SUMBUCKET_TEST_LEASE_MS: String(SHORT_LEASE_MS) };

export function launchService(sandbox, runtime, { port = 0, data, env, flags = ["--json"] } = {}) {
  const options = ["--port", String(port), "--data", data ?? sandbox.folder(), ...flags];
  return sandbox.launch(process.execPath, [...runtime.command, ...options], { env });
}

/** Resolves when it is listening, having sent it no request. */
export async function startService(sandbox, runtime, { data = sandbox.folder(), ...options } = {}) {
  const launched = launchService(sandbox, runtime, { data, ...options });
  const welcome = JSON.parse((await launched.printed(/^\{.*\}$/m))[0]);
  const port = Number(new URL(welcome.url).port);
  const call = (path, init) =>
    fetch(`${welcome.url}/v1/${path}`, {
      headers: { Authorization: `Bearer ${welcome.token}` },
      ...init,
    });
  return {
    ...welcome,
    port,
    data,
    process: launched,
    status: async (account) => (await call(`accounts/${account}`)).json(),
    async push(events) {
      const response = await call("events", { method: "POST", body: JSON.stringify(events) });
      const reply = await response.json();
      expect(response.status, reply.detail).toBe(202);
      return reply;
    },
    /** On the same port, so that links in earlier mail still open. */
    restart: (env = options.env) => startService(sandbox, runtime, { ...options, data, port, env }),
  };
}

/** Events titled `event-N`, so that pages can be searched for them. */
export function numberedEvents(account, from, count) {
  return Array.from({ length: count }, (_, offset) => ({
    account,
    id: String(from + offset),
    type: (from + offset) % 5 === 0 ? "comment" : "like",
    title: `event-${from + offset}`,
  }));
}

/** The numbers of the events that a reader finds by following a link, and then every "Next". */
export async function eventsBehind(link) {
  const numbers = [];
  for (let url = link; url; ) {
    const response = await fetch(url);
    expect(response.status).toBe(200);
    const page = (await response.text()).split("All events").at(-1);
    numbers.push(...Array.from(page.matchAll(/>event-(\d+)</g), ([, number]) => Number(number)));
    const next = /rel="next" href="([^"]+)"/.exec(page)?.[1];
    url = next && new URL(next, url).href;
  }
  return numbers;
}

export const ascending = (numbers) => numbers.toSorted((a, b) => a - b);
export const range = (from, count) => Array.from({ length: count }, (_, offset) => from + offset);
