import { createHash } from "node:crypto";
import { constants, openSync, statSync } from "node:fs";
import { Socket } from "node:net";
import { join, resolve } from "node:path";
import { actorNameSchema } from "../../../core/schemas/common.ts";
import { validate } from "../../../core/schemas/validate.ts";
import { IN_MEMORY, makeFolder } from "../../../runtime/sqlite/data-folder.ts";
import { LOG_STREAM } from "../../../service/logs/wording.ts";
import { printable } from "../output.ts";
import { aboutFile } from "../trace-input.ts";
import { type Following, followFile, followPipe } from "./follow.ts";
import { Outbox } from "./outbox.ts";
import { deployment, embedded } from "./service.ts";

export interface TailFlags {
  account: string;
  url?: string;
  level: string;
  data: string;
  port?: number;
}

const say = (text: string): void => console.error(printable(`sumbucket: ${text}`));

function pipeAt(path: string) {
  if (path === "-") return process.stdin;
  if (!statSync(path, { throwIfNoEntry: false })?.isFIFO()) return undefined;
  // A file's stream would wait in a thread, which no signal ends.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  return new Socket({ fd, writable: false });
}

export async function tail(paths: string[], flags: TailFlags): Promise<void> {
  const { url, data, level: floor } = flags;
  const account = validate(actorNameSchema, flags.account, "--account");
  const stopper = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopper.abort());
  const target = await (url ? deployment(url, account) : embedded(account, data, flags.port));
  const outbox = new Outbox((events) => target.api.push(events), say, stopper);
  const following: Following = {
    account,
    stream: LOG_STREAM,
    floor,
    outbox,
    stop: stopper.signal,
    say,
  };

  async function follow(path: string): Promise<void> {
    try {
      const pipe = pipeAt(path);
      if (pipe) return await followPipe(pipe, following);
      const name = createHash("sha256")
        .update(JSON.stringify([path, account]))
        .digest("hex");
      if (data === IN_MEMORY) throw new Error("To follow a file, --data must be a folder");
      makeFolder(data);
      await followFile(path, join(data, `tail-${name.slice(0, 16)}.json`), 0, following);
    } catch (error) {
      stopper.abort();
      throw (error as NodeJS.ErrnoException).errno ? aboutFile(path, error) : error;
    }
  }

  try {
    say(target.whereTo);
    const endings = await Promise.allSettled(
      [...new Set(paths.map((path) => (path === "-" ? path : resolve(path))))].map(follow),
    );
    await outbox.drain();
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
    await target.sendPending(stopper.signal);
  } finally {
    await target.close();
  }
}
