// Seeded mixes of kinds, levels, groups, facts and actors. Each count, level and value that a recap
// gives is checked against its events.
import { expect, test } from "vitest";
import { ANN, useWorld } from "../behaviour/world.ts";
import { Dice } from "../simulation/dice.ts";
import { startNodeRuntime } from "./virtual-runtime.ts";

const SEEDS = 40;
const PEOPLE = ["Priya Nair", "Tom Berg", "Li Wei", "Omar Haddad", "Sara Lind", "Jo", "Ann"];
const world = useWorld(startNodeRuntime);

/** Mostly the first, and ever more seldom the later ones. */
const skewed = (dice, values) => values[Math.floor(dice.next() ** 9 * values.length)];

/** Each gives a title's text and values in turn. */
const TEMPLATES = [
  (d) => [
    "Request to ",
    skewed(d, ["db-3", "db-1", "db-7"]),
    " timed out after ",
    `${d.below(9000)} ms`,
  ],
  (d) => ["Upstream call returned status ", skewed(d, ["404", "409", "503", "500"])],
  (d) => ["Invoice ", `INV-${d.below(5000)}`, " for ", `$${d.below(900)}.50`, " was paid"],
  (d) => ["", skewed(d, ["✅", "❌"]), " Sicherung von ", `web-${d.below(4)}`, " beendet"],
  (d) => ["ジョブ", String(d.below(50)), "が終了コード", skewed(d, ["0", "137"]), "で終了しました"],
  () => ["The queue is full"],
  (d, actor) => ["", actor, " commented on ", `“Plan ${d.pick(["A", "B", "C"])}”`],
];

function mixOf(seed) {
  const dice = new Dice(seed + 1);
  const sorts = TEMPLATES.filter(() => dice.chance(0.6)).concat(dice.pick(TEMPLATES));
  const [levelled, grouped, factual] = [0, 0, 0].map(() => dice.pick([0, 0, 0.05, 0.5, 1]));
  return Array.from({ length: dice.pick([3, 15, 45, 200, 900]) }, (_, index) => {
    const template = dice.pick(sorts);
    const actor = template.length > 1 ? dice.pick(PEOPLE) : undefined;
    const parts = template(dice, actor);
    return {
      ...{ account: ANN, title: parts.join(""), actor, body: actor && `Note ${index}` },
      level: dice.chance(levelled) ? skewed(dice, ["warning", "error", "critical"]) : undefined,
      group: dice.chance(grouped) ? `g${dice.below(3)}` : undefined,
      fact: dice.chance(factual / 2) ? { key: `k${dice.below(3)}`, value: index } : undefined,
      data: parts.filter((_, at) => at % 2 === 1),
    };
  });
}

const countOf = (events, holds) => events.filter(holds).length;
const numberIn = (text) => Number(text.replace(/[^\d.]/g, ""));

function checkVariation({ top, distinct, hasMore, min, max }, events) {
  const columns = events[0].data.map((_, at) => events.map(({ data }) => data[at]));
  const isTrueOf = (column) => {
    const [different, numbers] = [new Set(column).size, column.map(numberIn)];
    return (
      top.every(({ value, count }) => countOf(column, (each) => each === value) === count) &&
      (hasMore ? different > distinct : different === distinct) &&
      (min === null ||
        (numberIn(min) === Math.min(...numbers) && numberIn(max) === Math.max(...numbers)))
    );
  };
  expect(columns.some(isTrueOf), JSON.stringify({ top, distinct, min, max })).toBe(true);
}

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))("seed %i", async (seed) => {
  const posted = mixOf(seed);
  await world.push(posted);
  const { number, subject, text } = world.mailbox.sent[0];
  const read = (query) =>
    world.ok("GET", `/v1/accounts/${ANN}/emails/${number}/events?limit=1000&${query}`);
  const { kinds } = await read("");
  expect(kinds.reduce((sum, { count }) => sum + count, 0)).toBe(posted.length);

  for (const kind of kinds) {
    const events = (await read(`kind=${kind.number}`)).events.map(({ event }) => event);
    const titles = new Set(events.map(({ title }) => title));
    expect([events.length, titles.has(kind.title), titles.size === 1]).toEqual([
      kind.count,
      true,
      kind.isUniform,
    ]);
    expect(new Set(events.map(({ level = null }) => level))).toEqual(new Set([kind.level]));
    for (const variation of kind.values) checkVariation(variation, events);
    const [first] = kind.values[0]?.top ?? [];
    if (first) {
      const filter = new URLSearchParams({ kind: kind.number, value: first.value });
      const matching = countOf(events, ({ data }) => data.includes(first.value));
      expect((await read(filter)).events).toHaveLength(matching);
    }
    // The lines that matter are in the body, whatever group or fact their events have.
    if (kind.isOdd || kind.level === "critical")
      expect(
        [...titles].some((title) => text.includes(title)),
        kind.title,
      ).toBe(true);
  }

  const [, lead, more] = /^(.*), and (\d+) more$/.exec(subject);
  expect([text.includes(lead), Number(more) + 1]).toEqual([true, posted.length]);
  for (const [, title, count] of text.matchAll(/^- (.*), (\d+) times$/gm))
    expect(kinds).toContainEqual(
      expect.objectContaining({ title, count: +count, isUniform: true }),
    );
  for (const [, title, others] of text.matchAll(/^- (.*), and (\d+) like it$/gm))
    expect(kinds).toContainEqual(expect.objectContaining({ title, count: +others + 1 }));
  for (const [, title, byline] of text.matchAll(
    /^[\d:]+ {2}(.*)\n(?: .*\n)*? +(.*\d times.*)$/gm,
  )) {
    const level = /Warning|Error|Critical/.exec(byline)?.[0].toLowerCase();
    const same = countOf(posted, (event) => event.title === title && event.level === level);
    expect(same, `${title}: ${byline}`).toBeGreaterThanOrEqual(
      Number(/(\d+) times/.exec(byline)[1]),
    );
  }
});
