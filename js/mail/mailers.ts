import { SumbucketError } from "../core/errors.ts";
import { cloudflareMailer, type EmailBinding } from "./cloudflare.ts";
import type { Send } from "./email.ts";
import { smtpMailer } from "./smtp.ts";

const DEFAULT_BINDING = "EMAIL";

/** The mailer that `SUMBUCKET_MAILER` names. `bindings` is a Worker's `env`. */
export function mailerFor(url: URL, bindings: object = {}): Send {
  const refuse = (complaint: string): SumbucketError =>
    new SumbucketError("misconfigured", `SUMBUCKET_MAILER: ${complaint}`, {
      field: "SUMBUCKET_MAILER",
    });

  switch (url.protocol) {
    case "smtp:":
    case "smtps:":
      if (!url.hostname) throw refuse("names no host");
      return smtpMailer(url);
    case "cloudflare:": {
      const name = url.hostname || url.pathname || DEFAULT_BINDING;
      const binding: EmailBinding | undefined = Reflect.get(bindings, name);
      if (!binding?.send) throw refuse(`needs a Worker with a send_email binding named ${name}`);
      return cloudflareMailer(binding);
    }
    default:
      throw refuse("must begin with smtp://, smtps:// or cloudflare://");
  }
}
