import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { makeFolder } from "./data-folder.ts";

export interface LocalKeys {
  token: string;
  secret: string;
}

/** Made on first use and kept, so that a restart breaks no link and no saved curl line. */
export function localKeys(directory: string): LocalKeys {
  const file = join(directory, "local-keys.json");
  if (!existsSync(file)) {
    const keys: LocalKeys = {
      token: randomBytes(16).toString("hex"),
      secret: randomBytes(32).toString("hex"),
    };
    makeFolder(directory);
    writeFileSync(`${file}.new`, `${JSON.stringify(keys, null, 2)}\n`, {
      mode: 0o600,
      flush: true,
    });
    renameSync(`${file}.new`, file);
  }
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
