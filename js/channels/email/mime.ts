// Nodemailer writes the headers and encodes the two parts. They are joined here, since its composer
// passes them through a chain of streams that takes as long as all the rest of a send.
import { domainToASCII } from "node:url";
import addressparser from "nodemailer/lib/addressparser";
import * as base64 from "nodemailer/lib/base64";
import MimeNode from "nodemailer/lib/mime-node";
import * as qp from "nodemailer/lib/qp";
import type { Email } from "./email.ts";
import { headerSubject } from "./subject.ts";

/** RFC 2045. */
const LINE_LENGTH = 76;
/** Neither quoted-printable nor Base64 can hold `=_`. */
const BOUNDARY = "=_sumbucket";

export interface MimeMessage {
  raw: Buffer;
  /** Bare addresses, with their domains in Punycode. */
  sender: string;
  recipients: string[];
}

/** In Punycode. */
export function senderDomain(from: string): string {
  const { address = "" } = addressparser(from)[0] ?? {};
  return domainToASCII(address.slice(address.lastIndexOf("@") + 1)) || "sumbucket.invalid";
}

/** With its domain in Punycode. */
export function asciiAddress(address: string): string {
  return address.replace(/[^@]+$/, (domain) => domainToASCII(domain) || domain);
}

/** The same bytes on every attempt, so that a mailbox can drop a repeat. */
export function mimeMessage({
  key,
  to,
  from,
  replyTo,
  subject,
  text,
  html,
  headers,
  date,
}: Email): MimeMessage {
  const root = new MimeNode(`multipart/alternative; boundary="${BOUNDARY}"`);
  root.addHeader(headers);
  root.setHeader({
    From: from,
    ...(replyTo && { "Reply-To": replyTo }),
    To: { name: "", address: to },
    Subject: headerSubject(subject),
    "Message-ID": `<${key}@${senderDomain(from)}>`,
    Date: new Date(date),
  });
  const lines = [
    root.buildHeaders(),
    "",
    ...partLines("text/plain", text),
    ...partLines("text/html", html),
    `--${BOUNDARY}--`,
    "",
  ];
  const envelope = root.getEnvelope();
  return {
    raw: Buffer.from(lines.join("\r\n")),
    sender: envelope.from || "",
    recipients: envelope.to,
  };
}

/** In whichever encoding is shorter. */
function partLines(type: string, content: string): string[] {
  const bytes = Buffer.from(content.replace(/\r\n?|\n/g, "\r\n"));
  const quoted = qp.encode(bytes);
  const isQuoted = quoted.length <= (bytes.length * 4) / 3;
  return [
    `--${BOUNDARY}`,
    `Content-Type: ${type}; charset=utf-8`,
    `Content-Transfer-Encoding: ${isQuoted ? "quoted-printable" : "base64"}`,
    "",
    isQuoted ? qp.wrap(quoted, LINE_LENGTH) : base64.wrap(base64.encode(bytes), LINE_LENGTH),
  ];
}
