// How SendGrid, Mailgun and SNS prove their reports. As in verify.ts, no message quotes the request.
//
// None of them promises to sign a retry anew, so a signature is good for as long as its sender
// retries. A replay in that time can only repeat a true report.
import { createHmac, createPublicKey, createVerify, type KeyObject } from "node:crypto";
import { invalid } from "../../core/errors.ts";
import { sameSecret } from "../same-secret.ts";
import { digestOf } from "./delivery.ts";
import { textsOf, valueAt } from "./paths.ts";
import type { SnsTopic } from "./sns-topic.ts";
import { mismatch, REPLAY_WINDOW_SECONDS, refusal, required, type Verifier } from "./verify.ts";

/** An hour more than each retries for. */
const GOOD_FOR_HOURS = { sendGrid: 25, mailgun: 9, sns: 2 };
/** For a body that must be parsed before it has proved anything. SNS carries 256 KB, escaped. */
const UNPROVED_BYTES = 1024 * 1024;

/** Returns the time from which the signature is too old. */
function checkAge(signedAtMs: number, hours: number, field: string): number {
  const untilMs = signedAtMs + hours * 3_600_000;
  const nowMs = Date.now();
  if (nowMs < untilMs && signedAtMs <= nowMs + REPLAY_WINDOW_SECONDS * 1000) return untilMs;
  throw refusal(field, `is not within the last ${hours} hours: a replay, or a wrong clock`);
}

/** Digits alone, so that what is signed after it cannot pass for a part of it. */
const unixMs = (seconds: string): number => (/^\d+$/.test(seconds) ? Number(seconds) * 1000 : NaN);

function parseUnproved(body: Uint8Array): unknown {
  if (body.length > UNPROVED_BYTES) throw refusal("body", "is too large to be this sender's");
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    throw refusal("body", "is not JSON, and so holds no signature");
  }
}

function isSignedBy(
  key: KeyObject,
  hash: string,
  parts: (string | Uint8Array)[],
  signature: string,
): boolean {
  const verifier = createVerify(hash);
  for (const part of parts) verifier.update(part);
  try {
    return verifier.verify(key, Buffer.from(signature, "base64"));
  } catch {
    // A signature that is malformed, rather than wrong.
    return false;
  }
}

function sendGridKey(text: string, field: string): KeyObject {
  try {
    const der = Buffer.from(text.replace(/-----[A-Z ]+-----/g, ""), "base64");
    const key = createPublicKey({ key: der, format: "der", type: "spki" });
    if (key.asymmetricKeyType === "ec") return key;
  } catch {
    // Reported below, like a key of another type.
  }
  throw invalid(field, "must be the verification key of SendGrid's signed Event Webhook");
}

export function bySendGridSignature(publicKeys: string[], field: string): Verifier {
  const header = "X-Twilio-Email-Event-Webhook-Signature";
  const timeHeader = "X-Twilio-Email-Event-Webhook-Timestamp";
  const keys = publicKeys.map((text) => sendGridKey(text, field));
  return (request) => {
    const signature = required(request, header);
    const seconds = required(request, timeHeader);
    checkAge(unixMs(seconds), GOOD_FOR_HOURS.sendGrid, timeHeader);
    return (body) => {
      if (!keys.some((key) => isSignedBy(key, "sha256", [seconds, body], signature)))
        throw mismatch(header);
    };
  };
}

/** The signature leaves out the event, so each token is held to the first event that it came with. */
export const byMailgunSignature =
  (secrets: string[]): Verifier =>
  () =>
  async (body, tokens) => {
    const payload = parseUnproved(body);
    const at = textsOf(valueAt(payload, "signature"));
    const signed = at("timestamp") + at("token");
    // A subaccount's events are also signed with its parent's key.
    const given = [at("signature"), at("parent-signature")];
    const isSigned = secrets.some((secret) => {
      const digest = createHmac("sha256", secret).update(signed).digest("hex");
      return given.some((signature) => sameSecret(signature, digest));
    });
    if (!isSigned) throw refusal("signature", "is not made with this source's webhook signing key");
    const field = "signature.timestamp";
    const untilMs = checkAge(unixMs(at("timestamp")), GOOD_FOR_HOURS.mailgun, field);
    const event = digestOf(JSON.stringify(valueAt(payload, "event-data") ?? null));
    if (!(await tokens.ask(digestOf(signed), "claim", { event, untilMs })))
      throw refusal("signature.token", "has already come with another event");
  };

const SNS_HASHES = new Map([
  ["1", "sha1"],
  ["2", "sha256"],
]);
const CONFIRMATION_FIELDS = ["Message", "MessageId", "SubscribeURL", "Timestamp", "Token"];
/** What each type signs, in order, before `TopicArn` and `Type`. */
const SNS_FIELDS = new Map([
  ["Notification", ["Message", "MessageId", "Subject", "Timestamp"]],
  ["SubscriptionConfirmation", CONFIRMATION_FIELDS],
  ["UnsubscribeConfirmation", CONFIRMATION_FIELDS],
]);

export const bySnsSignature =
  (topic: SnsTopic): Verifier =>
  () =>
  async (body) => {
    const payload = parseUnproved(body);
    const at = textsOf(payload);
    const fields = SNS_FIELDS.get(at("Type"));
    if (!fields) throw refusal("Type", "is not one of SNS's: turn off raw message delivery");
    // SNS signs for any topic, of any customer.
    if (valueAt(payload, "TopicArn") !== topic.arn)
      throw refusal("TopicArn", "is not this source's topicArn");
    const hash = SNS_HASHES.get(at("SignatureVersion"));
    if (!hash) throw refusal("SignatureVersion", "must be 1 or 2");
    checkAge(Date.parse(at("Timestamp")), GOOD_FOR_HOURS.sns, "Timestamp");

    const lines = [...fields, "TopicArn", "Type"].map((name) => {
      const value = valueAt(payload, name) ?? null;
      if (typeof value === "string") return `${name}\n${value}\n`;
      if (name === "Subject" && value === null) return "";
      throw refusal(name, "is missing from a message of SNS");
    });
    const key = await topic.signingKey(at("SigningCertURL"));
    if (!isSignedBy(key, hash, lines, at("Signature")))
      throw refusal("Signature", "does not match: the message is not SNS's, or was changed");
  };
