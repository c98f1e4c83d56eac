// How logs write a level. The core ranks the usual words; the rest are put into those here.
import { LEVEL_WORDS } from "../../core/generated/messages.ts";

const WORDS = {
  debug: "trace trce trc dbug dbg vrb verbose silly fine finer finest",
  info: "notice inf information note",
  warning: "warn wrn",
  error: "err severe fail",
  critical: "crit fatal alert emerg emergency panic ftl",
};
const MEANINGS = new Map(
  Object.entries(WORDS).flatMap(([level, words]) =>
    [level, ...words.split(" ")].map((word) => [word, level]),
  ),
);
const LETTERS: Record<string, string> = {
  V: "debug",
  D: "debug",
  I: "info",
  W: "warning",
  E: "error",
  F: "critical",
};
const SYSLOG = ["critical", "critical", "critical", "error", "warning", "info", "info", "debug"];
const PINO = ["debug", "debug", "info", "warning", "error", "critical"];

/** Undefined when `word` is no level. */
export function levelOfWord(word: string): string | undefined {
  const lower = word.toLowerCase();
  return LEVEL_WORDS.has(lower) ? word : MEANINGS.get(lower);
}

/** One of the five, from `debug` to `critical`. */
export const plainLevel = (word: string): string | undefined => MEANINGS.get(word.toLowerCase());

/** As Android and Kubernetes write it. */
export const levelOfLetter = (letter: string): string | undefined => LETTERS[letter];

/** The number in `<34>`. */
export const levelOfPriority = (priority: number): string | undefined => SYSLOG[priority % 8];

/** Of a field that is named as a level. Pino's numbers run from 10 to 60, and journald's from 0 to 7. */
export function levelOfValue(value: unknown, name = ""): string {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  // Another program's `priority` is a task's or a ticket's.
  if (/^priority$/i.test(name))
    return (name === "PRIORITY" && text && SYSLOG[Number(text)]) || (levelOfWord(text) ?? "");
  if (/^-?\d+$/.test(text)) return PINO[Math.floor(Number(text) / 10) - 1] ?? "";
  // Winston's, for each request.
  if (text === "http") return "debug";
  // Go's slog writes the levels between as ERROR+2.
  return levelOfWord(text.replace(/[+-]\d+$/, "")) ?? text;
}
