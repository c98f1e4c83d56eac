// Payloads of no fixed shape: plain JSON, and Standard Webhooks.
import { invalid } from "../../../core/errors.ts";
import { levelOfValue } from "../../../planning/read/levels.ts";
import { parseEventsBody } from "../../http/body.ts";
import type { Draft, Reader } from "../delivery.ts";
import { BODY_FIELDS, MESSAGE_FIELDS, passagesOf, TITLE_FIELDS } from "../passages.ts";
import { type ListLookup, type TextAt, textsOf, valueAt } from "../paths.ts";
import { capitalized, firstLine, joined, spaced } from "../wording.ts";

const LEVEL_FIELDS = ["level", "severity", "log.level"];
const URL_FIELDS = ["html_url", "web_url", "title_link", "url", "link"];
const ACTOR_FIELDS = ["actor", "actor.name", "user.name", "author.name", "username"];
/** More than an event keeps. */
const BODY_CHARACTERS = 16_000;

/** What the usual names of fields tell, at the top of `payload` or below it. */
export function guessDraft(payload: unknown, type: string, subject = ""): Draft {
  const data = valueAt(payload, "data");
  const own = textsOf(payload);
  const plain = [payload, data].find((value) => typeof value === "string")?.trim() ?? "";
  const named = own(...TITLE_FIELDS);
  const message = own(...MESSAGE_FIELDS) || plain;
  const lead = named || firstLine(message);

  const passages = passagesOf(payload);
  const headed = passages.filter(({ headline }) => headline).sort((a, b) => a.depth - b.depth);
  const main = headed.find(({ source }) => source === data) ?? headed[0];
  // "Request failed" says little until the error beside it is named.
  const isPartOfTitle = !lead || (!named && main?.depth === 1);
  const title = withoutRepeats([lead, isPartOfTitle ? main?.headline : ""]).join(": ");

  const places = [payload, data, main?.source];
  const at: TextAt = (...paths) =>
    places.map((place) => textsOf(place)(...paths)).find(Boolean) ?? "";
  const texts = [
    own(...BODY_FIELDS) || textsOf(data)(...BODY_FIELDS) || message,
    ...passages.flatMap((passage) => passage.texts),
  ];
  return {
    type,
    title: title || joined(": ", capitalized(spaced(type)), subject || at("name")),
    lacksText: !title,
    body: withoutRepeats(texts, title).join("\n"),
    level: places
      .flatMap((place) => LEVEL_FIELDS.map((path) => levelOfValue(valueAt(place, path))))
      .find(Boolean),
    url: at(...URL_FIELDS),
    actor: at(...ACTOR_FIELDS),
    data: payload,
  };
}

/** Leaves out each text that is part of `title`, or of one before it. */
function withoutRepeats(texts: (string | undefined)[], title = ""): string[] {
  const kept: string[] = [];
  let characters = 0;
  for (const whole of texts) {
    const text = whole?.slice(0, BODY_CHARACTERS - characters);
    if (!text || isRepeat(text, title) || kept.some((earlier) => isRepeat(text, earlier))) continue;
    kept.push(text);
    characters += text.length;
  }
  return kept;
}

/** Senders repeat a text whole, with something before or after it. */
const isRepeat = (text: string, earlier: string): boolean =>
  earlier.startsWith(text) || earlier.endsWith(text);

/** `idOf` gives the delivery's own id: an `id` in the body is as often that of a thing. */
export const jsonReader =
  (idOf: (headers: Headers) => string | null, each: ListLookup | undefined): Reader =>
  ({ headers, body }) => {
    const root = parseEventsBody(body);
    const found = each ? each(root) : root;
    if (each && !found) throw invalid("body", "has no list where each points");
    const id = idOf(headers);
    return {
      root,
      payloads: Array.isArray(found) ? found : [found],
      describe(payload, index) {
        const type = textsOf(payload)("type", "event_type", "eventType", "event");
        const draft = {
          ...guessDraft(payload, type),
          id: id && (Array.isArray(found) ? `${id}/${index}` : id),
        };
        return { payload, draft };
      },
    };
  };
