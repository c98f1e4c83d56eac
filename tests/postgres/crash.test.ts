// Three processes of `sumbucket serve`, in real time.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import {
  ascending,
  eventsBehind,
  NODE,
  numberedEvents,
  range,
  SHORT_LEASE,
  startService,
} from "../e2e/service.ts";
import { HAS_POSTGRES, PASSWORD, usePostgres } from "./server.ts";

const ACCOUNTS = range(0, 6).map((number) => `u${number}@example.com`);
const PUBLIC_URL = "https://acme.example";
const SEND_TAKES_MS = 300;

/** A slow provider with Resend's API, which knows each replica by its key. */
async function startProvider(t) {
  const provider = { attempts: [], overlaps: [], stall: (_attempt) => false };
  const server = createServer(async (request, response) => {
    const attempt = {
      replica: Number(request.headers.authorization.at(-1)),
      key: request.headers["idempotency-key"],
      isOpen: true,
    };
    if (provider.attempts.some(({ key, isOpen }) => isOpen && key === attempt.key))
      provider.overlaps.push(attempt.key);
    response.on("close", () => Object.assign(attempt, { isOpen: false }));
    attempt.email = await json(request).catch(() => {});
    if (!attempt.email) return;
    provider.attempts.push(attempt);
    if (provider.stall(attempt)) return;
    await setTimeout(SEND_TAKES_MS);
    attempt.isDelivered = attempt.isOpen;
    response.end('{"id": "1"}');
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.onTestFinished(() => server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(provider, {
    urlFor: (replica) => `resend://re_key_${replica}?endpoint=${endpoint}`,
  });
}

describe.skipIf(!HAS_POSTGRES)("three replicas", () => {
  const postgres = usePostgres();

  test("one is killed in mid-send and the database crashes: all is mailed, by one at a time", async (t) => {
    const sandbox = sandboxOf(t);
    const provider = await startProvider(t);
    const env = {
      ...SHORT_LEASE,
      SUMBUCKET_DATABASE: postgres.url,
      SUMBUCKET_TOKEN: "shared-token",
      SUMBUCKET_SECRET: "shared-secret",
      SUMBUCKET_URL: PUBLIC_URL,
      SUMBUCKET_CONFIG: JSON.stringify({ policy: { maxWait: "1s" }, sendsPerSecond: 50 }),
    };
    const replicas = await Promise.all(
      range(0, 3).map((n) =>
        startService(sandbox, NODE, { env: { ...env, SUMBUCKET_MAILER: provider.urlFor(n) } }),
      ),
    );
    const call = ({ url }, path, init) =>
      fetch(`${url}/v1/${path}`, { headers: { authorization: "Bearer shared-token" }, ...init });

    // A request that fails is not repeated, so that only acknowledged events must be found.
    const acknowledged = [];
    let [next, isStorming] = [0, true];
    const storm = replicas.map(async (replica) => {
      while (isStorming && replica.process.running) {
        const number = next++;
        const body = JSON.stringify(
          ACCOUNTS.flatMap((account) => numberedEvents(account, number, 1)),
        );
        const response = await call(replica, "events", { method: "POST", body }).catch(() => {});
        if (response?.status === 202) acknowledged.push(number);
        await setTimeout(20);
      }
    });
    const moreAreAcknowledged = (count = acknowledged.length + 30) =>
      eventually(() => expect(acknowledged.length).toBeGreaterThan(count));

    await moreAreAcknowledged();
    const stalled = await new Promise((resolve) => {
      provider.stall = (attempt) => {
        provider.stall = () => false;
        resolve(attempt);
        return true;
      };
    });
    await replicas[stalled.replica].process.killGroup();
    await moreAreAcknowledged();
    await eventually(() => expect(provider.attempts.some(({ isOpen }) => isOpen)).toBe(true));
    await postgres.crash();
    const logOfAll = () => replicas.map(({ process }) => process.stderr).join("");
    await eventually(() => expect(logOfAll()).toContain('"event":"storage-failing"'));
    const [{ url }] = replicas.filter(({ process }) => process.running);
    expect((await fetch(`${url}/healthz`)).status).toBe(503);
    expect(await (await call({ url }, "../metrics")).text()).toContain("sumbucket_storage_up 0\n");
    await postgres.start();
    await moreAreAcknowledged();
    isStorming = false;
    await Promise.all(storm);

    const survivors = replicas.filter(({ process }) => process.running);
    expect(survivors).toHaveLength(2);
    await eventually(async () => expect((await fetch(`${url}/healthz`)).status).toBe(200));
    for (const account of ACCOUNTS) {
      const { counters } = await eventually(async () => {
        const status = await (await call(survivors[0], `accounts/${account}`)).json();
        expect(status.pending).toBe(0);
        return status;
      });
      const delivered = provider.attempts.filter(
        ({ email, isDelivered }) => isDelivered && `${email.to}` === account,
      );
      const links = new Set(delivered.map(({ email }) => /https:\S+\/r\/\S+/.exec(email.text)[0]));
      const pages = [...links].map((link) =>
        eventsBehind(link.replace(PUBLIC_URL, survivors[1].url)),
      );
      const mailed = ascending((await Promise.all(pages)).flat());
      expect(acknowledged.filter((number) => !mailed.includes(number))).toEqual([]);
      expect(mailed).toEqual([...new Set(mailed)]);
      expect(counters).toMatchObject({ accepted: mailed.length, emailed: mailed.length });
    }
    expect(provider.overlaps).toEqual([]);
    const takenOver = provider.attempts.findLast(({ key }) => key === stalled.key);
    expect(takenOver).toMatchObject({ isDelivered: true, email: stalled.email });
    expect(logOfAll()).not.toMatch(new RegExp(`${PASSWORD}|@example\\.com|re_key`));
  });
});
