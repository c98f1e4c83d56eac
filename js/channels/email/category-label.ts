import type { Words } from "../words/lookup.ts";
import { plainName } from "./listing.ts";

/** `label` is the JSON that the core keeps for the host: a text, or one for each language. */
export function categoryLabel(
  { name, label }: { name: string; label: string },
  words: Words,
): string {
  const given: string | Record<string, string> = JSON.parse(label);
  return (typeof given === "string" ? given : words.choose(given)) ?? plainName(name);
}
