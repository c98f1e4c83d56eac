import { createHash } from "node:crypto";
import { constants, existsSync, openSync, statSync } from "node:fs";
import { Socket } from "node:net";
import { join, resolve } from "node:path";
import { addAbortSignal } from "node:stream";
import { actorNameSchema } from "../../../core/schemas/common.ts";
import type { SumbucketEvent } from "../../../core/schemas/events.ts";
import { validate } from "../../../core/schemas/validate.ts";
import { plural } from "../../../core/text.ts";
import { timeFormat } from "../../../planning/read/dates.ts";
import { IN_MEMORY, makeFolder } from "../../../runtime/sqlite/data-folder.ts";
import type { SumbucketApi } from "../../../service/api/api.ts";
import { LOG_STREAM } from "../../../service/logs/wording.ts";
import { printable } from "../output.ts";
import { aboutFile } from "../trace-input.ts";
import { type Following, followFile, followPipe } from "./follow.ts";
import { learnFile, type OldEvent } from "./learn.ts";
import { Outbox } from "./outbox.ts";
import { type Mark, markAt } from "./rotation.ts";
import { deployment, embedded } from "./service.ts";
import { openUnpacked, spooled } from "./spool.ts";

export interface TailFlags {
  account: string;
  url?: string;
  level: string;
  learn?: string[];
  timeFormat?: string;
  data: string;
  port?: number;
}

const say = (text: string): void => console.error(printable(`sumbucket: ${text}`));

export async function tail(given: string[], flags: TailFlags): Promise<void> {
  const { url, data } = flags;
  const [paths, oldPaths] = [distinct(given), distinct(flags.learn ?? [])];
  if (paths.length + oldPaths.length === 0)
    throw new Error("Name a file to follow, or - for standard input");
  const account = validate(actorNameSchema, flags.account, "--account");
  const format = flags.timeFormat ? timeFormat(flags.timeFormat) : undefined;
  const stopper = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopper.abort());
  const target = await (url ? deployment(url, account) : embedded(account, data, flags.port));
  const outbox = new Outbox<SumbucketEvent>((events) => target.api.push(events), say, stopper);
  const following: Following = {
    account,
    stream: LOG_STREAM,
    floor: flags.level,
    timeFormat: format,
    outbox,
    stop: stopper.signal,
    say,
  };
  const learnt = new Map<string, Mark>();

  function placeFileOf(path: string): string {
    const name = createHash("sha256").update(JSON.stringify([path, account]));
    return join(data, `tail-${name.digest("hex").slice(0, 16)}.json`);
  }

  async function follow(path: string): Promise<void> {
    try {
      const pipe = pipeAt(path);
      if (pipe) return await followPipe(pipe, following);
      if (data === IN_MEMORY) throw new Error("To follow a file, --data must be a folder");
      makeFolder(data);
      await followFile(path, placeFileOf(path), learnt.get(path), following);
    } catch (error) {
      stopper.abort();
      throw named(path, error);
    }
  }

  try {
    say(target.whereTo);
    for (const path of oldPaths) {
      // At a restart, what was written meanwhile must not pass for routine.
      if (paths.includes(path) && existsSync(placeFileOf(path)))
        say(`${path} has been read before, so it is not learnt again`);
      else learnt.set(path, await learn(path, target.api, following, stopper));
    }
    const endings = await Promise.allSettled(paths.map(follow));
    await outbox.drain();
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
    if (paths.length > 0) await target.sendPending(stopper.signal);
  } finally {
    await target.close();
  }
}

/** Gives how far it has read. */
async function learn(
  path: string,
  api: SumbucketApi,
  following: Following,
  stopper: AbortController,
): Promise<Mark> {
  const { account, stream, stop } = following;
  const teach = (events: OldEvent[]) => api.learn(account, { stream, events }).then(() => ({}));
  try {
    const pipe = pipeAt(path);
    const file = await (pipe ? spooled(addAbortSignal(stop, pipe)) : openUnpacked(path));
    try {
      const outbox = new Outbox(teach, say, stopper);
      const { count, doneBytes } = await learnFile(file, following, outbox, stop);
      say(`Learnt what is normal from ${plural(count, "event")} in ${path}`);
      return await markAt(file, doneBytes);
    } finally {
      await file.close();
    }
  } catch (error) {
    if ((error as Error).name === "AbortError") throw new Error(`Stopped while learning ${path}`);
    throw named(path, error);
  }
}

const distinct = (paths: string[]): string[] => [
  ...new Set(paths.map((path) => (path === "-" ? path : resolve(path)))),
];

function named(path: string, error: unknown): unknown {
  const { code, errno, message } = error as NodeJS.ErrnoException;
  if (code?.startsWith("Z_")) return new Error(`${path}: damaged gzip: ${message}`);
  return errno ? aboutFile(path, error) : error;
}

function pipeAt(path: string) {
  if (path === "-") return process.stdin;
  if (!statSync(path, { throwIfNoEntry: false })?.isFIFO()) return undefined;
  // A file's stream would wait in a thread, which no signal ends.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, writable: false });
}
