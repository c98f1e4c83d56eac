import MailComposer from "nodemailer/lib/mail-composer";
import type { Email } from "./email.ts";
import { headerSubject } from "./subject.ts";

/** An email as Nodemailer takes it. */
export function mimeFields({ key, to, from, subject, text, html, headers, date }: Email) {
  return {
    from,
    to: { name: "", address: to },
    subject: headerSubject(subject),
    text,
    html,
    headers,
    date: new Date(date),
    // The same on every attempt, so that a mailbox can drop a repeat.
    messageId: `<${key}@${/@([\w.-]+)>?\s*$/.exec(from)?.[1] ?? "sumbucket.invalid"}>`,
    disableFileAccess: true,
    disableUrlAccess: true,
  };
}

/** `recipients` have their domains in Punycode. */
export async function mimeMessage(email: Email): Promise<{ raw: Buffer; recipients: string[] }> {
  const message = new MailComposer({ ...mimeFields(email), newline: "\r\n" }).compile();
  return { raw: await message.build(), recipients: message.getEnvelope().to };
}
