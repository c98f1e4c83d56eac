// Mistakes that a host or a store could make, each with the promise that it breaks and a seed
// that shows it.
import type { Core } from "../../js/core/module.ts";
import type { Storage } from "../../js/runtime/ports.ts";
import type { ActorPorts as Ports } from "../../js/service/actors.ts";
import { joinFrame, splitFrame } from "../parity/frames.ts";
import type { Defect } from "./world.ts";

/** Changes the frame of each step of an account that has one of these operations. */
const misuse =
  (operations: string[], alter: (blob: string, input) => string) =>
  (core: Core): Core => {
    let frame: Buffer;
    return {
      ...core,
      inputFrame(size) {
        frame = Buffer.alloc(size);
        return frame;
      },
      step() {
        const blobs = splitFrame(frame);
        const input = JSON.parse(String(blobs.at(-1)));
        if (input.kind === "account" && operations.includes(input.operation)) {
          for (const place of input.results?.map(({ reply }) => reply) ?? input.payloads)
            blobs[place] = Buffer.from(alter(String(blobs[place]), input));
        }
        const altered = joinFrame(blobs);
        core.inputFrame(altered.length).set(altered);
        return core.step();
      },
    };
  };

const committing =
  (commit: (storage: Storage, ...args: Parameters<Storage["commit"]>) => Promise<number>) =>
  (ports: Ports): Ports => ({
    ...ports,
    storage: { ...ports.storage, commit: (...args) => commit(ports.storage, ...args) },
  });

export const DEFECTS: (Defect & { what: string; breaks: string; seed: number })[] = [
  {
    what: "a failed write is acknowledged",
    breaks: "accounted",
    seed: 12,
    ports: (ports) => {
      const { storage } = ports;
      const commit = async (_, ...rest) => {
        const { version } = await storage.load();
        return storage.commit(version, ...rest).catch(() => version);
      };
      return { ...ports, storage: { ...storage, commit } };
    },
  },
  {
    what: "ids are not remembered",
    breaks: "accounted",
    seed: 3,
    core: misuse(["ingest"], (lines) => lines.replace(/^\t"\w+"/gm, "\t")),
  },
  {
    what: "a topic's repeated delivery is taken again",
    breaks: "accounted",
    seed: 12,
    core: misuse(["deliver"], (text, { nowMs }) => text.replace(/(?<=^{"topic":)\d+/, nowMs)),
  },
  {
    what: "an attempt that timed out counts as sent",
    breaks: "accounted",
    seed: 52,
    core: misuse(["settle"], (reply) =>
      reply.includes("Timed out") ? '{"value":{"kind":"sent"}}' : reply,
    ),
  },
  {
    what: "a passing fault counts as a refusal",
    breaks: "accounted",
    seed: 1,
    core: misuse(["settle"], (reply) => reply.replace('"kind":"retry"', '"kind":"refused"')),
  },
  {
    what: "wake-ups are stored ten seconds late",
    breaks: "bounded",
    seed: 127,
    ports: committing((storage, version, writes, wakeAtMs) =>
      storage.commit(version, writes, wakeAtMs && wakeAtMs + 10_000),
    ),
  },
  {
    what: "a failed wake-up is not asked for again",
    breaks: "bounded",
    seed: 35,
    ports: (ports) => ({
      ...ports,
      wakeUp: { ...ports.wakeUp, retryAt: () => ports.wakeUp.retryAt(Date.now() + 1e12) },
    }),
  },
  {
    what: "an email is sent before it is committed",
    breaks: "frozen",
    seed: 1,
    ports: committing(async (storage, version, writes, wakeAtMs) => {
      const commit = storage.commit(version, writes, wakeAtMs);
      const isFreezing = [writes.head ?? "", ...writes.puts.map(({ bytes }) => bytes)].some(
        (bytes) => Buffer.from(bytes).includes('"html"'),
      );
      if (!isFreezing) return commit;
      commit.catch(() => {});
      return version + 1;
    }),
  },
  {
    what: "a retry has a new date",
    breaks: "frozen",
    seed: 1,
    ports: (ports) => ({
      ...ports,
      send: (email, context) =>
        ports.send(context.attempt > 1 ? { ...email, date: `${Date.now()}` } : email, context),
    }),
  },
  {
    what: "the address is not asked before a send",
    breaks: "withdrawn",
    seed: 4,
    core: misuse(["hearAddress"], () => '{"value":{"standing":"subscribed"}}'),
  },
  {
    what: "the pacer's tickets are taken for permits",
    breaks: "paced",
    seed: 39,
    core: misuse(["hearPacer"], () => '{"value":{}}'),
  },
  {
    what: "records are never deleted",
    breaks: "idle",
    seed: 1,
    ports: committing((storage, version, writes, wakeAtMs) =>
      storage.commit(version, { ...writes, deletes: [] }, wakeAtMs),
    ),
  },
];
