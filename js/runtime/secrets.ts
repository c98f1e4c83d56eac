// Browsers load this with the schemas, so it imports nothing of Node's.
import { z } from "zod";
import { invalid } from "../core/errors.ts";

/** A secret within `SUMBUCKET_CONFIG`: best a reference to a variable, or else the text itself. */
export const secretSchema = z.union(
  [z.strictObject({ env: z.string().min(1) }), z.string().min(1)],
  'must be a reference such as {"env": "GITHUB_SECRET"}',
);

export type Secret = z.output<typeof secretSchema>;

/** `env` is a Worker's variables or Node's environment. `field` names the setting in an error. */
export function readSecret(secret: Secret, env: object, field: string): string {
  const text = typeof secret === "string" ? secret : readVariable(secret.env, env, field);
  keepOutOfLogs(text);
  return text;
}

function readVariable(name: string, env: object, field: string): string {
  const value: unknown = Reflect.get(env, name);
  if (typeof value === "string" && value.trim()) return value.trim();
  throw invalid(field, `refers to ${name}, which is not set`);
}

/** A shorter secret would blot out parts of ordinary words. */
const SHORTEST_SECRET = 6;
/** Longest first, so that one that holds another goes whole. */
let secrets: string[] = [];

export function keepOutOfLogs(...texts: string[]): void {
  const all = new Set([...secrets, ...texts.filter(({ length }) => length >= SHORTEST_SECRET)]);
  secrets = [...all].sort((a, b) => b.length - a.length);
}

export function withoutSecrets(text: string): string {
  // Masked last, or a secret that is part of the mask would be found in it.
  return secrets
    .reduce((parts, secret) => parts.flatMap((part) => part.split(secret)), [text])
    .join("[secret]");
}
