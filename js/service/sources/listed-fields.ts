import { oneLine } from "../../core/text.ts";

const MAX_LINES = 40;
const MAX_DEPTH = 6;
const LINE_CHARACTERS = 200;
/** Senders put their own settings in a payload, and an email is no place for these. */
export const SECRET_NAME =
  /pass|secret|token|auth|credential|cookie|(api|private|tls|access)[-_]?key/i;

/** A payload's first values, a `path: value` line for each. */
export function listedFields(payload: unknown): string {
  const lines: string[] = [];
  const visit = (value: unknown, path: string[]): void => {
    if (value === null || value === "" || path.length > MAX_DEPTH) return;
    if (typeof value !== "object") {
      const text = String(value).slice(0, 2 * LINE_CHARACTERS);
      lines.push(oneLine(path.length > 0 ? `${path.join(".")}: ${text}` : text, LINE_CHARACTERS));
      return;
    }
    for (const name of Object.keys(value)) {
      if (lines.length === MAX_LINES) return;
      if (!SECRET_NAME.test(name)) visit(Reflect.get(value, name), [...path, name.slice(0, 60)]);
    }
  };
  visit(payload, []);
  return lines.join("\n");
}
