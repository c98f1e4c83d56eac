// Languages as the settings give them: a `locale`, and `messages` of the user's own.
import { z } from "zod";
import { messageOf } from "../../core/errors.ts";
import { argumentsOf, numberStylesOf } from "./arguments.ts";
import { CATALOGUES, type MessageId, type Messages } from "./catalogues.ts";
import { numberFormat } from "./formats.ts";
import { localeOf } from "./locale.ts";

export type { MessageId, Messages } from "./catalogues.ts";
export { type Words, wordsFor } from "./lookup.ts";

const MESSAGE_CHARACTERS = 1000;
/** As JSON. A whole language takes about 10,000. */
const ALL_CHARACTERS = 100_000;
const MOST = { languages: 200, messages: 400 };
const NO_LOCALE = "must be a BCP 47 language tag, such as de or pt-BR";

export const localeSchema = z
  .string()
  .refine((written) => localeOf(written) !== undefined, NO_LOCALE)
  .overwrite((written) => localeOf(written)?.tag ?? written);

export const messagesSchema = z
  .record(z.string(), z.record(z.string(), z.string()).meta({ maxProperties: MOST.messages }))
  .meta({ maxProperties: MOST.languages })
  .superRefine((languages, context) => {
    if (JSON.stringify(languages).length > ALL_CHARACTERS)
      return context.addIssue(`must have at most ${ALL_CHARACTERS} characters`);
    for (const [locale, messages] of Object.entries(languages)) {
      if (!localeOf(locale))
        context.addIssue({ code: "custom", path: [locale], message: NO_LOCALE });
      for (const [id, source] of Object.entries(messages)) {
        const message = faultOf(id, source);
        if (message) context.addIssue({ code: "custom", path: [locale, id], message });
      }
    }
  })
  .overwrite((languages) => {
    const canonical: Messages = {};
    for (const [written, messages] of Object.entries(languages)) {
      const tag = localeOf(written)?.lineage[0] ?? written;
      canonical[tag] = { ...canonical[tag], ...messages };
    }
    return canonical;
  });

/** What passes here can be said, whatever the values. */
function faultOf(id: string, source: string): string | undefined {
  if (!Object.hasOwn(CATALOGUES.en, id)) return "is not the id of a message";
  if (!source.trim() || source.length > MESSAGE_CHARACTERS || /[\p{Cc}\p{Cs}]/u.test(source))
    return `must be one line of 1 to ${MESSAGE_CHARACTERS} characters`;
  const given = new Map(
    argumentsOf(CATALOGUES.en[id as MessageId]).map(({ name, use }) => [name, use]),
  );
  try {
    for (const { name, use } of argumentsOf(source)) {
      if (!given.has(name))
        return `has no argument ${name}; it has ${[...given.keys()].join(", ") || "none"}`;
      if (use !== "text" && use !== given.get(name)) return `cannot use ${name} as a ${use}`;
    }
    for (const style of numberStylesOf(source)) numberFormat("en", style);
  } catch (error) {
    return `is not in ICU MessageFormat: ${messageOf(error)}`;
  }
  return undefined;
}
