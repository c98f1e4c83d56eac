import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import addressparser from "nodemailer/lib/addressparser";
import { messageOf } from "../../core/errors.ts";
import { isLoopback } from "../../core/loopback.ts";
import { LIMITS } from "../../core/schemas/limits.ts";
import { validate } from "../../core/schemas/validate.ts";
import { mailboxSchema } from "../../service/api/schemas/recipients.ts";
import { createClient, type SumbucketClient } from "../client/index.ts";

const ASK_EVERY_MS = 250;
const TEST_EVENT = {
  id: "test",
  title: "A test email from sumbucket doctor",
  body: "Mail from this deployment reaches you. The test erases its account when it ends, and the link to this email then expires.",
};

export interface Finding {
  check: "health" | "token" | "settings" | "mailer" | "email" | "clean-up";
  result: "ok" | "warning" | "failed";
  detail: string;
}

export interface Examination {
  url: string;
  token: string;
  to: string | undefined;
  waitSeconds: number;
}

/** Calls no address but `url`. Stops at the first failure, which the later checks would repeat. */
export async function* examine({
  url,
  token,
  to,
  waitSeconds,
}: Examination): AsyncGenerator<Finding> {
  const recipient = to === undefined ? undefined : validate(mailboxSchema, to, "--to");
  const client = createClient({ url, token, maxRetries: 0 });
  let check: Finding["check"] = "health";
  const found = (result: Finding["result"], detail: string): Finding => ({ check, result, detail });
  try {
    await client.health();
    yield found("ok", "Storage answers");

    check = "token";
    const deployment = await client.deployment();
    yield found("ok", "It is accepted");
    if (token.length < LIMITS.safeKeyCharacters)
      yield found("warning", `It has under ${LIMITS.safeKeyCharacters} characters`);
    const asked = new URL(url);
    if (asked.protocol === "http:" && !isLoopback(asked.hostname))
      yield found("warning", "It crosses the network unencrypted; put TLS in front");

    check = "settings";
    yield found(
      "ok",
      `Store ${deployment.store}, mailer ${deployment.mailer}, from ${deployment.from}`,
    );
    for (const warning of deployment.warnings) yield found("warning", warning);
    if (asked.href.replace(/\/+$/, "") !== deployment.url)
      yield found("warning", `Links point to ${deployment.url}, which is not the address checked`);

    check = "mailer";
    const reported = new Set<string>();
    yield* providerTroubles(client, reported);

    check = "email";
    const { isErased } = yield* testEmail(
      client,
      recipient ?? (addressparser(deployment.from)[0]?.address as string),
      waitSeconds,
      deployment.mailer.split(" "),
    );
    // The test may be the first mail to meet a provider that is down.
    yield* providerTroubles(client, reported);
    if (isErased && deployment.mailer === "inbox")
      yield found("warning", "The built-in inbox dropped it when the test's account was erased");
  } catch (error) {
    yield found("failed", messageOf(error));
  }
}

/** Of each provider that is not yet in `reported`, whether or not it is the one in use. */
async function* providerTroubles(
  client: SumbucketClient,
  reported: Set<string>,
): AsyncGenerator<Finding> {
  for (const { name, trouble } of (await client.mailerStatus()).providers) {
    if (!trouble || reported.has(name)) continue;
    reported.add(name);
    const detail = `${name} has been failing since ${trouble.since}: ${trouble.message}`;
    yield { check: "mailer", result: "warning", detail };
  }
}

async function* testEmail(
  client: SumbucketClient,
  email: string,
  waitSeconds: number,
  providers: string[],
): AsyncGenerator<Finding, { isErased: boolean }> {
  const account = `doctor-${randomUUID()}`;
  // The deployment's own settings must not keep it back.
  const open = { muted: false };
  await client.update(account, { email, ...open, streams: { doctor: open } });
  let failure: unknown;
  try {
    await client.push({ ...TEST_EVENT, account, stream: "doctor" });
    await client.flush(account);
    const response = await sendingOf(client, account, waitSeconds, providers);
    yield {
      check: "email",
      result: "ok",
      detail: `Sent to ${email}${response ? `: ${response}` : ""}`,
    };
  } catch (error) {
    failure = error;
  }
  let isErased = false;
  try {
    // Also so that an email that failed is not retried for days.
    await client.erase(account);
    isErased = true;
  } catch (error) {
    yield {
      check: "clean-up",
      result: "warning",
      detail: `Erase the account ${account}: ${messageOf(error)}`,
    };
  }
  if (failure) throw failure;
  return { isErased };
}

/** What the provider said on taking it. Throws once it has failed with every provider. */
async function sendingOf(
  client: SumbucketClient,
  account: string,
  waitSeconds: number,
  providers: string[],
): Promise<string | null> {
  const endMs = Date.now() + waitSeconds * 1000;
  for (;;) {
    const { counters, lastError, standing, streams } = await client.status(account);
    if (counters.emailed > 0) return (await client.emails(account)).emails[0]?.response ?? null;
    if (standing !== "subscribed")
      throw new Error(`The address is ${standing}; try another with --to`);
    const stream = streams.doctor;
    const error = counters.failed > 0 ? lastError?.message : stream?.error;
    const isLate = Date.now() >= endMs;
    if (error && (isLate || counters.failed > 0 || !(await mayMove(client, account, providers))))
      throw new Error(error);
    if (isLate)
      throw new Error(
        `Not sent within ${waitSeconds} s; its status gives the reason "${stream?.reason}"`,
      );
    await setTimeout(ASK_EVERY_MS);
  }
}

async function mayMove(
  client: SumbucketClient,
  account: string,
  providers: string[],
): Promise<boolean> {
  const history = (await client.emails(account)).emails[0]?.history ?? [];
  const last = history.at(-1)?.outcome;
  if (last === undefined || last === "deferred") return false;
  return (
    last === "sent" || providers.some((name) => history.every(({ provider }) => provider !== name))
  );
}
