// The promises of docs/guarantees.md that are checked against what is stored.

import { SumbucketError } from "../../js/core/errors.ts";
import { addressKey } from "../../js/service/actor-names.ts";
import type { AccountStatus } from "../../js/service/api/schemas/accounts.ts";
import { DAY } from "./clock.ts";
import { type ExpectedEvent, type Life, NEWS_TRAVELS_MS } from "./expectations.ts";
import { HOLDS } from "./mail-checks.ts";
import type { World } from "./world.ts";

/** The counters of events that reach nobody. */
const LOSSES = [
  "unchanged",
  "cancelled",
  "muted",
  "unsubscribed",
  "suppressed",
  "failed",
  "expired",
] as const;
type Loss = (typeof LOSSES)[number];

const PROVIDER_REASONS = ["retrying", "rate-limit", "mailer-setup"];

const sum = (numbers: Iterable<number>): number => [...numbers].reduce((a, b) => a + b, 0);

export function storedStatus(world: World, account: string): Promise<AccountStatus | undefined> {
  return world.stored.status(account).catch((error) => {
    if (!(error instanceof SumbucketError && error.code === "not-found")) throw error;
    return undefined;
  });
}

/** What holds at every moment. */
export async function checkStatus(
  world: World,
  account: string,
): Promise<AccountStatus | undefined> {
  const life = world.lifeOf(account);
  const status = await storedStatus(world, account);
  const events = [...life.events.values()];
  const onDisk = events.filter((event) => event.owedSinceMs !== undefined && !event.topic).length;
  const accepted = status?.counters.accepted ?? 0;
  if (accepted < onDisk || accepted > events.length + life.mostRaised)
    world.violated("accounted", `${account} has ${accepted} events, for ${onDisk} acknowledged`);
  if (!status) return undefined;

  const { counters, pending } = status;
  if (accepted !== counters.emailed + pending + sum(LOSSES.map((loss) => counters[loss])))
    world.violated("accounted", `${account}: ${JSON.stringify({ pending, ...counters })}`);
  for (const [name, stream] of Object.entries(status.streams)) {
    const waitMs = Date.parse(stream.nextSendAt ?? "") - world.clock.wallMs;
    if (stream.pending === 0 || waitMs <= life.maxWaitMs) continue;
    const isExcused = HOLDS.includes(stream.reason)
      ? life.spells.mayHaveHeld(stream.reason, 0)
      : PROVIDER_REASONS.includes(stream.reason);
    if (!isExcused) world.violated("bounded", `${account}'s ${name} waits, as "${stream.reason}"`);
  }
  return status;
}

/** Once the faults have stopped, and everything has had time to go. */
export async function checkDrained(world: World, account: string): Promise<void> {
  const life = world.lifeOf(account);
  const status = await checkStatus(world, account);
  const emails = [...life.emails.values()];
  const events = [...life.events.values()];
  if (status?.email && status.pending > 0)
    world.violated("bounded", `${account} is stuck: ${JSON.stringify(status.streams)}`);

  const missing = events.filter(({ id, owedSinceMs }) => owedSinceMs && !life.mailed.has(id));
  const unexplained = missing.filter(
    (event) =>
      !LOSSES.some((loss) => mayBeLost(world, life, account, event, loss)) &&
      !(status?.email === null && status.pending > 0),
  );
  if (unexplained.length > (status?.counters.dropped ?? 0))
    world.violated("accounted", `${account} never gets ${unexplained.map(({ id }) => id)}`);
  if (!status) return;

  const { counters } = status;
  const taken = sum(emails.map((email) => email.takenCount));
  // After a fault, an email that the provider took may end as refused or withdrawn.
  if (counters.emailed > taken || (counters.emailed < taken && world.wasCalm(0)))
    world.violated("accounted", `${account} counts ${counters.emailed} emailed, of ${taken}`);
  if (life.mailed.size > counters.accepted - counters.cancelled - counters.unchanged)
    world.violated("accounted", `${account} was mailed what it counts as cancelled or unchanged`);
  for (const loss of LOSSES) {
    const most =
      loss === "failed"
        ? sum(emails.map((email) => (email.isRefused ? email.count : 0)))
        : events.filter((event) => mayBeLost(world, life, account, event, loss)).length +
          life.mostRaised;
    if (counters[loss] > most)
      world.violated("accounted", `${account} has ${counters[loss]} ${loss}, for no reason`);
  }
  for (const [name, { pending, series }] of Object.entries(status.streams)) {
    if (pending === 0 && series.samples.length > 0)
      world.violated("idle", `${account} keeps the series of ${name}`);
  }
}

