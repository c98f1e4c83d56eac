// Cleaning up users' text, and English counts for operators. Recipients' words are in catalogues.

const numbers = new Intl.NumberFormat("en-US");

// Direction overrides could make text read as something else.
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cs}\u202a-\u202e\u2066-\u2069]/gu;

// As in a build's log. Dropping the escape alone would leave "[31m" in the text.
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one.
const TERMINAL_COLOUR = /\u001b\[[\d;]*[mK]/g;

/** Most text is plain ASCII, with single spaces. */
const NEEDS_CLEANING = /[^ -~]| {2}/;

export const formatCount = (count: number): string => numbers.format(count);

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Keeps line breaks and indentation, that of the first line too. */
export function paragraphs(text: string, maxCharacters: number): string {
  return shortened(
    printable(text)
      .trimEnd()
      .replace(/^\s*\n/, ""),
    maxCharacters,
  );
}

/** Safe in a header. */
export function oneLine(text: string, maxCharacters: number): string {
  if (!NEEDS_CLEANING.test(text)) return shortened(text.trim(), maxCharacters);
  return shortened(printable(text.replace(/[\s\u0085]+/g, " ")).trim(), maxCharacters);
}

/**
 * Cuts in the middle, and marks the cut: a path ends in its file, and a traceback in its exception.
 * Of several lines it keeps more of the end, and whole lines where it can.
 */
export function shortened(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  if (maxCharacters === 0) return "";
  const room = maxCharacters - 1;
  const hasLines = text.includes("\n");
  const longEnd = text.slice(text.length - Math.floor(room * (hasLines ? 0.6 : 0.3)));
  const end = longEnd.slice(Math.max(0, longEnd.indexOf("\n"))).replace(/^\p{Cs}/u, "");
  const longStart = text.slice(0, room - end.length).replace(/\p{Cs}$/u, "");
  const wholeLines = longStart.slice(0, longStart.lastIndexOf("\n") + 1);
  return `${end.startsWith("\n") && 2 * wholeLines.length > longStart.length ? wholeLines : longStart}…${end}`;
}

export const withoutColours = (text: string): string => text.replace(TERMINAL_COLOUR, "");

function printable(text: string): string {
  return withoutColours(text.replace(/\r\n?/g, "\n")).replace(INVISIBLE, "");
}

export function isWebUrl(text: string): boolean {
  return /^\s*https?:\/\//i.test(text) && URL.canParse(text);
}

/** The normal form of an `http` or `https` address; undefined for anything else. */
export function webUrl(text: string): string | undefined {
  return isWebUrl(text) ? new URL(text).href : undefined;
}

/** The longest start of `text` that takes at most `maxBytes` in UTF-8. */
export function withinBytes(text: string, maxBytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(maxBytes)).read);
}
