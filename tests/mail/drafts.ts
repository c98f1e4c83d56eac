// Drafts as the core would make them.

export const START_MS = Date.parse("2026-03-12T13:02:10Z");

export const LINKS = {
  all: "https://acme.example/notify/r/all",
  unsubscribe: "https://acme.example/notify/u/stop",
  preferences: "https://acme.example/notify/p/choose",
};

export const excerpt = (event, afterMs = 0) => ({
  atMs: START_MS + afterMs,
  json: JSON.stringify(event),
  level: event.level ?? null,
  kind: 0,
});

export const line = (count, newest, actors = [], actorCount = actors.length) => ({
  ...{ count, newest, actors, actorCount },
  ...{ hasMoreActors: false, alerts: [], isUrgent: false, isUniform: false, comments: [] },
});

/** In rank order. Each is `[count, example, more]`. */
export const kindsOf = (...kinds) =>
  kinds.map(([count, example, more], index) => ({
    ...{
      number: index + 1,
      turn: index + 1,
      count,
      example: { ...example, kind: index + 1 },
      pattern: "*",
      level: null,
      isNew: false,
      novelty: { news: null, isKnown: false, isRoutine: false, absenceMs: 0, rate: null },
    },
    ...{ isUniform: false, isPersonal: false, oddity: null, values: [], only: [] },
    ...{
      type: JSON.parse(example.json).type ?? "",
      firstAtMs: example.atMs,
      lastAtMs: START_MS + 50_000,
      ...more,
    },
  }));

export function draftOf({ timeZone = "Europe/Paris", spanMs = 0, email = {}, ...lists }) {
  const { first = [], newest = [], facts = [], groups = [], kinds = [] } = lists;
  const count = email.count ?? first.length + newest.length;
  return {
    recipient: { address: "ann@example.com", incarnation: 1, timeZone },
    email: {
      ...{ number: 1, stream: "default", reason: count > 1 ? "rate-fell" : "first" },
      ...{ count, dropped: 0, types: [], otherCount: 0 },
      ...{ oldestAtMs: START_MS, newestAtMs: START_MS + spanMs, ...email },
    },
    ...{ first, newest, facts, groups, kinds, urgent: [], folds: [], isActivity: false },
    activity: lists.activity ?? { fromMs: START_MS, binMs: 1000, counts: [count] },
  };
}

export const oneEvent = (event, options = {}) => draftOf({ first: [excerpt(event)], ...options });

/** A post that takes off: 4,999 events in 50 seconds. */
export function storm() {
  const url = "https://acme.example/posts/7";
  const follow = (actor) => ({ type: "follow", actor, title: `${actor} started following you` });
  const comment = (actor, body) => ({
    type: "comment",
    actor,
    title: `${actor} commented`,
    body,
    url,
  });
  const liked = { type: "like", title: "New likes on “Sourdough in a tent”", url };
  const counts = [
    ...[12, 25, 48, 90, 160, 270, 395, 480, 520, 470, 410, 350, 330],
    ...[360, 290, 220, 165, 120, 92, 66, 48, 34, 22, 14, 8],
  ];
  return draftOf({
    spanMs: 50_000,
    email: {
      count: 4999,
      types: [
        { type: "comment", count: 612 },
        { type: "like", count: 4120 },
        { type: "follow", count: 267 },
      ],
    },
    activity: { fromMs: START_MS, binMs: 2000, counts },
    kinds: kindsOf(
      [267, excerpt(follow("Eli"), 1000)],
      [612, excerpt(comment("Bo", "How did you keep the starter warm overnight?"))],
      [4120, excerpt(liked)],
    ),
    groups: [line(4120, excerpt(liked, 50_000), ["Bo", "Cy", "Di"], 4120)],
    first: [
      excerpt(comment("Bo", "How did you keep the starter warm overnight?")),
      excerpt(follow("Eli"), 1000),
    ],
    newest: [
      excerpt(comment("Fay", "Trying this on Saturday."), 48_000),
      excerpt(follow("Gus"), 49_000),
    ],
  });
}

/** Each has a Latin word inside, which a left-to-right layout would put between swapped clauses. */
export const HEBREW = "הגרסה של Acme מוכנה!";
export const ARABIC = "فشل بناء main مرة أخرى.";

const price = { fact: { key: "מחיר", value: ARABIC }, title: HEBREW };
const recapFor = (email) => ({ ...storm(), email: { ...storm().email, ...email } });

/** Between them they have every part of the layout. */
export const EACH_KIND = {
  "one event": oneEvent({
    title: "Build failed",
    body: `  at main\n\tat start\n\n${"a".repeat(200)}`,
    actor: "Bo",
    url: "https://acme.example/builds/7",
  }),
  "an urgent fact": oneEvent(price, { email: { reason: "urgent" } }),
  "a right-to-left event": oneEvent({ title: HEBREW, body: `${ARABIC}\n  npm test`, actor: "דנה" }),
  "a recap": storm(),
  "a heads-up": recapFor({ reason: "storm-start" }),
  "a recap with dropped events": recapFor({ dropped: 100 }),
  "a right-to-left digest": draftOf({
    spanMs: 3_600_000,
    email: {
      ...{ count: 36, reason: "digest", stream: "התראות" },
      types: Array.from({ length: 8 }, (_, index) => ({ type: `סוג ${index}`, count: 8 - index })),
    },
    facts: [line(3, excerpt(price))],
    groups: [line(30, excerpt({ title: ARABIC, url: LINKS.all }), ["דנה", "علي", "Bo"], 14)],
    first: [excerpt({ title: "Deployed", body: HEBREW, actor: "علي", type: "סוג 1" })],
  }),
};
