// Release 0.1.0 kept no list of its Durable Objects, and Cloudflare's has ids but no names. An object
// joins the directory when it is called by its name, so this tries every name that can be found.
import { SumbucketError } from "../../core/errors.ts";
import { isAddress } from "../../core/schemas/address.ts";
import { validate } from "../../core/schemas/validate.ts";
import {
  type Accounts,
  ActorClient,
  ALERTS,
  PACER,
  REFUSALS,
  ROSTER,
  type Roster,
  SCHEDULE,
  type Topics,
} from "../../runtime/actor-client.ts";
import { forEachLimited } from "../../runtime/concurrency.ts";
import type { ActorId, Messenger } from "../../runtime/ports.ts";
import { passOverDamage } from "../../runtime/replies.ts";
import { addressKeys, SHARDS } from "../actor-names.ts";
import { INBOX } from "../inbox.ts";
import type { Settings } from "../settings.ts";
import { type Manifest, type ObjectSearchResult, objectSearchSchema } from "./schemas.ts";

export type Coverage = Manifest["coverage"];
export type Unnamed = Omit<ObjectSearchResult["unnamed"][number], "id">;

export interface Namespace {
  coverage(): Promise<Coverage>;
  markChecked(): Promise<void>;
  /** False if it holds nothing. */
  enrol: (id: ActorId) => Promise<boolean>;
  /** Null for an object that the directory has, or that holds nothing. */
  inspect: (objectId: string) => Promise<Unnamed | null>;
}

/** Those whose names follow from the code, the config and the list of schedules. */
export async function enrolKnown(
  namespace: Namespace,
  settings: Settings,
  messenger: Messenger,
): Promise<void> {
  const roster: Roster = new ActorClient(ROSTER.kind, messenger);
  const schedules =
    (await roster.ask(ROSTER.name, "read", null).catch(passOverDamage))?.entries ?? [];
  const known = [
    ...[PACER, ROSTER, INBOX],
    ...SHARDS.map((name) => ({ kind: "index", name })),
    ...schedules.map(({ name }) => ({ kind: SCHEDULE, name })),
    ...[...settings.sources.keys()].flatMap((name) =>
      [REFUSALS, ALERTS].map((kind) => ({ kind, name })),
    ),
  ];
  await forEachLimited(known, namespace.enrol);
}

export async function findObjects(
  namespace: Namespace | undefined,
  messenger: Messenger,
  search: unknown,
): Promise<ObjectSearchResult> {
  const { names = [], ids = [], isComplete } = validate(objectSearchSchema, search);
  if (!namespace) throw new SumbucketError("conflict", "This deployment has no Durable Objects");
  const { enrol, inspect } = namespace;
  const accounts: Accounts = new ActorClient("account", messenger);
  const topics: Topics = new ActorClient("topic", messenger);
  const enrolAddress = (email: string): Promise<unknown> =>
    Promise.all(addressKeys(email).map((name) => enrol({ kind: "address", name })));

  await forEachLimited(names, async (name) => {
    await enrol({ kind: REFUSALS, name });
    if (await enrol({ kind: "topic", name }))
      await topics.ask(name, "tellMembers", null).catch(passOverDamage);
    if (isAddress(name)) await enrolAddress(name);
    if (!(await enrol({ kind: "account", name }))) return;
    const recipient = await accounts.ask(name, "recipient", null).catch(passOverDamage);
    if (recipient?.address) await enrolAddress(recipient.address);
  });

  const unnamed: ObjectSearchResult["unnamed"] = [];
  await forEachLimited(ids, async (id) => {
    const email = (await inspect(id))?.email;
    if (email) await Promise.all([enrolAddress(email), enrol({ kind: "account", name: email })]);
    const still = email === undefined ? null : await inspect(id);
    if (still) unnamed.push({ id, ...still });
  });
  if (isComplete && unnamed.length === 0) await namespace.markChecked();
  return { unnamed };
}