function mayBeLost(
  world: World,
  life: Life,
  account: string,
  event: ExpectedEvent,
  loss: Loss,
): boolean {
  const isWished = (wish: string): boolean =>
    [...life.addresses].some((address) =>
      world.wishes.mayHaveHeld(`${wish} ${address}`, event.postedMs - NEWS_TRAVELS_MS),
    );
  const isSet = (setting: string): boolean => life.spells.mayHaveHeld(setting, event.postedMs);
  switch (loss) {
    case "unchanged":
      return event.hasFact;
    case "cancelled":
      return event.mayBeCancelled === true;
    case "muted":
      return isSet(`muted ${event.type}`) || isSet(`muted ${event.stream}`);
    case "unsubscribed":
      return isWished(`unsubscribed ${account}`);
    case "suppressed":
      return isWished("suppressed");
    case "failed":
      return life.emails.get(event.email ?? 0)?.isRefused === true;
    case "expired":
      return world.deployment.retentionMs < DAY && isSet("no-address");
  }
}

/** The newest email's link, which a change of address ends. */
export async function checkLink(world: World, account: string, isRetained: boolean): Promise<void> {
  const life = world.lifeOf(account);
  const email = [...life.emails.values()].at(-1);
  if (!email || life.spells.mayHaveHeld("edit", 0)) return;
  const { ok } = await world.service.fetch(new Request(email.link));
  if (ok !== isRetained)
    world.violated(ok ? "idle" : "exact", `${account}'s link ${ok ? "still opens" : "is dead"}`);
}

/** Once `retention` has passed. */
export function checkNoText(world: World): void {
  for (const { key, disk } of world.runtime.places.values())
    if (disk.holds("Event ")) world.violated("idle", `${key} still holds an event's words`);
}

/** Once the memory of kinds has gone too. */
export function checkIdle(world: World, topicsInUse: string[]): void {
  const mayStay = ["control:all", ...topicsInUse.map((topic) => `topic:${topic}`)];
  for (const [account, { hasSettings }] of world.lives) {
    // An address that came with an event is a setting too.
    if (hasSettings || account === "bo") mayStay.push(`account:${account}`);
  }
  for (const { key, disk, alarmAtMs } of world.runtime.places.values()) {
    if (alarmAtMs !== null) world.violated("idle", `${key} still has an alarm`);
    if (!disk.loaded.head) continue;
    if (key.startsWith("address:")) {
      if (disk.holds("@example.com")) world.violated("idle", `${key} holds an address unhashed`);
    } else if (key.startsWith("memberships:")) {
      // A fault may leave one too many, as a hash.
      const isNeeded = topicsInUse.some((topic) => disk.holds(topic)) || !world.wasCalm(0);
      if (!isNeeded || disk.holds("@example.com")) world.violated("idle", `${key} is left over`);
    } else if (!mayStay.includes(key) || disk.records.length > 1) {
      world.violated("idle", `${key} still stores ${disk.contents().length} records`);
    }
  }
}

/** Once everything has been erased. */
export async function checkWishesKept(world: World, addresses: string[]): Promise<void> {
  const { wishes, clock, runtime } = world;
  for (const address of addresses) {
    for (const account of world.lives.keys()) {
      const to = { kind: "address", name: addressKey(address) };
      const reply = await runtime.inspector.call(to, "read", JSON.stringify({ account }));
      const expected = [`suppressed ${address}`, `unsubscribed ${account} ${address}`].find(
        (wish) => wishes.hasHeld(wish, clock.elapsedMs),
      );
      const { standing } = JSON.parse(reply).value;
      if (standing !== (expected?.split(" ")[0] ?? "subscribed"))
        world.violated("withdrawn", `${address} ends up ${standing} for ${account}`);
    }
  }
}
