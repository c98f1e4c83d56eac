// `sumbucket scale --apply`: one step, with its memory in a file.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { httpUrlSchema, signedWebhook, signerOf } from "../../channels/webhook/signed-webhook.ts";
import { invalid, messageOf } from "../../core/errors.ts";
import type { Analysis } from "../../core/module.ts";
import { validate } from "../../core/schemas/validate.ts";
import type { Claims } from "../../planning/capacity/due.ts";
import { failureOf } from "../../planning/scaling/calls.ts";
import {
  announce,
  type Destination,
  herokuApp,
  webhook,
} from "../../planning/scaling/destinations.ts";
import {
  herokuAppSchema,
  type ScalingChange,
  stepDownSchema,
} from "../../planning/scaling/schemas.ts";
import { DEFAULT_STEP_DOWN, type Memory, takeStep } from "../../planning/scaling/step.ts";
import { aboutFile, printNote } from "./trace-input.ts";

export const DEFAULT_STATE_FILE = ".sumbucket/scale.json";
const ATTEMPTS = 4;
const LONGEST_PAUSE_MS = 60_000;

export interface ApplyFlags {
  apply?: boolean;
  herokuApp?: string;
  herokuUrl: string;
  webhook?: string;
  slack?: string;
  stepDown?: number;
  release?: boolean;
  state: string;
}

interface Outcome {
  dryRun: boolean;
  changes: ScalingChange[];
  error: string | null;
}

const stateSchema = z.object({
  format: z.literal(1),
  destinations: z.record(
    z.string(),
    z.looseObject({ processes: z.record(z.string(), z.looseObject({})) }),
  ),
});

export async function runStep(
  core: Analysis,
  { name, claims, atMs }: { name: string; claims: Claims; atMs: number },
  flags: ApplyFlags,
): Promise<Outcome> {
  const { key, destination } = destinationOf(flags, name);
  const slackUrl = flags.slack && validate(httpUrlSchema, flags.slack, "slack");
  const stepDown = validate(stepDownSchema, flags.stepDown ?? DEFAULT_STEP_DOWN, "stepDown");
  const dryRun = !flags.apply;
  let memory = readState(flags.state)[key] ?? { processes: {} };
  const remember = async (newer: Memory) => {
    memory = newer;
    if (!dryRun) writeState(flags.state, { ...readState(flags.state), [key]: memory });
  };
  // A file that cannot be written is better found before Heroku is asked.
  await remember(memory);

  const outcome: Outcome = { dryRun, changes: [], error: null };
  const request = {
    claims,
    atMs,
    destination,
    dryRun,
    stepDown,
    release: !!flags.release,
    remember,
  };
  let news: string[];
  try {
    const result = await withRetries(core, () => takeStep(core, { ...request, memory }));
    await remember(result.memory);
    ({ news, changes: outcome.changes } = result);
    outcome.error = result.changes.find(({ action }) => action === "missing")?.text ?? null;
  } catch (error) {
    outcome.error = messageOf(error);
    news = [`could not scale: ${outcome.error}`];
  }
  if (slackUrl && !dryRun && news.length > 0) {
    const lines = news.map((line) => `${flags.herokuApp ?? name}: ${line}`);
    await withRetries(core, () => announce(slackUrl, lines)).catch((error) => {
      outcome.error ??= messageOf(error);
    });
  }
  return outcome;
}

function destinationOf(flags: ApplyFlags, name: string): { key: string; destination: Destination } {
  const secret = (flag: string, variable: string) => {
    const value = process.env[variable]?.trim();
    if (!value) throw invalid(flag, `needs ${variable} in the environment`);
    return value;
  };
  if (flags.herokuApp !== undefined) {
    const app = validate(herokuAppSchema, flags.herokuApp, "herokuApp");
    const url = validate(httpUrlSchema, flags.herokuUrl, "herokuUrl");
    const token = secret("herokuApp", "HEROKU_API_KEY");
    return { key: `heroku ${app}`, destination: herokuApp({ url, token }, app) };
  }
  if (flags.webhook === undefined) throw invalid("apply", "needs --heroku-app or --webhook");
  const url = validate(httpUrlSchema, flags.webhook, "webhook");
  const signing = secret("webhook", "SUMBUCKET_WEBHOOK_SECRET");
  signerOf(signing, "SUMBUCKET_WEBHOOK_SECRET");
  const { origin, pathname } = new URL(url);
  const post = signedWebhook({ url, secret: signing }, {}, "webhook");
  return { key: `webhook ${origin}${pathname} ${name}`, destination: webhook(post, name) };
}

async function withRetries<Result>(core: Analysis, work: () => Promise<Result>): Promise<Result> {
  for (let failures = 1; ; failures++) {
    try {
      return await work();
    } catch (error) {
      const { message, retryAtMs } = failureOf(core, error, failures);
      const pauseMs = (retryAtMs ?? Infinity) - Date.now();
      if (failures === ATTEMPTS || pauseMs > LONGEST_PAUSE_MS) throw new Error(message);
      printNote(`${message}; trying again`);
      await sleep(Math.max(pauseMs, 0));
    }
  }
}

function readState(path: string): Record<string, Memory> {
  try {
    return stateSchema.parse(JSON.parse(readFileSync(path, "utf8"))).destinations;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return {};
    throw code
      ? aboutFile(path, error)
      : invalid("state", `${path} is not a file that this command wrote`);
  }
}

function writeState(path: string, destinations: Record<string, Memory>): void {
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, `${JSON.stringify({ format: 1, destinations })}\n`, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    throw aboutFile(path, error);
  }
}
