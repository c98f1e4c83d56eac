import { SumbucketError } from "../../core/errors.ts";
import type { KindReport } from "../../core/generated/messages.ts";
import { actorNameSchema } from "../../core/schemas/common.ts";
import { DEFAULT_STREAM, isLevel } from "../../core/schemas/events.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Accounts } from "../../runtime/actor-client.ts";
import type { AccountApi, KindsApi } from "./api.ts";
import { typeField } from "./event-lines.ts";
import { isMuteOf, publicKind } from "./kind-views.ts";
import { kindIdSchema, kindQuerySchema, lessonSchema } from "./schemas/kinds.ts";

/** One more than the core reads of a title, so that it sees the cut. */
const TEXT_CHARACTERS = 1025;

const idOf = (account: unknown): string => validate(actorNameSchema, account, "account");
const start = (text: string | null | undefined): string =>
  (text ?? "").slice(0, TEXT_CHARACTERS).replace(/\p{Cs}/gu, "\ufffd");

function kindNamed(given: unknown): { number: number; stream: string } {
  const id = validate(kindIdSchema, given, "kind");
  return { number: Number.parseInt(id, 10), stream: id.slice(id.indexOf(":") + 1) };
}

export function createKindsApi(accounts: Accounts, api: AccountApi): KindsApi {
  async function find(account: string, id: string): Promise<KindReport> {
    const { number, stream } = kindNamed(id);
    const { kinds } = await accounts.ask(idOf(account), "kinds", { stream });
    const kind = kinds.find((each) => each.number === number);
    if (!kind) throw new SumbucketError("not-found", "No such kind");
    if (kind.hasText) return kind;
    throw new SumbucketError(
      "conflict",
      "Its text is no longer kept, and returns with its next event",
    );
  }

  async function setMuted(account: string, id: string, isMuted: boolean): Promise<void> {
    const kind = await find(account, id);
    const { type, pattern, level } = kind;
    const { mutedKinds, mutedTypes } = (await api.status(account)).preferences;
    const otherKinds = mutedKinds.filter((mute) => !isMuteOf(kind, mute));
    const otherTypes = mutedTypes.filter((muted) => muted !== type);
    if (!isMuted) {
      await api.update(account, { mutedKinds: otherKinds, mutedTypes: otherTypes });
    } else if (pattern) {
      await api.update(account, { mutedKinds: [...otherKinds, { type, pattern, level }] });
    } else {
      await api.update(account, { mutedTypes: [...otherTypes, type] });
    }
  }

  return {
    async kinds(account, query = {}) {
      const { stream, after = 0 } = validate(kindQuerySchema, query);
      const page = await accounts.ask(idOf(account), "kinds", { stream, from: Number(after) });
      const { preferences } = await api.status(account);
      return {
        kinds: page.kinds.map((kind) => publicKind(kind, preferences)),
        after: page.next === null ? null : String(page.next),
      };
    },

    muteKind: (account, id) => setMuted(account, id, true),
    unmuteKind: (account, id) => setMuted(account, id, false),

    async forgetKind(account, id) {
      await accounts.ask(idOf(account), "forgetKind", kindNamed(id));
    },

    async learn(account, lesson) {
      const { stream, events } = validate(lessonSchema, lesson);
      const kinds = await accounts.ask(idOf(account), "learn", {
        stream: stream ?? DEFAULT_STREAM,
        events: events.map(({ at, type, title, level, actor, group }) => ({
          atMs: at ? Date.parse(at) : null,
          type: typeField(type ?? ""),
          level: isLevel(level) ? level : "",
          ...{ title: start(title), actor: start(actor), group: start(group) },
        })),
      });
      return { learned: events.length, kinds };
    },
  };
}
