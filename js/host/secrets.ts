import { z } from "zod";
import { invalid } from "../core/errors.ts";
import { keepOutOfLogs } from "./log.ts";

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
