import { join } from "node:path";
import { expect } from "vitest";
import { eventually, freePort } from "./processes.ts";

const OFFLINE = ["--disable-version-check", "--smtp-disable-rdns", "--block-remote-css-and-fonts"];

/** A real mail server on loopback. `smtpPort` lets it come up where mail is already being sent. */
export async function startMailpit(sandbox, { smtpPort = 0, flags = [], env = {} } = {}) {
  const port = smtpPort || (await freePort());
  const address = `127.0.0.1:${await freePort()}`;
  sandbox.launch(
    "mailpit",
    [
      ...["--listen", address, "--smtp", `127.0.0.1:${port}`],
      ...["--database", join(sandbox.folder(), "mail.db"), ...OFFLINE, ...flags],
    ],
    { env },
  );
  const get = async (path) => (await fetch(`http://${address}/api/v1/${path}`)).json();
  await eventually(() => get("info"));

  async function open({ ID, Created }) {
    const [message, headers] = await Promise.all([
      get(`message/${ID}`),
      get(`message/${ID}/headers`),
    ]);
    return {
      ...message,
      headers,
      receivedAtMs: Date.parse(Created),
      count: Number(headers["X-Sumbucket-Count"]),
      link: /^(?:View online|See all .* events): (\S+)/m.exec(message.Text)?.[1],
    };
  }

  /** Oldest first, as Mailpit parsed them. */
  async function mailTo(recipient) {
    const { messages } = await get(`search?query=${encodeURIComponent(`addressed:${recipient}`)}`);
    return Promise.all(messages.reverse().map(open));
  }

  return {
    port,
    url: `smtp://127.0.0.1:${port}`,
    get,
    mailTo,
    /** Waits until the recipient has exactly this many. */
    received: (recipient, count = 1) =>
      eventually(async () => {
        const mail = await mailTo(recipient);
        expect(mail.map(({ Subject }) => Subject)).toHaveLength(count);
        return mail;
      }),
  };
}
