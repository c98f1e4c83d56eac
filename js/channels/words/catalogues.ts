// The languages that ship; all but English are model-translated.
// A message is parsed only when it is first said.
import ar from "./catalogues/ar.json" with { type: "json" };
import de from "./catalogues/de.json" with { type: "json" };
import en from "./catalogues/en.json" with { type: "json" };
// The declaration file loses the `with`, which only a type import can do without.
import type English from "./catalogues/en.json";
import es from "./catalogues/es.json" with { type: "json" };
import fr from "./catalogues/fr.json" with { type: "json" };
import ja from "./catalogues/ja.json" with { type: "json" };
import pt from "./catalogues/pt.json" with { type: "json" };
import zh from "./catalogues/zh.json" with { type: "json" };
import zhHant from "./catalogues/zh-Hant.json" with { type: "json" };

export type MessageId = keyof typeof English;

/** By BCP 47 tag, then by message id, in ICU MessageFormat. */
export type Messages = Record<string, Record<string, string>>;

export const CATALOGUES: Messages & { en: Record<MessageId, string> } = {
  en,
  de,
  fr,
  es,
  pt,
  ja,
  zh,
  "zh-Hant": zhHant,
  ar,
};
