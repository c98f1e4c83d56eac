// Local mode, as `npm start` and `sumbucket serve` on loopback set it up.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";

export const DEFAULT_DATA_DIRECTORY = ".sumbucket";
export const DEFAULT_PORT = 8787;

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
    mkdirSync(directory, { recursive: true, mode: 0o700 });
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

export function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new Error("--port must be a number from 0 to 65535");
  return Number(text);
}

export interface Welcome {
  url: string;
  /** Null when it came from the environment, and so is not to be printed. */
  token: string | null;
  /** Set only when it was made here. */
  secret: string | null;
  inbox: string | null;
}

export function welcomeText({ url, token, secret, inbox }: Welcome): string {
  const bearer =
    token === null
      ? '"Authorization: Bearer $SUMBUCKET_TOKEN"'
      : quoted(`Authorization: Bearer ${token}`);
  const event = { account: "ann@example.com", title: "Hello from sumbucket" };
  const lines = [
    `sumbucket is listening on ${url}`,
    "",
    "Post an event:",
    `  curl ${url}/v1/events -H ${bearer} -H 'Content-Type: application/json' -d ${quoted(JSON.stringify(event))}`,
    "",
    inbox ? `Inbox: ${inbox}` : "Mail goes to SUMBUCKET_MAILER.",
  ];
  if (token !== null) lines.push(`SUMBUCKET_TOKEN=${token}`);
  if (secret !== null) lines.push(`SUMBUCKET_SECRET=${secret}`);
  return lines.join("\n");
}

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
