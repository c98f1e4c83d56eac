// The text that a payload keeps below its top level: in attachments, embeds, errors and the like.
import { SECRET_NAME } from "./listed-fields.ts";
import { textsOf } from "./paths.ts";
import { firstLine, joined } from "./wording.ts";

export const TITLE_FIELDS = ["title", "subject", "summary"];
export const MESSAGE_FIELDS = ["message", "msg", "text", "content"];
export const BODY_FIELDS = ["body", "description"];
const LABEL_FIELDS = ["title", "name", "label", "key"];
const ERROR_FIELDS = ["err", "error", "exception"];
/** A person's `title` says nothing of what happened. */
const PERSON = /^(actor|author|user|sender|owner|assignee|customer|contact)s?$/i;

const MAX_DEPTH = 3;
const MAX_OBJECTS = 100;

export interface Passage {
  source: object;
  /** 1 directly under the payload. A list adds none. */
  depth: number;
  /** Empty for a labelled value, which is no title. */
  headline: string;
  texts: string[];
}

/** In the payload's order, and only its first. */
export function passagesOf(payload: unknown): Passage[] {
  const passages: Passage[] = [];
  let objectsLeft = MAX_OBJECTS;
  const visit = (owner: object, depth: number): void => {
    for (const [name, value] of Object.entries(owner)) {
      if (objectsLeft === 0) return;
      if (SECRET_NAME.test(name) || PERSON.test(name)) continue;
      const isErrorText = typeof value === "string" && ERROR_FIELDS.includes(name);
      const items: unknown[] = Array.isArray(value)
        ? value
        : [isErrorText ? { text: value } : value];
      for (const source of items) {
        if (!isObject(source) || objectsLeft === 0) continue;
        objectsLeft--;
        const passage = { source, depth, ...wordsOf(source) };
        if (passage.texts.length > 0) passages.push(passage);
        if (depth < MAX_DEPTH) visit(source, depth + 1);
      }
    }
  };
  if (isObject(payload)) visit(payload, 1);
  return passages;
}

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function wordsOf(source: object): Pick<Passage, "headline" | "texts"> {
  const at = textsOf(source);
  const [label, value, message] = [at(...LABEL_FIELDS), at("value"), at(...MESSAGE_FIELDS)];
  if (label && value && !message)
    return { headline: "", texts: SECRET_NAME.test(label) ? [] : [`${label}: ${value}`] };
  const stack = at("stack", "stacktrace", "stack_trace");
  const said = stack ? joined(": ", at("type", "name"), message) : message;
  const title = at(...TITLE_FIELDS);
  const headline = title || firstLine(said || stack);
  // The body of a thing that has no title is as often a request's.
  const texts = headline ? [title, stack, said, at(...BODY_FIELDS)] : [];
  return { headline, texts: texts.filter(Boolean) };
}
