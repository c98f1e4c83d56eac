// A recap for a program: counts, and events as they were stored.
import type { Draft, Excerpt, RankedKind } from "../../core/generated/messages.ts";
import type { StoredEvent } from "../../core/schemas/events.ts";
import { oneLine } from "../../core/text.ts";
import type { RenderContext } from "../channel.ts";
import { standsOut } from "../email/kind-rows.ts";
import { isRoutine, newsOf } from "../email/news.ts";

/** Kinds and events together. It has room for the largest event, within Express's usual 100 KB. */
const LISTS_BYTES = 95_000;
const KINDS_BYTES = 45_000;
const MAX_EVENTS = 100;
const TITLE_CHARACTERS = 200;

export function webhookBody(draft: Draft, { account, link }: RenderContext): object {
  const { count, stream, reason, newestAtMs, nextRepeatAtMs } = draft.email;
  const byTurn = draft.kinds.toSorted((a, b) => a.turn - b.turn);
  const shown = new Set(within(KINDS_BYTES, byTurn, (kind) => kindOf(kind, link)));
  const kinds = draft.kinds.filter((kind) => shown.has(kind)).map((kind) => kindOf(kind, link));
  const events = within(
    LISTS_BYTES - bytesOf(kinds),
    excerptsOf(draft).slice(0, MAX_EVENTS),
    eventOf,
  )
    .sort((a, b) => a.atMs - b.atMs)
    .map(eventOf);
  const otherCount = count - kinds.reduce((sum, kind) => sum + kind.count, 0);
  return {
    type: "recap",
    timestamp: isoTime(newestAtMs),
    data: {
      ...{ account, stream, reason, total: count, kinds, otherCount, events, url: link },
      ...(nextRepeatAtMs && { nextRepeatAt: isoTime(nextRepeatAtMs) }),
    },
  };
}

const isoTime = (atMs: number): string => new Date(atMs).toISOString();
const bytesOf = (value: object): number => new TextEncoder().encode(JSON.stringify(value)).length;

/** Those that there is room for, the earlier first. */
function within<Item>(bytes: number, items: Item[], written: (item: Item) => object): Item[] {
  let room = bytes;
  return items.filter((item) => {
    const size = bytesOf(written(item)) + 1;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

function kindOf(kind: RankedKind, link: string) {
  const { count, type, level, isNew, isUniform, values } = kind;
  const { title }: StoredEvent = JSON.parse(kind.example.json);
  return {
    title: oneLine(title || type, TITLE_CHARACTERS),
    ...{ count, type, level, isNew, isUniform, values },
    news: newsOf(kind),
    isRoutine: isRoutine(kind),
    isOdd: kind.oddity !== null,
    firstAt: isoTime(kind.firstAtMs),
    lastAt: isoTime(kind.lastAtMs),
    url: `${link}?kind=${kind.number}`,
  };
}

/** The draft's lists overlap, but two events of its first and newest may also be alike. */
function excerptsOf({ first, newest, urgent, groups, folds, facts, kinds }: Draft): Excerpt[] {
  const keyOf = ({ atMs, json }: Excerpt): string => `${atMs} ${json}`;
  const listed = [...urgent, ...first, ...newest];
  const others = [
    ...kinds.filter(standsOut).map(({ example }) => example),
    ...[...groups, ...facts].flatMap((line) => [...line.alerts, line.newest]),
    ...kinds.map(({ example }) => example),
    ...folds.map(({ newest }) => newest),
  ];
  const unlisted = new Map(others.map((excerpt) => [keyOf(excerpt), excerpt]));
  for (const excerpt of listed) unlisted.delete(keyOf(excerpt));
  return [...listed, ...unlisted.values()];
}

const eventOf = ({ atMs, json }: Excerpt): object => ({ ...JSON.parse(json), at: isoTime(atMs) });
