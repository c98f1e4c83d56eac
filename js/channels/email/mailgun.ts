import type { Send } from "./email.ts";
import type { Verdict } from "./failures.ts";
import { httpMailer } from "./http-mailer.ts";
import { literalContent } from "./literal-content.ts";
import { apiUrl, isEuRegion, mailerOptions } from "./mailer-url.ts";
import { asciiAddress } from "./mime.ts";

interface Reply {
  id: string;
  message: string;
}

/** Of `%recipient.name%`, `%unsubscribe_url%` and their like. None starts a URL's valid escape. */
const TAG_START = /%(?=recipient[%._]|(tag_|mailing_list_)?unsubscribe_)/gi;
const NAME = /^[\w.-]+$/;
const BAD_EMAIL = /^'?to'? parameter|too (big|large)/i;
const BAD_SENDER = /^'?from'? parameter/i;
const NOT_AUTHORIZED = /authorized recipients/i;
const LIMIT = /limit\b.* exceeded|limited to \d+ messages/i;
const LIMIT_END = /try again after (.+ UTC)/;

export function mailgunMailer(url: URL): Send {
  const { username: apiKey, hostname: domain } = url;
  const hasMore = url.password || url.port || url.pathname.length > 1;
  if (hasMore || !NAME.test(apiKey) || !NAME.test(domain)) {
    throw new Error("must read mailgun://API_KEY@DOMAIN");
  }
  const { endpoint, region } = mailerOptions(url, ["region"]);
  const host = isEuRegion(region) ? "api.eu.mailgun.net" : "api.mailgun.net";
  const login = btoa(`api:${apiKey}`);
  return httpMailer<Reply>({
    name: "Mailgun",
    url: apiUrl(endpoint ?? `https://${host}`, `/v3/${domain}/messages`),
    secrets: [login, apiKey],
    request(email) {
      const fields = {
        from: email.from,
        ...(email.replyTo && { "h:Reply-To": email.replyTo }),
        to: asciiAddress(email.to),
        ...literalContent(email, TAG_START),
        // Each overrides the domain's setting, which would rewrite links.
        "o:tracking": "no",
        "o:tracking-clicks": "no",
        "o:tracking-opens": "no",
      };
      const body = new FormData();
      for (const [name, value] of Object.entries(fields)) body.set(name, value);
      for (const [name, value] of Object.entries(email.headers)) body.set(`h:${name}`, value);
      return { headers: { authorization: `Basic ${login}` }, body };
    },
    read({ id, message }, { status }) {
      const retryAtMs = Date.parse(LIMIT_END.exec(message ?? "")?.[1] ?? "") || undefined;
      return { id, message, retryAtMs, verdict: verdictOn(message ?? "", status) };
    },
  });
}

function verdictOn(message: string, status: number): Verdict | undefined {
  if (status === 400 && BAD_EMAIL.test(message)) return "drop";
  if (status === 400 && BAD_SENDER.test(message)) return "fix-sender";
  if (NOT_AUTHORIZED.test(message)) return "fix-recipient";
  // Its sending limits come as a 403, 420 or 429, and only some say when they end.
  if (!LIMIT.test(message)) return undefined;
  const isBrief = LIMIT_END.test(message) || (status === 429 && !/daily/i.test(message));
  return isBrief ? "slow-down" : "quota";
}
