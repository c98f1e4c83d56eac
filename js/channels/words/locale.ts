// What a BCP 47 tag implies.
import type { Direction } from "../email/direction.ts";
import { boundedCache } from "./cache.ts";

const TAG_CHARACTERS = 64;
const ACCEPTED_LANGUAGES = 10;
const RIGHT_TO_LEFT_SCRIPTS = /^(Adlm|Arab|Aran|Hebr|Mand|Nkoo|Rohg|Samr|Syrc|Thaa)$/;

interface Locale {
  /** In its canonical form. */
  tag: string;
  /** Where its messages are looked for: `zh-TW`, then `zh-Hant`, then `zh`. */
  lineage: string[];
  direction: Direction;
}

const locales = boundedCache<Locale | undefined>(500);

/** Undefined if it is no tag. */
export function localeOf(written: string): Locale | undefined {
  if (written.length > TAG_CHARACTERS) return undefined;
  return locales(written, () => {
    try {
      const locale = new Intl.Locale(written.replaceAll("_", "-"));
      const subtags = locale.baseName.split("-");
      // No language has a longer code: this is a name, such as "German".
      if (locale.language.length > 3) return undefined;
      const { script = "" } = locale.maximize();
      const lineage = subtags.map((_, index) => subtags.slice(0, subtags.length - index).join("-"));
      // A region implies a script, which matters more to a reader than the bare language does.
      if (script && locale.region && !locale.script)
        lineage.splice(-1, 0, `${locale.language}-${script}`);
      return {
        tag: locale.toString(),
        lineage,
        direction: RIGHT_TO_LEFT_SCRIPTS.test(script) ? "rtl" : "ltr",
      };
    } catch {
      return undefined;
    }
  });
}

/** The tags of an `Accept-Language` header, the most wanted first. */
export function acceptedLocales(header = ""): string[] {
  return header
    .split(",", ACCEPTED_LANGUAGES)
    .map((entry) => {
      const [tag = "", weight = "1"] = entry.replace(/\s/g, "").split(/;q=/i);
      return { tag, weight: Number(weight) };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ tag }) => tag);
}
