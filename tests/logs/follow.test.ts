// Real files, followed into the real service.
import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { followFile } from "../../js/apps/cli/tail/follow.ts";
import { Outbox } from "../../js/apps/cli/tail/outbox.ts";
import { SumbucketError } from "../../js/core/errors.ts";
import { ANN } from "../behaviour/world.ts";
import { eventually, sandboxOf } from "../e2e/processes.ts";
import { openSource } from "../sources/service.ts";

const OUTAGE = new SumbucketError("overloaded", "No reply");

async function openLog(t) {
  const { sumbucket, events } = await openSource(t, { kind: "json" });
  const folder = sandboxOf(t).folder();
  const path = join(folder, "app.log");
  const said = [];
  const say = (text) => said.push(text);
  return {
    ...{ path, said, sumbucket },
    write: (names, suffix = "") =>
      appendFileSync(path + suffix, [...names].map((name) => `ERROR ${name}\n`).join("")),
    stored: (count) =>
      eventually(async () => expect((await sumbucket.status(ANN)).counters.accepted).toBe(count)),
    titles: async () => (await events()).map(({ title }) => title).join(""),
    start(push = (batch) => sumbucket.push(batch)) {
      const stopper = new AbortController();
      const outbox = new Outbox(push, say, stopper);
      const following = {
        account: ANN,
        stream: "logs",
        floor: "warning",
        outbox,
        stop: stopper.signal,
        say,
      };
      const ended = followFile(path, join(folder, "place.json"), undefined, following).then(() =>
        outbox.drain(),
      );
      return () => {
        stopper.abort();
        return ended;
      };
    },
  };
}

test.concurrent("follows a rename, a copy with truncation, and a bare truncation", async (t) => {
  const log = await openLog(t);
  log.write("ab");
  const stop = log.start();
  await log.stored(2);
  renameSync(log.path, `${log.path}.1`);
  log.write("c", ".1");
  log.write("d");
  await log.stored(4);
  log.write("e");
  copyFileSync(log.path, `${log.path}.2`);
  truncateSync(log.path);
  log.write("fgh");
  await log.stored(8);
  truncateSync(log.path);
  log.write("ijkl");
  await log.stored(12);
  await stop();
  expect([await log.titles(), log.said]).toEqual(["abcdefghijkl", []]);
});

test.concurrent("takes up where it stopped, through two rotations and half a line", async (t) => {
  const log = await openLog(t);
  appendFileSync(log.path, "ERROR a\nERROR b");
  let stop = log.start();
  await log.stored(1);
  await stop();
  appendFileSync(log.path, "c\n");
  renameSync(log.path, `${log.path}.2`);
  log.write("x", ".3");
  log.write("d", ".1");
  log.write("e");
  // A file system's clock ticks only every few milliseconds.
  const now = new Date();
  for (const age of [1, 2, 3]) utimesSync(`${log.path}.${age}`, now, now);
  stop = log.start();
  await log.stored(4);
  await stop();
  expect(await log.titles()).toBe("abcde");
});

test.concurrent("takes up in a file that has been compressed, and leaves a neighbour alone", async (t) => {
  const log = await openLog(t);
  log.write("a");
  let stop = log.start();
  await log.stored(1);
  await stop();
  log.write("b");
  writeFileSync(`${log.path}.2.gz`, gzipSync(readFileSync(log.path)));
  writeFileSync(`${log.path}.1.gz`, gzipSync("ERROR c\n"));
  writeFileSync(log.path.replace(".log", "-2.log"), "ERROR x\n");
  writeFileSync(log.path, "ERROR d\n");
  stop = log.start();
  await log.stored(4);
  await stop();
  expect([await log.titles(), log.said]).toEqual(["abcd", []]);
});

test.concurrent("says so when its file is gone, and goes on with the next", async (t) => {
  const log = await openLog(t);
  log.write("a");
  utimesSync(log.path, 1000, 1000);
  let stop = log.start();
  await log.stored(1);
  await stop();
  rmSync(log.path);
  log.write("b", ".1");
  log.write("c");
  stop = log.start();
  await log.stored(3);
  await stop();
  expect([await log.titles(), log.said]).toEqual(["abc", [expect.stringContaining("is gone")]]);
});

test.concurrent("doubles nothing when it is stopped before it hears that lines were stored", async (t) => {
  const log = await openLog(t);
  log.write("ab");
  let stop = log.start((batch) => log.sumbucket.push(batch).then(() => Promise.reject(OUTAGE)));
  await log.stored(1);
  await expect(stop()).rejects.toThrow("Stopped with lines still to post");
  log.write("c");
  stop = log.start();
  await log.stored(3);
  await stop();
  expect(await log.titles()).toBe("abc");
});

test("in an outage, the reader waits once the outbox is full", async () => {
  const sizes = [];
  let added = 0;
  let addedInOutage: number | undefined;
  const said = [];
  const push = async (batch) => {
    if (said.length === 0) throw OUTAGE;
    addedInOutage ??= added;
    sizes.push(batch.length);
    return {};
  };
  const outbox = new Outbox(push, (text) => said.push(text), new AbortController());
  for (; added < 30_000; added += 1000)
    await outbox.add(Array(1000).fill({ account: ANN, title: "a" }));
  await outbox.drain();
  expect([addedInOutage, sizes.reduce((sum, size) => sum + size)]).toEqual([6000, 30_000]);
  expect(said).toEqual(["No reply. Waiting, and trying again", "Posting again; nothing was lost"]);
});
