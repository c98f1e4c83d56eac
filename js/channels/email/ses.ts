import { AwsV4Signer } from "aws4fetch";
import type { Email, Send } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { httpMailer } from "./http-mailer.ts";
import { apiUrl, mailerOptions } from "./mailer-url.ts";
import { mimeMessage } from "./mime.ts";
import { MALFORMED_ADDRESS, UNVERIFIED_IDENTITY, verdictOnUnverified } from "./ses-refusals.ts";

interface Reply {
  MessageId: string;
  message: string;
  Message: string;
}

const REGION = /^[a-z]+(-[a-z]+)+-\d+$/;
const BAD_EMAIL = /virus|bad content|too long|suppression list/i;
const REFUSALS = ["MessageRejected", "BadRequestException", "InvalidParameterValue"];

export function sesMailer(url: URL): Send {
  const region = url.hostname;
  if (!url.username || !url.password || !REGION.test(region)) {
    throw new Error("must read ses://ACCESS_KEY_ID:SECRET_KEY@REGION, with / in the key as %2F");
  }
  const options = mailerOptions(url, ["configurationSet", "sessionToken"]);
  const { endpoint = `https://email.${region}.amazonaws.com`, sessionToken = "" } = options;
  const accessKeyId = decodeURIComponent(url.username);
  const secretAccessKey = decodeURIComponent(url.password);
  const signing = {
    ...{ accessKeyId, secretAccessKey, sessionToken, region, service: "ses" },
    url: apiUrl(endpoint, "/v2/email/outbound-emails"),
  };
  return httpMailer<Reply>({
    name: "SES",
    url: signing.url,
    secrets: [secretAccessKey, accessKeyId, sessionToken],
    async request(email) {
      // Raw, since SES's own fields take only ASCII in a subject or a sender's name.
      const { raw, recipients } = mimeMessage(email);
      const body = JSON.stringify({
        Destination: { ToAddresses: recipients },
        Content: { Raw: { Data: raw.toString("base64") } },
        ConfigurationSetName: options.configurationSet,
      });
      const { headers } = await new AwsV4Signer({ ...signing, method: "POST", body }).sign();
      return { headers: Object.fromEntries(headers), body };
    },
    read(reply, { headers }, email) {
      // As AWS's SDKs read it: `Name`, `Name:address` or `namespace#Name`.
      const code = headers.get("x-amzn-errortype")?.split(/[:,]/)[0]?.split("#").at(-1);
      const message = reply.message ?? reply.Message;
      return {
        id: reply.MessageId,
        code,
        message,
        verdict: verdictOn(code ?? "", message ?? "", email),
      };
    },
  });
}

function verdictOn(code: string, message: string, email: Email): Verdict | undefined {
  if (/daily message quota/i.test(message)) return "quota";
  if (code.startsWith("Throttling")) return "slow-down";
  if (code === "MailFromDomainNotVerifiedException") return "fix-sender";
  if (UNVERIFIED_IDENTITY.test(message)) return verdictOnUnverified(message, email);
  if (!REFUSALS.includes(code)) return undefined;
  // These codes also stand for an account that is paused.
  return BAD_EMAIL.test(message) || MALFORMED_ADDRESS.test(message) ? "drop" : "fix";
}
